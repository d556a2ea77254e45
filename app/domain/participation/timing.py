"""A least and a most time on a page, by the server's clock."""

import math
from datetime import datetime
from operator import not_
from typing import Literal, NamedTuple

from pydantic import Field

from app.domain.base import Authored, Value
from app.domain.events import Event, ImpossibleEvent, Narration
from app.domain.faults import FaultAt
from app.domain.participation.answering import NotYet
from app.domain.participation.page import DecideContext, Page
from app.domain.participation.progress import Progress
from app.domain.phrases import _

MAX_PAGE_SECONDS = 86_400


class TimeRanOut(Event):
    type: Literal["time_ran_out"] = "time_ran_out"

    def narrate(self) -> Narration:
        return Narration("The page's time ran out")


class Countdown(NamedTuple):
    """In seconds: how long until the page can be left, and until it moves on if it does so by itself."""

    until_ready: float
    until_end: float | None

    @property
    def has_ended(self) -> bool:
        return self.until_end == 0

    @staticmethod
    def as_clock(seconds: float) -> str:
        minutes, rest = divmod(math.ceil(seconds), 60)
        return f"{minutes}:{rest:02}"


class TimedPage(Authored, Page):
    """A kind of page that can be timed. Each notes in its own state when its clock began."""

    min_seconds: int | None = Field(
        None,
        ge=0,
        le=MAX_PAGE_SECONDS,
        title="Least time, in seconds",
        description="People cannot go on before this",
        exclude_if=not_,
    )
    max_seconds: int | None = Field(
        None,
        ge=1,
        le=MAX_PAGE_SECONDS,
        title="Maximum time, in seconds",
        description="After this the page moves on by itself",
        exclude_if=not_,
    )

    def check_rules(self) -> None:
        if self.min_seconds and self.max_seconds and self.min_seconds > self.max_seconds:
            raise FaultAt(("max_seconds",), "this cannot be less than min_seconds")

    @classmethod
    def apply(cls, progress: Progress, event: Event) -> Value:
        if not isinstance(event, TimeRanOut):
            return cls.state_after(progress, event)
        if progress.page_state is None:
            raise ImpossibleEvent(event)
        return progress.page_state

    @classmethod
    def state_after(cls, progress: Progress, event: Event) -> Value:
        """The page's state after an event that only this kind has."""
        raise NotImplementedError

    @property
    def is_timed(self) -> bool:
        return bool(self.min_seconds or self.max_seconds)

    def countdown(self, began_at: datetime | None, now: datetime, waits: bool = True) -> Countdown | None:
        """None for a page without times. Without `waits`, the least time does not count."""
        if began_at is None:
            return None
        elapsed = max((now - began_at).total_seconds(), 0)
        return Countdown(
            until_ready=max(self.min_seconds - elapsed, 0) if self.min_seconds and waits else 0,
            until_end=max(self.max_seconds - elapsed, 0) if self.max_seconds else None,
        )

    def has_run_out(self, began_at: datetime | None, context: DecideContext, waits: bool = True) -> bool:
        """Whether the most time is over for someone who wants to go on. Raises `NotYet` before the least."""
        countdown = self.countdown(began_at, context.now, waits and not context.is_rehearsal)
        if countdown and countdown.until_ready:
            raise NotYet(_("Please take a little longer over this page."))
        return countdown is not None and countdown.has_ended
