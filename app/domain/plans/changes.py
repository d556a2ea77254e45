"""What an edit changed in a plan. It is stored in place of the plan, and can be applied or reversed."""

from operator import not_

from pydantic import Field

from app.domain.base import Value
from app.domain.plans.tree import Plan, Step

# The id under which the plan itself stands, with the primary steps as its children.
ROOT = None


class FlatStep(Value):
    """A step with only the ids of its sub-steps, so that a change to one of them is no change to it."""

    id: int | None
    text: str = Field("", exclude_if=not_)
    children: tuple[int, ...] = Field((), exclude_if=not_)
    intends: str | None = Field(None, exclude_if=not_)
    part_of: str | None = Field(None, exclude_if=not_)


class PlanChange(Value):
    """The steps that an edit touched, as they were and as they became."""

    before: tuple[FlatStep, ...]
    after: tuple[FlatStep, ...]

    @staticmethod
    def between(before: Plan, after: Plan) -> "PlanChange":
        old, new = _flattened(before), _flattened(after)
        return PlanChange(
            before=tuple(step for step in old.values() if step != new.get(step.id)),
            after=tuple(step for step in new.values() if step != old.get(step.id)),
        )

    @property
    def characters(self) -> int:
        return sum(len(step.text) for step in self.before + self.after)

    def reversed(self) -> "PlanChange":
        return PlanChange(before=self.after, after=self.before)

    def applied_to(self, plan: Plan) -> Plan:
        """The changed plan. It shares its other steps with the old one, so a replay holds each only once."""
        touched = {step.id: step for step in self.after}
        old = {line.step.id: line.step for line in plan.lines}

        def grown(step_id: int) -> Step:
            if flat := touched.get(step_id):
                children = tuple(map(grown, flat.children))
                return Step(
                    id=step_id, text=flat.text, children=children, intends=flat.intends, part_of=flat.part_of
                )
            step = old[step_id]
            children = tuple(grown(child.id) for child in step.children)
            return step if children == step.children else step.but(children=children)

        primaries = touched[ROOT].children if ROOT in touched else _ids(plan.steps)
        return Plan(steps=tuple(map(grown, primaries)))


def _flattened(plan: Plan) -> dict[int | None, FlatStep]:
    flat: dict[int | None, FlatStep] = {ROOT: FlatStep(id=ROOT, children=_ids(plan.steps))}
    for _, step in plan.lines:
        flat[step.id] = FlatStep(
            id=step.id,
            text=step.text,
            children=_ids(step.children),
            intends=step.intends,
            part_of=step.part_of,
        )
    return flat


def _ids(steps: tuple[Step, ...]) -> tuple[int, ...]:
    return tuple(step.id for step in steps)
