"""The plan names stages. When one is reached, the steps that it is broken into take its place."""

from collections.abc import Sequence

from app.domain.participation import events as e
from app.domain.participation.route import RoutePage
from app.domain.plans.tree import Plan, Step, renumbered
from app.domain.tasks.task import Task
from app.domain.trial.executors import predefined
from app.domain.trial.state import PLAN_TRIES, Trial


def next_move(stop: RoutePage, trial: Trial) -> e.Event:
    if not trial.remaining or (stage := trial.remaining[0]).part_of:
        return predefined.next_move(stop, trial)
    # The task's own steps fit a stage only as the task words it.
    if stop.plans_are_fixed and (steps := _fixed(stop.task).get(stage)):
        return broken_down(trial, steps, "fixed")
    return e.StepsWanted() if stop.settings.assistant == "llm" else broken_down(trial, [stage], "fixed")


def without_a_declaration(trial: Trial) -> e.Event | None:
    return (
        broken_down(trial, trial.remaining[:1], "fallback") if trial.unreadable_plans >= PLAN_TRIES else None
    )


def broken_down(trial: Trial, steps: Sequence[Step], source: e.PlanSource) -> e.StepsDeclared:
    stage = trial.remaining[0]
    parts = renumbered([step.but(part_of=stage.text) for step in steps], trial.next_id)
    return e.StepsDeclared(steps=parts, stage=stage.id, source=source)


def fixed_stages(task: Task) -> Plan:
    return Plan(steps=tuple(_fixed(task)))


def _fixed(task: Task) -> dict[Step, list[Step]]:
    """In a task that names no stages, each primary step is one."""
    steps = iter(task.fixed_plan.steps)
    sizes = [(each.title, each.steps) for each in task.stages] or [
        (each.text, 1) for each in task.fixed_plan.steps
    ]
    return {
        Step(id=number, text=title): [next(steps) for _ in range(size)]
        for number, (title, size) in enumerate(sizes, 1)
    }
