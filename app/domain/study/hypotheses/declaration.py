"""A hypothesis, as a study file states it."""

from operator import not_
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field, field_validator

from app.domain.base import Authored, spelled
from app.domain.conditions import Rule, as_number
from app.domain.faults import FaultAt
from app.domain.study.hypotheses.subset import tidied_subset
from app.domain.value_labels import Labels
from app.domain.values import AnyCase, OneLine, Shorthand

MAX_HYPOTHESES = 40
MAX_COVARIATES = 10

Model = Literal["linear", "binary", "ordinal", "count", "time"]
Direction = Literal["higher", "lower"]


def _as_texts(given: object) -> object:
    """One name may stand for a list of one. YAML reads some names as numbers."""
    listed = given if isinstance(given, list | tuple) else [given]
    return [str(name).strip() if isinstance(name, str | int | float) else name for name in listed]


def _as_sides(given: object) -> object:
    if not isinstance(given, list | tuple) or len(given) not in (0, 2):
        raise ValueError("name two levels, like `[warned, unwarned]`; to pool some, write `[[a, b], c]`")
    return given


def _as_bounds(given: object) -> object:
    if (bound := as_number(given)) is not None:
        return -abs(bound), abs(bound)
    if given is not None and not (isinstance(given, list | tuple) and len(given) == 2):
        raise ValueError("give one number, like 0.5, or two bounds, like `[-0.3, 0.5]`")
    return given


def _is_none(value: object) -> bool:
    return value is None


Names = Annotated[tuple[str, ...], Shorthand(_as_texts, json_schema_input_type=str)]
# The levels on each of its two sides.
Contrast = Annotated[tuple[Names, ...], BeforeValidator(_as_sides)]
HypothesisId = Annotated[
    str,
    spelled(r"[^\W_][\w.-]{0,29}", "use up to 30 letters, digits, dots, hyphens and underscores, like H1"),
]


def _optional(default: Any, description: str, **more: Any) -> Any:
    return Field(default, description=description, exclude_if=_is_none if default is None else not_, **more)


class Hypothesis(Authored):
    """That an outcome differs between levels of a factor, or that this difference depends on a second one."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: HypothesisId = Field(description="A short name for the report and the export, like H1")
    claim: OneLine | None = _optional(None, "What you expect, in a sentence of your own", max_length=500)
    outcome: OneLine = Field(description="A measure, an item, a scale or a rating")
    label: OneLine | None = _optional(None, "What the report calls the outcome", max_length=80)
    counts: Names = _optional((), "Where the outcome is a choice: the answers whose share is compared")
    factor: OneLine = Field(description="The factor whose levels are compared")
    contrast: Contrast = _optional(
        (), "Two levels, of which the second is taken from the first. Without it, all are compared"
    )
    interaction: OneLine | None = _optional(None, "A second factor, on which the difference depends")
    interaction_contrast: Contrast = _optional((), "The two sides of the second factor")
    covariates: Names = _optional((), "What the model adjusts for", max_length=MAX_COVARIATES)
    only: Rule = Field(
        default_factory=dict, description="Use only the rows of which this holds", exclude_if=not_
    )
    direction: Annotated[Direction, AnyCase, Labels(higher="Higher", lower="Lower")] | None = _optional(
        None, "What you expect of the first side. The test is then one-sided"
    )
    equivalence: Annotated[
        tuple[float, float] | None, Shorthand(_as_bounds, json_schema_input_type=float)
    ] = _optional(None, "The difference lies between these bounds, on the outcome's own scale")
    model: (
        Annotated[
            Model,
            AnyCase,
            Labels(
                linear="Linear, for amounts",
                binary="Logistic, for yes or no",
                ordinal="Ordinal, for ratings",
                count="For counts",
                time="For durations",
            ),
        ]
        | None
    ) = _optional(None, "In place of the model that Planlab picks")
    tasks_as_sample: bool | None = _optional(None, "Whether the tasks or stimuli stand for others like them")

    @field_validator("only", mode="before")
    @classmethod
    def _tidied(cls, given: object) -> Rule:
        return tidied_subset(given)

    def check_rules(self) -> None:
        if self.interaction == self.factor:
            raise FaultAt(("interaction",), "an interaction needs two different factors")
        if self.interaction_contrast and not self.interaction:
            raise FaultAt(("interaction_contrast",), "name the second factor under `interaction`")
        for field in ("contrast", "interaction_contrast"):
            sides: Contrast = getattr(self, field)
            levels = [level for side in sides for level in side]
            if not all(sides):
                raise FaultAt((field,), "each side needs a level")
            if len(set(levels)) < len(levels):
                raise FaultAt((field,), "a level is named twice")
        if self.equivalence and self.direction:
            raise FaultAt(("equivalence",), "a test has a direction or bounds for equivalence, but not both")
        if self.equivalence and not self.equivalence[0] < 0 < self.equivalence[1]:
            raise FaultAt(("equivalence",), "the first bound must be below 0, and the second above")
