"""What is to be simulated, read from what a researcher typed, and the limits on it."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from app.analysis.power_simulation.assumptions import NAMES, Assumptions, assumed
from app.analysis.power_simulation.shape import Shape
from app.domain.base import Refused
from app.domain.conditions import as_number

POWER, RUNS, SEED = 0.8, 400, 1
FEWEST_RUNS, MAX_RUNS = 50, 5000
MAX_PEOPLE = 5000
MAX_SIZES = 10
MAX_SEED = 999_999_999
# Of one data set, and of all that a simulation makes.
MAX_ROWS, MAX_ROWS_IN_ALL = 50_000, 50_000_000
# The sizes that Planlab picks, with the search for them, add up to at most about so many times the largest.
_SIZES_IN_A_CURVE = 5
# Such as 1,500, whose comma may mark thousands or decimals.
_AMBIGUOUS = re.compile(r"\D?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Order:
    assumptions: Assumptions
    # The power that is wanted.
    power: float = POWER
    # The numbers of people to try, rising. If there are none, Planlab picks them.
    people: tuple[int, ...] = ()
    # For each number of people.
    runs: int = RUNS
    seed: int = SEED
    # The names of the assumptions that were left to Planlab.
    left_empty: tuple[str, ...] = ()


def alpha_of(shape: Shape) -> float:
    """The p below which the hypothesis is supported, whatever becomes of the others."""
    study = shape.study
    return study.alpha / max(len(study.hypotheses), 1) if study.correction == "holm" else study.alpha


def fewest_people(shape: Shape) -> int:
    return max(2 * len(shape.study.cells), 4)


def most_people(shape: Shape) -> int:
    return min(MAX_PEOPLE, math.floor(MAX_ROWS / shape.rows_per_person))


def most_people_searched(shape: Shape, runs: int) -> int:
    return min(
        most_people(shape), math.floor(MAX_ROWS_IN_ALL / _SIZES_IN_A_CURVE / runs / shape.rows_per_person)
    )


def read_order(shape: Shape, typed: Mapping[str, str]) -> Order:
    """An empty or absent text stands for the default. Raises `Refused`, with the field at fault."""
    typed = {name: text.strip() for name, text in typed.items() if text.strip()}
    given = {name: _number(name, typed[name]) for name in NAMES if name in typed}
    power = _number("power", typed.get("power", str(POWER)))
    if not 0.5 <= power <= 0.99:
        raise Refused.at("power", "The wanted power lies between 0.5 and 0.99.")
    runs = _whole("runs", typed.get("runs", str(RUNS)), FEWEST_RUNS, MAX_RUNS)
    seed = _whole("seed", typed.get("seed", str(SEED)), 0, MAX_SEED)
    assumptions, sizes = assumed(shape, given), _sizes(shape, typed.get("people", ""), runs)
    return Order(assumptions, power, sizes, runs, seed, tuple(name for name in NAMES if name not in given))


def _number(name: str, text: str) -> float:
    if _AMBIGUOUS.fullmatch(text):
        raise Refused.at(name, f"Write either {text.replace(',', '')} or {text.replace(',', '.')}.")
    number = as_number(text.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    if number is None:
        raise Refused.at(name, "Give a number, like 0.5.")
    return number


def _whole(name: str, text: str, low: int, high: int) -> int:
    if not (text.isdecimal() and len(text) < 12 and low <= int(text) <= high):
        raise Refused.at(name, f"Give a whole number from {low:,} to {high:,}.")
    return int(text)


def _sizes(shape: Shape, text: str, runs: int) -> tuple[int, ...]:
    fewest, most, listed = fewest_people(shape), most_people(shape), text.replace(",", " ").split()
    if most < fewest:
        raise Refused(f"Even {fewest} people give more than {MAX_ROWS:,} values, which is the limit.")
    if len(listed) > MAX_SIZES:
        raise Refused.at("people", f"Give at most {MAX_SIZES} numbers of people.")
    sizes = sorted({_whole("people", size, fewest, most) for size in listed})
    is_too_much = sum(sizes) * shape.rows_per_person * runs > MAX_ROWS_IN_ALL
    if is_too_much or (not sizes and most_people_searched(shape, runs) < fewest):
        reason = f"That would simulate more than {MAX_ROWS_IN_ALL:,} values. Ask for fewer runs or people."
        raise Refused.at("runs", reason)
    return tuple(sizes)
