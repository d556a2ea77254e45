"""The occasions on which the assistant can remark on its work, and a task's own words for them."""

from operator import not_
from typing import Annotated, Literal, get_args

from pydantic import Field, JsonValue, PositiveInt

from app.domain.base import Authored, when_authored
from app.domain.faults import FaultAt
from app.domain.value_labels import Labels
from app.domain.values import AnyCase, Prose

MAX_REMARK_CHARACTERS = 2_000

Occasion = Literal[
    "plan", "step", "unsure", "result", "error", "mistake", "correction", "end", "wrong_outcome"
]
OCCASIONS: tuple[Occasion, ...] = get_args(Occasion)
ABOUT_AN_ACTION: tuple[Occasion, ...] = ("step", "unsure", "result", "error", "mistake", "correction")


def _short_enough(text: str) -> str:
    if len(text) > MAX_REMARK_CHARACTERS:
        raise ValueError(
            f"this has {len(text):,} characters, and a message can have {MAX_REMARK_CHARACTERS:,}"
        )
    return text


RemarkText = Annotated[Prose, when_authored(_short_enough)]


class TaskMessage(Authored):
    """What the assistant says on one occasion in this task."""

    occasion: Annotated[
        Occasion,
        AnyCase,
        Labels(
            plan="With its plan",
            step="With a suggested action",
            unsure="When it is unsure",
            result="With a result",
            error="When an action fails",
            mistake="After a wrong action",
            correction="When it is overruled",
            end="When it has finished",
            wrong_outcome="After a wrong outcome",
        ),
    ] = Field(description="When it is said")
    step: PositiveInt | None = Field(None, description="Only at the primary step with this number")
    action: str | None = Field(None, description="Only about this action")
    text: RemarkText = Field(description="The assistant's words, which can hold pipes")
    # A study reads it as a rule, since a task knows nothing of settings.
    when: dict[str, JsonValue] = Field(
        default_factory=dict, exclude_if=not_, description="Say it only if this holds"
    )

    def check_rules(self) -> None:
        for name in ("step", "action"):
            if getattr(self, name) and self.occasion not in ABOUT_AN_ACTION:
                raise FaultAt((name,), f"a message for {self.occasion} belongs to no {name}")
