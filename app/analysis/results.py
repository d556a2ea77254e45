"""Every number that the analysis finds, and the reason for each that it cannot."""

import math
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from numpy.linalg import LinAlgError
from statsmodels.stats.multitest import multipletests
from statsmodels.tools.sm_exceptions import ModelWarning

# In place of one task, one group or one term.
ALL = "all"
# Statistics by name, such as F and p. The ends of an interval add `_low` and `_high` to the name.
Numbers = dict[str, float]


class Undefined(Exception):
    """The data cannot give this number. The message says why."""


class ResultKey(NamedTuple):
    """What some numbers are about. These are the first columns of results.csv."""

    analysis: str
    measure: str
    task: str = ALL
    term: str = ALL

    @property
    def is_pair(self) -> bool:
        """Whether the term sets two levels of a factor against each other, like `planning: UP vs AP`."""
        return ": " in self.term

    @property
    def is_interaction(self) -> bool:
        return ":" in self.term and not self.is_pair

    def with_term(self, term: str) -> "ResultKey":
        return self._replace(term=term)


class Results:
    """The numbers of one report, in the order in which they were found."""

    def __init__(self) -> None:
        self.numbers: dict[ResultKey, Numbers] = {}
        # Why a test had no result.
        self.not_computed: dict[ResultKey, str] = {}
        # Why a part of the report, known by its title, was not even tried.
        self.skipped: dict[str, str] = {}
        # The tests that the page was to show, whether or not they had a result.
        self.meant_for_page: set[ResultKey] = set()

    def __getitem__(self, key: ResultKey) -> Numbers:
        """A key's numbers, which are empty if it has none."""
        return self.numbers.get(key, {})

    def add(self, key: ResultKey, numbers: Numbers) -> Numbers:
        """Keep those of the numbers that are finite, and give all that the key now has."""
        kept = self.numbers.setdefault(key, {})
        kept |= {name: float(value) for name, value in numbers.items() if math.isfinite(value)}
        return kept

    def compute(self, key: ResultKey, test: Callable[[], Numbers]) -> Numbers:
        """Run a test, unless its numbers are known. They are empty if the data cannot give them."""
        if key not in self.numbers:
            self.compute_terms(key, lambda: {key.term: test()})
        return self[key]

    def compute_terms(self, key: ResultKey, model: Callable[[], dict[str, Numbers]]) -> list[ResultKey]:
        """Run a model that has several terms, and give the key of each. If it fails, there are none."""
        try:
            # A library that warns of its own result has not given one that a paper could use.
            with warnings.catch_warnings():
                warnings.simplefilter("error", RuntimeWarning)
                warnings.simplefilter("error", ModelWarning)
                terms = model()
        except Undefined as undefined:
            self.not_computed[key] = str(undefined)
            return []
        except (RuntimeWarning, ModelWarning, LinAlgError):
            self.not_computed[key] = "the values are too few or too alike for this method"
            return []
        for term, numbers in terms.items():
            self.add(key.with_term(term), numbers)
        return [key.with_term(term) for term in terms]

    def add_holm(self, family: Sequence[ResultKey], name: str = "p_holm") -> None:
        """Add Holm's adjusted p to each test of one family."""
        tests = [self[key] for key in family if "p" in self[key]]
        p_values = [test["p"] for test in tests]
        if len(p_values) > 1:
            _, p_values, _, _ = multipletests(p_values, method="holm")
        for test, p in zip(tests, p_values, strict=True):
            test[name] = float(p)

    def rows(self) -> Iterator[tuple[ResultKey, str, float]]:
        """Every number, after its key and its name."""
        for key, numbers in self.numbers.items():
            for name, value in numbers.items():
                yield key, name, value
