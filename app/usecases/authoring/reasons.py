"""Which of pydantic's errors to tell an author, and where in the data each lies."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import get_args

from pydantic import BaseModel
from pydantic_core import ErrorDetails

from app.domain.base import Value
from app.domain.faults import FaultAt, Location
from app.domain.reasons import plain_reason
from app.domain.settings import Settings

# Where a value may be of several types, pydantic names each as if it were a field.
_TYPE_NAME = re.compile(r"str|int|float|bool|decimal|none|constrained-\w+|[\w-]+\[.*\]")


def reason_for(error: ErrorDetails, known_fields: Sequence[str] = ()) -> str:
    """A validation error in an author's words. A misspelt field gets the closest of `known_fields`."""
    if error["type"] == "extra_forbidden":
        close = get_close_matches(str(error["loc"][-1]).lower(), known_fields, n=1, cutoff=0.75)
        return f"there is no such field; did you mean {close[0]}?" if close else "there is no such field"
    return plain_reason(error)


def cause_among(errors: Sequence[ErrorDetails], model: type[BaseModel] = Value) -> tuple[Location, str]:
    """The one fault to tell. A misspelt field is also a missing one, and the misspelling is the cause."""
    cause = next((error for error in errors if error["type"] == "extra_forbidden"), errors[0])
    missing = [str(error["loc"][-1]) for error in errors if error["type"] == "missing"]
    location = locations_of(cause)[0]
    return location, reason_for(cause, [*missing, *_fields_beside(location, model)])


def _fields_beside(location: Location, model: type[BaseModel]) -> list[str]:
    """The fields that could stand in the place of a location's last."""
    models = [model]
    for key in location[:-1]:
        fields = [field for one in models for name, field in one.model_fields.items() if name == key]
        if fields:
            models = [inner for field in fields for inner in _models_in(field.annotation)]
    if location[:1] == ("factors",) and "levels" in location:
        # To its factor, a level's settings are a plain mapping.
        models = [Settings]
    return [name for one in models for name in one.model_fields]


def _models_in(annotation: object) -> list[type[BaseModel]]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [annotation]
    return [model for inner in get_args(annotation) for model in _models_in(inner)]


def is_side_effect(error: ErrorDetails) -> bool:
    """Whether a list counts as too short only because its entries are faulty."""
    return error["type"] == "too_short" and len(error["input"]) >= error.get("ctx", {})["min_length"]


def locations_of(error: ErrorDetails) -> list[Location]:
    """Where an error lies in the data, and then where else, if it is one between several values."""
    location: Location = ()
    rest = error["loc"]
    # Pydantic adds each page's kind, but the data has no such level.
    while rest[:1] == ("pages",) and len(rest) > 2:
        location, rest = location + rest[:2], rest[3:]
    location += tuple(key for key in rest if not _TYPE_NAME.fullmatch(str(key)))
    context = error.get("ctx", {})
    if error["type"].startswith("union_tag"):
        return [(*location, "kind")]
    if isinstance(cause := context.get("error"), FaultAt):
        return [(*location, *inside) for inside in (cause.location, *cause.also)]
    return [location]
