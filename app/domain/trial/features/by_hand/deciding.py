"""What the participant can ask for: to take over, to be given a step, to act, and to hand back."""

from collections.abc import Mapping, Sequence
from typing import Literal, Self

from pydantic import Field

from app.domain.base import Refused
from app.domain.commands import Command
from app.domain.events import Event
from app.domain.phrases import _
from app.domain.trial.commands import Press, Specify
from app.domain.trial.events import ExecutionFinished, StepStarted
from app.domain.trial.features.by_hand import covering, folding
from app.domain.trial.features.by_hand.state import (
    OwnActionChosen,
    OwnActionUndone,
    OwnWork,
    StepAssigned,
    TookOver,
    is_acting,
    is_alone,
    successes_in_spell,
)
from app.domain.trial.interrupting import Interruption
from app.domain.trial.settings import SettingsGroup
from app.domain.trial.setup import Setup
from app.domain.trial.stages import IN_THE_EDITOR
from app.domain.trial.state import Trial

# In one trial.
MAX_OWN_ACTIONS = 100
MAX_TAKE_OVERS = 20
MAX_ASSIGNMENTS = 500


class ByHandSettings(SettingsGroup):
    may_take_over: bool = Field(
        False,
        title="Participants can take over",
        description="While the plan runs, they can run actions themselves, and then hand back",
    )
    assign_steps: bool = Field(
        False,
        title="Participants can give steps to themselves",
        description="In the plan editor, they say for each step whether they or the assistant will do it",
    )


class TakeOver(Interruption):
    do: Literal["take_over"] = "take_over"


class Assign(Command):
    button_fields = ("step", "to")
    do: Literal["assign"] = "assign"
    step: int
    to: Literal["participant", "assistant"]


class TakeBack(Command):
    do: Literal["take_back"] = "take_back"


class HandBack(Command):
    do: Literal["hand_back"] = "hand_back"
    # The steps that they have ticked as done.
    done: tuple[int, ...] = ()

    @classmethod
    def from_form(cls, verb: str, parts: Sequence[str], typed: Mapping[str, str]) -> Self:
        return cls.model_validate({"done": typed.get("done", "").replace(",", " ").split()})


def decide(setup: Setup, trial: Trial, command: Command) -> list[Event] | None:
    if isinstance(command, TakeOver) and setup.settings.of(ByHandSettings).may_take_over:
        return _take_over(setup, trial, command)
    if is_acting(trial):
        return _while_acting(setup, trial, command)
    if isinstance(command, Assign) and may_assign(setup, trial):
        return [_assignment(trial, command)]
    return None


def may_take_over(setup: Setup, trial: Trial) -> bool:
    """Whether they may now. They may throughout execution, but for while the plan is in the editor."""
    if not setup.settings.of(ByHandSettings).may_take_over or not trial.execution_began or trial.finish:
        return False
    if trial.baseline is not None or is_acting(trial):
        return False
    return trial.state_of(OwnWork).take_overs < MAX_TAKE_OVERS


def may_assign(setup: Setup, trial: Trial) -> bool:
    return setup.settings.of(ByHandSettings).assign_steps and trial.stage in IN_THE_EDITOR


def may_act(trial: Trial) -> bool:
    return sum(1 for attempt in trial.attempts if attempt.by_hand) < MAX_OWN_ACTIONS


def may_take_back(setup: Setup, trial: Trial) -> bool:
    """Whether their newest action has changed the world, and the study lets actions be taken back."""
    return is_acting(trial) and setup.settings.retry_restores_world and trial.world_before_action is not None


def may_pass_on(trial: Trial) -> bool:
    """Whether the step that was given to them can still go to the assistant."""
    return is_acting(trial) and trial.step is not None and not successes_in_spell(trial)


def _take_over(setup: Setup, trial: Trial, command: TakeOver) -> list[Event] | None:
    """It may come from a page that the assistant has left behind."""
    if may_take_over(setup, trial):
        sight = command.sight(trial)
        return [TookOver(shown=sight.shown, settled=sight.settled)]
    if trial.finish:
        raise Refused(_("The assistant had finished by the time that your click arrived."))
    return [] if is_acting(trial) else None


def _while_acting(setup: Setup, trial: Trial, command: Command) -> list[Event] | None:
    match command:
        case Specify(call=call) if call.action in setup.task.actions:
            if not may_act(trial):
                raise Refused(too_many_actions())
            return [OwnActionChosen(call=call)]
        case TakeBack() if may_take_back(setup, trial) and trial.world_before_action:
            return [OwnActionUndone(world=trial.world_before_action)]
        case Assign(to="assistant", step=step) if step == trial.step and may_pass_on(trial):
            return [StepAssigned(step=step, to="assistant")]
        case HandBack() if not is_alone(trial):
            return _hand_back(trial, command)
        case Press(do="end_task") if is_alone(trial):
            return [ExecutionFinished(reason="participant")]
    return None


def too_many_actions() -> str:
    return _("You have run {limit} actions in this task, which is the limit.", limit=MAX_OWN_ACTIONS)


def _hand_back(trial: Trial, command: HandBack) -> list[Event]:
    """The executor finds the next step, unless the one that they interrupted must go on under its own id."""
    handed_back = covering.handed_back(trial, command.done)
    step = trial.state_of(OwnWork).interrupted
    goes_on = trial.executor.acts_freely or step in trial.begun or folding.feedback_set_aside(trial)
    if step and step not in handed_back.done and goes_on:
        return [handed_back, StepStarted(step=step)]
    return [handed_back]


def _assignment(trial: Trial, command: Assign) -> StepAssigned:
    if all(step.id != command.step for step in trial.remaining):
        raise Refused(_("Only a whole block that is still ahead can be given to someone."))
    if trial.state_of(OwnWork).assignments >= MAX_ASSIGNMENTS:
        raise Refused(
            _("This plan has been edited as much as one task allows. Please go on with it as it is.")
        )
    return StepAssigned(step=command.step, to=command.to)
