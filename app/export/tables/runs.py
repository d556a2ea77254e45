"""The tables of an evaluation. A run's columns are a trial's, wherever the two mean the same."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from app.domain.columns import Column
from app.domain.events import Event
from app.domain.measures.trial_record import TrialRecord, is_invalid_reply
from app.domain.settings import Settings
from app.domain.tasks.task import Task
from app.domain.trial import machine
from app.domain.trial.events import TrialStarted
from app.export import codebook
from app.export.layout import CodebookEntry
from app.export.tables import modes, trials
from app.export.tables.trial_columns import attempts
from app.storage.tables import now
from app.table_files import write_csv

FILE = "runs.csv"
PLANS_FILE = "plans.csv"


def _as_in_trials(*names: str) -> list[Column[TrialRecord]]:
    by_name = {column.name: column for column in (*trials.CONDITIONS, *trials.MEASURES)}
    return [by_name[name] for name in names]


_COLUMNS: list[Column[TrialRecord]] = [
    *_as_in_trials("task", "task_risk", "assistant", "model"),
    Column(
        "plans",
        "text",
        "Who wrote the plan",
        lambda record: record.settings.plan_source,
        "fixed = the task; live = the model",
    ),
    Column(
        "acc_e",
        "yes/no",
        "The final world is right; 0 if the model wrote no readable plan",
        lambda record: bool(record.trial.scores and record.trial.scores.acc_e),
    ),
    *modes.COLUMNS,
    *_as_in_trials("acc_s", "acc_e_ordered", "recall", "wrong_writes", "failure_cause"),
    *_as_in_trials("unreadable_plans", "invalid_predictions"),
    attempts("predictions", "Suggestions for steps, without a search's discarded ones", lambda attempt: True),
    attempts(
        "rejected_actions",
        "Calls that the service refused",
        lambda attempt: attempt.outcome is not None and attempt.outcome.status != "ok",
    ),
]
_RUN = CodebookEntry("run", "integer", "The repeat, from 1")
_USAGE = (
    CodebookEntry("calls", "integer", "Model calls that were answered"),
    CodebookEntry("tokens", "integer", "As the endpoint reported, with the thinking; empty if it did not"),
    CodebookEntry("model_seconds", "number", "The time spent waiting for those calls"),
    CodebookEntry("cut_off_replies", "integer", "Replies that reached the limit on tokens"),
    CodebookEntry("declined_replies", "integer", "Replies in which the model or its provider declined"),
    CodebookEntry(
        "answer_formats",
        "text",
        "The ways in which it was asked, with spaces between",
        "json_schema; json_object; prompt",
    ),
)
_INVALID = CodebookEntry("invalid_replies", "integer", "Replies, of any purpose, that held no usable answer")
ENTRIES = (
    *(CodebookEntry(column.name, column.type, column.description, column.allowed) for column in _COLUMNS),
    _RUN,
    *_USAGE,
    _INVALID,
)
PLAN_ENTRIES = (
    CodebookEntry("line", "integer", "The request's line in the file"),
    CodebookEntry("model", "text", "The model asked for"),
    _RUN,
    CodebookEntry("readable", "yes/no", "The reply held a whole plan"),
    CodebookEntry("error", "text", "Why it did not"),
    CodebookEntry("primary_steps", "integer", "The plan's primary steps"),
    CodebookEntry(
        "labelled_steps", "integer", "Those that name one of the request's tools; empty if it lists none"
    ),
    CodebookEntry("multi_action_steps", "integer", "Those that name two or more different tools"),
    CodebookEntry("plan", "text", "The plan, as it was read"),
    *_USAGE,
)


def row(task: Task, settings: Settings, events: Sequence[Event]) -> dict[str, Any]:
    """The values of runs.csv that a run's events give, by column."""
    log = iter(events)
    started = next(event for event in log if isinstance(event, TrialStarted))
    record = TrialRecord(started, task, settings, machine.start(started), now(), find_rated=lambda _: None)
    for event in log:
        record.note(event, record.started_at)
    values = {column.name: column.get(record) for column in _COLUMNS}
    values[_INVALID.column] = sum(1 for event in events if is_invalid_reply(event))
    return values


def write(
    folder: Path, file: str, entries: Sequence[CodebookEntry], rows: Iterable[Mapping[str, object]]
) -> None:
    """Write a table, and its codebook beside it."""
    names = [entry.column for entry in entries]
    write_csv(folder / file, names, ([values.get(name) for name in names] for values in rows))
    codebook_header = [entry.column for entry in codebook.ENTRIES]
    write_csv(folder / codebook.FILE, codebook_header, [(file, *entry) for entry in entries])
