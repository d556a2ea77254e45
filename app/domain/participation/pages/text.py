"""A page that is read, and then left."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal, NamedTuple

from pydantic import Field

from app.domain.base import Refused, Value
from app.domain.commands import NOT_HERE, Command, Next
from app.domain.conditions import When
from app.domain.events import Event, PageFinished
from app.domain.participation.page import DecideContext, FollowContext
from app.domain.participation.progress import Progress
from app.domain.participation.route_page import RoutePage
from app.domain.participation.route_so_far import RouteSoFar
from app.domain.participation.timing import Countdown, TimedPage, TimeRanOut
from app.domain.values import OneLine, Prose


class TextSection(Value):
    text: Prose = Field(description="What participants read. Markdown")
    when: When = Field(default_factory=dict, description="Show it only if this holds")


class ReadingBegan(Event):
    """Only on a page with a least or a most time."""

    type: Literal["reading_began"] = "reading_began"
    began_at: datetime


class TextState(Value):
    kind: Literal["text"] = "text"
    began_at: datetime | None = None


class TextView(NamedTuple):
    sections: list[str]
    countdown: Countdown | None


class TextPage(TimedPage):
    label = "Instructions"
    template = "text"
    state = TextState
    events = (ReadingBegan, TimeRanOut)
    leads_in = True

    kind: Literal["text"] = Field("text", description="A page to read, such as instructions or a scenario")
    title: OneLine = Field(description="The heading of the page")
    sections: tuple[TextSection, ...] = Field(
        min_length=1, description="The passages of the page, in order. Each can be for some people only"
    )

    def texts_for(self, page: RoutePage) -> list[str]:
        """The sections that this participant is shown."""
        return [page.fill(section.text) for section in self.sections if page.applies(section.when)]

    def lay_out(self, route: RouteSoFar) -> Iterator[RoutePage]:
        yield RoutePage(route.study, self, self.title, route.levels)

    def decide(
        self, page: RoutePage, progress: Progress, command: Command, context: DecideContext
    ) -> list[Event]:
        if not isinstance(command, Next):
            raise Refused(NOT_HERE)
        if self.has_run_out(_began_at(progress), context):
            return [TimeRanOut(), PageFinished()]
        return [PageFinished()]

    def next_event(self, page: RoutePage, progress: Progress, context: FollowContext) -> Event | None:
        """A page with nothing to show is passed over."""
        if not self.texts_for(page):
            return PageFinished()
        if self.is_timed and not _began_at(progress):
            return ReadingBegan(began_at=context.now)
        return None

    @classmethod
    def state_after(cls, progress: Progress, event: Event) -> Value:
        assert isinstance(event, ReadingBegan)
        return TextState(began_at=event.began_at)

    def heading(self, page: RoutePage) -> str:
        return page.fill(self.title)

    def view(self, page: RoutePage, progress: Progress, now: datetime) -> TextView:
        return TextView(self.texts_for(page), self.countdown(_began_at(progress), now))


def _began_at(progress: Progress) -> datetime | None:
    state = progress.state_of(TextState)
    return state.began_at if state else None
