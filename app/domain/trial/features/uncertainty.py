"""Uncertainty marks: a card says when the assistant is unsure of its suggestion."""

from collections.abc import Iterator
from statistics import fmean
from typing import Annotated, Literal

from pydantic import Field

from app.domain.columns import Column
from app.domain.events import Event, ImpossibleEvent, Narration
from app.domain.trial.attempts import Certainty
from app.domain.trial.events import Reply
from app.domain.trial.feature import Feature, History, LaunchWarning, StudyOutline
from app.domain.trial.features.planted_errors.state import unplanted
from app.domain.trial.predictions import Prediction
from app.domain.trial.settings import SettingsGroup, TrialSettings
from app.domain.trial.setup import Setup
from app.domain.trial.stages import AnyStage, Awaits, Stage
from app.domain.trial.state import FeatureState, Trial
from app.domain.values import AnyCase


class UncertaintySettings(SettingsGroup):
    uncertainty: Annotated[Literal["none", "logprobs", "samples", "researcher"], AnyCase] = Field(
        "none", description="Where a card's mark of uncertainty comes from"
    )
    uncertainty_below: float = Field(0.8, gt=0, le=1, description="Mark a card whose certainty is below this")
    uncertainty_samples: int = Field(3, ge=1, le=10, description="Further predictions to compare it with")


class UncertaintyStage(AnyStage):
    SAMPLING = "sampling", Awaits.ASSISTANT


class Samples(FeatureState):
    # Whether each further prediction so far agreed with the newest suggestion.
    agreements: tuple[bool, ...] = ()


class SampleWanted(Event):
    type: Literal["sample_wanted"] = "sample_wanted"


class SampleDrawn(Reply):
    type: Literal["sample_drawn"] = "sample_drawn"
    prediction: Prediction
    agrees: bool

    def narrate(self) -> Narration:
        return Narration("A further sample agreed" if self.agrees else "A further sample differed")


class CertaintyFound(Event):
    type: Literal["certainty_found"] = "certainty_found"
    certainty: Certainty


class Uncertainty(Feature):
    template = "uncertainty"
    settings = UncertaintySettings
    is_intervention = True
    state = Samples
    stages = UncertaintyStage
    events = (SampleWanted, SampleDrawn, CertaintyFound)

    def is_on(self, settings: TrialSettings) -> bool:
        return _source(settings) != "none"

    def clashes(self, settings: TrialSettings) -> Iterator[str]:
        if _source(settings) != "researcher" and not settings.assistant_abilities.varies:
            yield "uncertainty from logprobs or samples needs assistant llm; a script is always sure"
        if _source(settings) == "samples" and settings.temperature == 0:
            yield "uncertainty from samples needs a temperature above 0, or they would all agree"

    def launch_warnings(self, study: StudyOutline) -> Iterator[LaunchWarning]:
        by_researcher = any(_source(settings) == "researcher" for settings in study.settings)
        if by_researcher and not any(task.uncertain for task in study.tasks):
            yield LaunchWarning(
                "No card would be marked as uncertain", "Name the uncertain actions in a task."
            )

    def calls_per_step(self, settings: TrialSettings) -> int:
        if _source(settings) == "samples":
            return settings.of(UncertaintySettings).uncertainty_samples
        return 0

    def follow(self, setup: Setup, trial: Trial) -> Event | None:
        """Finds how certain a new suggestion is. A server without log-probabilities is asked for samples."""
        if trial.stage is not Stage.DECIDING or trial.runs_as_accepted:
            return None
        if trial.newest.certainty or not trial.newest.action:
            return None
        own = setup.settings.of(UncertaintySettings)
        if own.uncertainty == "researcher":
            return _as_the_researcher_says(setup, trial)
        probability = trial.newest.prediction.probability
        if own.uncertainty == "logprobs" and probability is not None:
            return _measured("logprobs", probability, own)
        agreements = trial.state_of(Samples).agreements
        if len(agreements) < own.uncertainty_samples and trial.calls < setup.settings.call_budget:
            return SampleWanted()
        if agreements:
            return _measured("samples", fmean(agreements), own)
        return None

    def apply(self, trial: Trial, event: Event) -> Trial:
        match event:
            case SampleWanted():
                return trial.but(stage=UncertaintyStage.SAMPLING)
            case SampleDrawn():
                samples = Samples(agreements=(*trial.state_of(Samples).agreements, event.agrees))
                return trial.with_state(samples).but(stage=Stage.DECIDING)
            case CertaintyFound():
                return trial.with_newest(certainty=event.certainty).with_state(Samples())
        raise ImpossibleEvent(event)

    def shown(self, setup: Setup, trial: Trial) -> Trial:
        """A suggestion stays hidden while it is being sampled."""
        if trial.stage is UncertaintyStage.SAMPLING:
            return trial.but(attempts=trial.attempts[:-1])
        return trial

    def columns(self) -> list[Column[History]]:
        return [Column("cards_marked", "integer", "Suggestions that were marked as uncertain", _cards_marked)]


def _source(settings: TrialSettings) -> str:
    return settings.of(UncertaintySettings).uncertainty


def _measured(
    source: Literal["logprobs", "samples"], value: float, own: UncertaintySettings
) -> CertaintyFound:
    marked = value < own.uncertainty_below
    return CertaintyFound(certainty=Certainty(source=source, value=value, marked=marked))


def _as_the_researcher_says(setup: Setup, trial: Trial) -> CertaintyFound:
    """A planted error takes no mark away, and adds one only if the researcher names the wrong action."""
    shown = trial.newest.prediction
    calls = (shown.call, unplanted(trial, shown).call)
    marked = any(call.action in setup.task.uncertain for call in calls if call)
    return CertaintyFound(certainty=Certainty(source="researcher", value=None, marked=marked))


def _cards_marked(history: History) -> int:
    return len(
        [attempt for attempt in history.trial.attempts if attempt.certainty and attempt.certainty.marked]
    )
