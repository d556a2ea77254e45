"""Goes through a task as someone who accepts all that is offered, and picks the screens to print.

No model is asked. Where a study has one, the scripted assistant stands in for it.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from app.domain.participation.pages.trials import setup_of
from app.domain.settings import Settings
from app.domain.study.rules_in_words import rule_in_words
from app.domain.tasks.errors import PlantedError
from app.domain.tasks.remarks import OCCASIONS
from app.domain.tasks.task import Rule, Task
from app.domain.trial.features import DISCLOSURES
from app.domain.trial.features.asking import AskingSettings
from app.domain.trial.features.planted_errors.choosing import ErrorSettings, eligible
from app.domain.trial.features.speaking.settings import SpeakingSettings
from app.domain.trial.features.uncertainty import UncertaintySettings
from app.domain.trial.machine import first_event
from app.domain.trial.stages import Stage
from app.usecases.materials.notes import notes_on_page
from app.usecases.materials.printed_page import OnePage, PrintedPage, Screen
from app.usecases.simulation.worlds import Worlds

# No task's budgets allow so many. It only keeps a design of oversight that never ends from hanging the job.
_MOST_TURNS = 2_000
_WORKING = "working"
_CAPTIONS = {
    "asking": "Writing the request",
    "chat_opening": "Writing the first message",
    "editing": "The plan, which can be edited",
    "plan_questions": "The plan, and the questions about it",
    "previewing": "The dry run",
    "guessing": "Deciding before the assistant",
    "deciding": "A suggested action",
    "counting_down": "The countdown before an action",
    "reviewing": "An action's result",
    "answering": "A question from the assistant",
    "acting": "Working by hand",
    "chatting": "The participant's turn in the chat",
    "execution_questions": "The whole task with its steps unfolded, and the questions about it",
    "outcome": "Feedback on the outcome",
    _WORKING: "While the assistant works",
}
_SCRIPTED = "The assistant is a script, and not a language model. It gives what is printed here."
_LIVE = (
    "In the study a language model is the assistant, and what it writes varies from person to person."
    " No model was asked here: the scripted assistant stands in, with the task's fixed plan."
)
_PINNED = (
    "In the study a language model is the assistant. Its answers are pinned, so people who do the same get"
    " the same ones. They are not printed: the scripted assistant stands in, with the task's fixed plan."
)
_OPEN = "What follows depends on the participant's own words and on a language model, so it is not printed."


class _Course(NamedTuple):
    """One way in which the study can make a task go."""

    error: PlantedError | None
    makes_mistake: bool | None
    in_words: str


class _WithStandIn(PrintedPage):
    """The page of a task that a model would do."""

    @cached_property
    def settings(self) -> Settings:
        settings = super().settings.but(assistant="scripted", plan_source="fixed", scripted_mistakes="never")
        if settings.of(UncertaintySettings).uncertainty in ("logprobs", "samples"):
            return settings.but(uncertainty="researcher")
        return settings

    @cached_property
    def task(self) -> Task:
        """A task that was written for a model may have no script. Then the reference solution is one."""
        task = super().task
        if task.script.rules or task.open:
            return task
        pairs = zip(task.fixed_plan.steps, task.reference, strict=False)
        rules = (
            Rule(keywords=(step.text,), action=one.action, arguments=one.arguments) for step, one in pairs
        )
        return task.but(script=task.script.but(rules=tuple(rules)))


def trial_screens(worlds: Worlds, page: PrintedPage) -> Iterator[Screen]:
    """The first screen of each kind, in each course that the task can take."""
    notes = (*notes_on_page(page), *_about_the_assistant(page))
    shown = page
    if page.settings.assistant_abilities.calls_model:
        shown = _WithStandIn.of(page)
    started = first_event(setup_of(shown), seed=0, writing=worlds.writing(shown.task))
    for course in _courses(shown, started.mistake):
        here = OnePage.at(worlds, shown, [started.but(error=course.error, mistake=course.makes_mistake)])
        if page.task.open:
            yield Screen(here, _caption(here.trial.stage), (*notes_on_page(page), _OPEN))
            return
        for stage, moment in _first_of_each_stage(here):
            is_last = stage == Stage.EXECUTION_QUESTIONS
            more = _words_not_shown(moment) if is_last else ()
            yield Screen(moment, _caption(stage), (*notes, *more), is_last, course.in_words)


def errors_in(page: PrintedPage) -> list[PlantedError]:
    """Those that the study may plant in this task."""
    own = page.settings.of(ErrorSettings)
    is_chosen = not own.chosen_trials or page.task_id in own.chosen_trials
    has_chosen_place = any(map(str.isdigit, own.chosen_trials))
    if setup_of(page).is_practice or not own.error_rate or not (is_chosen or has_chosen_place):
        return []
    return eligible(page.task, page.settings)


def _courses(page: PrintedPage, mistake: bool | None) -> Iterator[_Course]:
    own, errors = page.settings.of(ErrorSettings), errors_in(page)
    is_drawn = mistake is not None and page.settings.scripted_mistakes == "drawn"
    rate = page.task.script.mistake.rate if page.task.script.mistake else 0
    usual = rate == 1 if is_drawn else mistake
    always_plants = own.error_rate == 1 and (not own.chosen_trials or page.task_id in own.chosen_trials)
    if not (errors and always_plants):
        yield _Course(None, usual, "")
    for error in errors:
        yield _Course(error, usual, f"With a planted error: {DISCLOSURES[error.kind]}.")
    if is_drawn and 0 < rate < 1:
        planted = errors[0] if errors and always_plants else None
        yield _Course(planted, True, f"With the script's mistake, whose chance is {rate:.0%}.")


def _first_of_each_stage(here: OnePage) -> Iterator[tuple[str, OnePage]]:
    """Of the screens that wait for the assistant, one is printed where actions run without asking."""
    seen: set[str] = set()
    for _ in range(_MOST_TURNS):
        if here.is_left:
            return
        stage, is_worth_printing = str(here.trial.stage), True
        if here.awaits_assistant:
            stage = _WORKING
            is_worth_printing = here.page.settings.execution != "user" and bool(here.trial.kept)
        if is_worth_printing and stage not in seen:
            seen.add(stage)
            yield stage, here
        if here.awaits_assistant:
            answer = here.answer_without_model()
            assert answer
            here = here.after([answer])
        else:
            here = here.after_a_click()


def _caption(stage: str) -> str:
    return _CAPTIONS.get(stage, stage.replace("_", " ").capitalize())


def _about_the_assistant(page: PrintedPage) -> Iterator[str]:
    settings = page.settings
    if settings.assistant_abilities.calls_model:
        yield _PINNED if settings.pins_answers else _LIVE
    elif settings.assistant_abilities.follows_script:
        yield _SCRIPTED


def _words_not_shown(here: OnePage) -> Iterator[str]:
    """The researcher's messages that this course did not bring up, and the conditions of those it did."""
    page, said = here.only, {message.text for message in here.trial.messages}
    speaking = page.settings.of(SpeakingSettings)
    for occasion in OCCASIONS:
        text = (speaking.message_for(occasion) or "").strip()
        if text and text not in said:
            yield f"On the occasion “{occasion.replace('_', ' ')}”, the assistant can also say: “{text}”"
    for message in page.task.messages if speaking.task_messages else ():
        text, moment = message.text.strip(), message.occasion.replace("_", " ")
        if page.verdict(message.when) is None:
            condition = rule_in_words(page.study, message.when)
            yield f"Only if {condition}, the assistant says on the occasion “{moment}”: “{text}”"
        elif text and text not in said:
            yield f"On the occasion “{moment}”, the assistant can also say: “{text}”"
    if page.settings.of(AskingSettings).may_ask:
        asked = (text for one in page.task.script.questions for text in (one.text, one.again) if text)
        yield from (f"The scripted assistant can also ask: “{text}”" for text in asked if text not in said)
