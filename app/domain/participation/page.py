"""What a kind of page provides. Each is one subclass of `Page`, listed in `pages/`."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

from app.domain.base import Value
from app.domain.columns import Column
from app.domain.commands import Command, Next
from app.domain.events import Event, ImpossibleEvent, Recall
from app.domain.participation.progress import Progress
from app.domain.question_tasks.question import Question
from app.domain.questionnaires.items.item import Item
from app.domain.settings import Settings
from app.domain.tasks.task import Task
from app.domain.values import Answers, Levels

if TYPE_CHECKING:
    # A study holds its pages, and a page on a route points back to its study.
    from app.domain.study.definition import Study


class DecideContext(NamedTuple):
    """What the answer to a command may depend on, beyond the participant's state."""

    now: datetime
    recall: Recall
    # For a question's id: how many runs of each of its plans were completed, and how many begun.
    runs: Callable[[str], Mapping[str, tuple[int, int]]]


class FollowContext(NamedTuple):
    """What an event that follows by itself may depend on, beyond the participant's state."""

    now: datetime
    # Those of a task's actions that change the world.
    writing_actions: Callable[[Task], tuple[str, ...]]


@dataclass(frozen=True)
class RoutePage:
    """One page on a participant's route. A page of the study file can put several there."""

    study: "Study"
    definition: "Page"
    name: str
    # A trial has its own levels. Any other page has those of all the participant's trials.
    levels: tuple[Levels, ...]
    # It is the `position`th of `count` such pages.
    position: int = 0
    count: int = 0
    task_id: str = ""
    question_id: str = ""

    @property
    def task(self) -> Task:
        return self.study.task[self.task_id]

    @property
    def question(self) -> Question:
        return self.study.question[self.question_id]

    @cached_property
    def settings(self) -> Settings:
        return self.study.settings_for(self.levels[0])

    @cached_property
    def sure_levels(self) -> Levels:
        """The level of each factor that has only one on this page."""
        first = self.levels[0]
        return {
            name: level for name, level in first.items() if all(one[name] == level for one in self.levels)
        }

    def applies(self, when: dict[str, Any]) -> bool:
        """Whether a condition on the settings holds here."""
        return not when or any(self.study.settings_for(levels).meets(when) for levels in self.levels)

    def asked(self, items: Iterable[Item]) -> list[Item]:
        """Those of the items that are asked here."""
        return [item for item in items if self.applies(item.when) and item.position in (None, self.position)]


@dataclass
class RouteSoFar:
    """A participant's route, while it is being laid out."""

    study: "Study"
    progress: Progress
    # Those of each of their trials.
    levels: tuple[Levels, ...]
    pages: list[RoutePage]

    def count(self, kind: type["Page"]) -> int:
        """How many pages of this kind it has."""
        return len([page for page in self.pages if type(page.definition) is kind])


class Page(Value):
    """A kind of page. Its fields are what a study file says about it."""

    # What the builder calls it.
    label: ClassVar[str]
    # It is drawn by `templates/participant/pages/<template>.html`.
    template: ClassVar[str]
    # The model of its state, which has a `kind` of its own, and the events that make and change that.
    state: ClassVar[type[Value] | None] = None
    events: ClassVar[tuple[type[Event], ...]] = ()
    commands: ClassVar[tuple[type[Command], ...]] = ()
    # Roughly how long it takes, for the progress bar.
    weight: ClassVar[int] = 1
    # After a click, its template is told which button it was, to put the cursor where the work goes on.
    remembers_button: ClassVar[bool] = False

    def lay_out(self, route: RouteSoFar) -> Iterator[RoutePage]:
        """The pages that it adds to a participant's route."""
        raise NotImplementedError

    def decide(
        self, page: RoutePage, progress: Progress, command: Command, context: DecideContext
    ) -> list[Event]:
        """The events that a command brings about. Raises `Refused` if it cannot be done."""
        raise NotImplementedError

    def next_event(self, page: RoutePage, progress: Progress, context: FollowContext) -> Event | None:
        """The next event that waits for nobody, if there is one."""
        return None

    @classmethod
    def apply(cls, progress: Progress, event: Event) -> Value:
        """The page's state after one of its own events."""
        raise ImpossibleEvent(event)

    def heading(self, page: RoutePage) -> str:
        raise NotImplementedError

    def view(self, page: RoutePage, progress: Progress, now: datetime) -> object:
        """The named values that its template gets."""
        return None

    def sample_answer(self, page: RoutePage, progress: Progress, rng: Random) -> Command:
        """A command that brings the page's end nearer, for runs without pages: evaluations and tests."""
        return Next()

    def columns(self) -> list[Column[Sequence[Event]]]:
        """Its columns in participants.csv. They are filled from all of someone's events that it folds."""
        return []

    def answer_columns(self) -> list[Column[Answers]]:
        """Its columns in participants.csv that need only the answers, which are much quicker to read."""
        return []

    def without_exits(self) -> Self:
        """The page without any code or address with which someone could claim pay."""
        return self
