"""The settings, stage, state and events that pausing, stopping and the countdown share."""

from datetime import datetime
from typing import Literal

from pydantic import Field

from app.domain.base import Value
from app.domain.events import Event, Narration
from app.domain.trial.interrupting import Sight
from app.domain.trial.settings import SettingsGroup
from app.domain.trial.stages import AnyStage, Awaits
from app.domain.trial.state import FeatureState

MAX_COUNTDOWN_SECONDS = 120

HoldReason = Literal["hidden", "covered", "not_shown", "late"]
Click = Literal["pause", "stop", "veto"]

_HOLDS: dict[HoldReason, str] = {
    "hidden": "The countdown was held, since the page was hidden",
    "covered": "The countdown was held, since a sheet such as Help lay over the action",
    "not_shown": "The countdown was held, since the page had not shown the action for long enough",
    "late": "The countdown was held, since the page came back late",
}
_BUTTONS: dict[Click, str] = {"pause": "Pause", "stop": "Stop", "veto": "Reject"}


class StoppingSettings(SettingsGroup):
    may_stop: bool = Field(
        False,
        title="Participants can pause and stop",
        description="They can pause, resume and stop the assistant at any moment",
    )
    countdown_seconds: int = Field(
        0,
        ge=0,
        le=MAX_COUNTDOWN_SECONDS,
        title="Countdown before an action, in seconds",
        description="An action that needs no approval is shown for so long before it runs, and can be"
        " rejected. With 0, there is no countdown",
    )


class CountdownStage(AnyStage):
    COUNTING_DOWN = "counting_down", Awaits.PARTICIPANT


class LastClick(Value):
    """The latest Pause, Stop or Reject, so that the page can say what came of it."""

    click: Click
    in_time: bool
    # The attempts from this index on had not run on the page that it was sent from.
    settled: int
    # Where it left the trial.
    stage: str
    attempts: int
    chat_turns: int


class Interruptions(FeatureState):
    pauses: int = 0
    last: LastClick | None = None
    # When the countdown under way ends, or why it is held.
    ends_at: datetime | None = None
    hold: HoldReason | None = None
    # The steps in which they rejected an action in its countdown, and the index of the latest such attempt.
    vetoed_steps: tuple[int, ...] = ()
    last_vetoed: int | None = None
    # The indexes of the attempts that they saw waiting, and kept from running with Stop.
    prevented: tuple[int, ...] = ()
    # For the measures: attempts that ran before a Reject arrived, what the page of the latest Stop had shown,
    # and the attempts that a Stop put aside before they were shown.
    vetoed_too_late: tuple[int, ...] = ()
    stopped_at: Sight | None = None
    unseen: tuple[int, ...] = ()


class Interrupted(Event):
    """The base of the events of a Pause, a Stop or a Reject. Its fields are the `Sight` of their page."""

    shown: int
    settled: int


class Paused(Interrupted):
    type: Literal["paused"] = "paused"

    def narrate(self) -> Narration:
        return Narration("Paused the assistant")


class Stopped(Interrupted):
    type: Literal["stopped"] = "stopped"

    @property
    def explains_click(self) -> bool:
        return True

    def narrate(self) -> Narration:
        return Narration("Stopped the assistant")


class TurnCutShort(Event):
    """After a Stop in a chat, it is the participant's turn to write."""

    type: Literal["turn_cut_short"] = "turn_cut_short"


class ActionVetoed(Interrupted):
    type: Literal["action_vetoed"] = "action_vetoed"

    def narrate(self) -> Narration:
        return Narration("Rejected the action in its countdown")


class CameTooLate(Interrupted):
    """By the time that their click arrived, there was nothing left for it to pause, stop or reject."""

    type: Literal["came_too_late"] = "came_too_late"
    click: Click

    def narrate(self) -> Narration:
        return Narration(f"Chose {_BUTTONS[self.click]}, which came too late")


class Resumed(Event):
    type: Literal["resumed"] = "resumed"

    def narrate(self) -> Narration:
        return Narration("Chose Resume")


class CountdownBegan(Event):
    type: Literal["countdown_began"] = "countdown_began"
    ends_at: datetime


class CountdownRanOut(Event):
    type: Literal["countdown_ran_out"] = "countdown_ran_out"
    # For how long the action was on a visible page, as the browser reports it.
    seconds_shown: float

    def narrate(self) -> Narration:
        return Narration("Let the countdown run out")


class CountdownSkipped(Event):
    type: Literal["countdown_skipped"] = "countdown_skipped"

    def narrate(self) -> Narration:
        return Narration("Chose Run it now")


class CountdownHeld(Event):
    type: Literal["countdown_held"] = "countdown_held"
    reason: HoldReason

    def narrate(self) -> Narration:
        return Narration(_HOLDS[self.reason])
