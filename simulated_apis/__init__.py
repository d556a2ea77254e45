"""Simulated services, and the names needed to declare one. These names are Planlab's public Python API."""

from simulated_apis.dates import Day, Moment, TimeOfDay, Weekdays
from simulated_apis.display import show
from simulated_apis.phrases import _
from simulated_apis.service import Receipt, Rejected, Service, World
from simulated_apis.values import Count, Digits, Lines, Money, Name, Text

__all__ = [
    "Count",
    "Day",
    "Digits",
    "Lines",
    "Moment",
    "Money",
    "Name",
    "Receipt",
    "Rejected",
    "Service",
    "Text",
    "TimeOfDay",
    "Weekdays",
    "World",
    "_",
    "show",
]
