"""The test of a block's position in a counterbalanced order."""

import numpy as np
import pandas as pd
from scipy import stats

from app.analysis.results import Numbers, Undefined
from app.analysis.statistics.between import f_test
from app.analysis.statistics.estimates import need_enough


def position_effect(values: pd.Series, positions: pd.Series, levels: pd.Series) -> Numbers:
    """The crossover ANOVA's test of position, given the participant and the level.

    Each series has an entry for each block, and is indexed by participant. Allowing for the level keeps its
    effect from passing for one of position where some orders have more people than others.
    """
    blocks = pd.DataFrame({"value": values, "position": positions, "level": levels}).dropna()
    blocks = blocks[blocks.index.duplicated(keep=False)]
    people = blocks.index.nunique()
    need_enough(people, "participants with values in two blocks")
    centred = _within_people(blocks[["value"]])
    if not centred.any(axis=None):
        raise Undefined("nobody's value differs between the blocks")
    of_levels = _within_people(pd.get_dummies(blocks["level"], dtype=float))
    of_positions = _within_people(pd.get_dummies(blocks["position"], dtype=float))
    left_by_levels, level_rank = _fit(centred, of_levels)
    left_by_both, rank = _fit(centred, pd.concat([of_levels, of_positions], axis=1))
    df1, df2 = rank - level_rank, len(blocks) - people - rank
    if not df1:
        raise Undefined("with these orders, position cannot be told apart from level")
    if df2 < 1 or left_by_both < 1e-12 * (centred["value"] ** 2).sum():
        raise Undefined("everyone changes alike between the blocks")
    f = max(left_by_levels - left_by_both, 0) / df1 / (left_by_both / df2)
    return {"n": people, **f_test(f, df1, df2, stats.f.sf(f, df1, df2))}


def _within_people(frame: pd.DataFrame) -> pd.DataFrame:
    """Each value less its participant's mean, which does the work of a term for every participant."""
    centred = frame - frame.groupby(level=0).transform("mean")
    return centred.mask(centred.abs() <= 1e-12 * frame.abs(), 0)


def _fit(values: pd.DataFrame, terms: pd.DataFrame) -> tuple[float, int]:
    """The residual sum of squares, and how many of the terms' columns are independent."""
    y, x = values.to_numpy(), terms.to_numpy()
    estimates, _, rank, _ = np.linalg.lstsq(x, y, rcond=1e-9)
    return float(((y - x @ estimates) ** 2).sum()), int(rank)
