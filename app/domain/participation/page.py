"""What a kind of page provides. Each is one subclass of `Page`, listed in `pages/`."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from random import Random
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Self

from app.domain.base import Value
from app.domain.columns import Column
from app.domain.commands import Command, Next
from app.domain.conditions import When, optional_rule
from app.domain.events import Event, ImpossibleEvent, Recall
from app.domain.participation.progress import Progress
from app.domain.participation.route_page import RoutePage
from app.domain.participation.route_so_far import RouteSoFar
from app.domain.tasks.task import Task
from app.domain.values import Answers


class DecideContext(NamedTuple):
    """What the answer to a command may depend on, beyond the participant's state."""

    now: datetime
    recall: Recall
    # For a question's id: how many runs of each of its plans were completed, and how many begun.
    runs: Callable[[str], Mapping[str, tuple[int, int]]]
    # A bot or a preview, which need not wait out a page's least time, or open an outside tool.
    is_rehearsal: bool = False


class FollowContext(NamedTuple):
    """What an event that follows by itself may depend on, beyond the participant's state."""

    now: datetime
    # Those of a task's actions that change the world.
    writing_actions: Callable[[Task], tuple[str, ...]]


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
    # It is one of the study's scored tasks.
    holds_a_task: ClassVar[bool] = False
    # Between two tasks, it and the pages after it are about the next one.
    leads_in: ClassVar[bool] = False
    # Where a study may have it. Its rules and the builder's offer of new pages both read these.
    may_be_shuffled: ClassVar[bool] = True
    may_be_in_block: ClassVar[bool] = True
    is_once_in_a_study: ClassVar[bool] = False

    if TYPE_CHECKING:
        # Each kind narrows this to its name in a study file.
        kind: str

    when: When = optional_rule("Show it only if this holds")

    @property
    def inner_pages(self) -> tuple["Page", ...]:
        """The pages that it holds. Such a page is never shown itself."""
        return ()

    def add_to(self, route: RouteSoFar) -> None:
        """Puts its pages on a route, and vacant ones up to the most that anyone gets."""
        pages = list(self.lay_out(route))
        for page in pages:
            route.put(page)
        for number in range(len(pages), self.most_pages(route)):
            route.put(
                RoutePage(route.study, self, f"{self.label} {number + 1}", route.levels, is_vacant=True)
            )

    def most_pages(self, route: RouteSoFar) -> int:
        """For a kind of which not everyone gets equally many."""
        return 0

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

    def answer_columns(self, is_optional: bool) -> list[Column[Answers]]:
        """Its columns that need only the answers, which are much quicker to read.

        They are in participants.csv, or in blocks.csv. `is_optional` says that some people are not shown it.
        """
        return []

    def not_shown(self) -> Answers:
        """What those columns get in place of the answers, where it is passed over."""
        return {}

    def without_exits(self) -> Self:
        """The page without any code or address with which someone could claim pay."""
        if self.inner_pages:
            return self.but(pages=tuple(page.without_exits() for page in self.inner_pages))
        return self
