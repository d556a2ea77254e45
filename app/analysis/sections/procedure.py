"""The methods' sentences on who was given what: assignment, blocks, tasks, pages and language."""

from collections.abc import Iterator

from app.analysis.report.phrases import listed
from app.analysis.wording import plain, rule_in_words
from app.domain.base import counted
from app.domain.conditions import tests_in
from app.domain.languages.catalogues import shipped_for
from app.domain.languages.codes import ENGLISH, PSEUDO, language_name, locale_of
from app.domain.participation.pages.containers import GroupPage
from app.domain.participation.pages.outside import OutsidePage
from app.domain.participation.pages.questionnaire import QuestionnairePage
from app.domain.participation.pages.stimuli import StimuliPage
from app.domain.participation.pages.text import TextPage
from app.domain.participation.timing import TimedPage
from app.domain.settings import Settings
from app.domain.study.conditions_in_words import design_in_words, level_in_words
from app.domain.study.definition import Study
from app.domain.study.outline import PlacedPage
from app.domain.study.schedule import latin_square
from app.domain.study.sittings import Sittings
from app.domain.study.strata import Stratifier

_MAIN_KINDS = ("tasks", "stimuli", "questions")
_TASK_ORDERS = {
    "latin": "an order from a balanced Latin square",
    "random": "random order",
    "fixed": "a fixed order",
}


def conditions(study: Study) -> Iterator[str]:
    """The design, how people were assigned, and what they got in each level."""
    yield design_in_words(study)
    yield from _assignment(study)
    for factor in study.factors:
        yield from (level_in_words(study, factor, level, brief=True) for level in factor.levels)


def _has_tasks_in_blocks(study: Study) -> bool:
    return any(placed.page.holds_a_task and placed.is_in_block for placed in study.outline)


def blocks(study: Study) -> Iterator[str]:
    if not study.block_factors:
        return
    yield (
        f"The blocks came in one of the {len(latin_square(len(study.block_levels)))} orders of a balanced"
        " Latin square (a Williams design), assigned so as to keep the orders equally frequent"
        f"{' in each cell' if len(study.cells) > 1 else ''}."
    )
    if asked := [f"“{questionnaire.id}”" for questionnaire in study.block_questionnaires]:
        noun = "questionnaire" if len(asked) == 1 else "questionnaires"
        yield f"The blocks held the {noun} {listed(asked, most=None)}."


def questionnaires(study: Study) -> Iterator[str]:
    """Those with a page of their own, by when they were asked."""
    main = [index for index, placed in enumerate(study.outline) if placed.page.kind in _MAIN_KINDS]
    by_time: dict[str, list[str]] = {}
    for index, placed in enumerate(study.outline):
        if isinstance(placed.page, QuestionnairePage):
            if placed.is_in_block:
                time = "in each block"
            elif not main or main[0] < index < main[-1]:
                time = "along the way"
            else:
                time = "beforehand" if index < main[0] else "afterwards"
            by_time.setdefault(time, []).append(f"“{plain(placed.page.questionnaire.title)}”")
    if by_time:
        asked = "; ".join(f"{listed(titles, most=4)} {time}" for time, titles in by_time.items())
        is_single = sum(map(len, by_time.values())) == 1
        yield f"Participants answered the {'questionnaire' if is_single else 'questionnaires'} {asked}."


def sittings(study: Study) -> Iterator[str]:
    if breaks := Sittings.of(study).breaks:
        yield f"The study took {len(breaks) + 1} sittings."


def _assignment(study: Study) -> Iterator[str]:
    if len(study.cells) < 2:
        return
    cells = f"one of the least filled of {len(study.cells)} cells"
    if not study.pages_before_assignment:
        yield f"Each participant was assigned at random to {cells}."
        return
    last_page = [one for one in study.outline if one.location[1] == study.pages_before_assignment - 1]
    asked = [f"“{one.page.questionnaire.id}”" for one in last_page if isinstance(one.page, QuestionnairePage)]
    yield f"Participants were assigned only after {listed(asked, most=None)}, each at random to {cells}."
    if strata := [_stratifier(by) for by in study.assignment.stratify_by]:
        yield f"The assignment was stratified by {listed(strata)}, to balance the cells in each stratum."


def _stratifier(by: Stratifier) -> str:
    if not by.cut_at:
        return by.item
    return f"{by.item} (cut at {listed((f'{cut:.15g}' for cut in sorted(by.cut_at)), most=None)})"


