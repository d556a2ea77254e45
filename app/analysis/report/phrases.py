"""Numbers and findings as a reader sees them. What could not be computed is a dash."""

from collections.abc import Iterable

from app.analysis.results import Numbers
from app.domain.study.plain_text import joined

DASH = "\N{EN DASH}"
MINUS = "\N{MINUS SIGN}"
_MOST_LISTED = 10
# What each is called in results.csv, and in the report.
_STATISTICS = {"F": "F", "H": "H", "chi2": "χ²", "U": "U", "W": "W"}
_EFFECT_SIZES = {
    "eta2": "η²",
    "odds_ratio": "odds ratio",
    "g": "g",
    "dz": "dz",
    "superiority": "superiority",
    "kendalls_w": "Kendall's W",
    "cramers_v": "Cramér's V",
}


def number(value: float | None, digits: int = 2) -> str:
    if value is None:
        return DASH
    return f"{value:z.{digits}f}".replace("-", MINUS)


def p_value(p: float | None) -> str:
    """A p with four digits, since alpha may have four."""
    if p is not None and p < 0.0001:
        return "<.0001"
    return number(p, 4).removeprefix("0")


def significance_level(alpha: float) -> str:
    return f"{alpha:g}".removeprefix("0")


def percent(share: float | None) -> str:
    return DASH if share is None else f"{share:.0%}"


def estimate(numbers: Numbers, name: str, digits: int = 2) -> str:
    """A value with its interval, if it has one: `0.42 [0.31, 0.53]`."""
    value = number(numbers.get(name), digits)
    low, high = numbers.get(f"{name}_low"), numbers.get(f"{name}_high")
    if low is None or high is None:
        return value
    return f"{value} [{number(low, digits)}, {number(high, digits)}]"


def mean_sd(numbers: Numbers) -> str:
    """A mean with its standard deviation, if it has one: `3.20 (0.85)`."""
    mean = number(numbers.get("mean"))
    return f"{mean} ({number(numbers['sd'])})" if "sd" in numbers else mean


def count_of(numbers: Numbers) -> str:
    """A share with its counts: `3 of 12 (25%)`."""
    if "share" not in numbers:
        return DASH
    return f"{numbers['count']:.0f} of {numbers['n']:.0f} ({percent(numbers['share'])})"


def statistic(numbers: Numbers) -> str:
    """A test's statistic with its degrees of freedom: `F(1, 246) = 7.31`."""
    name = next((name for name in _STATISTICS if name in numbers), None)
    if name is None:
        return DASH
    degrees = ", ".join(number(numbers[df], 0) for df in ("df", "df1", "df2") if df in numbers)
    if degrees:
        return f"{_STATISTICS[name]}({degrees}) = {number(numbers[name])}"
    return f"{_STATISTICS[name]} = {number(numbers[name], 1)}"


def effect(numbers: Numbers) -> str:
    """A test's effect size: `g 0.42 [0.31, 0.53]`."""
    name = next((name for name in _EFFECT_SIZES if name in numbers), None)
    if name is None:
        return DASH
    digits = 3 if name == "eta2" else 2
    return f"{_EFFECT_SIZES[name]} {estimate(numbers, name, digits)}"


def listed(words: Iterable[str], most: int | None = _MOST_LISTED) -> str:
    """Like `joined`, but a long list is cut short unless `most` is None."""
    return joined(words, most)
