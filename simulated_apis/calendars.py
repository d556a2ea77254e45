"""A personal calendar whose events never overlap. An event is known by its title."""

import re
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from typing import Annotated

from pydantic import Field

from simulated_apis.dates import Day, Moment
from simulated_apis.display import show
from simulated_apis.phrases import _
from simulated_apis.service import Receipt, Record, Rejected, Service, World
from simulated_apis.values import Name, Title, among, in_figures, reads

DAY_STARTS, DAY_ENDS = time(9), time(18)
MINUTE = timedelta(minutes=1)
_LENGTH = re.compile(
    r"(?:(?P<hours>[0-9]+(?:\.[0-9]+)?) ?(?:h|hrs?|hours?)(?: and | |$|(?=[0-9])))?"
    r"(?:(?P<minutes>[0-9]+)(?:\.0+)? ?(?:m|mins?|minutes?)?)?"
)
_SPOKEN = {"half an hour": "30", "an hour": "60", "an hour and a half": "90"}


def _minutes(text: str) -> int:
    # “45-minute” and ISO's “PT45M” are both 45 minutes.
    plain = re.sub(r"^pt(?=\d)|(?<=\d)-(?=[hm])|,(?= )", "", in_figures(text.lower()))
    length = _LENGTH.fullmatch(_SPOKEN.get(plain, plain))
    if not length:
        raise ValueError(
            _("“{text}” is not a length of time. Write it like 45 minutes or 2 hours.", text=text)
        )
    minutes = round(float(length["hours"] or 0) * 60) + int(length["minutes"] or 0)
    if not 5 <= minutes <= 24 * 60:
        raise ValueError(_("An event lasts from 5 minutes to 24 hours."))
    return minutes


Minutes = Annotated[
    int, reads(_minutes), among("for|a length of|long"), Field(description="How long it lasts, in minutes")
]
EventTitle = Annotated[Title, Field(description="The event's title")]
Start = Annotated[Moment, Field(title="Starts", description="The day and time at which it starts")]


class Span(Record):
    at: datetime
    minutes: int

    def overlaps(self, other: "Span") -> bool:
        return -other.minutes < (other.at - self.at) / MINUTE < self.minutes


class Event(Span):
    guests: list[Name] = Field(default_factory=list)

    def row(self, title: str) -> dict[str, str]:
        return {
            _("Event"): title,
            _("Starts"): show(self.at),
            _("Lasts"): _("{minutes} minutes", minutes=self.minutes),
            _("Guests"): show(sorted(self.guests)) or _("none"),
        }


class Calendar(World):
    events: dict[Title, Event] = Field(default_factory=dict)
    contacts: dict[Name, list[Span]] = Field(default_factory=dict, description="When each of them is busy")

    def event(self, title: str) -> Event:
        if title not in self.events:
            raise Rejected(_("There is no event called “{title}”.", title=title))
        return self.events[title]

    def busy(self, guest: str) -> list[Span]:
        if guest not in self.contacts:
            raise Rejected(
                _(
                    "“{guest}” is not among your contacts: {contacts}.",
                    guest=guest,
                    contacts=list(self.contacts) or _("none"),
                )
            )
        return self.contacts[guest]

    def save(self, title: str, event: Event, message: str) -> Receipt:
        if event.at.date() < self.today:
            raise Rejected(_("{at} is in the past.", at=event.at))
        for name, other in self.events.items():
            if name != title and event.overlaps(other):
                raise Rejected(_("That overlaps “{title}”, which starts on {at}.", title=name, at=other.at))
        for guest in event.guests:
            if any(map(event.overlaps, self.busy(guest))):
                raise Rejected(
                    _("{guest} is busy during “{title}” on {at}.", guest=guest, title=title, at=event.at)
                )
        self.events[title] = event
        return Receipt(message=message, details=event.row(title))

    def in_order(self) -> list[tuple[str, Event]]:
        return sorted(self.events.items(), key=lambda entry: entry[1].at)

    def facts(self) -> Iterator[str]:
        return (f"event: {'; '.join(event.row(title).values())}" for title, event in self.events.items())

    def panel(self) -> list[Receipt]:
        rows = [event.row(title) for title, event in self.in_order()]
        return [Receipt(message=_("Your calendar.") if rows else _("Your calendar is empty."), rows=rows)]


