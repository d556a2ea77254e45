"""What the task form calls things, in a researcher's words."""

from app.domain.base import counted
from simulated_apis.display import label

_SERVICES = {
    "alarms": "Alarm clock",
    "banking": "Bank",
    "calendar": "Calendar",
    "flights": "Flights",
    "mail": "E-mail",
    "parcels": "Parcel delivery",
    "repairs": "Repair shops",
    "restaurants": "Restaurants",
    "shop": "Online shop",
    "travel": "Travel agency",
}
ACTION_RISKS = {"0": "0: harmless", "1": "1", "2": "2", "3": "3", "4": "4", "5": "5: gravest"}
# In the built-in worlds, by a mapping's name: the headings of its keys and, if they are plain, of its values.
MAPPING_HEADINGS = {
    "accounts": ("Account number", ""),
    "addresses": ("Name", "Address"),
    "alarms": ("Day", "Times"),
    "balances": ("Currency", "Balance"),
    "basket": ("Product", "Quantity"),
    "cards": ("Card number", ""),
    "contacts": ("Name", "Busy times"),
    "customer": ("Detail", "Value"),
    "days": ("Day", "Programme"),
    "dollar_value": ("Currency", "Worth in USD"),
    "events": ("Title", ""),
    "fares": ("Cabin", "Fare"),
    "flights": ("Flight", ""),
    "items": ("Product", "Quantity"),
    "itineraries": ("Code", ""),
    "meals": ("Diet", "Meals"),
    "messages": ("Number", ""),
    "orders": ("Number", ""),
    "parcels": ("Tracking number", ""),
    "products": ("Number", ""),
    "seats": ("Time", "Seats"),
    "shops": ("Code", ""),
}


def service_name(name: str) -> str:
    return _SERVICES.get(name) or label(name)


def counted_or_none(count: int, noun: str) -> str:
    """Like “1 rule” or “3 rules”, and “None” for 0."""
    return counted(count, noun) if count else "None"
