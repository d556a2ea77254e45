"""The screens of a spot that a preview can draw. Nothing is stored, and no model is asked."""

from collections import Counter
from collections.abc import Iterator

from app.domain.base import Refused
from app.domain.participation.pages.questionnaire import QuestionnairePage
from app.domain.participation.pages.stimuli import StimuliPage
from app.domain.participation.pages.trials import TrialPage
from app.domain.participation.route import route
from app.domain.participation.state import Disclosure, fold
from app.domain.study.definition import Study
from app.domain.study.plain_text import quoted
from app.domain.study.rules_in_words import rule_in_words
from app.domain.trial.stages import Stage
from app.usecases.materials.notes import notes_on_page
from app.usecases.materials.printed_page import PrintedPage, Screen
from app.usecases.materials.screens import screens_of
from app.usecases.materials.trials import errors_in
from app.usecases.previews.arrival import Arrival
from app.usecases.simulation.worlds import Worlds

_THE_END = "The end, and the questions about it"
_STAND_IN = (
    "Stand-in: in the study a language model is the assistant. None is asked here, so you see the script."
)
_FIXED_PLAN = "It works from the task's fixed plan, where the model would write its own."
_OPEN = "What follows depends on the participant's own words and on a language model, so it cannot be drawn."
_CUT_SHORT = "The task's later screens cannot be drawn."


def screens_at(worlds: Worlds, arrival: Arrival) -> dict[str, Screen]:
    """By a key that a like screen has in other cells and tasks too."""
    screens: dict[str, Screen] = {}
    uses: Counter[str] = Counter()
    for page in map(PrintedPage.of, arrival.pages):
        is_trial = isinstance(page.definition, TrialPage)
        for screen in _of_trial(worlds, page) if is_trial else screens_of(worlds, page):
            name = str(screen.here.trial.stage) if is_trial else screen.caption
            uses[name] += 1
            screens[name if uses[name] == 1 else f"{name} {uses[name]}"] = screen
    return screens


def _of_trial(worlds: Worlds, page: PrintedPage) -> list[Screen]:
    """With the notes that suit a preview, in place of those for print."""
    screens: list[Screen] = []
    notes = [*notes_on_page(page), *_about_the_assistant(page)]
    try:
        for screen in screens_of(worlds, page):
            screens.append(screen._replace(caption=_caption(screen)))
    except Refused:
        notes.append(_CUT_SHORT)
    return [screen._replace(notes=tuple(notes)) for screen in screens]


def _caption(screen: Screen) -> str:
    return _THE_END if screen.here.trial.stage is Stage.EXECUTION_QUESTIONS else screen.caption


def _about_the_assistant(page: PrintedPage) -> Iterator[str]:
    if page.task.open:
        yield _OPEN
    elif page.settings.assistant_abilities.calls_model:
        yield _STAND_IN if page.settings.plan_source == "fixed" else f"{_STAND_IN} {_FIXED_PLAN}"


def planted_errors(study: Study, arrival: Arrival) -> list[Disclosure]:
    """Those that this person's debriefing could list."""
    pages = route(study, fold([arrival.enrolled]))
    trials = (PrintedPage.of(page) for page in pages if page.definition.holds_a_task and page.may_be_met)
    found = (Disclosure(page.task_id, error.kind) for page in trials for error in errors_in(page))
    return list(dict.fromkeys(found))


def notes_on_items(screen: Screen) -> Iterator[str]:
    """Follow-ups are all drawn, though nobody has answered anything."""
    here, page = screen.here, screen.here.only
    if not isinstance(page.definition, QuestionnairePage | StimuliPage | TrialPage):
        return
    asking = page.definition.asking(page, here.state)
    for item in asking.questionnaire.items if asking else ():
        if page.verdict(item.when) is None:
            text = quoted(page.fill(item.text), most=50)
            yield f"{text} is asked only if {rule_in_words(page.study, item.when)}."
