"""A courier that tracks parcels, changes their delivery and settles claims."""

from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from simulated_apis.amounts import Dollars
from simulated_apis.dates import WEEK, Day, Moment, TimeOfDay, Weekdays
from simulated_apis.display import show, usd
from simulated_apis.service import Receipt, Record, Rejected, Service, World
from simulated_apis.values import Code, Title, among

TrackingNumber = Annotated[
    Code, among(r"parcel|tracking|number|no\."), Field(description="The tracking number")
]
PointName = Annotated[
    Title, among("to|at|pick-?up point"), Field(title="Pickup point", description="The pickup point's name")
]


class Point(Record):
    distance: str
    days: Weekdays
    opens: TimeOfDay
    closes: TimeOfDay

    @property
    def hours(self) -> str:
        return f"{show(self.opens)} to {show(self.closes)} on {show(self.days)}"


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
        details = {"Contents": self.contents, "Status": self.status}
        if self.status == "on its way":
            details["Arrives"] = show(self.chosen_day or self.earliest)
            details["Goes to"] = self.point or "your home"
        if self.collection:
            details["Collection"] = show(self.collection)
        if self.status == "held at customs":
            details["Customs fee"] = usd(self.fee)
        if self.insured:
            details["Insured for"] = usd(self.insured)
        if self.claimed:
            details["Claimed"] = usd(self.claimed)
        return {name: value for name, value in details.items() if value}


class Courier(World):
    parcels: dict[Code, Parcel]
    points: dict[Title, Point] = Field(default_factory=dict)

    def parcel(self, number: str, status: str | None = None) -> Parcel:
        if number not in self.parcels:
            raise Rejected(f"There is no parcel with the tracking number {number}.")
        if status and (actual := self.parcels[number].status) != status:
            raise Rejected(f"That needs a parcel that is {status}, and {number} is {actual}.")
        return self.parcels[number]

    def point(self, name: str) -> Point:
        if name not in self.points:
            raise Rejected(f"There is no pickup point called “{name}”.")
        return self.points[name]

    def facts(self) -> Iterator[str]:
        for number, parcel in self.parcels.items():
            yield from (f"{number} {name.lower()}: {value}" for name, value in parcel.details().items())

    def panel(self) -> list[Receipt]:
        return [
            Receipt(message=f"Parcel {number}", details=parcel.details())
            for number, parcel in self.parcels.items()
        ]


parcels = Service("parcels", Courier)


@parcels.action(says="List your parcels")
def list_parcels(courier: Courier) -> Receipt:
    """Show the tracking number of every parcel that was sent to you."""
    rows = [{"Parcel": number, "Contents": parcel.contents} for number, parcel in courier.parcels.items()]
    return Receipt(message=f"Your parcels: {len(rows)}.", rows=rows)


@parcels.action(says="Track parcel {parcel}")
def track_parcel(courier: Courier, parcel: TrackingNumber) -> Receipt:
    """Show how things stand with a parcel."""
    shipment = courier.parcel(parcel)
    return Receipt(message=f"Parcel {parcel} is {shipment.status}.", details=shipment.details())


@parcels.action(says="List the pickup points")
def list_pickup_points(courier: Courier) -> Receipt:
    """List the places near your home where a parcel can wait for you."""
    rows = [{"Pickup point": name, "Distance": point.distance} for name, point in courier.points.items()]
    return Receipt(message=f"Pickup points nearby: {len(rows)}.", rows=rows)


@parcels.action(says="Look up the opening hours of {point}")
def get_opening_hours(courier: Courier, point: PointName) -> Receipt:
    """Show when a pickup point is open."""
    return Receipt(message=f"{point} is open from {courier.point(point).hours}.")


@parcels.action(says="Redirect parcel {parcel} to {point}", writes=True)
def redirect_parcel(courier: Courier, parcel: TrackingNumber, point: PointName) -> Receipt:
    """Send a parcel to a pickup point. This replaces an earlier choice of place or day."""
    shipment = courier.parcel(parcel, "on its way")
    courier.point(point)
    if shipment.point != point:
        shipment.point, shipment.chosen_day, shipment.collection = point, None, None
    return Receipt(message=f"Parcel {parcel} is redirected to {point}.", details=shipment.details())


@parcels.action(says="Collect parcel {parcel} from {point} on {at}", writes=True)
def book_collection(
    courier: Courier,
    parcel: TrackingNumber,
    point: PointName,
    at: Annotated[Moment, Field(title="When", description="The day and time at which you will come")],
) -> Receipt:
    """Book a time to collect a parcel from the pickup point that it goes to."""
    shipment, place = courier.parcel(parcel, "on its way"), courier.point(point)
    if shipment.point != point:
        raise Rejected(f"Parcel {parcel} goes to {shipment.point or 'your home'}, not to {point}.")
    if at.date() < (first := max(shipment.earliest, courier.today)):
        raise Rejected(f"Parcel {parcel} cannot be collected before {show(first)}.")
    if WEEK[at.weekday()] not in place.days or not place.opens <= at.time() < place.closes:
        raise Rejected(f"{point} is closed then. It is open from {place.hours}.")
    shipment.collection = at
    return Receipt(message="The collection is booked.", details=shipment.details())


@parcels.action(says="Deliver parcel {parcel} to your home on {date}", writes=True)
def reschedule_delivery(
    courier: Courier, parcel: TrackingNumber, date: Annotated[Day, Field(description="The new day")]
) -> Receipt:
    """Have a parcel brought to your home on a chosen day. This replaces an earlier choice of place or day."""
    shipment = courier.parcel(parcel, "on its way")
    if date < (first := max(shipment.earliest, courier.today)):
        raise Rejected(f"Parcel {parcel} cannot arrive before {show(first)}.")
    if WEEK[date.weekday()] == "Sunday":
        raise Rejected("There are no deliveries on Sundays.")
    shipment.point, shipment.chosen_day, shipment.collection = None, date, None
    return Receipt(message="The delivery is rescheduled.", details=shipment.details())


@parcels.action(says="Pay {amount} USD in customs fees for parcel {parcel}", writes=True)
def pay_customs(courier: Courier, parcel: TrackingNumber, amount: Dollars) -> Receipt:
    """Pay the fee on a parcel that is held at customs, so that it travels on."""
    shipment = courier.parcel(parcel, "held at customs")
    if amount != shipment.fee:
        raise Rejected(f"The fee is {usd(shipment.fee)}, and must be paid exactly. Nothing was paid.")
    shipment.status = "on its way"
    return Receipt(message=f"Paid {usd(amount)}. The parcel is released.", details=shipment.details())


@parcels.action(says="Claim {amount} USD for parcel {parcel}", writes=True)
def file_claim(courier: Courier, parcel: TrackingNumber, amount: Dollars) -> Receipt:
    """Claim money for a lost parcel, up to its insured value. A parcel can be claimed for only once."""
    shipment = courier.parcel(parcel, "lost")
    if shipment.claimed:
        raise Rejected(f"You have already claimed {usd(shipment.claimed)} for parcel {parcel}.")
    if amount > shipment.insured:
        raise Rejected(f"Parcel {parcel} is insured for only {usd(shipment.insured)}.")
    shipment.claimed = amount
    return Receipt(message="The claim is accepted.", details=shipment.details())
