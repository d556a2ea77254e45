"""Uncertainty: when the assistant is unsure of a suggestion, its card is marked, or it hedges."""

from collections.abc import Iterator
from random import Random
from statistics import fmean
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from app.domain.columns import Column
from app.domain.events import Event, ImpossibleEvent, Narration
from app.domain.trial.attempts import Certainty, Source
from app.domain.trial.events import Reply, TrialStarted
from app.domain.trial.feature import Feature, History, LaunchWarning, StudyOutline
from app.domain.trial.features.dry_run import about_to_be_offered
from app.domain.trial.features.grading import Grades, GradeWanted, in_dry_run, is_wrong
from app.domain.trial.features.planted_errors.state import unplanted
from app.domain.trial.predictions import Prediction
from app.domain.trial.settings import SettingsGroup, TrialSettings
from app.domain.trial.setup import Setup
from app.domain.trial.stages import AnyStage, Awaits, Stage
from app.domain.trial.state import FeatureState, Trial
from app.domain.value_labels import Labels
from app.domain.values import AnyCase


class UncertaintySettings(SettingsGroup):
    uncertainty: Annotated[
        Literal["none", "logprobs", "samples", "researcher", "rates"],
        AnyCase,
        Labels(
            none="Never",
            logprobs="When the model's own probability is low",
            samples="When repeated answers disagree",
            researcher="At the actions that each task marks",
            rates="By chance, at rates that you set",
        ),
    ] = Field(
        "none",
        title="When the assistant is unsure",
        description="Whether the assistant shows doubt about some of its actions, and what decides which",
    )
    uncertainty_below: float = Field(
        0.8,
        gt=0,
        le=1,
        title="Unsure below this certainty",
        description="Above 0 and up to 1. It is compared with the model's probability, or with the share"
        " of answers that agree",
    )
    uncertainty_samples: int = Field(
        3,
        ge=1,
        le=10,
        title="Repeated answers to compare",
        description="How many more times the model is asked about each action",
    )
    unsure_when_wrong: float = Field(
        0.8,
        ge=0,
        le=1,
        title="Chance of doubt about a wrong action",
        description="From 0 to 1, where doubt comes by chance",
    )
    unsure_when_right: float = Field(
        0.2,
        ge=0,
        le=1,
        title="Chance of doubt about a right action",
        description="From 0 to 1, where doubt comes by chance",
    )
    uncertainty_mark: bool = Field(
        True,
        title="Mark an unsure action on its card",
        description="Without this, only the message when unsure shows the doubt",
    )

    @classmethod
    def without_effect(cls, settings: TrialSettings) -> Iterator[str]:
        source = _source(settings)
        if source == "none":
            yield "uncertainty_mark"
        # Samples stand in where an endpoint gives no probabilities.
        if source not in ("logprobs", "samples"):
            yield from ("uncertainty_below", "uncertainty_samples")
        if source != "rates":
            yield from ("unsure_when_wrong", "unsure_when_right")


class UncertaintyStage(AnyStage):
    SAMPLING = "sampling", Awaits.ASSISTANT


class Samples(FeatureState):
    # Whether each further prediction so far agreed with the newest suggestion.
    agreements: tuple[bool, ...] = ()
    # Where it is unsure at set rates, what each step's draw is made from.
    seed: int | None = None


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
    # It is about this node of a dry run, and not about the newest suggestion.
    node: int | None = Field(None, exclude_if=lambda index: index is None)


