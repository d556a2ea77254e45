"""Plans and rows for testing the statistics of hypotheses without a study."""

import itertools
import math

import pandas as pd

from app.analysis.declared.finding import VALUE
from app.domain.study.hypotheses.declaration import Hypothesis
from app.domain.study.hypotheses.measures import Measure
from app.domain.study.hypotheses.plan import Plan, Side

KINDS = ("continuous", "binary", "ordinal", "count", "time")


def plan_of(kind="continuous", levels="ab", by="", strata="", covariates=None, declared=None, **changes):
    """Compares the levels of `first`, each one letter. `by` has those of `second`, for an interaction."""
    factors = {"first": levels, "second": by} if by else {"first": levels}
    differences = [
        [dict.fromkeys(own, 0.0) | {own[0]: 1.0, other: -1.0} for other in own[1:]]
        for own in factors.values()
    ]
    fields = {
        "hypothesis": Hypothesis(id="H1", outcome="y", factor="first", **declared or {}),
        "outcome": Measure("y", "trials", "y", kind, "", *((1, 5) if kind == "ordinal" else ())),
        "model": "linear" if kind == "continuous" else kind,
        "counts": (),
        "compared": tuple(Side(name, tuple(zip(own)), False) for name, own in factors.items()),
        "weights": tuple(
            {
                group: math.prod(weights[level] for weights, level in zip(row, group, strict=True))
                for group in itertools.product(*row)
            }
            for row in itertools.product(*differences)
        ),
        "other_factors": ("other",) if strata else (),
        "strata": tuple(zip(strata)) or ((),),
        "covariates": tuple(
            Measure(name, "participants", name, its_kind, "") for name, its_kind in (covariates or {}).items()
        ),
        "filters": (),
        "unit": "task" if changes.get("has_unit_baselines") or changes.get("units_are_sample") else None,
        "has_unit_baselines": False,
        "units_are_sample": False,
        "has_block_baselines": False,
    }
    return Plan(**fields | changes)


def between(**values):
    """One row for each person, from each level's values."""
    rows = [(level, float(value)) for level, own in values.items() for value in own]
    return pd.DataFrame(rows, columns=["first", VALUE]).assign(participant=range(len(rows)))


def within(**values):
    """Each level has a value of each person, in the same order."""
    rows = between(**values)
    return rows.assign(participant=rows.groupby("first").cumcount())
