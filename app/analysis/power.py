"""The sample that a one-way ANOVA over the cells needs."""

import bisect
from typing import NamedTuple

from statsmodels.stats.power import FTestAnovaPower

from app.domain.base import Refused

MOST_PER_CELL = 1_000_000


class SampleSize(NamedTuple):
    """A number of participants, and the power that it gives."""

    total: int
    per_cell: int
    power: float


def sample_size(effect_size: float, alpha: float, power: float, groups: int) -> SampleSize:
    """The smallest sample with equal cells that reaches the power. `effect_size` is Cohen's f."""

    def power_with(per_cell: int) -> float:
        return float(FTestAnovaPower().power(effect_size, per_cell * groups, alpha, k_groups=groups))

    # Far past the answer, the noncentral F is beyond what SciPy can work out. So the search starts low.
    enough = 2
    while not power_with(enough) >= power:  # Unlike `<`, this also goes on past a NaN.
        if enough == MOST_PER_CELL:
            raise Refused(f"That would take more than {MOST_PER_CELL:,} people in each cell.")
        enough = min(2 * enough, MOST_PER_CELL)
    per_cell = bisect.bisect_left(range(enough + 1), power, lo=2, key=power_with)
    return SampleSize(per_cell * groups, per_cell, power_with(per_cell))
