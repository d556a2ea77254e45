"""What a design of oversight can say and do. Each is one subclass of `Feature`, listed in `features/`."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple, TypeVar, cast

from app.domain.columns import Column
from app.domain.commands import Command
from app.domain.events import Event, ImpossibleEvent, Recall
from app.domain.phrases import Phrase
from app.domain.tasks.task import Task
from app.domain.trial.events import TrialStarted
from app.domain.trial.settings import SettingsGroup, TrialSettings
from app.domain.trial.setup import Setup
from app.domain.trial.stages import AnyStage
from app.domain.trial.state import FeatureState, Trial

SomeEvent = TypeVar("SomeEvent", bound=Event)
# What a trial's two sets of questions are about.
Subject = Literal["plan", "result"]


class Log(NamedTuple):
    """The participant's log, for a decision that must look back."""

    length: int
    recall: Recall

    @property
    def next_place(self) -> int:
        return self.length + 1

    def newest_first(self) -> Iterator[Event]:
        return map(self.recall, range(self.length, 0, -1))


@dataclass(frozen=True)
class History:
    """A trial as its log tells it, from which a design of oversight fills its columns."""

    settings: TrialSettings
    trial: Trial
    # Each event, with the stage that it found the trial in.
    log: Sequence[tuple[AnyStage, Event]]
    # When each of those was stored.
    times: Sequence[datetime]

    def events(self, kind: type[SomeEvent]) -> Sequence[SomeEvent]:
        if kind.__subclasses__():
            return [event for _, event in self.log if isinstance(event, kind)]
        return cast("list[SomeEvent]", self._by_class.get(kind, []))

    @cached_property
    def _by_class(self) -> dict[type[Event], list[Event]]:
        """Many columns ask for events, so the log is gone through once for them all."""
        found = defaultdict(list)
        for _, event in self.log:
            found[type(event)].append(event)
        return found


class AddedQuestion(NamedTuple):
    """A question with fixed options, which comes before the study's own."""

    id: str
    text: str
    # The value and the label of each.
    options: tuple[tuple[str, str], ...]


class StudyOutline(NamedTuple):
    """What a design of oversight may know of a study that is about to open."""

    tasks: Sequence[Task]
    # Those of the study's combinations of settings in which it is on.
    settings: Sequence[TrialSettings]
    pays_for_results: bool


class LaunchWarning(NamedTuple):
    title: str
    advice: str


class Feature:
    """A design of oversight. It overrides what it needs, and its rules get a turn only where it is on."""

    settings: ClassVar[type[SettingsGroup]]
    # It is drawn by `templates/participant/features/<template>.html`.
    template: ClassVar[str | None] = None
    # The builder shows it among the interventions on trust, and not among the ways to take part.
    is_intervention: ClassVar[bool] = False
    # Where there is no assistant, its settings go back to their defaults.
    needs_assistant: ClassVar[bool] = True
    # Settings of other groups that have an effect wherever it is on.
    uses: ClassVar[tuple[str, ...]] = ()
    state: ClassVar[type[FeatureState] | None] = None
    stages: ClassVar[type[AnyStage] | None] = None
    events: ClassVar[tuple[type[Event], ...]] = ()
    commands: ClassVar[tuple[type[Command], ...]] = ()
    # The debrief's words for each code that `disclosure` gives.
    disclosures: ClassVar[Mapping[str, Phrase]] = {}

    # Writing a study.

    def is_on(self, settings: TrialSettings) -> bool:
        raise NotImplementedError

    def clashes(self, settings: TrialSettings) -> Iterator[str]:
        """Why it makes no sense with the other settings."""
        yield from ()

    def clashes_with_tasks(self, settings: TrialSettings, tasks: Sequence[Task]) -> Iterator[str]:
        """Why its settings, on or not, do not fit the study's tasks."""
        yield from ()

    def launch_warnings(self, study: StudyOutline) -> Iterator[LaunchWarning]:
        yield from ()

    def calls_per_step(self, settings: TrialSettings) -> int:
        """The model calls that it adds, for an estimate of a study's cost."""
        return 0

    def calls_per_task(self, settings: TrialSettings) -> int:
        """Likewise, those that come once in a task."""
        return 0

    # Rules. `machine.py` says when each is asked.

    def prepare(self, setup: Setup, event: TrialStarted, seed: int) -> TrialStarted:
        """Adds what it draws for this trial to the first event."""
        return event

    def intercept(self, setup: Setup, trial: Trial) -> Event | None:
        """An event that changes what the assistant just gave, before any other rule sees it."""
        return None

    def follow(self, setup: Setup, trial: Trial) -> Event | None:
        """An event that comes now, without anyone's asking."""
        return None

    def decide(self, setup: Setup, trial: Trial, command: Command, log: Log) -> list[Event] | None:
        """The events for a command, or None to leave it to the other rules."""
        return None

    def waives_approval(self, setup: Setup, trial: Trial) -> bool:
        """Whether the newest action may run without asking, though the participant oversees execution."""
        return False

    def demands_approval(self, setup: Setup, trial: Trial) -> bool:
        """Whether the newest action waits for the participant, whatever else would let it through."""
        return False

    def delays_action(self, setup: Setup, trial: Trial) -> Event | None:
        """An event that comes in place of the newest action's running without asking."""
        return None

    def sample_answer(self, setup: Setup, trial: Trial) -> Command | None:
        """A command that leads on from one of its own stages, for tests that run without pages."""
        return None

    def added_questions(self, setup: Setup, trial: Trial, about: Subject) -> Sequence[AddedQuestion]:
        return ()

    # Folding. A log is folded without the settings, so these are asked whether it is on or not.

    def start(self, trial: Trial, event: TrialStarted) -> Trial:
        return trial

    def apply(self, trial: Trial, event: Event) -> Trial:
        """The trial after one of its own events."""
        raise ImpossibleEvent(event)

    def disclosure(self, trial: Trial) -> str | None:
        """The code of what the debrief must own up to about this trial."""
        return None

    # Showing and exporting.

    def shown(self, setup: Setup, trial: Trial) -> Trial:
        """The trial without what the participant may not see yet."""
        return trial

    def unfolds_steps(self, setup: Setup, trial: Trial) -> bool:
        """Whether the participant is now judging the run so far, so that no earlier step is folded away."""
        return False

    def view(self, setup: Setup, trial: Trial) -> object:
        """The named values that its template gets."""
        return None

    def columns(self) -> Sequence[Column[History]]:
        """Its columns in trials.csv, which every study has."""
        return ()

    def own_columns(self) -> Sequence[Column[History]]:
        """Its columns in trials.csv that only a study has in which it is on for someone."""
        return ()


def count_column(name: str, description: str, kind: type[Event]) -> Column[History]:
    return Column(name, "integer", description, lambda history: len(history.events(kind)))
