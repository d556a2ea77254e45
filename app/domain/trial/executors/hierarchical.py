"""The plan names stages. When one is reached, the steps that it is broken into take its place."""

from collections.abc import Sequence
from itertools import islice

from app.domain.events import Event
from app.domain.plans.tree import Plan, Step, renumbered
from app.domain.tasks.task import Task
from app.domain.trial.events import PlanSource, StepsDeclared, StepsWanted
from app.domain.trial.executors import predefined
from app.domain.trial.setup import Setup
from app.domain.trial.state import Trial


def next_move(setup: Setup, trial: Trial) -> Event:
    if not trial.remaining or trial.remaining[0].part_of:
        return predefined.next_move(setup, trial)
    stage = trial.remaining[0]
    # The task's own steps fit a stage only as the task words it.
    if setup.plans_are_fixed and (steps := _steps_by_stage(setup.task).get(stage)):
        return broken_down(trial, steps, "fixed")
    if setup.settings.assistant_abilities.writes_plans:
        return StepsWanted()
    return broken_down(trial, [stage], "fixed")


def broken_down(trial: Trial, steps: Sequence[Step], source: PlanSource) -> StepsDeclared:
    """Puts these steps in the place of the next stage."""
    stage = trial.remaining[0]
    parts = renumbered([step.but(part_of=stage.text) for step in steps], trial.next_id)
    return StepsDeclared(steps=parts, stage=stage.id, source=source)


def fixed_stages(task: Task) -> Plan:
    return Plan(steps=tuple(_steps_by_stage(task)))


def _steps_by_stage(task: Task) -> dict[Step, list[Step]]:
    """The task's own stages, each with its steps. In a task that names none, each primary step is one."""
    if task.stages:
        sizes = [(group.title, group.steps) for group in task.stages]
    else:
        sizes = [(step.text, 1) for step in task.fixed_plan.steps]
    steps = iter(task.fixed_plan.steps)
    return {
        Step(id=number, text=title): list(islice(steps, size))
        for number, (title, size) in enumerate(sizes, 1)
    }
