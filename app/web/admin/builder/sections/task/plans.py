"""The parts of a task's form that hold its plans."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pydantic import JsonValue

from app.domain.measures.rating import RUBRIC, SOUND_QUALITY
from app.domain.tasks.task import StepGroup, Task
from app.web.admin.builder.forms.from_models import help_for, inputs_for
from app.web.admin.builder.forms.inputs import Input, Select, Tick
from app.web.admin.builder.forms.parts import Part, Rows, ValueRows
from app.web.admin.builder.forms.values import as_list
from app.web.admin.builder.sections.task.chosen import Chosen
from app.web.fields import Options

_NO_ACTION = "-"
WRITES_PLAN = Tick(
    "writes_plan",
    "Write the plan from the right outcome",
    help="A step for each action. Untick it to change the plan, or to give it a flaw",
    default="true",
    refreshes=True,
)


@dataclass(frozen=True, kw_only=True)
class _IntendedActions(Input):
    """The action that each step of the fixed plan stands for, if any."""

    titles: Options

    def to_text(self, value: JsonValue) -> str:
        titles = dict(self.titles)
        return "\n".join(titles.get(str(name), str(name)) if name else _NO_ACTION for name in as_list(value))

    def from_text(self, text: str) -> JsonValue:
        names = {title.casefold(): name for name, title in self.titles}
        given = filter(None, map(str.strip, re.split("[,\n]", text)))
        return [None if one == _NO_ACTION else names.get(one.casefold(), one) for one in given]


def plan_parts(chosen: Chosen) -> Iterator[Part]:
    yield WRITES_PLAN
    if not chosen.form.is_ticked(WRITES_PLAN.name):
        yield from own_plan(chosen)
    yield Select(
        "plan_quality",
        "The plan's quality",
        help="The lowest level that applies",
        options=[(str(level), f"{level}: {meaning}") for level, meaning in RUBRIC.items()],
        default=str(SOUND_QUALITY),
    )


def own_plan(chosen: Chosen) -> Iterator[Part]:
    help = "Number the steps 1, 1.1 and 1.1.1. Each top-level step becomes one action"
    yield Input("plan", "Fixed plan", control="code", help=help)
    titles = ", ".join(title for _, title in chosen.offered)
    yield _IntendedActions(
        "intends",
        "Intended actions",
        control="paragraph",
        help=f"A line for each top-level step, with {_NO_ACTION} for none, or one of: {titles}",
        required=False,
        titles=chosen.offered,
    )


def other_plans_part() -> Part:
    members = [Input("plan", "Plan", control="code")]
    help = help_for(Task, "other_plans")
    return ValueRows("other_plans", "Other plans", help=help, noun="plan", members=members)


def stages_part() -> Part:
    return Rows(
        "stages",
        "Stages",
        help=help_for(Task, "stages"),
        noun="stage",
        members=inputs_for(StepGroup, "title", "steps"),
    )
