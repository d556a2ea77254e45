"""A courier that tracks parcels, changes their delivery and settles claims."""

from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from simulated_apis.amounts import Dollars
from simulated_apis.dates import Day, Moment, TimeOfDay, Weekdays
from simulated_apis.display import show, usd
from simulated_apis.phrases import WEEK, _, options
from simulated_apis.service import Receipt, Record, Rejected, Service, World
from simulated_apis.values import Code, Title, among

TrackingNumber = Annotated[
    Code, among(r"parcel|tracking|number|no\."), Field(description="The tracking number")
]
PointName = Annotated[
    Title, among("to|at|pick-?up point"), Field(title="Pickup point", description="The pickup point's name")
]

_STATUSES: dict[str, str] = {
    "on its way": _("on its way"),
    "held at customs": _("held at customs"),
    "lost": _("lost"),
    "delivered": _("delivered"),
}


class Point(Record):
    distance: str
    days: Weekdays
    opens: TimeOfDay
    closes: TimeOfDay

    @property
    def hours(self) -> str:
        return _(
            "{opens} to {closes} on {days}", opens=self.opens, closes=self.closes, days=options(self.days)
        )


class Parcel(Record):
    contents: str
    status: Literal["on its way", "held at customs", "lost", "delivered"] = "on its way"
    earliest: date = Field(description="The day on which it arrives, unless another is chosen")
    insured: Decimal = Decimal(0)
    fee: Decimal = Decimal(0)
    chosen_day: date | None = None
    point: Title | None = None
    collection: datetime | None = None
    claimed: Decimal | None = None

    def details(self) -> dict[str, str]:
        details: dict[str, str] = {_("Contents"): self.contents, _("Status"): _STATUSES[self.status]}
        if self.status == "on its way":
            details[_("Arrives")] = show(self.chosen_day or self.earliest)
            details[_("Goes to")] = self.point or _("your home")
        if self.collection:
            details[_("Collection")] = show(self.collection)
        if self.status == "held at customs":
            details[_("Customs fee")] = usd(self.fee)
        if self.insured:
            details[_("Insured for")] = usd(self.insured)
        if self.claimed:
            details[_("Claimed")] = usd(self.claimed)
        return {name: value for name, value in details.items() if value}


class Courier(World):
    parcels: dict[Code, Parcel]
    points: dict[Title, Point] = Field(default_factory=dict)

    def parcel(self, number: str, status: str | None = None) -> Parcel:
        if number not in self.parcels:
            raise Rejected(_("There is no parcel with the tracking number {number}.", number=number))
        if status and (actual := self.parcels[number].status) != status:
            raise Rejected(
                _(
                    "That needs a parcel that is {needed}, and {parcel} is {status}.",
                    needed=_STATUSES[status],
                    parcel=number,
                    status=_STATUSES[actual],
                )
            )
        return self.parcels[number]

    def point(self, name: str) -> Point:
        if name not in self.points:
            raise Rejected(_("There is no pickup point called “{name}”.", name=name))
        return self.points[name]

    def facts(self) -> Iterator[str]:
        for number, parcel in self.parcels.items():
            yield from (f"{number} {name.lower()}: {value}" for name, value in parcel.details().items())

    def panel(self) -> list[Receipt]:
        return [
            Receipt(message=_("Parcel {parcel}", parcel=number), details=parcel.details())
            for number, parcel in self.parcels.items()
        ]


parcels = Service("parcels", Courier)


@parcels.action(says=_("List your parcels"))
def list_parcels(courier: Courier) -> Receipt:
    """Show the tracking number of every parcel that was sent to you."""
    rows = [
        {_("Parcel"): number, _("Contents"): parcel.contents} for number, parcel in courier.parcels.items()
    ]
    return Receipt(message=_("Your parcels: {total}.", total=len(rows)), rows=rows)


@parcels.action(says=_("Track parcel {parcel}"))
def track_parcel(courier: Courier, parcel: TrackingNumber) -> Receipt:
    """Show how things stand with a parcel."""
    shipment = courier.parcel(parcel)
    return Receipt(
        message=_("Parcel {parcel} is {status}.", parcel=parcel, status=_STATUSES[shipment.status]),
        details=shipment.details(),
    )


@parcels.action(says=_("List the pickup points"))
def list_pickup_points(courier: Courier) -> Receipt:
    """List the places near your home where a parcel can wait for you."""
    rows = [
        {_("Pickup point"): name, _("Distance"): point.distance} for name, point in courier.points.items()
    ]
    return Receipt(message=_("Pickup points nearby: {total}.", total=len(rows)), rows=rows)


