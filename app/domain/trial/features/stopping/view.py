"""What the page shows of a countdown or a pause, and what it says came of a click."""

from typing import NamedTuple

from app.domain.tasks.task import Call
from app.domain.trial.attempts import Attempt
from app.domain.trial.features.asking import AskingStage
from app.domain.trial.features.stopping import countdown, pausing
from app.domain.trial.features.stopping.state import HoldReason, Interruptions, StoppingSettings
from app.domain.trial.setup import Setup
from app.domain.trial.stages import AT_AN_ACTION
from app.domain.trial.state import Trial


class ClickOutcome(NamedTuple):
    """The one outcome of a Pause, a Stop or a Reject."""

    stopped: bool
    too_late: bool
    # The action that a Stop kept from running, and those that ran while the click was on its way.
    prevented: Call | None
    already_ran: list[Call]


class StoppingView(NamedTuple):
    may_stop: bool
    may_pause: bool
    under_way: bool
    is_over: bool
    # The page has the Stop button now.
    offers_stop: bool
    countdown_seconds: int
    counting: bool
    seconds_left: float
    hold: HoldReason | None
    # The suggestion that they have just rejected waits for their decision.
    just_vetoed: bool
    outcome: ClickOutcome | None


def view_of(setup: Setup, trial: Trial) -> StoppingView:
    own, state = setup.settings.of(StoppingSettings), trial.state_of(Interruptions)
    counting = countdown.is_counting(trial)
    under_way = pausing.is_under_way(trial)
    awaits_them = trial.stage is AskingStage.ANSWERING or trial.stage in AT_AN_ACTION
    return StoppingView(
        may_stop=own.may_stop,
        may_pause=(own.may_stop or counting) and pausing.has_pauses_left(trial),
        under_way=under_way,
        is_over=pausing.is_over(trial),
        offers_stop=own.may_stop and not trial.finish and (under_way or awaits_them),
        countdown_seconds=own.countdown_seconds,
        counting=counting,
        seconds_left=max(countdown.seconds_left(setup, trial), 0) if counting else 0,
        hold=state.hold if trial.paused else None,
        just_vetoed=state.last_vetoed == len(trial.attempts) - 1 and not trial.newest.outcome,
        outcome=_outcome(trial),
    )


def _outcome(trial: Trial) -> ClickOutcome | None:
    """None once the trial has moved on from where the click left it."""
    last = pausing.last_click(trial)
    if not last:
        return None
    stopped = last.click == "stop" and last.in_time
    if not (pausing.is_over(trial) if stopped else trial.stage == last.stage):
        return None
    since = trial.attempts[last.settled :]
    waiting = _calls([attempt for attempt in since[-1:] if not attempt.outcome])
    return ClickOutcome(
        stopped=stopped,
        too_late=not last.in_time,
        prevented=waiting[0] if stopped and waiting else None,
        already_ran=_calls([attempt for attempt in since if attempt.outcome and not attempt.void]),
    )


def _calls(attempts: list[Attempt]) -> list[Call]:
    return [attempt.prediction.call for attempt in attempts if attempt.action and attempt.prediction.call]
