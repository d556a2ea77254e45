"""What a researcher assumes about the data to come, with the defaults, and the refusal of the impossible."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Literal, NamedTuple

from app.analysis.power_simulation.shape import Shape
from app.domain.base import Refused
from app.domain.study.hypotheses.measures import Measure
from app.domain.study.hypotheses.plan import Plan

MAX_CORRELATION = 0.9
_LARGEST, _SMALLEST_SD = 1e6, 1e-4
# Of the standard deviation that values have if all lie at the two ends of their range.
_WIDEST_SPREAD = 0.95
# For an outcome with a floor: the standard deviation over the mean's distance from it.
_MOST_SKEWED = 5


@dataclass(frozen=True)
class Assumptions:
    """All are on the outcome's own scale. One that does not apply to a test keeps the value given here."""

    difference: float
    baseline: float
    sd: float = 0
    correlation: float = 0
    people_sd: float = 0
    task_sd: float = 0
    covariate_correlation: float = 0
    share: float = 1
    share_of_people: float = 1
    exclusions: float = 0


NAMES = tuple(field.name for field in fields(Assumptions))


class Scale(NamedTuple):
    """The values that an outcome can take."""

    kind: Literal["share", "points", "count", "bounded", "positive", "free"]
    low: float
    high: float

    def widest_sd(self, mean: float) -> float:
        if self.kind == "free":
            return math.inf
        if math.isinf(self.high):
            return _MOST_SKEWED * (mean - self.low)
        return _WIDEST_SPREAD * math.sqrt((mean - self.low) * (self.high - mean))

    def narrowest_sd(self, mean: float) -> float:
        """Whole numbers with a mean of 2.5 cannot all be alike."""
        if self.kind not in ("points", "count"):
            return _SMALLEST_SD
        return math.sqrt(mean % 1 * (1 - mean % 1) + 0.01)


def scale_of(plan: Plan) -> Scale:
    outcome = plan.outcome
    if outcome.kind in ("binary", "category"):
        return Scale("share", 0, 1)
    if outcome.low is not None and outcome.high is not None:
        return Scale("points" if outcome.kind == "ordinal" else "bounded", outcome.low, outcome.high)
    if outcome.kind == "count" or plan.model == "count":
        return Scale("count", outcome.low or 0, math.inf)
    if outcome.low is not None or plan.model == "time":
        return Scale("positive", outcome.low or 0, math.inf)
    return Scale("free", -math.inf, math.inf)


def numeric_covariates(plan: Plan) -> list[Measure]:
    return [covariate for covariate in plan.covariates if covariate.kind != "category"]


def applicable(shape: Shape) -> list[str]:
    """The names of the assumptions on which this test's power depends."""
    applies = {
        "sd": scale_of(shape.plan).kind != "share",
        "correlation": shape.is_repeated,
        "people_sd": shape.is_within and shape.repeats_conditions,
        "task_sd": shape.plan.units_are_sample,
        "covariate_correlation": bool(numeric_covariates(shape.plan)),
        "share_of_people": shape.filters_people,
    }
    return [name for name in NAMES if applies.get(name, True)]


def group_means(plan: Plan, assumptions: Assumptions) -> list[float]:
    """The true mean of each of the plan's groups.

    A factor's last side has the baseline, its first has the difference on top, and any others lie midway.
    In an interaction, the second factor scales the difference in the same way, from all of it to none.
    """
    shares = []
    for side in plan.compared:
        ends = dict.fromkeys(side.sides[0], 1.0) | dict.fromkeys(side.sides[-1], 0.0)
        shares.append({level: 0.5 for levels in side.sides for level in levels} | ends)
    return [
        assumptions.baseline
        + assumptions.difference * math.prod(share[level] for share, level in zip(shares, group, strict=True))
        for group in plan.groups
    ]


def assumed(shape: Shape, given: Mapping[str, float]) -> Assumptions:
    """What was given, with defaults for the rest. Raises `Refused`, with the field at fault."""
    plan, scale, names = shape.plan, scale_of(shape.plan), applicable(shape)
    for name, value in given.items():
        if name not in names:
            raise Refused.at(name, f"{_NOT_APPLICABLE[name]}, so leave this out.")
        if not abs(value) <= _LARGEST:
            raise Refused.at(name, f"Give a number of at most {_LARGEST:,.0f} in size.")
    baseline = given.get("baseline", _usual_baseline(scale))
    _check_mean("baseline", "The baseline", baseline, scale)
    if scale.kind == "share":
        sd = math.sqrt(baseline * (1 - baseline))
    else:
        sd = given.get("sd", _usual_sd(scale, baseline))
        _check_sd(sd, baseline, scale)
    defaults = {
        "difference": _usual_difference(plan, scale, baseline, sd),
        "baseline": baseline,
        "sd": sd,
        "correlation": 0.3,
        "people_sd": _rounded(sd / 5),
        "task_sd": _rounded(sd / 10),
        "covariate_correlation": 0.3,
        "share": 0.5 if shape.filters_rows else 1,
        "share_of_people": 0.5,
        "exclusions": 0.1,
    }
    assumptions = Assumptions(**{name: given.get(name, defaults[name]) for name in names})
    _check_difference(plan, scale, assumptions)
    _check_the_rest(assumptions)
    return assumptions


