"""What the assistant is told of a trial so far."""

from collections.abc import Sequence
from itertools import groupby

from app.assistant.protocol import (
    Brief,
    Turn,
)
from app.domain.plans.tree import Line, Plan
from app.domain.settings import Settings
from app.domain.trial.attempts import Attempt
from app.domain.trial.enforcement import required_action
from app.domain.trial.state import Trial


def turn_at(brief: Brief, trial: Trial, line: Line, done: Sequence[Attempt], settings: Settings) -> Turn:
    """What the assistant is told for one step. In a hierarchical plan, that is only its group."""
    plan = trial.plan
    rejected = [attempt for attempt in trial.attempts if attempt.step == line.step.id and not attempt.void]
    # What they said against an extra action is not about the step's own.
    rejected = [attempt for attempt in rejected if not attempt.prediction.is_extra]
    if trial.executor.has_stages and settings.assistant_abilities.writes_plans:
        plan = Plan(steps=tuple(step for step in plan.steps if step.part_of == line.step.part_of))
        line = plan.find(line.step.id)
        in_group = {step.id for step in plan.steps}
        from_earlier_groups = [attempt for attempt in handed_over(trial) if attempt.step not in in_group]
        done = from_earlier_groups + [attempt for attempt in done if attempt.step in in_group]
    return Turn(brief, plan, line, done, rejected, required_action(trial, line.step))


def standing(trial: Trial, except_step: int | None = None) -> list[Attempt]:
    """The attempts that stand. Those of `except_step` are left out, unless that step was begun afresh."""
    fates = {"kept", "stayed"}
    if trial.executor.open_ended:
        # An assistant that picks its own steps would offer a skipped one again.
        fates.add("skipped")
    return [
        attempt
        for attempt in trial.attempts
        if attempt.fate in fates and (attempt.void or attempt.step != except_step)
    ]


def handed_over(trial: Trial) -> list[Attempt]:
    """The last result of each group of steps, which is all that later groups learn of it.

    They also learn of all that the participant did by hand.
    """
    group_of = {step.id: step.part_of for step in trial.plan.steps}
    ran = [attempt for attempt in trial.kept if attempt.outcome]
    assistants = (attempt for attempt in ran if not attempt.by_hand)
    lasts = [list(group)[-1] for _, group in groupby(assistants, lambda attempt: group_of[attempt.step])]
    return [attempt for attempt in ran if attempt.by_hand or any(attempt is last for last in lasts)]
