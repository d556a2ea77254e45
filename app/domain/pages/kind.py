"""What every kind of page provides."""

from collections.abc import Callable
from typing import Protocol

from app.domain.commands import Command
from app.domain.events import Event
from app.domain.participant import State
from app.domain.route import Stop

# Fetches one of the participant's earlier events by its `seq`.
Recall = Callable[[int], Event]

NOT_HERE = "That cannot be done on this page."


class PageKind(Protocol):
    def decide(self, stop: Stop, state: State, command: Command, recall: Recall) -> list[Event]: ...

    def follow(self, stop: Stop, state: State) -> Event | None: ...