_NOT_APPLICABLE = {
    "sd": "The outcome is a share, whose spread follows from its mean",
    "correlation": "Each person gives one value",
    "people_sd": "Nobody gives several values in each of the compared conditions",
    "task_sd": "This test does not treat tasks or stimuli as a sample",
    "covariate_correlation": "This hypothesis has no numeric covariate",
    "share_of_people": "This hypothesis needs no share of people beside the share of values",
}


def _rounded(number: float) -> float:
    return float(f"{number:.2g}")


def _usual_baseline(scale: Scale) -> float:
    if math.isfinite(scale.high):
        return (scale.low + scale.high) / 2
    return {"count": scale.low + 2, "positive": scale.low + 60}.get(scale.kind, 0)


def _usual_sd(scale: Scale, baseline: float) -> float:
    if scale.kind == "free":
        return 1
    quarter = (scale.high - scale.low) / 4
    usual = {
        "points": max(quarter, 0.7),
        "bounded": quarter,
        "count": math.sqrt(2 * (baseline - scale.low)),
        "positive": (baseline - scale.low) / 2,
    }
    return _rounded(min(usual[scale.kind], 0.85 * scale.widest_sd(baseline)))


def _usual_difference(plan: Plan, scale: Scale, baseline: float, sd: float) -> float:
    if plan.hypothesis.equivalence:
        return 0
    size = 0.15 if scale.kind == "share" else sd / 2
    if plan.hypothesis.direction == "lower":
        return -_rounded(min(size, (baseline - scale.low) / 2))
    return _rounded(min(size, (scale.high - baseline) / 2))


def _check_mean(field: str, subject: str, mean: float, scale: Scale) -> None:
    margin = 0.001 * (scale.high - scale.low if math.isfinite(scale.high) else 1)
    if scale.low + margin <= mean <= scale.high - margin:
        return
    if scale.kind == "share":
        allowed = "a share lies between 0 and 1, clear of both. Write 15 percent as 0.15"
    elif math.isfinite(scale.high):
        allowed = f"this outcome's mean lies between {scale.low:g} and {scale.high:g}, clear of both"
    else:
        allowed = f"this outcome's mean lies clearly above {scale.low:g}"
    raise Refused.at(field, f"{subject} is {mean:g}, but {allowed}.")


def _check_sd(sd: float, mean: float, scale: Scale) -> None:
    narrowest, widest = scale.narrowest_sd(mean), scale.widest_sd(mean)
    if not narrowest <= sd <= widest:
        limit = f"at most {widest:.3g}" if sd > widest else f"at least {narrowest:.3g}"
        reason = f"With a mean of {mean:g}, this outcome's standard deviation can be {limit}, and not {sd:g}."
        raise Refused.at("sd", reason)


def _check_difference(plan: Plan, scale: Scale, assumptions: Assumptions) -> None:
    hypothesis, difference = plan.hypothesis, assumptions.difference
    moved = assumptions.baseline + difference
    _check_mean("difference", "The baseline plus the difference", moved, scale)
    if scale.kind == "bounded":
        _check_sd(assumptions.sd, moved, scale)
    if (bounds := hypothesis.equivalence) and not bounds[0] <= difference <= bounds[1]:
        reason = f"{plan.id} is true only if the difference lies between {bounds[0]:g} and {bounds[1]:g}."
        raise Refused.at("difference", reason)
    if hypothesis.direction and difference and (difference > 0) != (hypothesis.direction == "higher"):
        reason = f"{plan.id} expects the first side to be {hypothesis.direction}, so write {-difference:g}."
        raise Refused.at("difference", reason)


def _check_the_rest(assumptions: Assumptions) -> None:
    for name in ("correlation", "covariate_correlation"):
        if not 0 <= getattr(assumptions, name) <= MAX_CORRELATION:
            raise Refused.at(name, f"A correlation here lies between 0 and {MAX_CORRELATION}.")
    for name in ("people_sd", "task_sd"):
        if getattr(assumptions, name) < 0:
            raise Refused.at(name, "A standard deviation cannot be negative.")
    for name in ("share", "share_of_people"):
        if not 0 < getattr(assumptions, name) <= 1:
            raise Refused.at(name, "A share is above 0 and at most 1. Write half as 0.5.")
    if not 0 <= assumptions.exclusions < 1:
        raise Refused.at("exclusions", "The share excluded is from 0 to below 1. Write 10 percent as 0.1.")
