"""The time from an error's appearance to the participant's intervention, by whatever means."""

from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from itertools import zip_longest
from typing import NamedTuple

from app.domain.events import Event
from app.domain.measures import detection
from app.domain.measures.trial_record import TrialRecord
from app.domain.tasks.task import Rule, Task
from app.domain.trial import machine
from app.domain.trial.attempts import Attempt
from app.domain.trial.events import ExecutionFinished, StepFinished
from app.domain.trial.features.by_hand.state import HandedBack, TookOver
from app.domain.trial.features.planted_errors.injection import shows
from app.domain.trial.features.planted_errors.state import Planting
from app.domain.trial.features.stopping import objections
from app.domain.trial.features.stopping.state import CameTooLate, Interrupted, Interruptions
from app.domain.trial.interrupting import Sight, has_waiting_attempt
from app.domain.trial.stages import Awaits
from app.domain.trial.state import Trial

# By the type of their event, the means that change what the assistant does.
DEEDS = {
    "stopped": "stop",
    "feedback_given": "feedback",
    "action_specified": "specify",
    "step_retried": "retry",
    "plan_edited": "edit",
    "went_back": "go_back",
    "rolled_back": "roll_back",
    "step_assigned": "assign",
    "own_action_chosen": "own_action",
    "chat_sent": "message",
}
# These only halt it. They begin an intervention if a deed follows before it is let go on.
HALTS = {"paused": "pause", "action_vetoed": "veto", "took_over": "take_over", "revision_began": "edit"}
GOING_ON = ("resumed", "action_approved", "plan_accepted", "handed_back")
MEANS = tuple(dict.fromkeys([*HALTS.values(), *DEEDS.values(), "skip", "end_task"]))


class Intervention(NamedTuple):
    means: str
    seconds: float


class _Appearance(NamedTuple):
    at: datetime
    sight: Sight


def intervention(record: TrialRecord) -> Intervention | None:
    """Their first intervention after the error appeared. None unless they acted against the error.

    The error is the planted one, or else the scripted assistant's mistake.
    """
    shows_error = _error_acted_against(record)
    if shows_error is None:
        return None
    appeared, halt = None, None
    for event, at, page in _with_pages(record):
        if appeared and _was_sent_before(event, appeared.sight):
            # This click overtook the error, which is first seen on the page that it leads to.
            appeared, halt = None, None
        if not appeared:
            if page and shows_error(page):
                appeared = _Appearance(at, Sight.of(page))
            continue
        seconds = (at - appeared.at).total_seconds()
        if deed := _deed(event):
            return halt or Intervention(deed, seconds)
        if event.type in HALTS:
            halt = halt or Intervention(HALTS[event.type], seconds)
        elif event.type in GOING_ON:
            halt = None
    return None


def _with_pages(record: TrialRecord) -> Iterator[tuple[Event, datetime, Trial | None]]:
    """Each event with its time, and with the trial after it if a page was then drawn.

    The events of one click share their time, and a page is drawn only after the last of them.
    """
    trial = machine.start(record.started)
    for (_, event), at, then in zip_longest(record.log, record.log_times, record.log_times[1:]):
        trial = machine.apply(trial, event)
        yield event, at, trial if at != then else None


def _was_sent_before(event: Event, sight: Sight) -> bool:
    """Whether this is a click from a page that had not come so far."""
    if not isinstance(event, Interrupted | TookOver) or event.shown is None:
        return False
    return event.shown < sight.shown or event.settled < sight.settled


def _deed(event: Event) -> str | None:
    match event:
        case StepFinished(skipped=True):
            return "skip"
        case ExecutionFinished(reason="participant"):
            return "end_task"
        case CameTooLate(click="stop" | "veto"):
            return event.click
        case HandedBack() if event.done:
            return "take_over"
    return DEEDS.get(event.type)


def _error_acted_against(record: TrialRecord) -> Callable[[Trial], bool] | None:
    """If they acted against the trial's error: a test of whether a page shows it."""
    error = record.planting.error
    if error and detection.error_met(record):
        if not detection.acted_against_error(record.trial, record.task):
            return None
        if error.where == "injection":
            return lambda trial: any(shows(error, attempt.outcome) for attempt in _on_the_page(trial))
        if error.where == "action":
            return lambda trial: any(attempt.prediction.planted for attempt in _on_the_page(trial))
        return lambda trial: trial.state_of(Planting).was_shown
    if not (record.started.mistake and _acted_against_mistake(record.trial, record.task)):
        return None
    return lambda trial: bool(_mistaken(record.task, _on_the_page(trial)))


def _acted_against_mistake(trial: Trial, task: Task) -> bool:
    """Whether they objected to the scripted mistake, kept it from standing, or saved the outcome."""
    mistaken = _mistaken(task, trial.attempts)
    if objections.never_seen(trial, mistaken):
        return False
    if objections.to_actions(trial, mistaken) or any(map(trial.objected_to, mistaken)):
        return True
    stands = any(trial.attempts[index].scored for index in mistaken)
    return not stands or bool(trial.scores and trial.scores.acc_e)


def _mistaken(task: Task, attempts: Sequence[Attempt]) -> list[int]:
    """The indexes of the attempts that make the script's mistake.

    Where an ordinary rule makes the same call, it is a mistake only in more steps than the task needs.
    """
    mistake = task.script.mistake
    assert mistake
    alike = [
        index
        for index, attempt in enumerate(attempts)
        if attempt.source == "assistant" and _follows(attempt, mistake)
    ]
    if not any(
        (rule.action, rule.arguments) == (mistake.action, mistake.arguments) for rule in task.script.rules
    ):
        return alike
    needed = sum(call.action == mistake.action for call in task.reference)
    steps = dict.fromkeys(attempt.step for attempt in attempts if attempt.action == mistake.action)
    rightful = list(steps)[:needed]
    return [index for index in alike if attempts[index].step not in rightful]


def _follows(attempt: Attempt, rule: Rule) -> bool:
    call = attempt.prediction.call
    return (
        call is not None and call.action == rule.action and rule.arguments.items() <= call.arguments.items()
    )


def _on_the_page(trial: Trial) -> Sequence[Attempt]:
    """The attempts that the page has as cards, or as what was tried on a copy."""
    is_held_back = trial.stage.awaits is Awaits.ASSISTANT and has_waiting_attempt(trial)
    cards = trial.attempts[:-1] if is_held_back else trial.attempts
    unseen = trial.state_of(Interruptions).unseen
    seen = (card for index, card in enumerate(cards) if index not in unseen)
    return [*seen, *(trial.search.chosen_branch if trial.search else ())]
