"""Keeps the steps that were given to the participant theirs, as the plan changes around them.

A step is theirs by its id, outside the plan. So the plan reads and rates the same, and a step that comes
back with an undo or a reset is still theirs.
"""

from app.domain.plans.tree import Plan
from app.domain.trial.events import PlanEdited, StepsDeclared


def after_edit(assigned: tuple[int, ...], edit: PlanEdited, edited: Plan) -> tuple[int, ...]:
    """Both halves of a block that is split go to whoever had it."""
    if edit.edit != "split" or edit.step is None:
        return assigned
    blocks = [step.id for step in edited.steps]
    first_half = blocks[blocks.index(edit.step) - 1]
    return (*assigned, edit.step) if first_half in assigned else assigned


def after_declaring(assigned: tuple[int, ...], event: StepsDeclared) -> tuple[int, ...]:
    """The steps of a stage go to whoever had the stage."""
    if event.stage not in assigned:
        return assigned
    return (*assigned, *(step.id for step in event.steps))
