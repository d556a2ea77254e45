"""Every number that the analysis finds, and the reason for each that it cannot."""

import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from numpy.linalg import LinAlgError
from statsmodels.stats.multitest import multipletests
from statsmodels.tools.sm_exceptions import ModelWarning

ALL = "all"
Numbers = dict[str, float]


class Undefined(Exception):
    """The data cannot give this number. The message says why."""


class ResultKey(NamedTuple):
    analysis: str
    measure: str
    task: str = ALL
    term: str = ALL


class Results:
    def __init__(self) -> None:
        self.numbers: dict[ResultKey, Numbers] = {}
        self.gaps: dict[ResultKey, str] = {}
        self.skipped: dict[str, str] = {}

    def __getitem__(self, key: ResultKey) -> Numbers:
        return self.numbers.get(key, {})

    def add(self, key: ResultKey, numbers: Numbers) -> Numbers:
        kept = self.numbers.setdefault(key, {})
        kept |= {name: float(value) for name, value in numbers.items() if math.isfinite(value)}
        return kept

    def attempt(self, key: ResultKey, compute: Callable[[], Numbers]) -> Numbers:
        """Computes a key's numbers once. They are empty if the data cannot give them."""
        if key not in self.numbers:
            self.attempt_terms(key, lambda: {key.term: compute()})
        return self[key]

    def attempt_terms(self, key: ResultKey, compute: Callable[[], dict[str, Numbers]]) -> list[ResultKey]:
        """For a model that gives several terms at once."""
        try:
            # A library that warns of its own result has not given one that a paper could use.
            with warnings.catch_warnings():
                warnings.simplefilter("error", RuntimeWarning)
                warnings.simplefilter("error", ModelWarning)
                terms = compute()
        except Undefined as undefined:
            self.gaps[key] = str(undefined)
            return []
        except (RuntimeWarning, ModelWarning, LinAlgError):
            self.gaps[key] = "the values are too few or too alike for this method"
            return []
        for term, numbers in terms.items():
            self.add(key._replace(term=term), numbers)
        return [key._replace(term=term) for term in terms]

    def correct(self, family: Sequence[ResultKey]) -> None:
        """Adds Holm's adjusted p to each test of one family."""
        tests = [self[key] for key in family if "p" in self[key]]
        plain = [each["p"] for each in tests]
        adjusted = multipletests(plain, method="holm")[1] if len(plain) > 1 else plain
        for each, p in zip(tests, adjusted, strict=True):
            each["p_holm"] = float(p)

    def rows(self) -> Iterator[tuple[ResultKey, str, float]]:
        return (
            (key, name, value) for key, numbers in self.numbers.items() for name, value in numbers.items()
        )
