"""What print cannot show of a page or an item: who gets it, what is random, and what is timed."""

import re
from collections.abc import Iterator

from app.domain.base import counted
from app.domain.participation.page import Page
from app.domain.participation.pages.containers import BlockPage, GroupPage
from app.domain.participation.pages.outside import OutsidePage
from app.domain.participation.pages.questionnaire import QuestionnairePage
from app.domain.participation.pages.questions import QuestionsPage
from app.domain.participation.pages.sitting_break import BreakPage
from app.domain.participation.pages.stimuli import StimuliPage
from app.domain.participation.pages.text import TextPage
from app.domain.participation.pages.trials import PracticePage, TasksPage
from app.domain.participation.timing import TimedPage
from app.domain.questionnaires.items.checkboxes import CheckboxesItem
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.items.ranking import RankingItem
from app.domain.study.definition import Study
from app.domain.study.labels import factor_label
from app.domain.study.outline import PlacedPage
from app.domain.study.plain_text import joined, quoted
from app.domain.study.rules_in_words import rule_in_words
from app.domain.study.stimulus_pools import Pool
from app.usecases.materials.printed_page import PrintedPage

_ORDERS = {"latin": "an order from a balanced Latin square", "random": "random order", "fixed": "fixed order"}
_SITE = re.compile(r"https?://(?:[^/?#@]*@)?([^/?#]*)", re.IGNORECASE)


def title_of(page: Page) -> str:
    """What a page of the study file is called, whatever the cell."""
    match page:
        case TextPage() | OutsidePage():
            return page.title
        case QuestionnairePage():
            return page.questionnaire.title
        case PracticePage():
            return f"Practice: {page.task.title}"
        case TasksPage():
            return "Tasks"
        case StimuliPage():
            return "Practice stimuli" if page.practice else "Stimuli"
        case BlockPage():
            return "Block"
    return page.label


def arrangement_of(study: Study, placed: PlacedPage) -> str:
    """How a page of the study file is dealt out, repeated or timed. It is empty for most."""
    return " ".join(_arrangement(study, placed))


def _arrangement(study: Study, placed: PlacedPage) -> Iterator[str]:
    match placed.page:
        case BlockPage(factor=names):
            factors = " and ".join(factor_label(study.factor[name]) for name in names)
            yield f"Its pages come once for each level of {factors}, in counterbalanced order."
        case GroupPage() as group:
            if group.draw:
                pages = counted(len(group.pages), "page")
                yield f"Each person gets {group.draw} of its {pages}, drawn at random."
            if group.shuffle:
                yield "Its pages come in random order."
        case TasksPage(count=count):
            yield from _tasks_here(study, placed, count)
        case StimuliPage() as page:
            yield _share_of_stimuli(study, study.stimulus_pools[placed.location])
            if page.shuffle_options:
                yield "The options of a question come in random order."
        case QuestionsPage(count=count):
            usable = sum(len(question.plans) > 1 for question in study.questions)
            yield f"Each person gets {min(count or usable, usable)} of {usable}, in random order."
        case BreakPage() as page:
            opens, closes = page.opens_after_hours, page.closes_after_hours
            yield f"The next sitting can begin from {opens:g} until {counted(closes, 'hour')} later."
        case OutsidePage(address=address):
            site = _SITE.match(address)
            yield f"It sends people to {site[1] if site else 'another website'}, with their pseudonym."
        case TimedPage() as page:
            if page.min_seconds:
                yield f"It can be left after {counted(page.min_seconds, 'second')}."
            if page.max_seconds:
                yield f"It ends after {counted(page.max_seconds, 'second')}."


def _share_of_stimuli(study: Study, pool: Pool) -> str:
    """Some get fewer than a page has places if another page or block can have used its stimuli up."""
    blocks, each = (len(study.block_levels), " in each block") if pool.placed.is_in_block else (1, "")
    is_shared = any(other.ids & pool.ids for other in study.stimulus_pools.values() if other is not pool)
    may_run_short = not pool.page.repeat and (is_shared or pool.places * blocks > len(pool.stimuli))
    number = f"at most {pool.places}" if may_run_short else pool.places
    order = "random" if pool.page.order == "shuffled" else "fixed"
    return f"Each person gets {number} of {len(pool.stimuli)}{each}, in {order} order."


def _tasks_here(study: Study, placed: PlacedPage, count: int | None) -> Iterator[str]:
    """A person's tasks are shared out among all pages of tasks, and among the blocks."""
    is_first = placed.location == next(one.location for one in study.outline if one.page.holds_a_task)
    each = " in each block" if placed.is_in_block else ""
    if is_first:
        yield _share_of_tasks(study)
        if placed.is_in_block:
            yield "They are shared out among the blocks."
    if count:
        which = "these" if is_first else "the remaining tasks"
        yield f"Of {which}, {count} at most {'comes' if count == 1 else 'come'} here{each}."
    elif not is_first:
        yield f"The remaining tasks come here{each}."


def _share_of_tasks(study: Study) -> str:
    drawn = f"{study.task_count} of the {counted(len(study.tasks), 'task')}"
    tasks = drawn if study.task_draw else "every task"
    if any(task.when for task in study.tasks):
        tasks = (
            f"up to {tasks}, among those whose condition holds"
            if study.task_draw
            else f"{tasks} whose condition holds"
        )
    if study.task_count == 1:
        return f"Each person gets {tasks}."
    return f"Each person gets {tasks}, in {_ORDERS[study.task_order]}."


def notes_on_page(page: PrintedPage) -> tuple[str, ...]:
    """The conditions that its cell leaves open."""
    study, definition = page.study, page.definition
    notes = [
        f"Shown only if {rule_in_words(study, rule)}." for rule in page.rules if page.verdict(rule) is None
    ]
    if isinstance(definition, TextPage):
        for section in definition.sections:
            if page.verdict(section.when) is None:
                part = quoted(page.fill(section.text), most=80)
                notes.append(f"The part {part} is shown only if {rule_in_words(study, section.when)}.")
    if isinstance(definition, BreakPage):
        notes.append("The dates and the link are examples.")
    return tuple(notes)


def notes_on_item(page: PrintedPage, item: Item) -> Iterator[str]:
    if page.verdict(item.when) is None:
        yield f"Shown only if {rule_in_words(page.study, item.when)}."
    if item.position:
        yield f"Shown only at position {item.position} of a person's order."
    if item.order:
        yield "Its options or rows come in random order."
    for kind in dict.fromkeys(check.kind for check in item.checks):
        yield f"It checks {'who may take part' if kind == 'screening' else kind}."
    if item.check:
        yield f"It is passed with {passing_answers(item)}."


def passing_answers(item: Item) -> str:
    labels = dict(item.values_to_compare("")) | {option.value: option.label for option in item.options}
    answers = [f"“{labels.get(answer, answer)}”" for answer in item.passing]
    if isinstance(item, RankingItem):
        return f"the order {', '.join(answers)}"
    if isinstance(item, CheckboxesItem) and item.check != "screening":
        return f"{joined(answers)} ticked, and nothing else"
    return " or ".join(answers)
