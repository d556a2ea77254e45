"""Kinds of column about a trial."""

from collections.abc import Callable

from app.domain.trial.attempts import Attempt
from app.export.columns import Column, ColumnType
from app.export.trial_record import TrialRecord


def of_trial(
    name: str, kind: ColumnType, description: str, get: Callable[[TrialRecord], object], allowed: str = ""
) -> Column[TrialRecord]:
    return Column(name, kind, description, lambda _, trial: get(trial), allowed)


def score(name: str, kind: ColumnType, description: str) -> Column[TrialRecord]:
    return of_trial(name, kind, description, lambda t: t.trial.scores and getattr(t.trial.scores, name))


def count(name: str, description: str, *kinds: str) -> Column[TrialRecord]:
    return of_trial(name, "integer", description, lambda t: sum(t.counts[kind] for kind in kinds))


def attempts(name: str, description: str, test: Callable[[Attempt], bool]) -> Column[TrialRecord]:
    return of_trial(name, "integer", description, lambda t: sum(map(test, t.trial.attempts)))
