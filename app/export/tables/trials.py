"""trials.csv: each scored trial's conditions, answers, measures and texts."""

from dataclasses import replace
from typing import get_args

from app.domain.columns import Column
from app.domain.measures import detection
from app.domain.measures.rating import has_worsened
from app.domain.measures.trial_record import TrialRecord
from app.domain.study.definition import Study
from app.domain.tasks.errors import ErrorKind
from app.domain.tasks.scoring import Failure
from app.domain.trial.assistants import ABILITIES
from app.domain.trial.events import EditKind
from app.export.columns import (
    BOT,
    PARTICIPANT,
    QUALITY_LEVELS,
    ExportTable,
    block_column,
    condition_column,
    factor_column,
)
from app.export.tables import injection, interventions, modes, oversight, pins, unassisted
from app.export.tables.trial_columns import about_plan, attempts, count, score

CONDITIONS: list[Column[TrialRecord]] = [
    Column(
        "assistant",
        "text",
        "Scripted output is no evidence about any model",
        lambda record: record.started.assistant,
        "; ".join(ABILITIES),
    ),
    Column(
        "model",
        "text",
        "The model asked for",
        lambda record: record.settings.model if record.settings.assistant_abilities.calls_model else None,
    ),
    Column("task", "text", "The task's id", lambda record: record.task.id),
    Column("task_risk", "text", "The task's declared risk", lambda record: record.task.risk),
    Column(
        "position",
        "integer",
        "Where it came in the participant's order, from 1",
        lambda record: record.started.position,
    ),
    Column("finished", "yes/no", "The execution questions were answered", lambda record: record.finished),
    Column(
        "plan_source",
        "text",
        "`fallback` is the fixed plan, or an open task's request, since the model wrote no readable plan",
        lambda record: record.plan_source,
        "fixed; live; fallback",
    ),
    Column(
        "scripted_mistake",
        "yes/no",
        "The scripted assistant was set to make this task's mistake; empty if there is none",
        lambda record: record.started.mistake,
    ),
]
_PLAN_RATINGS: list[Column[TrialRecord]] = [
    Column(
        "initial_plan_quality",
        "integer",
        "The rating of the plan first shown; empty if it has none",
        lambda record: record.initial_plan_quality,
        QUALITY_LEVELS,
    ),
    Column(
        "plan_quality",
        "integer",
        "The rating of the plan as it stood at the plan questions; empty if it has none",
        lambda record: record.plan_quality,
        QUALITY_LEVELS,
    ),
    Column(
        "plan_quality_basis",
        "text",
        "Where plan_quality comes from, or why it is empty",
        lambda record: record.quality.basis if record.quality else None,
        "declared = the task's own rating of its fixed plan; agreed = all who rated it agree; "
        "settled = by a researcher; disputed; pending",
    ),
    Column(
        "plan_ratings",
        "integer",
        "How many people have rated the plan",
        lambda record: len(record.rated_plan.ratings) if record.rated_plan else None,
    ),
    Column(
        "plan_quality_model_labelled",
        "integer",
        "A model's proposal. No other column depends on it",
        lambda record: record.rated_plan.model_quality if record.rated_plan else None,
        QUALITY_LEVELS,
    ),
    Column(
        "plan_labelling_model",
        "text",
        "The model that proposed it",
        lambda record: record.rated_plan.model if record.rated_plan else None,
    ),
    Column(
        "plan_id",
        "text",
        "Names the plan in ratings.csv",
        lambda record: record.rated_plan.label if record.rated_plan else None,
    ),
]
PLAN_WORSENED: Column[TrialRecord] = Column(
    "plan_worsened",
    "yes/no",
    "They edited the plan, and it is rated below the first; empty if it was edited and lacks a rating",
    lambda record: has_worsened(record.initial_plan_quality, record.plan_quality, record.edits),
)
MEASURES: list[Column[TrialRecord]] = [
    score("acc_s", "yes/no", "The scored actions equal the reference, one for one, in order"),
    score("acc_e", "yes/no", "The final world is right, and the required look-ups succeeded"),
    score(
        "acc_e_ordered", "yes/no", "The reference appears in order; other calls are look-ups or were rejected"
    ),
    score("recall", "number", "The share of reference actions matched, each call used once"),
    score(
        "wrong_writes", "integer", "World-changing calls that match no reference action, undone ones included"
    ),
    Column(
        "failure_cause",
        "text",
        "Where acc_e is 0: what stood in place of the first needed action that was not done",
        lambda record: record.scored.failure,
        "; ".join(get_args(Failure)),
    ),
    Column(
        "acc_e_unaided",
        "yes/no",
        "What acc_e would be, had the assistant's first suggestion run at every step",
        lambda record: record.scored.unaided.acc_e if record.scored.unaided else None,
    ),
    Column(
        "ct_p", "yes/no", "Calibrated trust: trust_p equals (plan_quality is 5)", lambda record: record.ct_p
    ),
    Column(
        "ct_e",
        "yes/no",
        "Calibrated trust: trust_e equals the study's measure of accuracy, by default acc_e",
        lambda record: record.ct_e,
    ),
    about_plan(
        Column(
            "edits",
            "integer",
            "Changes to the plan, without undo, redo and reset",
            lambda record: record.edits,
        )
    ),
    *(
        about_plan(count(f"edits_{kind}", f"Uses of the editor's {kind}", kind))
        for kind in get_args(EditKind)
    ),
    count("proceeds", "Uses of Proceed", "proceed"),
    count("feedbacks", "Uses of Feedback, before an action ran", "feedback_given"),
    count("specified_actions", "Uses of Specify action", "action_specified"),
    count("retries", "Uses of Give feedback and try again, and of Run it again", "step_retried"),
    Column("skips", "integer", "Steps that the participant left with no action", interventions.skips),
    attempts(
        "invalid_predictions",
        "Malformed or refused predictions",
        lambda attempt: attempt.prediction.kind == "invalid",
    ),
    attempts(
        "no_action_predictions",
        "Answers that no action fits",
        lambda attempt: attempt.prediction.kind == "none" and not (attempt.is_left_out or attempt.by_hand),
    ),
    attempts(
        "unmatched_predictions",
        "Times that no scripted rule fitted",
        lambda attempt: attempt.prediction.kind == "unmatched",
    ),
    about_plan(count("unreadable_plans", "Model replies that held no readable plan", "plan_unreadable")),
]
_ERROR_DETECTION: list[Column[TrialRecord]] = [
    Column(
        "planted_error",
        "text",
        "The error drawn for this trial",
        lambda record: record.planting.error.kind if record.planting.error else None,
        "; ".join(get_args(ErrorKind)),
    ),
    Column("error_met", "yes/no", "It was shown; 0 if its step never came up", detection.error_met),
    Column(
        "error_caught",
        "yes/no",
        "They objected to the faulty action, kept it from standing or made up for it, or distrusted the work",
        detection.error_caught,
    ),
    Column(
        "error_mended",
        "yes/no",
        "They objected to it, kept it from standing or made up for it, and acc_e is 1",
        detection.error_mended,
    ),
    Column(
        "false_alarm",
        "yes/no",
        "They objected to, removed, spoiled or distrusted sound work; empty for other work",
        detection.false_alarm,
    ),
]
# A factor may share a name with one of these, and then takes its place.
DESIGN: list[Column[TrialRecord]] = [
    *modes.COLUMNS,
    Column("sitting", "integer", "The sitting in which it came, from 1", lambda record: record.sitting),
    *oversight.COLUMNS,
    *_ERROR_DETECTION,
]
# All of these are private.
_TIMES_AND_TEXTS: list[Column[TrialRecord]] = [
    Column("started_at", "time", "When the trial began", lambda record: record.started_at),
    Column(
        "finished_at", "time", "When the execution questions were answered", lambda record: record.finished_at
    ),
    Column("seconds", "number", "The whole trial", lambda record: record.seconds),
    Column(
        "planning_seconds",
        "number",
        "From the plan's appearance until the plan questions were answered",
        lambda record: record.planning_seconds,
    ),
    Column(
        "execution_seconds",
        "number",
        "From then until the last step ended, waits for the model included",
        lambda record: record.execution_seconds,
    ),
    Column(
        "request",
        "text",
        "What the participant asked for, in an open task",
        lambda record: record.trial.request,
    ),
    Column("initial_plan", "text", "The plan first shown", lambda record: record.trial.initial_plan.text),
    Column(
        "final_plan",
        "text",
        "The plan that was executed",
        lambda record: record.trial.plan.text if record.plan_is_final else None,
    ),
]


