"""The assistant's work that an interruption leaves unfinished."""

from app.domain.trial.features.chat.state import CHAT
from app.domain.trial.features.speaking.state import before_remark
from app.domain.trial.features.stopping.state import Interruptions
from app.domain.trial.features.uncertainty import Samples
from app.domain.trial.state import Trial


def dropped(trial: Trial) -> Trial:
    """The trial without a message that is being written, samples being drawn, or a search under way."""
    trial = before_remark(trial).with_state(trial.state_of(Samples).but(agreements=()))
    if trial.search and trial.search.chosen is None:
        return trial.but(search=None)
    return trial


def was_cut_short(trial: Trial) -> bool:
    """Whether the participant kept the assistant from showing all that it would have done."""
    was_stopped = trial.state_of(Interruptions).stopped_at is not None
    if trial.executor.chats:
        return (was_stopped or trial.finish == "participant") and not _has_finished_the_request(trial)
    if not (was_stopped and trial.finish == "participant"):
        return False
    if trial.executor.open_ended or not trial.execution_began:
        return True
    reached = {attempt.step for attempt in trial.attempts}
    return any(step.id not in reached for step in trial.plan.steps)


def _has_finished_the_request(trial: Trial) -> bool:
    """Whether a chat's assistant acted and then replied, before they wrote to it about its work."""
    replies = (one for one in trial.messages if one.sender == "assistant" and one.occasion == CHAT)
    return any(reply.after and reply.step not in trial.late_steps for reply in replies)
