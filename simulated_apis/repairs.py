"""A help desk that books home visits by appliance repair shops."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, ValidationInfo

from simulated_apis.dates import Moment
from simulated_apis.display import show
from simulated_apis.phrases import _, option, options
from simulated_apis.service import Receipt, Record, Rejected, Service, World
from simulated_apis.values import Name, among, argument, one_of, reads


def _model_number(text: str) -> str:
    """The model number, without the brand or the kind of appliance that people put around it."""
    words = re.sub(r"""[,;:#()"“”]""", " ", text)
    # A letter on its own belongs to the number, as in “X 800 H”.
    joined = re.sub(r"(?<![\w'])(?!a )([A-Za-z]) (?=\d)", r"\1", words)
    joined = re.sub(r"(?<=\d) (?=[A-Za-z]\b)", "", joined)
    numbered = [word.strip(".!?'") for word in joined.split() if re.search(r"\d", word)]
    number = numbered[0] if len(numbered) == 1 else text
    return number.replace("-", "").upper()


def _shop_code(value: object, info: ValidationInfo) -> str:
    """A shop's code. The list of shops gives each a code and a name, and either will do, or both."""
    text = argument(value, info)
    world = (info.context or {}).get("world") or {}
    named = []
    for code, shop in world.get("shops", {}).items():
        spellings = (code, shop["name"], code + shop["name"], shop["name"] + code)
        if _letters(text) in map(_letters, spellings):
            named.append(code)
    return named[0] if len(named) == 1 else re.sub("[ -]", "", text).capitalize()


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text).casefold()


Appliance = Annotated[
    Literal["tv", "fridge", "washer", "oven"],
    one_of(
        tv="tvs|televisions?|telly",
        fridge="refrigerator",
        washer="washers|washing.machine",
        oven="cooker|stove",
    ),
]
Problem = Annotated[
    Literal["screen", "power", "sound", "leak", "other"],
    one_of(
        screen="display|picture", power="", sound="audio|noise", leak="leaking|leaks|leaky|leakage", other=""
    ),
]
ShopId = Annotated[str, BeforeValidator(_shop_code)]
Brand = Annotated[Name, among("brand|tv|television|fridge|washer|washing machine|oven")]


class Shop(Record):
    name: str
    brand: Name
    fixes: list[Appliance]
    distance: str


class Booking(Record):
    shop: str
    appliance: Appliance
    model: str
    problem: Problem
    at: datetime

    def details(self) -> dict[str, str]:
        return {
            _("Shop"): self.shop,
            _("Repair"): _(
                "{model} {appliance}, {problem}",
                model=self.model,
                appliance=option(self.appliance),
                problem=option(self.problem),
            ),
            _("Visit"): show(self.at),
        }


class HelpDesk(World):
    customer: dict[str, str]
    shops: dict[ShopId, Shop]
    bookings: list[Booking] = Field(default_factory=list)

    def facts(self) -> Iterator[str]:
        for booking in self.bookings:
            yield f"repair booked: {'; '.join(booking.details().values())}"

    def panel(self) -> list[Receipt]:
        visits = [Receipt(message=_("Repair visit"), details=booking.details()) for booking in self.bookings]
        return visits or [Receipt(message=_("No repair is booked."))]


repairs = Service("repairs", HelpDesk)


@repairs.action(says=_("Look up your contact details"))
def get_customer(desk: HelpDesk) -> Receipt:
    """Get the customer's name, address and phone number."""
    usual: dict[str, str] = {name: name for name in (_("Name"), _("Address"), _("Phone"))}
    details = {usual.get(name, name): value for name, value in desk.customer.items()}
    return Receipt(message=_("Found your details."), details=details)


@repairs.action(says=_("Find repair shops for {brand}"))
def find_repair_shops(
    desk: HelpDesk, brand: Annotated[Brand, Field(description="Who made the appliance")]
) -> Receipt:
    """List the nearby shops that repair a brand."""
    rows = [
        {
            _("Shop"): code,
            _("Name"): shop.name,
            _("Repairs"): options(shop.fixes),
            _("Distance"): shop.distance,
        }
        for code, shop in desk.shops.items()
        if shop.brand == brand
    ]
    if not rows:
        raise Rejected(_("No shop nearby repairs the brand “{brand}”.", brand=brand))
    return Receipt(message=_("Shops that repair {brand}: {total}.", brand=brand, total=len(rows)), rows=rows)


@repairs.action(says=_("Book {shop} to repair the {model} {appliance} on {at}"), writes=True)
def book_repair(
    desk: HelpDesk,
    shop: Annotated[ShopId, among("shop|code"), Field(description="The shop's code, from the list of shops")],
    appliance: Appliance,
    model: Annotated[str, reads(_model_number), Field(description="The model number")],
    problem: Problem,
    at: Annotated[Moment, Field(title="Visit", description="The day and time of the visit")],
) -> Receipt:
    """Book a repair visit."""
    if shop not in desk.shops:
        raise Rejected(_("There is no shop with the code {shop}.", shop=shop))
    if appliance not in desk.shops[shop].fixes:
        raise Rejected(
            _(
                "Shop {shop} repairs only: {appliances}.",
                shop=shop,
                appliances=options(desk.shops[shop].fixes),
            )
        )
    if at.date() < desk.today:
        raise Rejected(_("{at} is in the past.", at=at))
    booking = Booking(shop=shop, appliance=appliance, model=model, problem=problem, at=at)
    desk.bookings.append(booking)
    number = f"RP-{7300 + len(desk.bookings)}"
    return Receipt(
        message=_("The repair is booked."), details={_("Booking number"): number} | booking.details()
    )
