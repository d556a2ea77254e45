"""A hypothesis's numbers as a paper gives them: in the outcome's unit, and with enough digits."""

import math
from dataclasses import dataclass

from app.analysis.declared.finding import Finding, Interval
from app.analysis.report.phrases import number
from app.domain.study.hypotheses.plan import Plan

_MOST_DIGITS = 8
_DIGITS_OF_P = 3


@dataclass(frozen=True)
class Unit:
    """How one outcome's values are written."""

    # What a group's mean is called.
    noun: str
    # What follows a mean, and a difference in a sentence and in a table.
    of_mean: str = ""
    of_difference: str = ""
    of_difference_in_short: str = ""
    times: int = 1
    digits: int = 2

    def plain(self, value: float) -> str:
        return number(value * self.times, self.digits)

    def mean(self, value: float) -> str:
        return self.plain(value) + self.of_mean

    def difference(self, value: float) -> str:
        return self.plain(value) + self.of_difference

    def ends(self, interval: Interval) -> str:
        return f"[{self.plain(interval.low)}, {self.plain(interval.high)}]"

    def in_short(self, difference: Interval) -> str:
        """Such as `4.2 pp [1.0, 7.4]`."""
        return f"{self.plain(difference.estimate)}{self.of_difference_in_short} {self.ends(difference)}"


def is_share(plan: Plan) -> bool:
    outcome = plan.outcome
    return outcome.kind in ("binary", "category") or (outcome.low, outcome.high) == (0, 1)


def unit_of(plan: Plan, finding: Finding) -> Unit:
    if is_share(plan):
        digits = _digits(finding, times=100, fewest=1)
        return Unit("share", "%", " percentage points", " pp", times=100, digits=digits)
    if plan.outcome.kind == "time":
        return Unit("mean", " s", " s", " s", digits=_digits(finding, times=1, fewest=1))
    return Unit("mean", digits=_digits(finding, times=1, fewest=2))


def _digits(finding: Finding, times: int, fewest: int) -> int:
    """Enough decimals to show two digits of the interval's width."""
    intervals = [finding.difference] if finding.difference else [one.mean for one in finding.groups.values()]
    width = max(one.high - one.low for one in intervals) * times
    if not 0 < width < math.inf:
        return fewest
    return min(_MOST_DIGITS, max(fewest, 1 - math.floor(math.log10(width))))


def ratio_of(ratio: float) -> str:
    """A small ratio gets more decimals, so that it does not read as nought."""
    return number(ratio, min(_MOST_DIGITS, max(2, -math.floor(math.log10(ratio)))))


def exact_p(p: float, alpha: float) -> str:
    """Such as `.032` or `< .001`. It gets more digits where three would put it on the wrong side of alpha."""
    for digits in range(_DIGITS_OF_P, _MOST_DIGITS + 1):
        least = 10**-digits
        if p < least <= alpha:
            return f"< {number(least, digits).removeprefix('0')}"
        if p >= least and (round(p, digits) < alpha) == (p < alpha):
            break
    if round(p, digits) == 1:
        return "> .999"
    return number(p, digits).removeprefix("0")


def p_equals(p: float, alpha: float) -> str:
    """Such as `p = .032` or `p < .001`."""
    written = exact_p(p, alpha)
    return f"p = {written}" if written.startswith(".") else f"p {written}"


def statistic_of(plan: Plan, finding: Finding) -> str:
    """Such as `t(57.3) = 2.10`."""
    df = number(finding.df, 1).removesuffix(".0")
    name = f"t({df})" if plan.is_single_contrast else f"F({finding.df_of_effect}, {df})"
    return f"{name} = {number(finding.statistic)}"
