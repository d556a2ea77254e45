"""A task as one participant reads it, with its pipes filled in."""

from functools import cached_property
from typing import Any

from pydantic import Field

from app.domain.base import MAX_STEP_CHARACTERS
from app.domain.piping import Words, filled
from app.domain.plans.tree import Plan, Step
from app.domain.tasks.task import Task

# The fields that can hold pipes. The others decide what is right, which is the same for everyone.
PIPED_FIELDS = ("title", "request", "brief", "requirements", "plan", "messages")


class _TaskWithPipedPlan(Task):
    """Its plan is not read from its text again, so no answer can add a step."""

    piped_plan: Plan = Field(exclude=True)

    @cached_property
    def fixed_plan(self) -> Plan:
        return self.piped_plan


def filled_task(task: Task, words: Words) -> Task:
    changes = {name: filled(getattr(task, name), words) for name in PIPED_FIELDS}
    if all(value is getattr(task, name) for name, value in changes.items()):
        return task
    if changes["plan"] is task.plan:
        return task.but(**changes)
    plan = Plan(steps=tuple(_filled_step(step, words) for step in task.fixed_plan.steps))
    fields: dict[str, Any] = {name: getattr(task, name) for name in Task.model_fields}
    fields |= changes | {"plan": plan.text}
    return _TaskWithPipedPlan.model_construct(**fields, piped_plan=plan)


def _filled_step(step: Step, words: Words) -> Step:
    text = " ".join(filled(step.text, words).split())[:MAX_STEP_CHARACTERS]
    children = tuple(_filled_step(child, words) for child in step.children)
    return step.but(text=text or "…", children=children)
