"""Shorthand for the kinds of column that trials.csv has many of."""

from collections.abc import Callable
from dataclasses import replace

from app.domain.columns import Column, ColumnType
from app.domain.measures.trial_record import TrialRecord
from app.domain.trial.attempts import Attempt


def score(name: str, kind: ColumnType, description: str) -> Column[TrialRecord]:
    """The field of `Scores` that has this name. It is empty until the trial is scored."""

    def get(record: TrialRecord) -> object:
        return getattr(record.trial.scores, name) if record.trial.scores else None

    return Column(name, kind, description, get)


def count(name: str, description: str, counted: str) -> Column[TrialRecord]:
    """One of the record's `counts`."""
    return Column(name, "integer", description, lambda record: record.counts[counted])


def attempts(name: str, description: str, test: Callable[[Attempt], bool]) -> Column[TrialRecord]:
    """The number of attempts that pass a test."""

    def get(record: TrialRecord) -> int:
        return sum(1 for attempt in record.trial.attempts if test(attempt))

    return Column(name, "integer", description, get)


def about_plan(column: Column[TrialRecord]) -> Column[TrialRecord]:
    """The column, left empty in a chat. That has no plan, so a zero would pass for a finding."""
    return replace(column, get=lambda record: None if record.trial.executor.chats else column.get(record))
