"""Numbers and findings as a reader sees them. What could not be computed is a dash."""

from collections.abc import Iterable

from app.analysis.results import Numbers, ResultKey

DASH, MINUS = "\N{EN DASH}", "\N{MINUS SIGN}"
_MOST_LISTED = 10
_EFFECTS = {
    "eta2": "η²",
    "odds_ratio": "odds ratio",
    "g": "g",
    "dz": "dz",
    "superiority": "superiority",
    "kendalls_w": "Kendall's W",
    "cramers_v": "Cramér's V",
}


def number(value: float | None, digits: int = 2) -> str:
    return DASH if value is None else f"{value:z.{digits}f}".replace("-", MINUS)


def p_value(p: float | None) -> str:
    """Four digits, since alpha may have four."""
    return "<.0001" if p is not None and p < 0.0001 else number(p, 4).removeprefix("0")


def level(alpha: float) -> str:
    return f"{alpha:g}".removeprefix("0")


def percent(share: float | None) -> str:
    return DASH if share is None else f"{share:.0%}"


def estimate(numbers: Numbers, name: str, digits: int = 2) -> str:
    value, low, high = (number(numbers.get(name + end), digits) for end in ("", "_low", "_high"))
    return value if DASH in (low, high) else f"{value} [{low}, {high}]"


def mean_sd(numbers: Numbers) -> str:
    return number(numbers.get("mean")) + (f" ({number(numbers['sd'])})" if "sd" in numbers else "")


def count_of(numbers: Numbers) -> str:
    if "share" not in numbers:
        return DASH
    return f"{numbers['count']:.0f} of {numbers['n']:.0f} ({percent(numbers['share'])})"


def statistic(numbers: Numbers) -> str:
    degrees = ", ".join(number(numbers[name], 0) for name in ("df", "df1", "df2") if name in numbers)
    for name, symbol in (("F", "F"), ("H", "H"), ("chi2", "χ²"), ("U", "U"), ("W", "W")):
        if name in numbers:
            return (
                f"{symbol}({degrees}) = {number(numbers[name])}"
                if degrees
                else f"{symbol} = {number(numbers[name], 1)}"
            )
    return DASH


def effect(numbers: Numbers) -> str:
    name = next((name for name in _EFFECTS if name in numbers), None)
    return f"{_EFFECTS[name]} {estimate(numbers, name, 3 if name == 'eta2' else 2)}" if name else DASH


def listed(words: Iterable[str], most: int = _MOST_LISTED) -> str:
    every = list(dict.fromkeys(words))
    if len(every) > most + 1:
        every[most:] = [f"{len(every) - most} more"]
    return " and ".join(filter(None, (", ".join(every[:-1]), *every[-1:])))


def counted(count: float, one: str, many: str = "") -> str:
    return f"{count:,.0f} {one if count == 1 else many or one + 's'}"


def term(key: ResultKey) -> str:
    return key.term if ": " in key.term else key.term.replace(":", " \N{MULTIPLICATION SIGN} ")
