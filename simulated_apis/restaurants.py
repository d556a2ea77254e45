"""A restaurant guide that reserves tables and orders special meals."""

import re
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, ValidationInfo

from simulated_apis.dates import Day, Moment
from simulated_apis.display import decimal, show
from simulated_apis.phrases import _, option, options
from simulated_apis.service import Receipt, Record, Rejected, Service, World
from simulated_apis.values import Count, Name, Title, among, argument, in_units, one_of, other_argument

_DIETS = {"vegetarian": "veggie", "vegan": "plant.based", "gluten-free": "gluten.?free|no gluten"}


def _meals(value: object, info: ValidationInfo) -> str:
    """The number in “2 vegan meals”, if that is the diet of the order."""
    text = argument(value, info)
    for diet, others in _DIETS.items():
        spelled = re.compile(rf" ?\b({diet}|{others})\b", re.IGNORECASE)
        if spelled.search(text) and not spelled.search(other_argument("diet", info)):
            raise ValueError(_("“{text}” is not the diet of this order.", text=text))
        text = spelled.sub("", text)
    return text


Diet = Annotated[Literal["vegetarian", "vegan", "gluten-free"], one_of(**_DIETS)]
RestaurantName = Annotated[Title, among("at|restaurant"), Field(description="The restaurant's name")]
Cuisine = Annotated[Name, among("food|cuisine")]
ReservedDay = Annotated[Day, Field(description="The day of the reservation")]


class Restaurant(Record):
    area: Title
    cuisine: Name
    rating: Decimal
    diets: list[Diet] = Field(default_factory=list)
    seats: dict[datetime, int] = Field(description="The size of the table that is on offer at each time")


class Reservation(Record):
    restaurant: Title
    at: datetime
    people: int
    meals: dict[Diet, int] = Field(default_factory=dict)

    def details(self) -> dict[str, str]:
        meals = show(
            [
                _("{meals} {diet}", meals=count, diet=option(diet))
                for diet, count in sorted(self.meals.items())
            ]
        )
        return {
            _("Restaurant"): self.restaurant,
            _("When"): show(self.at),
            _("People"): str(self.people),
            _("Special meals"): meals or _("none"),
        }


class Guide(World):
    restaurants: dict[Title, Restaurant]
    reservations: list[Reservation] = Field(default_factory=list)

    def restaurant(self, name: str) -> Restaurant:
        if name not in self.restaurants:
            raise Rejected(_("There is no restaurant called “{name}”.", name=name))
        return self.restaurants[name]

    def reservations_at(self, name: str, day: date) -> list[Reservation]:
        return [
            reservation
            for reservation in self.reservations
            if (reservation.restaurant, reservation.at.date()) == (name, day)
        ]

    def reservation(self, name: str, day: date) -> Reservation:
        if not (reservations := self.reservations_at(name, day)):
            raise Rejected(_("You have no table at {restaurant} on {day}.", restaurant=name, day=day))
        return reservations[0]

    def free_tables(self, name: str, day: date) -> dict[datetime, int]:
        taken = {reservation.at for reservation in self.reservations_at(name, day)}
        offered = sorted(self.restaurant(name).seats.items())
        return {at: seats for at, seats in offered if at.date() == day and at not in taken}

    def facts(self) -> Iterator[str]:
        return (
            f"table reserved: {'; '.join(reservation.details().values())}"
            for reservation in self.reservations
        )

    def panel(self) -> list[Receipt]:
        tables = [
            Receipt(message=_("Reservation"), details=reservation.details())
            for reservation in self.reservations
        ]
        return tables or [Receipt(message=_("No table is reserved."))]


restaurants = Service("restaurants", Guide)


@restaurants.action(says=_("Search for restaurants in {area}"))
def search_restaurants(
    guide: Guide,
    area: Annotated[Title, among("in"), Field(description="The part of town")],
    cuisine: Annotated[Cuisine | None, Field(description="The kind of food")] = None,
) -> Receipt:
    """List the restaurants in a part of town, the best rated first."""
    areas = sorted({restaurant.area for restaurant in guide.restaurants.values()})
    if area not in areas:
        raise Rejected(_("The guide does not cover “{area}”. It covers: {areas}.", area=area, areas=areas))
    rows = [
        {
            _("Restaurant"): name,
            _("Cuisine"): restaurant.cuisine,
            _("Rating"): _("{rating} of 5", rating=decimal(f"{restaurant.rating:.1f}")),
        }
        for name, restaurant in sorted(guide.restaurants.items(), key=lambda entry: -entry[1].rating)
        if restaurant.area == area and cuisine in (None, restaurant.cuisine)
    ]
    return Receipt(message=_("Restaurants in {area}: {total}.", area=area, total=len(rows)), rows=rows)


