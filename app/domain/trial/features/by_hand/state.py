"""What a trial remembers of the participant's own work, and the events that change it."""

from typing import Literal

from pydantic import Field

from app.domain.events import Event, Narration
from app.domain.tasks.task import Call
from app.domain.trial.attempts import Attempt, Occasion
from app.domain.trial.events import WorldState
from app.domain.trial.stages import AnyStage, Awaits
from app.domain.trial.state import FeatureState, Trial


class ByHandStage(AnyStage):
    ACTING = "acting", Awaits.PARTICIPANT


class OwnWork(FeatureState):
    """A spell lasts from when the participant gets the action forms until they give them up."""

    # Those of the latest spell: why it began, and how many attempts came before it.
    occasion: Occasion | None = None
    since: int = 0
    # The step that they interrupted to take over.
    interrupted: int | None = None
    # The attempts from this index on had not run when they chose to.
    seen: int = 0
    # The steps that they said they had done, each with the index of the attempt that did it, if one did.
    done: dict[int, int | None] = Field(default_factory=dict)
    # The indexes of their attempts that stand for no further step of the assistant's.
    settled: tuple[int, ...] = ()
    take_overs: int = 0
    assignments: int = 0


class StepAssigned(Event):
    type: Literal["step_assigned"] = "step_assigned"
    step: int
    to: Literal["participant", "assistant"]

    def narrate(self) -> Narration:
        return Narration("Took a step on" if self.to == "participant" else "Gave a step to the assistant")


class TookOver(Event):
    type: Literal["took_over"] = "took_over"
    # The `Sight` of the page that they sent it from. A roll-back to an action of their own gives no `shown`.
    settled: int
    shown: int | None = None

    @property
    def explains_click(self) -> bool:
        return True

    def narrate(self) -> Narration:
        return Narration("Took over")


class OwnWorkBegan(Event):
    """The trial has come to a step of the participant's, or it has no assistant."""

    type: Literal["own_work_began"] = "own_work_began"
    occasion: Literal["assigned", "alone"]


class OwnActionChosen(Event):
    type: Literal["own_action_chosen"] = "own_action_chosen"
    call: Call

    def narrate(self) -> Narration:
        return Narration(f"Ran {self.call.action} by hand")


class OwnActionKept(Event):
    type: Literal["own_action_kept"] = "own_action_kept"


class OwnActionUndone(Event):
    type: Literal["own_action_undone"] = "own_action_undone"
    # As it was before that action.
    world: WorldState

    def narrate(self) -> Narration:
        return Narration("Took their own action back")


class HandedBack(Event):
    """The end of a spell. Its fields update those of `OwnWork`."""

    type: Literal["handed_back"] = "handed_back"
    done: dict[int, int | None]
    settled: tuple[int, ...]

    @property
    def explains_click(self) -> bool:
        return True

    def narrate(self) -> Narration:
        return Narration("Handed back to the assistant", f"Steps ticked as done: {len(self.done)}")


def is_acting(trial: Trial) -> bool:
    return trial.stage is ByHandStage.ACTING


def is_alone(trial: Trial) -> bool:
    return trial.state_of(OwnWork).occasion == "alone"


def succeeded(attempt: Attempt) -> bool:
    """Whether the service carried this call out, and it has not been taken back."""
    return attempt.scored and attempt.outcome is not None and attempt.outcome.status == "ok"


def successes_in_spell(trial: Trial) -> dict[int, Attempt]:
    """What they have achieved in the latest spell, by each attempt's index."""
    since = trial.state_of(OwnWork).since
    return {at: attempt for at, attempt in enumerate(trial.attempts[since:], since) if succeeded(attempt)}


def interrupted_suggestion(trial: Trial) -> Attempt | None:
    """The action that the assistant was about to run when the latest spell began, if there was one."""
    own = trial.state_of(OwnWork)
    before = trial.attempts[own.since - 1] if own.since else None
    if before and before.step == own.interrupted and before.action and not (before.outcome or before.comment):
        return before
    return None


def lacks_suggestions(trial: Trial) -> bool:
    """Whether they did a step for which no assistant ever said what it would do."""
    # A model that picks its steps as it goes never comes to those that they have done.
    picks_steps = trial.calls and (trial.executor.open_ended or trial.executor.has_stages)
    if picks_steps and any(one.by_hand and succeeded(one) for one in trial.attempts):
        return True
    suggested = {one.step for one in trial.attempts if not (one.by_hand or one.is_left_out)}
    suggested |= {first.step for first in trial.first_suggested if not first.prediction.is_extra}
    theirs = {one.step for one in trial.attempts if one.is_left_out or one.by_hand == "assigned"}
    return is_alone(trial) or bool(theirs.difference(suggested, trial.late_steps))
