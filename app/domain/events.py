"""What all events share. Each page, and each design of oversight, declares its own events.

An event carries its results, so a replay computes nothing. A new field needs a default, and any other change
needs an upcaster in `upcasting.py`.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple

from app.domain.base import Value


class Narration(NamedTuple):
    """A line in a researcher's replay, and the words of the participant or assistant that go with it."""

    what: str
    words: str = ""


class Event(Value):
    """Something that happened to a participant. `type` is the name under which it is stored."""

    if TYPE_CHECKING:
        # Each event declares this itself, so that its stored fields keep their order.
        type: str

    @property
    def explains_click(self) -> bool:
        """Whether a replay tells a click by this event, even where others came before it."""
        return False

    def narrate(self) -> Narration | None:
        """Its line in a replay. An event that only ever follows from another needs none."""
        return None


class PageFinished(Event):
    type: Literal["page_finished"] = "page_finished"

    def narrate(self) -> Narration:
        return Narration("Went on")


class ImpossibleEvent(Exception):
    """An event that nothing folds, or that cannot happen in the state that it meets."""

    def __init__(self, event: Event) -> None:
        super().__init__(f"{event.type} cannot happen here")


# Fetches one of the participant's earlier events by its place in the log, counted from 1.
Recall = Callable[[int], Event]
