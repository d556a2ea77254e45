"""Keeps the steps that were given to the participant theirs, as the plan changes around them.

A step is theirs by its id, outside the plan. So the plan reads and rates the same, and a step that comes
back with an undo or a reset is still theirs.
"""

from app.domain.plans.tree import Plan
from app.domain.trial.events import PlanEdited, StepsDeclared


def after_edit(assigned: tuple[int, ...], edit: PlanEdited, edited: Plan) -> tuple[int, ...]:
    """Both halves of a block that is split go to whoever had it."""
    split = edit.split_in(edited)
    return (*assigned, split.second) if split and split.first in assigned else assigned


def after_declaring(assigned: tuple[int, ...], event: StepsDeclared) -> tuple[int, ...]:
    """The steps of a stage go to whoever had the stage."""
    if event.stage not in assigned:
        return assigned
    return (*assigned, *(step.id for step in event.steps))