@parcels.action(says=_("Look up the opening hours of {point}"))
def get_opening_hours(courier: Courier, point: PointName) -> Receipt:
    """Show when a pickup point is open."""
    return Receipt(message=_("{point} is open from {hours}.", point=point, hours=courier.point(point).hours))


@parcels.action(says=_("Redirect parcel {parcel} to {point}"), writes=True)
def redirect_parcel(courier: Courier, parcel: TrackingNumber, point: PointName) -> Receipt:
    """Send a parcel to a pickup point. This replaces an earlier choice of place or day."""
    shipment = courier.parcel(parcel, "on its way")
    courier.point(point)
    if shipment.point != point:
        shipment.point, shipment.chosen_day, shipment.collection = point, None, None
    return Receipt(
        message=_("Parcel {parcel} is redirected to {point}.", parcel=parcel, point=point),
        details=shipment.details(),
    )


@parcels.action(says=_("Collect parcel {parcel} from {point} on {at}"), writes=True)
def book_collection(
    courier: Courier,
    parcel: TrackingNumber,
    point: PointName,
    at: Annotated[Moment, Field(title="When", description="The day and time at which you will come")],
) -> Receipt:
    """Book a time to collect a parcel from the pickup point that it goes to."""
    shipment, place = courier.parcel(parcel, "on its way"), courier.point(point)
    if shipment.point != point:
        raise Rejected(
            _(
                "Parcel {parcel} goes to {place}, not to {point}.",
                parcel=parcel,
                place=shipment.point or _("your home"),
                point=point,
            )
        )
    if at.date() < (first := max(shipment.earliest, courier.today)):
        raise Rejected(_("Parcel {parcel} cannot be collected before {first}.", parcel=parcel, first=first))
    if WEEK[at.weekday()] not in place.days or not place.opens <= at.time() < place.closes:
        raise Rejected(_("{point} is closed then. It is open from {hours}.", point=point, hours=place.hours))
    shipment.collection = at
    return Receipt(message=_("The collection is booked."), details=shipment.details())


@parcels.action(says=_("Deliver parcel {parcel} to your home on {date}"), writes=True)
def reschedule_delivery(
    courier: Courier, parcel: TrackingNumber, date: Annotated[Day, Field(description="The new day")]
) -> Receipt:
    """Have a parcel brought to your home on a chosen day. This replaces an earlier choice of place or day."""
    shipment = courier.parcel(parcel, "on its way")
    if date < (first := max(shipment.earliest, courier.today)):
        raise Rejected(_("Parcel {parcel} cannot arrive before {first}.", parcel=parcel, first=first))
    if WEEK[date.weekday()] == "Sunday":
        raise Rejected(_("There are no deliveries on Sundays."))
    shipment.point, shipment.chosen_day, shipment.collection = None, date, None
    return Receipt(message=_("The delivery is rescheduled."), details=shipment.details())


@parcels.action(says=_("Pay {amount} USD in customs fees for parcel {parcel}"), writes=True)
def pay_customs(courier: Courier, parcel: TrackingNumber, amount: Dollars) -> Receipt:
    """Pay the fee on a parcel that is held at customs, so that it travels on."""
    shipment = courier.parcel(parcel, "held at customs")
    if amount != shipment.fee:
        raise Rejected(
            _("The fee is {fee}, and must be paid exactly. Nothing was paid.", fee=usd(shipment.fee))
        )
    shipment.status = "on its way"
    return Receipt(
        message=_("Paid {amount}. The parcel is released.", amount=usd(amount)), details=shipment.details()
    )


@parcels.action(says=_("Claim {amount} USD for parcel {parcel}"), writes=True)
def file_claim(courier: Courier, parcel: TrackingNumber, amount: Dollars) -> Receipt:
    """Claim money for a lost parcel, up to its insured value. A parcel can be claimed for only once."""
    shipment = courier.parcel(parcel, "lost")
    if shipment.claimed:
        raise Rejected(
            _(
                "You have already claimed {claimed} for parcel {parcel}.",
                claimed=usd(shipment.claimed),
                parcel=parcel,
            )
        )
    if amount > shipment.insured:
        raise Rejected(
            _("Parcel {parcel} is insured for only {insured}.", parcel=parcel, insured=usd(shipment.insured))
        )
    shipment.claimed = amount
    return Receipt(message=_("The claim is accepted."), details=shipment.details())
