"""The veto countdown: an action that would run without asking is shown first, by the server's clock.

Only the page can say that time is up, so nothing runs while nobody is there.
"""

from datetime import datetime, timedelta
from typing import Literal

from pydantic import Field

from app.domain.commands import Command
from app.domain.events import Event
from app.domain.trial.events import ActionApproved
from app.domain.trial.features.stopping import pausing
from app.domain.trial.features.stopping.state import (
    ActionVetoed,
    CountdownBegan,
    CountdownHeld,
    CountdownRanOut,
    CountdownSkipped,
    CountdownStage,
    HoldReason,
    Interruptions,
    Paused,
    StoppingSettings,
)
from app.domain.trial.interrupting import Interruption, PageSignal, Sight
from app.domain.trial.setup import Setup
from app.domain.trial.state import Trial

# A page that reports later than this after the end has been asleep or cut off.
GRACE_SECONDS = 5
# The page must have shown the action for this share of the countdown.
LEAST_SHARE_SHOWN = 0.5


class RunNow(Command):
    do: Literal["run_now"] = "run_now"


class Veto(Interruption):
    do: Literal["veto"] = "veto"


class TimeUp(PageSignal):
    do: Literal["time_up"] = "time_up"
    seconds_shown: float = Field(0, ge=0)


class PageHidden(PageSignal):
    do: Literal["page_hidden"] = "page_hidden"
    reason: Literal["hidden", "covered"] = "hidden"


def length(setup: Setup) -> int:
    return setup.settings.of(StoppingSettings).countdown_seconds


def is_counting(trial: Trial) -> bool:
    """Whether an action is in its countdown, which may be paused or held."""
    return trial.stage is CountdownStage.COUNTING_DOWN


def begin(setup: Setup) -> CountdownBegan:
    return CountdownBegan(ends_at=_now(setup) + timedelta(seconds=length(setup)))


def seconds_left(setup: Setup, trial: Trial) -> float:
    """Below zero once the countdown has ended."""
    ends_at = trial.state_of(Interruptions).ends_at
    assert ends_at
    return (ends_at - _now(setup)).total_seconds()


def run_now() -> list[Event]:
    return [CountdownSkipped(), ActionApproved(by="participant")]


def time_up(setup: Setup, trial: Trial, seconds_shown: float) -> list[Event]:
    """Runs the action, unless it may have gone unseen. Before the end, nothing happens."""
    left = seconds_left(setup, trial)
    if trial.paused or left > 0:
        return []
    if -left > GRACE_SECONDS:
        return [CountdownHeld(reason="late")]
    if seconds_shown < LEAST_SHARE_SHOWN * length(setup):
        return [CountdownHeld(reason="not_shown")]
    ran_out = CountdownRanOut(seconds_shown=min(seconds_shown, length(setup) - left))
    return [ran_out, ActionApproved(by="automatic")]


def hold(trial: Trial, reason: HoldReason) -> list[Event]:
    return [] if trial.paused else [CountdownHeld(reason=reason)]


def veto(trial: Trial, sight: Sight) -> list[Event]:
    """Rejects the action that their page showed, and never a later one. If it has run, the trial pauses."""
    if is_counting(trial) and sight == Sight.of(trial):
        return [ActionVetoed(shown=sight.shown, settled=sight.settled)]
    if not any(attempt.outcome for attempt in trial.attempts[sight.settled : sight.shown]):
        return []
    events = pausing.too_late(trial, "veto", sight)
    if events and pausing.is_under_way(trial) and pausing.has_pauses_left(trial):
        return [*events, Paused(shown=sight.shown, settled=sight.settled)]
    return events


def has_vetoed_this_step(trial: Trial) -> bool:
    return trial.newest.step in trial.state_of(Interruptions).vetoed_steps


def _now(setup: Setup) -> datetime:
    assert setup.now
    return setup.now
