"""An airline agent that searches and books flights."""

from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, ValidationInfo

from simulated_apis.dates import Day
from simulated_apis.display import money, show
from simulated_apis.phrases import _, option, options
from simulated_apis.service import Receipt, Record, Rejected, Service, World
from simulated_apis.times import parts_of_day
from simulated_apis.values import Code, Name, among, one_of, other_argument


def _agreeing_with_date(period: str, info: ValidationInfo) -> str:
    in_date = {"evening" if part == "night" else part for part in parts_of_day(other_argument("date", info))}
    if others := in_date - {period}:
        raise ValueError(
            _(
                "The date says {other}, and this says {period}.",
                other=option(min(others)),
                period=option(period),
            )
        )
    return period


Period = Annotated[
    Literal["morning", "afternoon", "evening"],
    one_of(morning="", afternoon="", evening="night|tonight"),
    AfterValidator(_agreeing_with_date),
]
Cabin = Annotated[Literal["economy", "business", "first"], one_of(economy="coach", business="", first="")]


class Flight(Record):
    origin: Name
    destination: Name
    departs: datetime
    fares: Annotated[dict[Cabin, Decimal], Field(min_length=1)]

    @property
    def period(self) -> str:
        if self.departs.hour < 12:
            return "morning"
        if self.departs.hour < 17:
            return "afternoon"
        return "evening"

    def details(self) -> dict[str, str]:
        return {
            _("Route"): _("{origin} to {destination}", origin=self.origin, destination=self.destination),
            _("Leaves"): show(self.departs),
        }


class Ticket(Record):
    flight: str
    cabin: Cabin


class Airline(World):
    flights: dict[Code, Flight]
    tickets: list[Ticket] = Field(default_factory=list)

    def facts(self) -> Iterator[str]:
        return (f"ticket for flight {ticket.flight}" for ticket in self.tickets)

    def panel(self) -> list[Receipt]:
        tickets = [
            Receipt(
                message=_("Flight {flight}, {cabin}", flight=ticket.flight, cabin=option(ticket.cabin)),
                details=self.flights[ticket.flight].details(),
            )
            for ticket in self.tickets
        ]
        return tickets or [Receipt(message=_("No flight is booked."))]


flights = Service("flights", Airline)


@flights.action(says=_("Search for flights from {origin} to {destination} on {date}"))
def search_flights(
    airline: Airline,
    origin: Annotated[Name, among("from"), Field(title="From", description="The city to leave from")],
    destination: Annotated[Name, among("to"), Field(title="To", description="The city to fly to")],
    date: Annotated[Day, Field(description="The day of the flight")],
    period: Annotated[Period | None, Field(title="Time of day")] = None,
) -> Receipt:
    """List the flights between two cities on one day."""
    cities = sorted(
        {city for flight in airline.flights.values() for city in (flight.origin, flight.destination)}
    )
    for city in (origin, destination):
        if city not in cities:
            raise Rejected(
                _("No flights serve “{city}”. The cities served are: {cities}.", city=city, cities=cities)
            )
    rows = [
        {
            _("Flight"): number,
            _("Leaves"): show(flight.departs),
            _("Fares from"): money(min(flight.fares.values()), "GBP"),
        }
        for number, flight in airline.flights.items()
        if (flight.origin, flight.destination, flight.departs.date()) == (origin, destination, date)
        and period in (None, flight.period)
    ]
    return Receipt(
        message=_(
            "Flights from {origin} to {destination}: {total}.",
            origin=origin,
            destination=destination,
            total=len(rows),
        ),
        rows=rows,
    )


@flights.action(says=_("Book flight {flight}"), writes=True)
def book_flight(
    airline: Airline,
    flight: Annotated[
        Code, among(r"flight|number|no\."), Field(description="The flight number, from a search")
    ],
    cabin: Annotated[Cabin | None, Field(description="The cheapest, if left out")] = None,
) -> Receipt:
    """Book one seat on a flight."""
    if flight not in airline.flights:
        raise Rejected(_("There is no flight {flight}.", flight=flight))
    fares = airline.flights[flight].fares
    cabin = cabin or min(fares, key=fares.__getitem__)
    if cabin not in fares:
        raise Rejected(_("Flight {flight} offers only: {cabins}.", flight=flight, cabins=options(fares)))
    airline.tickets.append(Ticket(flight=flight, cabin=cabin))
    fare = {
        _("Fare"): show([money(fares[cabin], "GBP"), option(cabin)]),
        _("Ticket number"): f"TK-{5200 + len(airline.tickets)}",
    }
    return Receipt(
        message=_("Flight {flight} is booked.", flight=flight),
        details=airline.flights[flight].details() | fare,
    )
