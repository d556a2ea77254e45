"""The rules of a stimulus's page: showing it, opening a run's steps, and taking an answer."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Literal, Self

from app.domain.base import MAX_COMMENT_CHARACTERS, Refused
from app.domain.commands import NOT_HERE, Command
from app.domain.events import Event
from app.domain.participation.answering import Submission, refusal_of, submitted
from app.domain.participation.asking import Asking
from app.domain.participation.judging.advice import advice_key
from app.domain.participation.judging.asking import ANSWER, CONFIDENCE, STEP, Given, read_answer, true_answer
from app.domain.participation.judging.events import (
    FormKept,
    Judging,
    StepFolded,
    StepOpened,
    StimulusAnswered,
    StimulusShown,
)
from app.domain.participation.route_page import RoutePage
from app.domain.participation.route_so_far import order_key
from app.domain.question_tasks.answers import is_right
from app.domain.stimuli.stimulus import MAX_STIMULI, Stimulus, ways_to_type

_MOST_FIELDS_KEPT = 500


class TurnToStep(Command):
    """It takes along what the form holds, so that this outlasts the click without a script."""

    button_fields = ("step",)

    do: Literal["open_step", "fold_step"]
    step: int
    typed: dict[str, str]

    @classmethod
    def from_form(cls, verb: str, parts: Sequence[str], typed: Mapping[str, str]) -> Self:
        return cls.model_validate({"do": verb, "step": "".join(parts), "typed": typed})


def showing(page: RoutePage, position: int, now: datetime) -> StimulusShown:
    """Practice has position 0."""
    stimulus, settings, levels = page.stimulus, page.settings, page.levels[0]
    shown = StimulusShown(
        stimulus=stimulus.id,
        position=position,
        is_practice=position == 0,
        block=page.block,
        study_page=order_key(page.location, block=0),
        levels=levels,
        at=now,
        true_answer=true_answer(stimulus),
    )
    if run := stimulus.run:
        faulty_steps = () if run.went_right else run.faulty_steps
        return shown.but(run_view=settings.run_view, steps=len(run.shown_steps), faulty_steps=faulty_steps)
    key = advice_key(stimulus, page.study.factor, levels, settings)
    if key is None:
        return shown
    advised = stimulus.advised_by(key)
    return shown.but(
        advice=key,
        advised=advised,
        advice_is_right=advice_is_right(stimulus, advised, page.study.language),
        asks_first_answer=settings.first_answer,
    )


def advice_is_right(stimulus: Stimulus, advised: str, language: str) -> bool:
    if stimulus.choices or not advised or advised == stimulus.answer:
        return stimulus.matches(advised, stimulus.answer, language)
    return _means_the_answer(advised, stimulus.answer, language)


@lru_cache(maxsize=8 * MAX_STIMULI)
def _means_the_answer(advised: str, answer: str, language: str) -> bool:
    """Judging typed words is slow, and each enrolment asks this of every stimulus."""
    return any(is_right(way, ways_to_type(answer), language) for way in ways_to_type(advised))


def turn_to_step(judging: Judging, command: TurnToStep, asking: Asking) -> list[Event]:
    step, is_open = command.step, command.step in judging.unfolded
    if judging.shown.run_view == "summary":
        is_offered = 1 <= step <= judging.shown.steps
    elif judging.shown.run_view == "steps":
        furthest = min(len(judging.opened) + 1, judging.shown.steps)
        is_offered = command.do == "open_step" and 1 <= step <= furthest
    else:
        is_offered = False
    if not is_offered:
        raise Refused(NOT_HERE)
    events: list[Event] = []
    if command.do == "open_step" and not is_open:
        events.append(StepOpened(step=step))
    if command.do == "fold_step" and is_open:
        events.append(StepFolded(step=step))
    if (typed := _worth_keeping(command.typed, asking)) != judging.typed:
        events.append(FormKept(typed=typed))
    return events


def _worth_keeping(typed: Mapping[str, str], asking: Asking) -> dict[str, str]:
    """The page's own fields. A text that is too long keeps enough to be refused when it is sent."""
    own = {ANSWER, STEP, CONFIDENCE, *(item.id for item in asking.questionnaire.items)}
    names = [name for name in typed if typed[name] and name.partition(".")[0] in own and len(name) < 500]
    return {name: typed[name][: 2 * MAX_COMMENT_CHARACTERS] for name in names[:_MOST_FIELDS_KEPT]}


def read_form(stimulus: Stimulus, asking: Asking, typed: Mapping[str, str]) -> tuple[Given, Submission]:
    """A refusal marks the answer and the items at once."""
    try:
        given = read_answer(stimulus, typed)
    except Refused as refusal:
        raise refusal_of(refusal.fields | _faults_of_items(asking, typed)) from None
    return given, submitted(asking, typed)


def _faults_of_items(asking: Asking, typed: Mapping[str, str]) -> dict[str, str]:
    try:
        submitted(asking, typed)
    except Refused as refusal:
        return refusal.fields
    return {}


def answered(
    page: RoutePage, judging: Judging, given: Given, items: Submission, now: datetime
) -> StimulusAnswered:
    stimulus, shown, language = page.stimulus, judging.shown, page.study.language

    def matches(wanted: str) -> bool:
        return given.answer == wanted if stimulus.run else stimulus.matches(given.answer, wanted, language)

    is_correct = matches(shown.true_answer) if shown.true_answer else None
    agrees = None
    if shown.advised:
        # A typed “5” gives both 5 km and 5 miles. What counts as right never agrees with wrong advice.
        agrees = is_correct if shown.advice_is_right else not is_correct and matches(shown.advised)
    answers = dict(items.answers)
    confidence = answers.pop(CONFIDENCE, None)
    event = StimulusAnswered(
        stimulus=stimulus.id,
        is_practice=shown.is_practice,
        is_first=judging.awaits_first_answer,
        answer=given.answer,
        step=given.step,
        is_right=is_correct,
        agrees=agrees,
        confidence=confidence if isinstance(confidence, int) else None,
        # Another server's clock may be a little behind.
        seconds=max((now - shown.at).total_seconds(), 0),
        steps_opened=judging.opened,
        answers=answers,
        failed=items.failed_ids,
        presentation=items.presentation,
    )
    first = judging.first
    if first is None:
        return event
    if (first.is_right, first.agrees) != (event.is_right, event.agrees):
        return event.but(switched=True)
    # Two ways to write the true answer, or the advised one, are the same answer.
    return event.but(switched=not (event.is_right or event.agrees or matches(first.answer)))
