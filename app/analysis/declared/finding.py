"""What the test of one hypothesis gives."""

from dataclasses import dataclass
from typing import NamedTuple

from app.domain.study.hypotheses.plan import Group

# The column of a test's rows that holds the outcome as a number. No column of an export has this name.
VALUE = "(value)"


class Uncomputable(Exception):
    """A test that the data does not allow. The message says why, as a clause with no full stop."""


class Interval(NamedTuple):
    estimate: float
    low: float
    high: float


class GroupMean(NamedTuple):
    """The model's mean of one group of the compared factors, on the outcome's own scale."""

    mean: Interval
    people: int
    rows: int


@dataclass(frozen=True)
class Finding:
    """`p` is that of the declared test: two-sided, one-sided, of equivalence, or of several differences."""

    people: int
    rows: int
    groups: dict[Group, GroupMean]
    p: float
    # t for a single contrast, against no difference. F for several.
    statistic: float
    df: float
    # The numerator's, which is 1 for a single contrast.
    df_of_effect: int
    # These are of a single contrast, on the outcome's own scale.
    difference: Interval | None = None
    standard_error: float | None = None
    # For equivalence: the interval at 1 - 2 alpha, which lies within the bounds just if p is below alpha.
    equivalence_interval: Interval | None = None
    # Of the two sides' odds for a binary outcome, and of their means for a count or a time.
    ratio: Interval | None = None
    # Whole sentences on where the data made the model differ from its plan.
    notes: tuple[str, ...] = ()
