"""A participant's log, as the measures read it."""

from collections.abc import Collection, Iterable, Iterator
from datetime import datetime
from typing import Protocol

from app.domain.events import Event


class LoggedEvent(Protocol):
    """An event with its time. Reading `event` may parse it, so a measure looks at `type` first."""

    @property
    def at(self) -> datetime: ...
    @property
    def type(self) -> str: ...
    @property
    def event(self) -> Event: ...


def with_page_index(log: Iterable[LoggedEvent], types: Collection[str]) -> Iterator[tuple[int, LoggedEvent]]:
    """The entries of some types, each with the index of the page on which it happened."""
    page = -1
    for entry in log:
        if entry.type == "page_opened":
            page += 1
        if entry.type in types:
            yield page, entry
