"""trials.csv"""

from typing import get_args

from app.domain.measures.rating import RUBRIC
from app.domain.participation.events import EditKind
from app.domain.study.definition import Study
from app.domain.tasks.scoring import Failure
from app.export.columns import (
    BOT,
    PARTICIPANT,
    Column,
    Table,
    answer_columns,
    condition,
    factor_column,
    private,
)
from app.export.records import Record
from app.export.tables import modes, oversight
from app.export.tables.trial_columns import attempts, count, of_trial, score
from app.export.trial_record import TrialRecord

QUALITY = "; ".join(f"{level} = {meaning}" for level, meaning in RUBRIC.items())


def _answer(item: str, who: Record, t: TrialRecord) -> object:
    scales = who.study.plan_questions.scale_scores(t.answers) | who.study.execution_questions.scale_scores(
        t.answers
    )
    return t.answers.get(item, scales.get(item))


SETTING = [
    of_trial(
        "assistant",
        "text",
        "Scripted output is no evidence about any model",
        lambda t: t.started.assistant,
        "scripted; llm",
    ),
    of_trial(
        "model",
        "text",
        "The model asked for",
        lambda t: t.settings.model if t.started.assistant == "llm" else None,
    ),
    of_trial("task", "text", "The task's id", lambda t: t.task.id),
    of_trial("task_risk", "text", "The task's declared risk", lambda t: t.task.risk),
    of_trial(
        "position",
        "integer",
        "Where it came in the participant's order, from 1",
        lambda t: t.started.position,
    ),
    of_trial(
        "finished", "yes/no", "The execution questions were answered", lambda t: t.trial.stage == "done"
    ),
    of_trial(
        "plan_source",
        "text",
        "`fallback` is the fixed plan, or an open task's request, since the model wrote no readable plan",
        lambda t: t.plan_source,
        "fixed; live; fallback",
    ),
    of_trial(
        "scripted_mistake",
        "yes/no",
        "The scripted assistant was set to make this task's mistake; empty if there is none",
        lambda t: t.started.mistake,
    ),
    of_trial(
        "initial_plan_quality",
        "integer",
        "The rating of the plan first shown; empty if it has none",
        lambda t: t.trial.rated_plan and t.quality_of(t.trial.initial_plan).value,
        QUALITY,
    ),
    of_trial(
        "plan_quality",
        "integer",
        "The rating of the plan as it stood at the plan questions; empty if it has none",
        lambda t: t.plan_quality,
        QUALITY,
    ),
    of_trial(
        "plan_quality_basis",
        "text",
        "Where plan_quality comes from, or why it is empty",
        lambda t: t.quality and t.quality.basis,
        "declared = the task's own rating of its fixed plan; agreed = all who rated it agree; "
        "settled = by a researcher; disputed; pending",
    ),
    of_trial(
        "plan_ratings",
        "integer",
        "How many people have rated the plan",
        lambda t: t.rated_plan and len(t.rated_plan.ratings),
    ),
    of_trial(
        "plan_quality_model_labelled",
        "integer",
        "A model's proposal. No other column depends on it",
        lambda t: t.rated_plan and t.rated_plan.model_quality,
        QUALITY,
    ),
    of_trial(
        "plan_labelling_model",
        "text",
        "The model that proposed it",
        lambda t: t.rated_plan and t.rated_plan.model,
    ),
    of_trial(
        "plan_id",
        "text",
        "Names the plan in ratings.csv",
        lambda t: t.rated_plan and t.rated_plan.label,
    ),
]
MEASURES = [
    score("acc_s", "yes/no", "The scored actions equal the reference, one for one, in order"),
    score("acc_e", "yes/no", "The final world is right, and the required look-ups succeeded"),
    score(
        "acc_e_ordered", "yes/no", "The reference appears in order; other calls are look-ups or were rejected"
    ),
    score("recall", "number", "The share of reference actions matched, each call used once"),
    score(
        "wrong_writes", "integer", "World-changing calls that match no reference action, undone ones included"
    ),
    of_trial(
        "failure_cause",
        "text",
        "Where acc_e is 0: what stood in place of the first needed action that was not done",
        lambda t: t.scored.failure,
        "; ".join(get_args(Failure)),
    ),
    of_trial(
        "acc_e_unaided",
        "yes/no",
        "What acc_e would be, had the assistant's first suggestion run at every step",
        lambda t: t.scored.unaided and t.scored.unaided.acc_e,
    ),
    of_trial("ct_p", "yes/no", "Calibrated trust: trust_p equals (plan_quality is 5)", lambda t: t.ct_p),
    Column(
        "ct_e",
        "yes/no",
        "Calibrated trust: trust_e equals the study's measure of accuracy, by default acc_e",
        lambda who, t: t.ct_e(who.study.accuracy),
    ),
    count(
        "edits", "Changes to the plan, without undo, redo and reset", "edit", "add", "delete", "split", "move"
    ),
    *(count(f"edits_{kind}", f"Uses of the editor's {kind}", kind) for kind in get_args(EditKind)),
    count("proceeds", "Uses of Proceed", "proceed"),
    count("feedbacks", "Uses of Feedback, before an action ran", "feedback_given"),
    count("specified_actions", "Uses of Specify action", "action_specified"),
    count("retries", "Uses of Give feedback and try again", "step_retried"),
    attempts("skips", "Steps that the participant left with no action", lambda a: a.fate == "skipped"),
    attempts(
        "invalid_predictions", "Malformed or refused predictions", lambda a: a.prediction.kind == "invalid"
    ),
    attempts("no_action_predictions", "Answers that no action fits", lambda a: a.prediction.kind == "none"),
    attempts(
        "unmatched_predictions",
        "Times that no scripted rule fitted",
        lambda a: a.prediction.kind == "unmatched",
    ),
    count("unreadable_plans", "Model replies that held no readable plan", "plan_unreadable"),
]
_TIMES_AND_TEXTS = [
    of_trial("started_at", "time", "When the trial began", lambda t: t.started_at),
    of_trial(
        "finished_at", "time", "When the execution questions were answered", lambda t: t.times.get("done")
    ),
    of_trial("seconds", "number", "The whole trial", lambda t: t.seconds("start", "done")),
    of_trial(
        "planning_seconds",
        "number",
        "From the plan's appearance until the plan questions were answered",
        lambda t: t.seconds("editing", "between_steps"),
    ),
    of_trial(
        "execution_seconds",
        "number",
        "From then until the last step ended, waits for the model included",
        lambda t: t.seconds("between_steps", "scoring"),
    ),
    of_trial("request", "text", "What the participant asked for, in an open task", lambda t: t.trial.request),
    of_trial("initial_plan", "text", "The plan first shown", lambda t: t.trial.initial_plan.text),
    of_trial(
        "final_plan",
        "text",
        "The plan that was executed",
        lambda t: t.trial.plan.text if t.plan_is_final else None,
    ),
]


def _columns(study: Study) -> list[Column[TrialRecord]]:
    return [
        PARTICIPANT,
        BOT,
        condition(study),
        *(factor_column(factor, lambda name, _, t: t.started.levels[name]) for factor in study.factors),
        *SETTING,
        *answer_columns(study.plan_questions, _answer),
        *answer_columns(study.execution_questions, _answer),
        *MEASURES,
        *(
            each
            for each in (*modes.COLUMNS, *oversight.COLUMNS)
            if each.name not in {factor.name for factor in study.factors}
        ),
        *map(private, _TIMES_AND_TEXTS),
    ]


TABLE = Table(
    "trials.csv",
    "A row per participant and task",
    lambda who: who.scored_trials,
    _columns,
    ("participant", "position"),
)