@restaurants.action(says=_("Read the menu of {restaurant}"))
def get_menu(guide: Guide, restaurant: RestaurantName) -> Receipt:
    """Show what a restaurant cooks, and which special meals it offers."""
    place = guide.restaurant(restaurant)
    details = {_("Cuisine"): place.cuisine, _("Special meals"): options(place.diets) or _("none")}
    return Receipt(message=_("This is the menu of {restaurant}.", restaurant=restaurant), details=details)


@restaurants.action(says=_("List the free tables at {restaurant} on {date}"))
def list_free_tables(guide: Guide, restaurant: RestaurantName, date: Day) -> Receipt:
    """Show when a restaurant has a table on one day, and for how many people."""
    free = guide.free_tables(restaurant, date)
    rows = [{_("Free at"): show(at), _("Seats"): str(seats)} for at, seats in free.items()]
    return Receipt(
        message=_("Free tables at {restaurant}: {total}.", restaurant=restaurant, total=len(rows)), rows=rows
    )


@restaurants.action(says=_("List your reservations"))
def list_reservations(guide: Guide) -> Receipt:
    """Show every table that you have reserved."""
    rows = [reservation.details() for reservation in guide.reservations]
    return Receipt(message=_("Your reservations: {total}.", total=len(rows)), rows=rows)


@restaurants.action(says=_("Reserve a table for {people} at {restaurant} on {at}"), writes=True)
def reserve_table(
    guide: Guide,
    restaurant: RestaurantName,
    at: Annotated[Moment, Field(title="When", description="The day and time of the meal")],
    people: Annotated[
        Count,
        in_units("people|persons?|guests?"),
        among("a table|table|for|party of"),
        Field(description="How many are coming"),
    ],
) -> Receipt:
    """Reserve a table. Your other reservations stay as they are."""
    free = guide.free_tables(restaurant, at.date())
    if at.date() < guide.today:
        raise Rejected(_("{at} is in the past.", at=at))
    if guide.reservations_at(restaurant, at.date()):
        raise Rejected(
            _("You already have a table at {restaurant} on that day. Cancel it first.", restaurant=restaurant)
        )
    if at not in free:
        raise Rejected(_("{restaurant} has no free table on {at}.", restaurant=restaurant, at=at))
    if people > free[at]:
        raise Rejected(
            _("The free table at {restaurant} seats only {seats}.", restaurant=restaurant, seats=free[at])
        )
    reservation = Reservation(restaurant=restaurant, at=at, people=people)
    guide.reservations.append(reservation)
    return Receipt(
        message=_("Your table at {restaurant} is reserved.", restaurant=restaurant),
        details=reservation.details(),
    )


@restaurants.action(says=_("Order {diet} meals for {meals} at {restaurant} on {date}"), writes=True)
def order_meals(
    guide: Guide,
    restaurant: RestaurantName,
    date: ReservedDay,
    diet: Diet,
    meals: Annotated[
        Count, in_units("meals?"), BeforeValidator(_meals), Field(description="How many such meals")
    ],
) -> Receipt:
    """Order special meals for a reserved table. This replaces an earlier order for the same diet."""
    reservation = guide.reservation(restaurant, date)
    if diet not in guide.restaurant(restaurant).diets:
        raise Rejected(
            _(
                "{restaurant} does not cook {diet} meals. Your table there is still reserved.",
                restaurant=restaurant,
                diet=option(diet),
            )
        )
    reservation.meals[diet] = meals
    if sum(reservation.meals.values()) > reservation.people:
        raise Rejected(
            _("That is more meals than the {people} people at the table.", people=reservation.people)
        )
    return Receipt(message=_("The meals are ordered."), details=reservation.details())


@restaurants.action(says=_("Cancel the table at {restaurant} on {date}"), writes=True)
def cancel_reservation(guide: Guide, restaurant: RestaurantName, date: ReservedDay) -> Receipt:
    """Give up a reserved table, with any meals that were ordered for it."""
    reservation = guide.reservation(restaurant, date)
    guide.reservations.remove(reservation)
    return Receipt(message=_("The reservation is cancelled."), details=reservation.details())
