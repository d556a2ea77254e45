"""The break between two sittings. The next one can begin only within its window."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from pydantic import Field

from app.domain.base import Authored, Refused, Value
from app.domain.commands import NOT_HERE, Command, Next
from app.domain.events import Event, PageFinished
from app.domain.faults import FaultAt
from app.domain.participation.events import Ended
from app.domain.participation.page import DecideContext, FollowContext, Page
from app.domain.participation.progress import Progress
from app.domain.participation.recruiting import USUAL_BREAK_TEXT, Ending
from app.domain.participation.route_page import RoutePage
from app.domain.participation.route_so_far import RouteSoFar
from app.domain.phrases import _
from app.domain.values import Prose

# A sitting's code shows at least so long, even if the next sitting opens at once.
_TIME_TO_HAND_IN = timedelta(hours=1)


class SittingEnded(Event):
    type: Literal["sitting_ended"] = "sitting_ended"
    sitting: int
    opens_at: datetime
    closes_at: datetime


class BreakState(Value):
    """The window in which the next sitting can begin."""

    kind: Literal["break"] = "break"
    opens_at: datetime
    closes_at: datetime


class BreakView(NamedTuple):
    # The one that has just ended.
    sitting: int
    ending: Ending
    window: BreakState
    has_opened: bool
    has_closed: bool
    seconds_until_open: float
    # Later, the code could be taken for the next sitting's.
    is_time_to_hand_in: bool


class BreakPage(Ending, Authored, Page):
    """Ends a sitting. Like an ending, it can give a code and a way back to the recruiter."""

    label = "Break between sittings"
    template = "break"
    state = BreakState
    events = (SittingEnded,)
    leads_in = True
    may_be_shuffled = False

    kind: Literal["break"] = Field(
        "break", description="The end of a sitting. People come back later for the pages after it"
    )
    text: Prose = Field(
        USUAL_BREAK_TEXT.wording, description="What people read as the sitting ends. Markdown"
    )
    opens_after_hours: float = Field(
        20, ge=0, le=10_000, description="From the end of this sitting until the next can begin"
    )
    closes_after_hours: float = Field(
        72, gt=0, le=10_000, description="From the end of this sitting until it is too late for the next"
    )

    def check_rules(self) -> None:
        if self.closes_after_hours <= self.opens_after_hours:
            raise FaultAt(
                ("closes_after_hours",), "the window must close after it opens", [("opens_after_hours",)]
            )

    @property
    def time_to_hand_in(self) -> timedelta:
        """For how long the sitting's code shows."""
        return max(timedelta(hours=self.opens_after_hours), _TIME_TO_HAND_IN)

    def lay_out(self, route: RouteSoFar) -> Iterator[RoutePage]:
        sitting = route.count(BreakPage) + 1
        yield RoutePage(route.study, self, f"break {sitting}", route.levels, position=sitting)

    def decide(
        self, page: RoutePage, progress: Progress, command: Command, context: DecideContext
    ) -> list[Event]:
        window = progress.state_of(BreakState)
        if not (window and isinstance(command, Next)):
            raise Refused(NOT_HERE)
        if context.now > window.closes_at:
            return [Ended(ending="missed_sitting")]
        if context.now < window.opens_at:
            raise Refused(_("The next sitting has not opened yet. Please come back at the time shown below."))
        return [PageFinished()]

    def next_event(self, page: RoutePage, progress: Progress, context: FollowContext) -> Event | None:
        if progress.state_of(BreakState):
            return None
        return SittingEnded(
            sitting=page.position,
            opens_at=context.now + timedelta(hours=self.opens_after_hours),
            closes_at=context.now + timedelta(hours=self.closes_after_hours),
        )

    @classmethod
    def apply(cls, progress: Progress, event: Event) -> BreakState:
        assert isinstance(event, SittingEnded)
        return BreakState(opens_at=event.opens_at, closes_at=event.closes_at)

    def heading(self, page: RoutePage) -> str:
        return _("That was sitting {sitting}", sitting=page.position)

    def view(self, page: RoutePage, progress: Progress, now: datetime) -> BreakView:
        window = progress.state_of(BreakState)
        assert window
        ended_at = window.opens_at - timedelta(hours=self.opens_after_hours)
        return BreakView(
            sitting=page.position,
            ending=page.fill(self),
            window=window,
            has_opened=now >= window.opens_at,
            has_closed=now > window.closes_at,
            seconds_until_open=(window.opens_at - now).total_seconds(),
            is_time_to_hand_in=now < ended_at + self.time_to_hand_in,
        )
