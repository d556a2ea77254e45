"""Shorthand for the kinds of column that trials.csv has many of."""

from collections.abc import Callable

from app.domain.columns import Column, ColumnType
from app.domain.measures.trial_record import TrialRecord
from app.domain.trial.attempts import Attempt


def of_trial(
    name: str,
    kind: ColumnType,
    description: str,
    get: Callable[[TrialRecord], object],
    allowed: str = "",
    private: bool = False,
) -> Column[TrialRecord]:
    # Some callers still pass a participant before the trial's record.
    return Column(name, kind, description, lambda *given: get(given[-1]), allowed, private=private)


def score(name: str, kind: ColumnType, description: str) -> Column[TrialRecord]:
    """The field of `Scores` that has this name. It is empty until the trial is scored."""

    def get(record: TrialRecord) -> object:
        return getattr(record.trial.scores, name) if record.trial.scores else None

    return of_trial(name, kind, description, get)


def count(name: str, description: str, counted: str) -> Column[TrialRecord]:
    """One of the record's `counts`."""
    return of_trial(name, "integer", description, lambda record: record.counts[counted])


def attempts(name: str, description: str, test: Callable[[Attempt], bool]) -> Column[TrialRecord]:
    """The number of attempts that pass a test."""

    def get(record: TrialRecord) -> int:
        return sum(1 for attempt in record.trial.attempts if test(attempt))

    return of_trial(name, "integer", description, get)
