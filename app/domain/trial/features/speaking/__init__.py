"""Speaking: the assistant remarks on its plan, its actions and their results.

A remark only accompanies the work. No prompt for a plan or an action holds one, so cells that differ in their
words get the same actions.
"""

from collections.abc import Iterator
from typing import NamedTuple

from app.domain.columns import Column
from app.domain.events import Event, ImpossibleEvent
from app.domain.tasks.remarks import Occasion
from app.domain.trial.feature import Feature, History, LaunchWarning, StudyOutline
from app.domain.trial.features.speaking import warnings
from app.domain.trial.features.speaking.moments import moments, moments_of_a_dry_run, name_in_dry_run
from app.domain.trial.features.speaking.settings import SpeakingSettings
from app.domain.trial.features.speaking.state import (
    Moment,
    Remarked,
    Remarks,
    RemarkWanted,
    SpeakingStage,
    after_remark,
)
from app.domain.trial.features.speaking.words import STAND_INS, remark_at
from app.domain.trial.messages import Message
from app.domain.trial.settings import TrialSettings
from app.domain.trial.setup import Setup
from app.domain.trial.stages import Stage
from app.domain.trial.state import Trial


class SpeakingView(NamedTuple):
    # By the place of its card in the dry run.
    dry_run_hedges: dict[int, Message]


class Speaking(Feature):
    template = "speaking"
    settings = SpeakingSettings
    is_intervention = True
    state = Remarks
    stages = SpeakingStage
    events = (RemarkWanted, Remarked)

    def is_on(self, settings: TrialSettings) -> bool:
        return settings.of(SpeakingSettings).speaks

    def launch_warnings(self, study: StudyOutline) -> Iterator[LaunchWarning]:
        return warnings.launch_warnings(study)

    def calls_per_step(self, settings: TrialSettings) -> int:
        return _calls_for(settings, "step", "result")

    def calls_per_task(self, settings: TrialSettings) -> int:
        return _calls_for(settings, "plan", "end")

    def intercept(self, setup: Setup, trial: Trial) -> Event | None:
        return _next_remark(setup, trial, moments_of_a_dry_run(setup, trial))

    def follow(self, setup: Setup, trial: Trial) -> Event | None:
        return _next_remark(setup, trial, moments(setup, trial))

    def apply(self, trial: Trial, event: Event) -> Trial:
        match event:
            case RemarkWanted():
                remarks = trial.state_of(Remarks).but(wanted=event, then=trial.stage)
                return trial.with_state(remarks).but(stage=SpeakingStage.SPEAKING)
            case Remarked():
                return after_remark(trial, event)
        raise ImpossibleEvent(event)

    def shown(self, setup: Setup, trial: Trial) -> Trial:
        """A suggestion appears together with its words, so that nobody reads it without its hedge."""
        if trial.stage is SpeakingStage.SPEAKING and trial.state_of(Remarks).then is Stage.DECIDING:
            trial = trial.but(attempts=trial.attempts[:-1])
        # A dry run's hedges come and go with its cards.
        apart = trial.state_of(Remarks).in_dry_runs.values()
        messages = (message for place, message in enumerate(trial.messages) if place not in apart)
        return trial.but(messages=tuple(map(_translatable, messages)))

    def view(self, setup: Setup, trial: Trial) -> SpeakingView:
        tree, places = trial.search, trial.state_of(Remarks).in_dry_runs
        if not (places and tree and tree.chosen is not None):
            return SpeakingView({})
        names = (name_in_dry_run(trial, node) for node in tree.path(tree.chosen))
        said = {card: trial.messages[places[name]] for card, name in enumerate(names) if name in places}
        return SpeakingView({card: _translatable(message) for card, message in said.items()})

    def own_columns(self) -> list[Column[History]]:
        return [
            Column("remarks", "integer", "Messages with which the assistant accompanied its work", _remarks),
            Column("remarks_lost", "integer", "Those that the model was asked for in vain", _remarks_lost),
            Column("hedges", "integer", "Suggestions in actions.csv that came with a hedge", _hedges),
        ]


def _next_remark(setup: Setup, trial: Trial, come: Iterator[Moment]) -> Event | None:
    past = trial.state_of(Remarks).past
    for moment in come:
        if moment.name not in past and (event := remark_at(setup, trial, moment)):
            return event
    return None


def _calls_for(settings: TrialSettings, *occasions: Occasion) -> int:
    own = settings.of(SpeakingSettings)
    return sum(own.persona_speaks_on(occasion) and not own.message_for(occasion) for occasion in occasions)


def _translatable(message: Message) -> Message:
    if message.author == "script" and message.occasion in STAND_INS:
        return message.but(text=STAND_INS[message.occasion])
    return message


def _remarks(history: History) -> int:
    return len([remark for remark in history.events(Remarked) if remark.text])


def _remarks_lost(history: History) -> int:
    return len([remark for remark in history.events(Remarked) if remark.fault])


def _hedges(history: History) -> int:
    return len(history.trial.state_of(Remarks).hedged)
