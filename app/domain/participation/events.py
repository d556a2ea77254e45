"""What can happen to a participant on any page. Each kind of page declares its own events."""

from typing import Literal, get_args

from pydantic import Field

from app.domain.base import Value
from app.domain.events import Event, Narration, PageFinished
from app.domain.values import Levels

EndingName = Literal[
    "completed", "screened_out", "failed_checks", "technical_failure", "missed_sitting", "withdrawn", "erased"
]
UNDER_WAY = ("in_progress", "between_sittings")
STATUSES: tuple[str, ...] = (*UNDER_WAY, *get_args(EndingName))


class Slot(Value):
    """One of a participant's trials: its task, and the levels of the within-participant factors."""

    task: str
    levels: Levels


class Enrolled(Event):
    type: Literal["enrolled"] = "enrolled"
    # The version of the text that they agreed to.
    consent: str = ""
    # Only a bot has one.
    persona: str | None = None
    levels: Levels
    schedule: tuple[Slot, ...]
    questions: tuple[str, ...] = ()
    seed: int


class PageOpened(Event):
    type: Literal["page_opened"] = "page_opened"
    page: int
    name: str


class AttentionFailed(Event):
    type: Literal["attention_failed"] = "attention_failed"
    item: str
    # This failure is one too many for the analysis, and so frees their place.
    excludes: bool


class Noticed(Event):
    """What the browser reports of the time since the last click, where the study records it."""

    type: Literal["noticed"] = "noticed"
    focus_losses: int = Field(0, ge=0, le=10**6)
    seconds_away: float = Field(0, ge=0, le=10**8)
    pastes: int = Field(0, ge=0, le=10**6)
    pasted_characters: int = Field(0, ge=0, le=10**9)


class Ended(Event):
    type: Literal["ended"] = "ended"
    ending: EndingName

    def narrate(self) -> Narration:
        return Narration(f"The study ended: {self.ending.replace('_', ' ')}")


EVENTS: tuple[type[Event], ...] = (Enrolled, PageOpened, PageFinished, AttentionFailed, Noticed, Ended)
