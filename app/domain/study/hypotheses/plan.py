"""How a hypothesis will be tested. All of it follows from the study, before there is any data."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from app.domain.study.hypotheses.declaration import Hypothesis, Model
from app.domain.study.hypotheses.measures import Measure, Table

# Some factors' levels, in the order of those factors.
Group = tuple[str, ...]
# The level of the interval around each difference.
CONFIDENCE = 0.95


class Filter(NamedTuple):
    """One test that a row must pass. A row with no value passes none."""

    measure: Measure
    # `is` or `not` with any number of values, or one of `COMPARISONS` with one.
    operator: str
    # Texts for a category, and else numbers.
    values: tuple[str | float, ...]


class Side(NamedTuple):
    """A factor that is compared. `sides` has two entries for a contrast, and else one for each level."""

    factor: str
    sides: tuple[tuple[str, ...], ...]
    is_within: bool


@dataclass(frozen=True)
class Plan:
    """A model with a mean for each cell, and the weighted sums of those means that are tested."""

    hypothesis: Hypothesis
    outcome: Measure
    model: Model
    # Where the outcome is a category: the answers that count as 1. Any other answer counts as 0.
    counts: tuple[str, ...]
    # The factor, and the second one of an interaction.
    compared: tuple[Side, ...]
    # For each degree of freedom, the weight of each group of the compared factors.
    weights: tuple[dict[Group, float], ...]
    # The other factors that the outcome's table has, and their combinations, which weigh equally.
    other_factors: tuple[str, ...]
    strata: tuple[Group, ...]
    # Each is of the outcome's table, or else of the participants.
    covariates: tuple[Measure, ...]
    filters: tuple[Filter, ...]
    # The column that says what a row is about, where people meet several of those.
    unit: Literal["task", "stimulus", "question"] | None
    # Each has its own baseline, unless the compared factors decide which of them people get.
    has_unit_baselines: bool
    # They are clusters beside the people, so that the conclusion reaches to others like them.
    units_are_sample: bool
    # Each place in the order of blocks has its own baseline.
    has_block_baselines: bool

    @property
    def id(self) -> str:
        return self.hypothesis.id

    @property
    def table(self) -> Table:
        return self.outcome.table

    @property
    def factors(self) -> tuple[str, ...]:
        """The compared factors, and then the others. A cell is a level of each."""
        return (*(side.factor for side in self.compared), *self.other_factors)

    @property
    def groups(self) -> list[Group]:
        """The combinations of the compared factors' levels that the test is about."""
        return list(self.weights[0])

    @property
    def is_single_contrast(self) -> bool:
        """Whether it tests one difference. Otherwise it tests that several are all nought."""
        return len(self.weights) == 1

    @property
    def measures(self) -> list[Measure]:
        """All that it reads, the factors aside."""
        return [self.outcome, *self.covariates, *(test.measure for test in self.filters)]
