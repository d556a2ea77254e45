"""What a trial remembers of the assistant's remarks, and the events that make them."""

from operator import not_
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from app.domain.events import Event, Narration
from app.domain.tasks.remarks import Occasion
from app.domain.trial.attempts import Attempt
from app.domain.trial.messages import Spoken
from app.domain.trial.stages import AnyStage, Awaits, Stage
from app.domain.trial.state import FeatureState, Trial

# Why a model's reply held no message.
Fault = Literal["declined", "cut_off", "empty", "too_long", "unreadable"]
# These are said as a card appears, and stand above it.
WITH_A_SUGGESTION: tuple[Occasion, ...] = ("step", "unsure")
_Index = Annotated[int | None, Field(exclude_if=lambda index: index is None)]


class SpeakingStage(AnyStage):
    SPEAKING = "speaking", Awaits.ASSISTANT


class Moment(NamedTuple):
    """A point in a trial at which the assistant speaks once at most."""

    # Such as `plan`, or `result 2` for the attempt with that index.
    name: str
    # Those that hold. The first that has words is taken.
    occasions: tuple[Occasion, ...]
    # The index of the attempt that it is about, or of the node of a dry run.
    attempt: int | None = None
    node: int | None = None


class RemarkWanted(Event):
    """The model is to write a message."""

    type: Literal["remark_wanted"] = "remark_wanted"
    moment: str
    occasion: Occasion
    attempt: _Index = None
    node: _Index = None


class Remarked(Spoken):
    """The assistant's message. One with a `fault` has no words, and the trial goes on without it."""

    type: Literal["remarked"] = "remarked"
    moment: str
    attempt: _Index = None
    node: _Index = None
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
    # By its moment's name, the place among the trial's messages of each hedge in a dry run.
    in_dry_runs: dict[str, int] = Field(default_factory=dict)
    # While the model writes: what about, and the stage to which the trial returns.
    wanted: RemarkWanted | None = None
    then: Stage | None = None


def attempt_at(trial: Trial, about: Moment | RemarkWanted) -> Attempt | None:
    """What a remark is about. An action of a dry run has not really run, so it comes without its result."""
    if trial.search and about.node is not None:
        return trial.search.nodes[about.node].attempt.but(fate="open", outcome=None)
    return None if about.attempt is None else trial.attempts[about.attempt]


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
    if not event.text:
        return trial.with_state(remarks)
    if event.node is not None:
        places = remarks.in_dry_runs | {event.moment: len(trial.messages) - 1}
        return trial.with_state(remarks.but(in_dry_runs=places))
    if event.occasion in WITH_A_SUGGESTION:
        *earlier, newest = trial.messages
        trial = trial.but(messages=(*earlier, newest.but(after=event.attempt)))
    if event.occasion == "unsure":
        remarks = remarks.but(hedged=(*remarks.hedged, event.attempt))
    return trial.with_state(remarks)
