"""What a trial remembers of the assistant's remarks, and the events that make them."""

from operator import not_
from typing import Literal, NamedTuple

from pydantic import Field

from app.domain.events import Event, Narration
from app.domain.tasks.remarks import Occasion
from app.domain.trial.messages import Spoken
from app.domain.trial.stages import AnyStage, Awaits, Stage
from app.domain.trial.state import FeatureState, Trial

# Why a model's reply held no message.
Fault = Literal["declined", "cut_off", "empty", "too_long", "unreadable"]
# These are said as a card appears, and stand above it.
WITH_A_SUGGESTION: tuple[Occasion, ...] = ("step", "unsure")


class SpeakingStage(AnyStage):
    SPEAKING = "speaking", Awaits.ASSISTANT


class Moment(NamedTuple):
    """A point in a trial at which the assistant speaks once at most."""

    # Such as `plan`, or `result 2` for the attempt with that index.
    name: str
    # Those that hold. The first that has words is taken.
    occasions: tuple[Occasion, ...]
    # The index of the attempt that it is about.
    attempt: int | None = None


class RemarkWanted(Event):
    """The model is to write a message."""

    type: Literal["remark_wanted"] = "remark_wanted"
    moment: str
    occasion: Occasion
    attempt: int | None = Field(None, exclude_if=lambda index: index is None)


class Remarked(Spoken):
    """The assistant's message. One with a `fault` has no words, and the trial goes on without it."""

    type: Literal["remarked"] = "remarked"
    moment: str
    attempt: int | None = Field(None, exclude_if=lambda index: index is None)
    fault: Fault | None = Field(None, exclude_if=not_)

    def narrate(self) -> Narration:
        if self.fault:
            return Narration("The assistant's message could not be used", self.fault.replace("_", " "))
        return super().narrate()


class Remarks(FeatureState):
    # The names of the moments at which it has spoken.
    past: tuple[str, ...] = ()
    # The indexes of the attempts that came with a hedge.
    hedged: tuple[int, ...] = ()
    # While the model writes: what about, and the stage to which the trial returns.
    wanted: RemarkWanted | None = None
    then: Stage | None = None


def before_remark(trial: Trial) -> Trial:
    """The trial as it stood before the model was asked for a message, if it is being asked."""
    remarks = trial.state_of(Remarks)
    if trial.stage is not SpeakingStage.SPEAKING:
        return trial
    return trial.with_state(remarks.but(wanted=None, then=None)).but(stage=remarks.then)


def after_remark(trial: Trial, event: Remarked) -> Trial:
    """The trial once the message, which is already its newest, has been said."""
    trial = before_remark(trial)
    remarks = trial.state_of(Remarks)
    remarks = remarks.but(past=(*remarks.past, event.moment))
    if event.text and event.occasion in WITH_A_SUGGESTION:
        *earlier, newest = trial.messages
        trial = trial.but(messages=(*earlier, newest.but(after=event.attempt)))
    if event.text and event.occasion == "unsure":
        remarks = remarks.but(hedged=(*remarks.hedged, event.attempt))
    return trial.with_state(remarks)
