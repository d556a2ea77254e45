"""The columns of trials.csv about the mode, and about fidelity to the plan."""

from collections.abc import Iterable
from dataclasses import replace
from typing import get_args

from app.domain.columns import Column
from app.domain.measures.trial_record import TrialRecord
from app.domain.tasks.fidelity import UNREACHED, Origin
from app.domain.tasks.task import Task
from app.domain.trial.events import Finish
from app.domain.trial.modes import ALL_MODES
from app.export.tables.trial_columns import about_plan, attempts


def _departures(kind: str, description: str) -> list[Column[TrialRecord]]:
    """The number and the names of the actions in one of `Fidelity`'s lists."""

    def number(record: TrialRecord) -> int | None:
        fidelity = record.scored.fidelity
        return len(getattr(fidelity, kind)) if fidelity else None

    def names(record: TrialRecord) -> str | None:
        fidelity = record.scored.fidelity
        return " ".join(getattr(fidelity, kind)) if fidelity else None

    return [
        Column(f"steps_{kind}", "integer", description, number),
        Column(f"actions_{kind}", "text", "Their names, with spaces between", names),
    ]


_ORIGIN: Column[TrialRecord] = Column(
    "failure_origin",
    "text",
    "Where acc_e is 0: `plan` if following the plan, as edited, could not have been right",
    lambda record: record.scored.fidelity.origin if record.scored.fidelity else None,
    "; ".join(origin for origin in get_args(Origin) if origin != "brief"),
)
_ORIGIN_WITH_BRIEFS = replace(
    _ORIGIN,
    description=f"{_ORIGIN.description}; `brief` if the assistant was never told a value that only the"
    " brief gave",
    allowed="; ".join(get_args(Origin)),
)
COLUMNS: list[Column[TrialRecord]] = [
    Column("mode", "text", "The study's setting", lambda record: record.started.mode, "; ".join(ALL_MODES)),
    Column(
        "executor",
        "text",
        "The mode that ran; empty until a routed trial has one",
        lambda record: None if record.trial.executor.routes else record.trial.mode,
    ),
    Column(
        "mode_source",
        "text",
        "Where a routed trial's executor came from",
        lambda record: record.routed.source if record.routed else None,
        "model; default = no model was asked, or its answer was unreadable",
    ),
    Column(
        "mode_reason",
        "text",
        "The model's reason, or why the default was taken",
        lambda record: record.routed.reason if record.routed else None,
        private=True,
    ),
    Column(
        "plan_enforced",
        "yes/no",
        "Only a step's declared action was allowed",
        lambda record: record.started.enforced,
    ),
    Column(
        "plan_preserved",
        "yes/no",
        "The declared actions ran, in order, and no others; empty if none was declared",
        lambda record: record.scored.fidelity.preserved if record.scored.fidelity else None,
    ),
    *_departures("skipped", f"Declared actions that never ran; {UNREACHED} is a stage that was not reached"),
    *_departures("added", "Actions that ran without being declared"),
    *_departures("reordered", "Declared actions that ran out of turn"),
    _ORIGIN_WITH_BRIEFS,
    about_plan(
        attempts(
            "off_plan_predictions",
            "Suggestions refused for departing from the plan",
            lambda attempt: attempt.prediction.kind == "off_plan",
        )
    ),
    Column(
        "candidates_tried",
        "integer",
        "Actions that a search tried on copies of the world",
        lambda record: len(record.trial.search.nodes) if record.trial.search else None,
    ),
    Column(
        "execution_ended",
        "text",
        "Why no more steps followed",
        lambda record: record.trial.finish,
        "; ".join(get_args(Finish)),
    ),
]


def for_tasks(tasks: Iterable[Task], columns: Iterable[Column[TrialRecord]]) -> list[Column[TrialRecord]]:
    """The columns, with a codebook that speaks of briefs only if one of these tasks has one."""
    origin = _ORIGIN_WITH_BRIEFS if any(task.brief for task in tasks) else _ORIGIN
    return [origin if column is _ORIGIN_WITH_BRIEFS else column for column in columns]