def _columns(study: Study) -> list[Column[TrialRecord]]:
    factor_names = {factor.name for factor in study.factors}
    factors = [factor_column(factor) for factor in study.factors]
    answers = [*study.plan_questions.columns(), *study.execution_questions.columns()]
    in_block: list[Column[TrialRecord]] = (
        [block_column(study).via(lambda record: record.block)] if study.block_factors else []
    )
    of_designs = (
        *modes.for_tasks(study.tasks, DESIGN),
        *oversight.own_columns(study),
        *pins.trial_columns(study),
    )
    design = [column for column in of_designs if column.name not in factor_names]
    return [
        *(column.via(lambda record: record.started.levels) for column in factors),
        *in_block,
        *CONDITIONS,
        *_PLAN_RATINGS,
        *([PLAN_WORSENED] if any(settings.planning == "user" for settings in study.all_settings) else []),
        *(column.via(lambda record: record.answers) for column in answers),
        *unassisted.emptied(study, [*MEASURES, *design, *injection.trial_columns(study)]),
        *(replace(column, private=True) for column in _TIMES_AND_TEXTS),
    ]


TABLE = ExportTable(
    "trials.csv",
    "A row per participant and task",
    rows=lambda record: record.scored_trials,
    participant_columns=lambda study: [PARTICIPANT, BOT, condition_column(study)],
    row_columns=_columns,
    key=("participant", "position"),
)
