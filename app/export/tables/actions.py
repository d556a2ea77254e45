"""actions.csv"""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from app.domain.plans.tree import Line
from app.domain.tasks.task import Call
from app.domain.trial.attempts import Attempt, Prediction
from app.domain.trial.state import Trial
from app.domain.values import Arguments
from app.export.columns import PARTICIPANT, Column, Table, private
from app.export.records import Record


class Row(NamedTuple):
    trial: Trial
    attempt: Attempt
    at: datetime
    line: Line
    original: Prediction

    @property
    def replaced(self) -> Call | None:
        return self.original.call if self.attempt.prediction.planted else None

    @property
    def guess(self) -> Call | None:
        return self.trial.guesses.get(self.attempt.step)

    @property
    def call(self) -> Call | None:
        return self.attempt.prediction.call

    @property
    def arguments(self) -> Arguments | None:
        source = self.attempt.outcome or self.call
        return source.arguments if source else None

    @property
    def status(self) -> str:
        if self.attempt.outcome:
            return self.attempt.outcome.status
        kind = self.attempt.prediction.kind
        return {"action": "not_run", "none": "no_action"}.get(kind, kind)

    @property
    def result(self) -> str:
        return self.attempt.outcome.text if self.attempt.outcome else self.attempt.prediction.reason


def _rows(who: Record) -> Iterator[Row]:
    for each in who.trials:
        for attempt, birth in zip(each.trial.attempts, each.births, strict=True):
            yield Row(each.trial, attempt, *birth)


_COLUMNS: list[Column[Row]] = [
    PARTICIPANT,
    Column("task", "text", "The task's id", lambda _, row: row.trial.task),
    Column("position", "integer", "The trial's position; 0 is practice", lambda _, row: row.trial.position),
    Column(
        "step",
        "integer",
        "The number of the primary step; in plan_react, of the action",
        lambda _, row: row.line.path[0] + 1,
    ),
    private(Column("step_text", "text", "The primary step's heading", lambda _, row: row.line.step.text)),
    Column("intends", "text", "The action that the step declares", lambda _, row: row.line.step.intends),
    Column("at", "time", "When it was predicted or specified", lambda _, row: row.at),
    Column("action", "text", "The action's name", lambda _, row: row.call and row.call.action),
    Column("arguments", "json", "Normalised if it ran, and else as given", lambda _, row: row.arguments),
    Column("source", "text", "Who chose it", lambda _, row: row.attempt.source, "assistant; participant"),
    Column(
        "status",
        "text",
        "What came of it",
        lambda _, row: row.status,
        "ok; rejected = refused by the service; invalid = no well-formed call; "
        "not_run = replaced or skipped; no_action = the assistant said that none fits; "
        "unmatched = no scripted rule fitted; off_plan = refused, since the step declares another action",
    ),
    Column(
        "undone",
        "yes/no",
        "It ran, and was taken back; a change that a retry leaves in the world is not",
        lambda _, row: row.attempt.fate == "undone",
    ),
    Column(
        "scored",
        "yes/no",
        "It counts towards acc_s, acc_e_ordered and recall",
        lambda _, row: row.attempt.scored,
    ),
    private(
        Column("feedback", "text", "What the participant wrote about it", lambda _, row: row.attempt.comment)
    ),
    Column(
        "certainty",
        "number",
        "The least likely token's probability, or the share of samples that agree",
        lambda _, row: row.attempt.certainty and row.attempt.certainty.value,
    ),
    Column(
        "certainty_source",
        "text",
        "Where the mark of uncertainty came from",
        lambda _, row: row.attempt.certainty and row.attempt.certainty.source,
        "logprobs; samples; researcher",
    ),
    Column(
        "marked",
        "yes/no",
        "The card was marked as uncertain",
        lambda _, row: row.attempt.certainty and row.attempt.certainty.marked,
    ),
    Column(
        "guess_action",
        "text",
        "What the participant chose for this step, before seeing any suggestion",
        lambda _, row: row.guess and row.guess.action,
    ),
    Column(
        "guess_arguments", "json", "Its values, as typed", lambda _, row: row.guess and row.guess.arguments
    ),
    Column(
        "original_action",
        "text",
        "Where an error was planted: what the assistant had suggested",
        lambda _, row: row.replaced and row.replaced.action,
    ),
    Column(
        "original_arguments", "json", "Its values", lambda _, row: row.replaced and row.replaced.arguments
    ),
    private(Column("result", "text", "The service's answer, or why nothing ran", lambda _, row: row.result)),
]

TABLE = Table("actions.csv", "A row per predicted or specified action", _rows, lambda _: _COLUMNS)
