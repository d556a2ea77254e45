"""What the participant can do about an action, and what happens where they have no say."""

from app.domain.base import MAX_COMMENT_CHARACTERS, MAX_PREDICTIONS, Refused, written
from app.domain.commands import NOT_HERE, Command
from app.domain.events import Event
from app.domain.phrases import _
from app.domain.trial import commands as c
from app.domain.trial import events as e
from app.domain.trial.features import active_features
from app.domain.trial.setup import Setup
from app.domain.trial.stages import AT_AN_ACTION, Stage
from app.domain.trial.state import Trial


def decide(setup: Setup, trial: Trial, command: Command) -> list[Event]:
    match trial.stage, command:
        case Stage.DECIDING, c.Press(do="proceed") if trial.newest.prediction.kind == "action":
            return [e.ActionApproved(by="participant")]
        case Stage.DECIDING, c.Press(do="skip"):
            return [e.StepFinished(by="participant", skipped=True)]
        case Stage.DECIDING, c.Comment(do="feedback", text=text):
            return [e.FeedbackGiven(comment=_checked_comment(trial, text))]
        case Stage.DECIDING, c.Specify(call=call) if call.action in setup.task.actions:
            return [e.ActionSpecified(call=call)]
        case Stage.REVIEWING, c.Press(do="next_step"):
            return [e.StepFinished(by="participant")]
        case Stage.REVIEWING, c.Comment(do="retry", text=text):
            restored = trial.world_before_action if setup.settings.retry_restores_world else None
            return [e.StepRetried(comment=_checked_comment(trial, text), world=restored)]
    raise Refused(NOT_HERE)


def may_predict_again(trial: Trial) -> bool:
    predictions = [attempt for attempt in trial.step_attempts if attempt.source == "assistant"]
    return len(predictions) < MAX_PREDICTIONS


def _checked_comment(trial: Trial, text: str) -> str:
    if not may_predict_again(trial):
        raise Refused(
            _(
                "The assistant has made {limit} suggestions for this step, which is the limit.",
                limit=MAX_PREDICTIONS,
            )
        )
    return written(text, MAX_COMMENT_CHARACTERS, "text")


def may_end(trial: Trial) -> bool:
    """Whether they may end the task. With no plan to mark the end, the assistant might never stop."""
    return trial.executor.open_ended and trial.stage in (Stage.REVISING, *AT_AN_ACTION)


def end_early(trial: Trial) -> list[Event]:
    """Ends the task at the participant's wish. An action that has run is kept, and any other is skipped."""
    finished = e.ExecutionFinished(reason="participant")
    if trial.stage is Stage.REVISING:
        return [e.PlanAccepted(by="participant"), finished]
    return [e.StepFinished(by="participant", skipped=trial.stage is Stage.DECIDING), finished]


def needs_approval(setup: Setup, trial: Trial) -> bool:
    """Whether the newest action waits for the participant. Any design of oversight can let it through."""
    features = active_features(setup.settings)
    if any(feature.demands_approval(setup, trial) for feature in features):
        return True
    if setup.settings.execution == "automatic":
        return False
    return not any(feature.waives_approval(setup, trial) for feature in features)


def automatic_approval(setup: Setup, trial: Trial) -> Event | None:
    """What happens to the newest action, before or after it has run, if the participant has no say."""
    if needs_approval(setup, trial):
        return None
    if trial.stage is Stage.DECIDING and trial.newest.prediction.kind == "action":
        for feature in active_features(setup.settings):
            if delay := feature.delays_action(setup, trial):
                return delay
        return e.ActionApproved(by="automatic")
    return e.StepFinished(by="automatic")
