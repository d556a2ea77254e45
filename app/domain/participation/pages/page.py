"""What every kind of page provides."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import NamedTuple, Protocol

from app.domain.participation.commands import Command
from app.domain.participation.events import Event
from app.domain.participation.route import RoutePage
from app.domain.participation.state import State

# Fetches one of the participant's earlier events by its `seq`.
Recall = Callable[[int], Event]


class Context(NamedTuple):
    """What a decision may know of the outside. `runs` gives a question's completed and begun runs by plan."""

    now: datetime
    recall: Recall
    runs: Callable[[str], Mapping[str, tuple[int, int]]]


NOT_HERE = "That cannot be done on this page."


class PageKind(Protocol):
    def decide(self, stop: RoutePage, state: State, command: Command, context: Context) -> list[Event]: ...

    def follow(self, stop: RoutePage, state: State) -> Event | None: ...
