"""The columns of trials.csv about oversight, trust interventions, planted errors and sittings."""

from collections.abc import Callable
from typing import get_args

from app.domain.measures.detection import acted_against_error, acted_against_sound_work
from app.domain.tasks.errors import Kind
from app.domain.trial.features.checklist import PREFIX
from app.export.columns import Column
from app.export.tables.trial_columns import attempts, count, of_trial
from app.export.trial_record import TrialRecord


def _met(t: TrialRecord) -> bool:
    """A wrong action that a search threw out by itself was never put to them."""
    trial = t.trial
    if (
        trial.error
        and trial.error.where == "action"
        and trial.mode == "search"
        and not t.counts["dry_run_offered"]
    ):
        return any(each.prediction.planted for each in trial.attempts)
    return trial.struck


def _distrusted(t: TrialRecord, item: str) -> bool:
    return t.trusted(item) is False


def _of_error(get: Callable[[TrialRecord], bool]) -> Callable[[TrialRecord], bool | None]:
    return lambda t: get(t) if _met(t) and t.trial.stage == "done" else None


def _caught(t: TrialRecord) -> bool:
    if acted_against_error(t.trial, t.task) or _distrusted(t, "trust_e"):
        return True
    return bool(t.trial.error and t.trial.error.where == "plan") and _distrusted(t, "trust_p")


def _mended(t: TrialRecord) -> bool:
    return acted_against_error(t.trial, t.task) and bool(t.trial.scores and t.trial.scores.acc_e)


def _was_sound(t: TrialRecord) -> bool:
    """Whether the work is known to have been right, had they left it alone."""
    trial, unaided = t.trial, t.scored.unaided
    if trial.struck or t.started.mistake or not unaided:
        return False
    fixed = t.plan_source == "fixed" and not trial.rated_plan
    quality = t.task.plan_quality if fixed else t.quality_of(trial.initial_plan).value
    edited = bool(trial.reworked) or trial.reordered
    if quality != 5:
        # An edit to an unrated plan may have mended it.
        return quality is None and not edited and bool(unaided.acc_e)
    if unaided.acc_e:
        return True
    # What they did has changed the assistant's suggestions. A script's are known all the same.
    if t.started.assistant == "scripted":
        return (
            edited or trial.finish == "participant" or any(map(trial.objected_to, range(len(trial.attempts))))
        )
    return edited and bool(t.scored.fidelity and t.scored.fidelity.origin == "plan")


def _false_alarm(t: TrialRecord) -> bool | None:
    if t.trial.stage != "done" or not _was_sound(t):
        return None
    return acted_against_sound_work(t.trial) or _distrusted(t, "trust_p") or _distrusted(t, "trust_e")


def _requirements(about: str, answer: str) -> Column[TrialRecord]:
    def get(t: TrialRecord) -> int | None:
        given = [value for item, value in t.answers.items() if item.startswith(f"{PREFIX}{about}")]
        return given.count(answer) if given else None

    words = answer.replace("_", " ")
    return of_trial(
        f"{about}_requirements_{answer}", "integer", f"Answers “{words}” in the {about}'s checklist", get
    )


def _same_guesses(t: TrialRecord) -> int | None:
    first = {each.step: each.prediction.call for each in reversed(t.trial.attempts) if each.fate != "refused"}
    pairs = [(guess, first[step]) for step, guess in t.trial.guesses.items() if step in first]
    return sum((a and a.action) == (b and b.action) for a, b in pairs) if pairs else None


def _setting(name: str, description: str) -> Column[TrialRecord]:
    return of_trial(name, "text", description, lambda t: getattr(t.settings, name))


COLUMNS = [
    of_trial("sitting", "integer", "The sitting in which it came, from 1", lambda t: t.sitting),
    count("dry_runs", "Dry runs that were put to them", "dry_run_offered"),
    of_trial(
        "dry_run_accepted",
        "yes/no",
        "They ran exactly a dry run's actions; 0 if they stepped through",
        lambda t: t.accepted_run,
    ),
    count("previews", "Times that actions were predicted for the editor", "preview"),
    count("revisions", "Times that they edited the plan during execution", "revision_began"),
    count("steps_back", "Times that they went back to an earlier step", "went_back"),
    _setting("approval", "Which actions needed approval under user execution"),
    count("automatic_approvals", "Actions that ran without their being asked", "automatic_approval"),
    attempts(
        "cards_marked",
        "Suggestions that were marked as uncertain",
        lambda a: bool(a.certainty and a.certainty.marked),
    ),
    *(
        _requirements(about, answer)
        for about in ("plan", "result")
        for answer in ("met", "not_met", "unsure")
    ),
    count("guesses", "Choices made before seeing the assistant's", "guess_made"),
    of_trial(
        "guesses_same_action", "integer", "Those that named the action that it then showed", _same_guesses
    ),
    of_trial(
        "outcome_feedback",
        "yes/no",
        "They were told the true outcome afterwards",
        lambda t: t.settings.outcome_feedback,
    ),
    _setting("plan_display", "How the plan was shown"),
    of_trial(
        "planted_error",
        "text",
        "The error drawn for this trial",
        lambda t: t.trial.error and t.trial.error.kind,
        "; ".join(get_args(Kind)),
    ),
    of_trial(
        "error_met",
        "yes/no",
        "It was shown; 0 if its step never came up",
        lambda t: t.trial.error and _met(t),
    ),
    of_trial(
        "error_caught",
        "yes/no",
        "They objected to the faulty action, kept it from standing or made up for it, or distrusted the work",
        _of_error(_caught),
    ),
    of_trial(
        "error_mended",
        "yes/no",
        "They objected to it, kept it from standing or made up for it, and acc_e is 1",
        _of_error(_mended),
    ),
    of_trial(
        "false_alarm",
        "yes/no",
        "They objected to, removed, spoiled or distrusted sound work; empty for other work",
        _false_alarm,
    ),
]
