"""A page in a few words: its name, and a line on what it holds."""

from app.domain.base import counted
from app.domain.participation.facts import Facts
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
from app.domain.piping import filled
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.study.labels import factor_label
from app.domain.study.outline import PlacedPage
from app.domain.study.plain_text import joined, plain
from app.web.admin.builder.pages.kinds import KINDS

_LONGEST_OPENING = 62
# Reading more of a long text's Markdown would only slow the overview down.
_MOST_READ = 600
_TASK_ORDERS = {"latin": "in balanced order", "random": "in random order", "fixed": "in fixed order"}


def opening(markdown: str, facts: Facts | None = None) -> str:
    """The first words of a text. With `facts`, the levels' own texts are filled in."""
    text = markdown[:_MOST_READ]
    if facts:
        text = filled(text, lambda key: _level_text(facts, key))
    text = plain(text)
    if len(text) <= _LONGEST_OPENING:
        return text
    return text[:_LONGEST_OPENING].rsplit(" ", 1)[0].rstrip(".,;:") + "…"


def _level_text(facts: Facts, key: str) -> str | None:
    source, name, *_ = [*key.split("."), ""]
    return facts.words(key) if source == "factor" and name in facts.levels else None


def page_name(page: Page) -> str:
    match page:
        case TextPage() | OutsidePage():
            return opening(page.title)
        case QuestionnairePage():
            return opening(page.questionnaire.title)
        case PracticePage():
            return opening(page.task.title)
        case StimuliPage() if page.practice:
            return "Practice stimuli"
    return KINDS[page.kind].name


def page_summary(placed: PlacedPage, facts: Facts) -> str:
    """What it holds for someone of whom these facts are known."""
    page = placed.page
    phrases = [_contents(placed, facts)]
    if isinstance(page, TimedPage) and page.min_seconds:
        phrases.append(f"at least {counted(page.min_seconds, 'second')}")
    if isinstance(page, TimedPage) and page.max_seconds:
        phrases.append(f"at most {counted(page.max_seconds, 'second')}")
    return " · ".join(phrases)


def questions_in(questionnaire: Questionnaire, facts: Facts) -> str:
    items = [item for item in questionnaire.items if item.is_question]
    asked = [item for item in items if facts.allow(item.when) is not False]
    words = counted(len(asked), "question") if asked else "No questions"
    if unsure := sum(facts.allow(item.when) is None for item in asked):
        words += f", {unsure} of them only for some"
    if checks := dict.fromkeys(item.check for item in asked if item.check):
        words += f", with {joined(checks)} checks"
    return words


def _contents(placed: PlacedPage, facts: Facts) -> str:
    study = facts.study
    match page := placed.page:
        case TextPage():
            return _text(page, facts)
        case QuestionnairePage():
            return questions_in(page.questionnaire, facts)
        case TasksPage():
            return _tasks(placed, page, facts)
        case StimuliPage():
            return _stimuli(placed, page, facts)
        case PracticePage():
            return "Not scored"
        case BlockPage():
            factors = joined(factor_label(study.factor[name]) for name in page.factor)
            return f"{len(study.block_levels)} times in balanced order, once for each condition of {factors}"
        case GroupPage():
            order = "in random order" if page.shuffle else "in this order"
            return f"{page.draw} of these, drawn at random" if page.draw else f"These pages, {order}"
        case BreakPage():
            latest = counted(page.closes_after_hours, "hour")
            return f"People come back after {page.opens_after_hours:g} to {latest}"
        case OutsidePage():
            return opening(page.address)
        case QuestionsPage():
            return _some_of(page.count, len(study.questions), "question", "questions")
    return KINDS[page.kind].about.rstrip(".")


def _text(page: TextPage, facts: Facts) -> str:
    shown = [section for section in page.sections if facts.allow(section.when) is not False]
    if not shown:
        return "No text, so the page is passed over"
    words = opening(shown[0].text, facts)
    if unsure := sum(facts.allow(section.when) is None for section in shown):
        return f"{words} · {counted(unsure, 'passage')} only for some"
    return words


def _tasks(placed: PlacedPage, page: TasksPage, facts: Facts) -> str:
    study = facts.study
    if not study.tasks:
        return "No tasks yet"
    possible = [facts.allow(task.when) for task in study.tasks]
    total = len(possible) - possible.count(False)
    if sum(other.holds_a_task for other in study.all_pages) > 1:
        return f"{page.count or 'The rest'} of the study's {counted(total, 'task')}"
    words = _some_of(study.task_draw, total, "task", "tasks")
    if unsure := possible.count(None):
        words += f", {unsure} of them only for some"
    if placed.is_in_block:
        return f"{words}, shared among the blocks"
    return f"{words}, {_TASK_ORDERS[study.task_order]}" if total > 1 else words


def _stimuli(placed: PlacedPage, page: StimuliPage, facts: Facts) -> str:
    pool = facts.study.stimulus_pools[placed.location]
    if not pool.stimuli:
        return "No stimuli yet"
    words = _some_of(pool.places, len(pool.stimuli), "stimulus", "stimuli")
    if pool.places < 2:
        return words
    return f"{words}, {'in fixed order' if page.order == 'fixed' else 'in random order'}"


def _some_of(count: int | None, total: int, one: str, several: str) -> str:
    whole = counted(total, one, several)
    return f"{count} of {whole}" if count and count < total else whole