def tasks(study: Study) -> Iterator[str]:
    if not study.tasks:
        return
    names = listed((f"“{plain(task.title)}”" for task in study.tasks), most=6)
    count = counted(len(study.tasks), "task")
    is_drawn = study.task_count < len(study.tasks)
    if is_drawn:
        count = f"{study.task_count} of {count}"
    has_rules = any(placed.rules for placed in study.outline if placed.page.holds_a_task)
    if has_rules or any(task.when for task in study.tasks):
        count = f"up to {count}"
    order = f" in {_TASK_ORDERS[study.task_order]}" if study.task_count > 1 else ""
    yield f"Participants did {count} ({names}){order}{_practice(study)}."
    if is_drawn and study.task_count == 1:
        how = "taken from a balanced Latin square" if study.task_order == "latin" else "drawn at random"
        yield f"Each person's task was {how}."
    elif is_drawn and study.task_order == "latin":
        yield "Each person's tasks were taken from the start of their row of that square."
    elif is_drawn:
        yield "Each person's tasks were drawn at random."
    if _has_tasks_in_blocks(study):
        yield "The tasks were shared out among the blocks, and nobody did a task twice."


def _practice(study: Study) -> str:
    pages = [placed for placed in study.outline if placed.page.kind == "practice"]
    if any(placed.is_in_block for placed in pages):
        return ", with practice in the blocks"
    return " after a practice task" if pages else ""


def pages(study: Study) -> Iterator[str]:
    for task in study.tasks:
        if task.when:
            yield f"Task {task.id} was given only if {rule_in_words(task.when)}."
    for placed in study.outline:
        page = placed.page
        if isinstance(page, GroupPage) and page.is_random:
            yield _random_pages(study, placed, page)
        if page.when:
            yield f"We showed {_page_name(study, placed)} only if {rule_in_words(page.when)}."
        if isinstance(page, TimedPage) and (limits := _time_limits(page)):
            yield f"People had {limits} for {_page_name(study, placed)}."
        if isinstance(page, OutsidePage):
            yield f"At {_page_name(study, placed)}, people were sent to an outside tool."


def _time_limits(page: TimedPage) -> str:
    limits = {"at least": page.min_seconds, "at most": page.max_seconds}
    return " and ".join(
        f"{limit} {counted(seconds, 'second')}" for limit, seconds in limits.items() if seconds
    )


def items(study: Study) -> Iterator[str]:
    """How items were shown. A rule on settings alone suits a question to its design, and goes unsaid."""
    questionnaires = study.all_questionnaires
    if shuffled := [f"“{questionnaire.id}”" for questionnaire in questionnaires if questionnaire.shuffle]:
        yield f"The items of {listed(shuffled, most=None)} were shuffled for each person."
    asked = [item for questionnaire in questionnaires for item in questionnaire.items]
    if shuffled := [item.id for item in asked if item.order]:
        yield f"The options or rows of {listed(shuffled, most=None)} were shuffled for each person."
    for item in asked:
        if any(test.key not in Settings.model_fields for test in tests_in(item.when)):
            yield f"Item {item.id} was shown only if {rule_in_words(item.when)}."


def _random_pages(study: Study, placed: PlacedPage, group: GroupPage) -> str:
    names = _page_name(study, placed)
    anew = ", anew in each block" if placed.is_in_block else ""
    if group.draw is None or group.draw == len(group.pages):
        return f"Each person got {names} in {'random' if group.shuffle else 'a fixed'} order{anew}."
    order = " and in random order" if group.shuffle and group.draw > 1 else ""
    return f"Of {names}, each person got {group.draw}, drawn at random{order}{anew}."


def _page_name(study: Study, placed: PlacedPage) -> str:
    page = placed.page
    if isinstance(page, QuestionnairePage):
        return f"questionnaire “{page.questionnaire.id}”"
    if isinstance(page, TextPage | OutsidePage):
        return f"page “{plain(page.title)}”"
    if isinstance(page, GroupPage):
        inner = [one for one in study.outline if one.location[:-2] == placed.location]
        names = [_page_name(study, one) for one in inner]
        return f"{counted(len(names), 'part')} ({'; '.join(names)})"
    if isinstance(page, StimuliPage):
        return f"the {'practice ' if page.practice else ''}stimuli of {placed.name}"
    return {"tasks": "the tasks", "block": "the blocks"}.get(page.kind, f"{placed.name} ({page.kind})")


def language(study: Study) -> Iterator[str]:
    has_own_phrases = bool(study.phrases) or any(factor.phrases for factor in study.factors)
    if study.language != ENGLISH:
        yield f"The study's language was {language_name(study.language)}."
    if study.language == PSEUDO or locale_of(study.language).language == ENGLISH:
        if has_own_phrases:
            yield "We replaced some of Planlab's own phrases with ours."
    elif shipped_for(study.language):
        but = ", except those that we replaced" if has_own_phrases else ""
        yield f"Planlab's own phrases, such as buttons and notices, were model-translated{but}."
    elif has_own_phrases:
        yield "We supplied the translations of Planlab's own phrases; any that we left out stayed in English."
    else:
        yield "Planlab's own phrases, such as buttons and notices, stayed in English."
