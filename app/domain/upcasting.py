"""Brings what an earlier release stored into today's form, as it is read. What is stored stays as it is."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from app.domain.base import Refused

Data = dict[str, Any]


def _edit_as_change(event: Data) -> Data:
    """An edit that holds the whole plan twice, as a change that touches every step."""

    def flattened(step: Data) -> Iterator[Data]:
        yield step | {"children": [child["id"] for child in step["children"]]}
        for child in step["children"]:
            yield from flattened(child)

    plans = {name: event.pop(name) for name in ("before", "after")}
    change = {name: list(flattened({"id": None, "children": plan["steps"]})) for name, plan in plans.items()}
    return event | {"change": change}


# Stored beside each event. Raise it when an event changes its shape or meaning, and add an upcaster below.
EVENT_VERSION = 2
# By an event's type and version, what turns it into the next version. A type that did not change needs none.
EVENT_UPCASTERS: dict[tuple[str, int], Callable[[Data], Data]] = {("plan_edited", 1): _edit_as_change}
# Settings whose default is not what Planlab did before they existed, each with the value that is.
FORMER_SETTINGS: Data = {"prompt_style": "original"}


def upcast_event(kind: str, version: int, text: str) -> str:
    """A stored event's JSON, in today's version."""
    if version > EVENT_VERSION:
        raise Refused(f"The data was written by a newer Planlab (event version {version}). Upgrade Planlab.")
    for older in range(version, EVENT_VERSION):
        if upcaster := EVENT_UPCASTERS.get((kind, older)):
            text = json.dumps(upcaster(json.loads(text)))
    return text


def upcast_study(data: Data) -> Data:
    """A stored study, with the settings that it lacks as they were before they existed.

    It names every setting that its release had, so one that it lacks is newer.
    """
    return data | {"settings": FORMER_SETTINGS | data.get("settings", {})}