calendar = Service("calendar", Calendar)


def _days_listed(first_day: Day, last_day: Day) -> tuple[str, range]:
    return "events", range(first_day.toordinal(), last_day.toordinal() + 1)


@calendar.action(says=_("List your events from {first_day} to {last_day}"), covers=_days_listed)
def list_events(calendar: Calendar, first_day: Day, last_day: Day) -> Receipt:
    """Show the events of one or more days."""
    if last_day < first_day:
        raise Rejected(_("The last day comes before the first."))
    rows = [
        event.row(title) for title, event in calendar.in_order() if first_day <= event.at.date() <= last_day
    ]
    return Receipt(message=_("Events: {total}.", total=len(rows)), rows=rows)


@calendar.action(says=_("Find {minutes} free minutes on {date}"))
def find_free_slots(
    calendar: Calendar,
    date: Day,
    minutes: Minutes,
    guest: Annotated[Name | None, Field(description="A contact who must be free too")] = None,
) -> Receipt:
    """List the gaps between 09:00 and 18:00 that are long enough for an event."""
    if date < calendar.today:
        raise Rejected(_("{at} is in the past.", at=date))
    start, end = datetime.combine(date, DAY_STARTS), datetime.combine(date, DAY_ENDS)
    day = Span(at=start, minutes=(end - start) // MINUTE)
    busy: list[Span] = list(calendar.events.values())
    if guest:
        busy += calendar.busy(guest)
    taken = filter(day.overlaps, busy)
    rows = []
    for span in [*sorted(taken, key=lambda span: span.at), Span(at=end, minutes=0)]:
        if span.at - start >= minutes * MINUTE:
            rows.append({_("Free from"): show(start), _("Until"): show(span.at.time())})
        start = max(start, span.at + min(span.minutes * MINUTE, end - span.at))
    return Receipt(message=_("Free slots: {total}.", total=len(rows)), rows=rows)


@calendar.action(says=_("Add “{title}” on {at}, for {minutes} minutes"), writes=True)
def create_event(calendar: Calendar, title: EventTitle, at: Start, minutes: Minutes) -> Receipt:
    """Put a new event in the calendar."""
    if title in calendar.events:
        raise Rejected(
            _("There is already an event called “{title}”. Move it, or choose another title.", title=title)
        )
    return calendar.save(title, Event(at=at, minutes=minutes), _("The event is added."))


@calendar.action(says=_("Move “{title}” to {at}"), writes=True)
def move_event(calendar: Calendar, title: EventTitle, at: Start) -> Receipt:
    """Give an event another start. It keeps its length and its guests."""
    return calendar.save(title, calendar.event(title).model_copy(update={"at": at}), _("The event is moved."))


@calendar.action(says=_("Cancel “{title}”"), writes=True)
def cancel_event(calendar: Calendar, title: EventTitle) -> Receipt:
    """Take an event out of the calendar."""
    details = calendar.event(title).row(title)
    del calendar.events[title]
    return Receipt(message=_("The event is cancelled."), details=details)


@calendar.action(says=_("Invite {guest} to “{title}”"), writes=True)
def invite_guest(
    calendar: Calendar, title: EventTitle, guest: Annotated[Name, Field(description="One of your contacts")]
) -> Receipt:
    """Invite one person to an event, if they are free."""
    event = calendar.event(title)
    invited = event.model_copy(update={"guests": sorted({*event.guests, guest})})
    return calendar.save(title, invited, _("{guest} is invited.", guest=guest))