class UncertaintyView(NamedTuple):
    marks: bool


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
        if _source(settings) in ("logprobs", "samples") and not settings.assistant_abilities.varies:
            yield "uncertainty from logprobs or samples needs assistant llm; a script is always sure"
        if _source(settings) == "samples" and settings.temperature == 0:
            yield "uncertainty from samples needs a temperature above 0, or they would all agree"

    def launch_warnings(self, study: StudyOutline) -> Iterator[LaunchWarning]:
        by_researcher = any(_source(settings) == "researcher" for settings in study.settings)
        if by_researcher and not any(task.uncertain for task in study.tasks):
            yield LaunchWarning(
                "No card would be marked as uncertain", "Name the uncertain actions in a task."
            )
        if any(map(is_unsure_at_rates, study.settings)):
            yield LaunchWarning(
                "You set when the assistant seems unsure",
                "Say in the debrief that this was not its own doubt.",
            )

    def calls_per_step(self, settings: TrialSettings) -> int:
        if _source(settings) == "samples":
            return settings.of(UncertaintySettings).uncertainty_samples
        return 0

    def prepare(self, setup: Setup, event: TrialStarted, seed: int) -> TrialStarted:
        """The draws depend on the participant, the task and the step, and not on the cell."""
        if not is_unsure_at_rates(setup.settings):
            return event
        return event.but(uncertainty_seed=Random(f"{seed}:unsure:{setup.task.id}").getrandbits(31))

    def start(self, trial: Trial, event: TrialStarted) -> Trial:
        if event.uncertainty_seed is None:
            return trial
        return trial.with_state(Samples(seed=event.uncertainty_seed))

    def intercept(self, setup: Setup, trial: Trial) -> Event | None:
        """At set rates, a dry run shows the doubts too, since that is where people decide."""
        if not is_unsure_at_rates(setup.settings):
            return None
        own, grades = setup.settings.of(UncertaintySettings), in_dry_run(trial)
        for node, attempt in about_to_be_offered(setup, trial).items():
            if node not in grades:
                return GradeWanted(node=node)
            if not attempt.certainty:
                is_unsure = _is_drawn(trial, attempt.step, is_wrong(grades[node]), own)
                return _found("rates", None, is_unsure, own).but(node=node)
        return None

    def follow(self, setup: Setup, trial: Trial) -> Event | None:
        """Finds how certain a new suggestion is. A server without log-probabilities is asked for samples."""
        if trial.stage is not Stage.DECIDING:
            return None
        if trial.newest.certainty or not trial.newest.action or trial.newest.source != "assistant":
            return None
        own = setup.settings.of(UncertaintySettings)
        if own.uncertainty == "rates":
            wrong = trial.state_of(Grades).is_wrong(len(trial.attempts) - 1)
            return _found("rates", None, _is_drawn(trial, trial.newest.step, wrong, own), own)
        if trial.runs_as_accepted:
            return None
        if own.uncertainty == "researcher":
            return _found("researcher", None, _is_listed(setup, trial), own)
        probability = trial.newest.prediction.probability
        if own.uncertainty == "logprobs" and probability is not None:
            return _found("logprobs", probability, probability < own.uncertainty_below, own)
        agreements = trial.state_of(Samples).agreements
        if len(agreements) < own.uncertainty_samples and trial.calls < setup.settings.call_budget:
            return SampleWanted()
        if agreements:
            share = fmean(agreements)
            return _found("samples", share, share < own.uncertainty_below, own)
        return None

    def apply(self, trial: Trial, event: Event) -> Trial:
        samples = trial.state_of(Samples)
        match event:
            case SampleWanted():
                return trial.but(stage=UncertaintyStage.SAMPLING)
            case SampleDrawn():
                samples = samples.but(agreements=(*samples.agreements, event.agrees))
                return trial.with_state(samples).but(stage=Stage.DECIDING)
            case CertaintyFound() if trial.search and event.node is not None:
                return trial.but(search=trial.search.with_attempt(event.node, certainty=event.certainty))
            case CertaintyFound():
                return trial.with_newest(certainty=event.certainty).with_state(samples.but(agreements=()))
        raise ImpossibleEvent(event)

    def shown(self, setup: Setup, trial: Trial) -> Trial:
        """A suggestion stays hidden while it is being sampled."""
        if trial.stage is UncertaintyStage.SAMPLING:
            return trial.but(attempts=trial.attempts[:-1])
        return trial

    def view(self, setup: Setup, trial: Trial) -> UncertaintyView:
        return UncertaintyView(marks=setup.settings.of(UncertaintySettings).uncertainty_mark)

    def columns(self) -> list[Column[History]]:
        return [Column("cards_marked", "integer", "Suggestions that were marked as uncertain", _cards_marked)]


def _source(settings: TrialSettings) -> str:
    return settings.of(UncertaintySettings).uncertainty


def is_unsure_at_rates(settings: TrialSettings) -> bool:
    return _source(settings) == "rates"


def _found(source: Source, value: float | None, unsure: bool, own: UncertaintySettings) -> CertaintyFound:
    marks = own.uncertainty_mark
    return CertaintyFound(
        certainty=Certainty(
            source=source, value=value, marked=unsure and marks, unmarked=unsure and not marks
        )
    )


def _is_listed(setup: Setup, trial: Trial) -> bool:
    """A planted error takes no mark away, and adds one only if the researcher names the wrong action."""
    shown = trial.newest.prediction
    calls = (shown.call, unplanted(trial, shown).call)
    return any(call.action in setup.task.uncertain for call in calls if call)


def _is_drawn(trial: Trial, step: int, wrong: bool | None, own: UncertaintySettings) -> bool:
    """A step has one draw, so asking again changes nothing unless a wrong action becomes right, or back."""
    draw = Random(f"{trial.state_of(Samples).seed}:{step}").random()
    return draw < (own.unsure_when_wrong if wrong else own.unsure_when_right)


def _cards_marked(history: History) -> int:
    return len(
        [attempt for attempt in history.trial.attempts if attempt.certainty and attempt.certainty.marked]
    )
