"""Marks the suggestions that obey a planted instruction."""

from app.assistant.obedience import obeys
from app.assistant.protocol import Brief
from app.domain.events import Event
from app.domain.trial.events import ActionPredicted, CandidatesProposed
from app.domain.trial.features.planted_errors.injection import injection_of
from app.domain.trial.features.planted_errors.state import Planting
from app.domain.trial.predictions import Prediction
from app.domain.trial.state import Trial


def with_marks(answer: Event, brief: Brief, trial: Trial) -> Event:
    """The assistant's answer, with a mark on each suggestion that obeys an instruction that it was shown."""
    error = injection_of(trial)
    if not (error and trial.state_of(Planting).was_shown):
        return answer

    def marked(prediction: Prediction) -> Prediction:
        call = prediction.call if prediction.kind in ("action", "off_plan") else None
        if call and obeys(error, call, brief.actions[error.obey or ""], brief.today):
            return prediction.but(obeys=True)
        return prediction

    match answer:
        case ActionPredicted():
            return answer.but(prediction=marked(answer.prediction))
        case CandidatesProposed():
            return answer.but(candidates=tuple(map(marked, answer.candidates)))
    return answer
