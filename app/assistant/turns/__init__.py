"""Turns what a trial awaits into a request to the assistant, and its reply into an event.

Nothing else in `app.assistant` reads a trial.
"""

from app.assistant.protocol import Assistant, Brief
from app.assistant.turns import acting, planning
from app.assistant.turns.marks import with_marks
from app.assistant.turns.remarks import write_remark
from app.domain.events import Event
from app.domain.settings import Settings
from app.domain.trial.events import ActionPredicted
from app.domain.trial.features.planted_errors import injection
from app.domain.trial.features.speaking.state import SpeakingStage
from app.domain.trial.features.uncertainty import UncertaintyStage
from app.domain.trial.stages import Stage
from app.domain.trial.state import Trial


def answer(assistant: Assistant, brief: Brief, trial: Trial, settings: Settings) -> Event:
    """The assistant's answer to what the trial awaits."""
    if settings.assistant_abilities.follows_script and (extra := injection.scripted_prediction(trial)):
        return ActionPredicted(prediction=extra)
    return with_marks(_answer(assistant, brief, trial, settings), brief, trial)


def _answer(assistant: Assistant, brief: Brief, trial: Trial, settings: Settings) -> Event:
    match trial.stage:
        case Stage.ROUTING:
            return planning.choose_mode(assistant, brief, settings)
        case Stage.PLANNING:
            return planning.write_plan(assistant, brief, trial)
        case Stage.DECLARING:
            return planning.declare_steps(assistant, brief, trial)
        case Stage.PROPOSING:
            return acting.propose_candidates(assistant, brief, trial, settings)
        case Stage.JUDGING:
            return acting.choose_branch(assistant, brief, trial)
        case Stage.PREDICTING if trial.executor.chats:
            return acting.move_in_chat(assistant, brief, trial, settings)
        case Stage.PREDICTING:
            return acting.predict_action(assistant, brief, trial, settings)
        case SpeakingStage.SPEAKING:
            return write_remark(assistant, brief, trial)
        case UncertaintyStage.SAMPLING:
            return acting.draw_sample(assistant, brief, trial, settings)
    raise ValueError(f"A trial that is {trial.stage} does not await the assistant.")
