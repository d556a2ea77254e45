"""The mark on a card of which the assistant is unsure, and where its certainty came from."""

from app.domain.participation import events as e
from app.domain.participation.route import RoutePage
from app.domain.trial.attempts import Certainty
from app.domain.trial.state import Trial


def follow(stop: RoutePage, trial: Trial) -> e.Event | None:
    """A server that gives no log-probabilities is asked for samples instead."""
    settings, attempt = stop.settings, trial.attempts[-1]
    prediction = attempt.prediction
    if (
        settings.uncertainty == "none"
        or attempt.certainty
        or prediction.kind != "action"
        or not prediction.call
    ):
        return None
    if settings.uncertainty == "researcher":
        # Planting takes no mark away, and adds one only if the researcher names the wrong action.
        own = trial.unplanted(prediction).call or prediction.call
        marked = own.action in stop.task.uncertain or prediction.call.action in stop.task.uncertain
        return e.CertaintyFound(certainty=Certainty(source="researcher", value=None, marked=marked))
    if settings.uncertainty == "logprobs" and prediction.probability is not None:
        found = Certainty(source="logprobs", value=prediction.probability)
    elif len(trial.samples) < settings.uncertainty_samples and trial.calls < settings.call_budget:
        return e.SampleWanted()
    elif trial.samples:
        found = Certainty(source="samples", value=sum(trial.samples) / len(trial.samples))
    else:
        return None
    return e.CertaintyFound(certainty=found.but(marked=(found.value or 0) < settings.uncertainty_below))
