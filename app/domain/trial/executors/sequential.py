"""One step is declared and carried out, and only then the next."""

from app.domain.events import Event
from app.domain.plans.tree import renumbered
from app.domain.trial.events import ExecutionFinished, StepsDeclared, StepsWanted
from app.domain.trial.executors import predefined
from app.domain.trial.setup import Setup
from app.domain.trial.state import Trial


def next_move(setup: Setup, trial: Trial) -> Event:
    if trial.remaining:
        return predefined.next_move(setup, trial)
    if not setup.plans_are_fixed:
        return StepsWanted()
    undeclared = setup.task.fixed_plan.steps[trial.declarations :]
    if undeclared:
        return StepsDeclared(steps=renumbered(undeclared[:1], trial.next_id), source="fixed")
    return ExecutionFinished()
