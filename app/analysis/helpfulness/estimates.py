"""The tests of the helpfulness report. Errors are clustered, since questions and people recur."""

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLS

from app.analysis.results import Numbers, Undefined
from app.analysis.statistics.estimates import CONSTANT, describe, need_enough, present, with_interval

FEWEST_QUESTIONS = 10


def mean_agreement(values: pd.Series, questions: pd.Series) -> Numbers:
    """The mean of agreements from 0 to 1. Each question counts once, however many pairs of plans it has."""
    means = present(values.groupby(questions).mean())
    numbers = describe(means, binary=set(means) <= {0, 1})
    # Student's interval can reach beyond the ends of the scale.
    clipped = {name: min(max(value, 0), 1) for name, value in numbers.items()}
    return clipped | {"n": numbers["n"]}


def on_features(pairs: pd.DataFrame, outcome: str, features: list[str]) -> dict[str, Numbers]:
    """The regression of a difference between two plans on the differences in their features.

    It has no intercept, since which plan of a pair comes first means nothing.
    """
    pairs = pairs.dropna(subset=outcome)
    need_enough(pairs["question"].nunique(), "questions", FEWEST_QUESTIONS)
    differences = pairs[features].astype(float)
    usual_differences = np.sqrt((differences**2).mean())
    # A feature that never differs drops out here.
    scaled = (differences / usual_differences.replace(0, np.nan)).dropna(axis=1)
    if scaled.empty or np.linalg.matrix_rank(scaled) < scaled.shape[1]:
        raise Undefined("the plans' features do not vary apart from each other")
    return _clustered_regression(pairs[outcome], scaled, pairs["question"])


def preferred_against_not(attempts: pd.DataFrame) -> Numbers:
    """How much likelier a right answer is with the plan that a person preferred than with the other."""
    attempts = attempts[attempts["preference"].isin(["preferred", "dispreferred"])]
    need_enough(attempts["participant"].nunique())
    if attempts["preference"].nunique() < 2:
        raise Undefined("one of the two groups is empty")
    is_preferred = attempts["preference"] == "preferred"
    predictors = pd.DataFrame({"intercept": 1.0, "preferred": is_preferred.astype(float)})
    return _clustered_regression(attempts["correct"], predictors, attempts["participant"])["preferred"]


def _clustered_regression(
    outcome: pd.Series, predictors: pd.DataFrame, clusters: pd.Series
) -> dict[str, Numbers]:
    """Each predictor's slope `b`, with its interval and its p."""
    if outcome.nunique() < 2:
        raise Undefined(CONSTANT)
    groups, _ = pd.factorize(clusters)
    model = OLS(outcome.astype(float), predictors)
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": groups}, use_t=True)
    intervals = fit.conf_int()
    return {
        name: {
            "n": len(outcome),
            **with_interval("b", fit.params[name], tuple(intervals.loc[name])),
            "p": fit.pvalues[name],
        }
        for name in predictors
    }
