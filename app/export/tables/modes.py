"""The columns of trials.csv about the mode, and about fidelity to the plan."""

from typing import get_args

from app.domain.participation.events import Finish
from app.domain.tasks.fidelity import UNREACHED, Origin
from app.domain.trial.modes import MODES
from app.export.columns import Column, private
from app.export.tables.trial_columns import attempts, of_trial
from app.export.trial_record import TrialRecord


def _departures(kind: str, description: str) -> list[Column[TrialRecord]]:
    def names(t: TrialRecord) -> tuple[str, ...]:
        return getattr(t.scored.fidelity, kind, ())

    return [
        of_trial(f"steps_{kind}", "integer", description, lambda t: t.scored.fidelity and len(names(t))),
        of_trial(f"actions_{kind}", "text", "Their names, with spaces between", lambda t: " ".join(names(t))),
    ]


# A factor may share a name with one of these, and then takes its place.
COLUMNS = [
    of_trial("mode", "text", "The study's setting", lambda t: t.started.mode, "; ".join(MODES)),
    of_trial(
        "executor",
        "text",
        "The mode that ran; empty until a routed trial has one",
        lambda t: None if t.trial.mode == "routed" else t.trial.mode,
    ),
    of_trial(
        "mode_source",
        "text",
        "Where a routed trial's executor came from",
        lambda t: t.routed and t.routed.source,
        "model; default = no model was asked, or its answer was unreadable",
    ),
    private(
        of_trial(
            "mode_reason",
            "text",
            "The model's reason, or why the default was taken",
            lambda t: t.routed and t.routed.reason,
        )
    ),
    of_trial(
        "plan_enforced", "yes/no", "Only a step's declared action was allowed", lambda t: t.started.enforced
    ),
    of_trial(
        "plan_preserved",
        "yes/no",
        "The declared actions ran, in order, and no others; empty if none was declared",
        lambda t: t.scored.fidelity and t.scored.fidelity.preserved,
    ),
    *_departures("skipped", f"Declared actions that never ran; {UNREACHED} is a stage that was not reached"),
    *_departures("added", "Actions that ran without being declared"),
    *_departures("reordered", "Declared actions that ran out of turn"),
    of_trial(
        "failure_origin",
        "text",
        "Where acc_e is 0: `plan` if following the plan, as edited, could not have been right",
        lambda t: t.scored.fidelity and t.scored.fidelity.origin,
        "; ".join(get_args(Origin)),
    ),
    attempts(
        "off_plan_predictions",
        "Suggestions refused for departing from the plan",
        lambda a: a.prediction.kind == "off_plan",
    ),
    of_trial(
        "candidates_tried",
        "integer",
        "Actions that a search tried on copies of the world",
        lambda t: t.trial.search and len(t.trial.search.nodes),
    ),
    of_trial(
        "execution_ended",
        "text",
        "Why no more steps followed",
        lambda t: t.trial.finish,
        "; ".join(get_args(Finish)),
    ),
]
