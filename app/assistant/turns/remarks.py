"""The turn in which a model writes a message in its persona."""

from app.assistant.llm.reading.answers import NoAnswer
from app.assistant.protocol import Assistant, Brief, RemarkRequest
from app.domain.trial.features.speaking.state import Remarked, Remarks, attempt_at
from app.domain.trial.state import Trial


def write_remark(assistant: Assistant, brief: Brief, trial: Trial) -> Remarked:
    """It is told of plans and actions as they are shown, with any planted error."""
    wanted = trial.state_of(Remarks).wanted
    assert wanted
    silent = Remarked(
        author="model",
        occasion=wanted.occasion,
        text="",
        moment=wanted.moment,
        attempt=wanted.attempt,
        node=wanted.node,
    )
    request = RemarkRequest(brief, wanted.occasion, trial.plan, trial.scored, attempt_at(trial, wanted))
    try:
        return silent.but(text=assistant.answer(request))
    except NoAnswer as unusable:
        return silent.but(fault=unusable.fault)
