"""A travel agent that suggests itineraries and books their hotels."""

import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from typing import Annotated

from pydantic import Field

from simulated_apis.amounts import in_currency
from simulated_apis.dates import Day
from simulated_apis.display import day_and_month, money, show
from simulated_apis.phrases import _
from simulated_apis.service import Receipt, Record, Rejected, Service, World
from simulated_apis.values import Money, Name, among, reads


def _route_id(text: str) -> str:
    match = re.fullmatch(r"(?:route|itinerary|option)?[ _#-]*([0-9]+)", text.lower())
    return f"route-{int(match[1])}" if match else text.lower()


def _nightly(text: str) -> str:
    """The amount in “at most 10,000 JPY a night”."""
    limit = r"^(at most|(at )?no more than|up to|max(imum|\.)?) "
    return re.sub(rf"{limit}|( a | per | ?/ ?)night$", "", text, flags=re.IGNORECASE)


RouteId = Annotated[
    str, reads(_route_id), among("itinerary"), Field(description="The itinerary's code, from the suggestions")
]


class Itinerary(Record):
    destination: Name
    days: Annotated[dict[date, str], Field(min_length=1)]
    stays: list[str]


class Stay(Record):
    city: str
    hotel: str
    per_night: Decimal

    def row(self) -> dict[str, str]:
        return {_("City"): self.city, _("Hotel"): self.hotel, _("Per night"): money(self.per_night, "JPY")}


class Agency(World):
    itineraries: dict[RouteId, Itinerary]
    hotels: list[Stay]
    chosen: str | None = None
    booked_for: str | None = None
    booked: list[Stay] = Field(default_factory=list)

    def itinerary(self, code: str) -> Itinerary:
        if code not in self.itineraries:
            raise Rejected(
                _(
                    "There is no itinerary “{itinerary}”. The codes are: {codes}.",
                    itinerary=code,
                    codes=list(self.itineraries),
                )
            )
        return self.itineraries[code]

    def facts(self) -> Iterator[str]:
        if self.chosen:
            yield f"itinerary {self.chosen} chosen"
        yield from (f"{stay.hotel} booked for {self.booked_for}" for stay in self.booked)

    def panel(self) -> list[Receipt]:
        return [
            Receipt(message=_("Itinerary: {itinerary}", itinerary=self.chosen or _("none chosen"))),
            Receipt(
                message=_("Hotels: {itinerary}", itinerary=self.booked_for or _("none booked")),
                rows=[stay.row() for stay in self.booked],
            ),
        ]


travel = Service("travel", Agency)


@travel.action(says=_("Suggest itineraries for {destination}, {depart} to {back}"))
def suggest_itineraries(
    agency: Agency,
    destination: Annotated[Name, among("to"), Field(description="The country to visit")],
    depart: Annotated[Day, Field(description="The first day of the trip")],
    back: Annotated[Day, Field(description="The last day of the trip")],
) -> Receipt:
    """List day-by-day itineraries for a trip."""
    fitting = {
        code: itinerary
        for code, itinerary in agency.itineraries.items()
        if itinerary.destination == destination
        and depart <= min(itinerary.days)
        and max(itinerary.days) <= back
    }
    if not fitting:
        raise Rejected(
            _(
                "No itinerary for {destination} fits between {depart} and {back}.",
                destination=destination,
                depart=depart,
                back=back,
            )
        )
    rows = []
    for day in sorted({day for itinerary in fitting.values() for day in itinerary.days}):
        visits = {code: itinerary.days.get(day, "") for code, itinerary in fitting.items()}
        rows.append({_("Day"): day_and_month(day)} | visits)
    return Receipt(
        message=_("Itineraries for {destination}: {total}.", destination=destination, total=len(fitting)),
        rows=rows,
    )


@travel.action(says=_("Choose itinerary {itinerary}"), writes=True)
def choose_itinerary(agency: Agency, itinerary: RouteId) -> Receipt:
    """Settle on one itinerary. This replaces an earlier choice."""
    days = agency.itinerary(itinerary).days
    agency.chosen = itinerary
    rows = [{_("Day"): show(day), _("Visit"): place} for day, place in days.items()]
    return Receipt(message=_("Itinerary {itinerary} is chosen.", itinerary=itinerary), rows=rows)


@travel.action(says=_("Book hotels for {itinerary} at up to {max_per_night} JPY a night"), writes=True)
def book_hotels(
    agency: Agency,
    itinerary: RouteId,
    max_per_night: Annotated[
        Money,
        in_currency("JPY"),
        reads(_nightly),
        Field(title="Most per night", description="In Japanese yen"),
    ],
) -> Receipt:
    """Book the best hotel within a budget for each stop of an itinerary. This replaces earlier hotels."""
    stays = []
    for city in agency.itinerary(itinerary).stays:
        affordable = [stay for stay in agency.hotels if stay.city == city and stay.per_night <= max_per_night]
        if not affordable:
            raise Rejected(
                _(
                    "No hotel in {city} costs {max_per_night} JPY or less. Nothing was booked.",
                    city=city,
                    max_per_night=max_per_night,
                )
            )
        stays.append(max(affordable, key=lambda stay: stay.per_night))
    agency.booked_for, agency.booked = itinerary, stays
    return Receipt(
        message=_("Hotels for {itinerary} are booked.", itinerary=itinerary),
        rows=[stay.row() for stay in stays],
    )
