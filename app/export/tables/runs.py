"""The tables of an evaluation. A run's columns are a trial's, wherever the two mean the same."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, cast

from app.domain.participation import events as e
from app.domain.settings import Settings
from app.domain.tables.formatting import cell
from app.domain.tasks.task import Task
from app.domain.trial import fold as trial_fold
from app.export import codebook
from app.export.columns import Column
from app.export.layout import Entry
from app.export.records import Record
from app.export.tables import modes, trials
from app.export.tables.trial_columns import attempts, of_trial
from app.export.trial_record import TrialRecord
from app.storage.tables import now

FILE, PLANS_FILE = "runs.csv", "plans.csv"
_OF_TRIALS = {column.name: column for column in (*trials.SETTING, *trials.MEASURES)}
_COLUMNS: list[Column[TrialRecord]] = [
    *map(_OF_TRIALS.__getitem__, ("task", "task_risk", "assistant", "model")),
    of_trial(
        "plans",
        "text",
        "Who wrote the plan",
        lambda t: t.settings.plan_source,
        "fixed = the task; live = the model",
    ),
    of_trial(
        "acc_e",
        "yes/no",
        "The final world is right; 0 if the model wrote no readable plan",
        lambda t: bool(t.trial.scores and t.trial.scores.acc_e),
    ),
    *modes.COLUMNS,
    *map(
        _OF_TRIALS.__getitem__,
        (
            "acc_s",
            "acc_e_ordered",
            "recall",
            "wrong_writes",
            "failure_cause",
            "unreadable_plans",
            "invalid_predictions",
        ),
    ),
    attempts("predictions", "Suggestions for steps, without a search's discarded ones", lambda _: True),
    attempts(
        "rejected_actions",
        "Calls that the service refused",
        lambda a: bool(a.outcome and a.outcome.status != "ok"),
    ),
]
_RUN = Entry("run", "integer", "The repeat, from 1")
_USAGE = (
    Entry("calls", "integer", "Model calls that were answered"),
    Entry("tokens", "integer", "As the endpoint reported, with the thinking; empty if it did not"),
    Entry("model_seconds", "number", "The time spent waiting for those calls"),
    Entry("cut_off_replies", "integer", "Replies that reached the limit on tokens"),
    Entry("declined_replies", "integer", "Replies in which the model or its provider declined"),
    Entry(
        "answer_formats",
        "text",
        "The ways in which it was asked, with spaces between",
        "json_schema; json_object; prompt",
    ),
)
_INVALID = Entry("invalid_replies", "integer", "Replies, of any purpose, that held no usable answer")
ENTRIES = (
    *(Entry(each.name, each.type, each.description, each.allowed) for each in _COLUMNS),
    _RUN,
    *_USAGE,
    _INVALID,
)
PLAN_ENTRIES = (
    Entry("line", "integer", "The request's line in the file"),
    Entry("model", "text", "The model asked for"),
    _RUN,
    Entry("readable", "yes/no", "The reply held a whole plan"),
    Entry("error", "text", "Why it did not"),
    Entry("primary_steps", "integer", "The plan's primary steps"),
    Entry("labelled_steps", "integer", "Those that name one of the request's tools; empty if it lists none"),
    Entry("multi_action_steps", "integer", "Those that name two or more different tools"),
    Entry("plan", "text", "The plan, as it was read"),
    *_USAGE,
)


def row(task: Task, settings: Settings, events: Sequence[e.Event]) -> dict[str, Any]:
    log = iter(events)
    started = next(each for each in log if isinstance(each, e.TrialStarted))
    record = TrialRecord(started, task, settings, trial_fold.start(started), now(), lambda _: None)
    for event in log:
        record.note(event, record.started_at)
    # None of these columns looks at the participant.
    values = {column.name: column.get(cast(Record, None), record) for column in _COLUMNS}
    return values | {_INVALID.column: sum(map(_is_invalid_reply, events))}


def _is_invalid_reply(event: e.Event) -> bool:
    if not (isinstance(event, e.Reply) and event.llm_call):
        return False
    match event:
        case e.PlanUnreadable() | e.ModeDeclared(source="default") | e.BranchChosen(by="default"):
            return True
        case e.ActionPredicted():
            return event.prediction.kind == "invalid"
        case e.CandidatesProposed():
            return all(each.kind == "invalid" for each in event.candidates)
    return False


def write(folder: Path, file: str, entries: Sequence[Entry], rows: Iterable[Mapping[str, object]]) -> None:
    """The table, and its codebook."""
    names = [entry.column for entry in entries]
    write_csv(folder / file, names, (map(each.get, names) for each in rows))
    write_csv(
        folder / codebook.FILE,
        [each.column for each in codebook.ENTRIES],
        ((file, *each) for each in entries),
    )


def write_csv(file: Path, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    with file.open("w", encoding="utf-8-sig", newline="") as opened:
        csv.writer(opened).writerows(map(cell, each) for each in (header, *rows))
