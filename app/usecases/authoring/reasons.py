"""What pydantic finds wrong with some data: in an author's words, and at its place in the data."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import get_args

from pydantic import BaseModel
from pydantic_core import ErrorDetails

from app.domain.base import Value
from app.domain.faults import FaultAt, Location
from app.domain.settings import Settings

NEEDED = "this is needed"
_FIELDS = "this should be a set of fields, like `name: value`"
_LIST = "this should be a list"
_WHOLE_NUMBER = "this should be a whole number, like 3"
_NUMBER = "this should be a number, like 2 or 0.5"
_YES_OR_NO = "this should be true or false"
# By the error's type. What stands in braces comes from its context.
_REASONS = {
    "missing": NEEDED,
    "string_too_short": NEEDED,
    "union_tag_not_found": NEEDED,
    "too_short": "this needs at least {min_length}",
    "too_long": "this can have at most {max_length}",
    "string_too_long": "this can have at most {max_length} characters",
    "greater_than": "this should be more than {gt}",
    "greater_than_equal": "this should be {ge} or more",
    "less_than": "this should be less than {lt}",
    "less_than_equal": "this should be {le} or less",
    "decimal_max_places": "this can have at most {decimal_places} decimals",
    "decimal_max_digits": "this can have at most {max_digits} digits",
    "decimal_whole_digits": "this can have at most {whole_digits} digits before the point",
    "literal_error": "this should be {expected}",
    "enum": "this should be {expected}",
    "union_tag_invalid": "this should be one of {expected_tags}",
    "string_type": "this should be text; put quotes around it if it has a colon or begins with a bracket",
    "string_pattern_mismatch": "this is not written in the way that is needed here",
    **dict.fromkeys(("model_type", "dict_type", "model_attributes_type", "dataclass_type"), _FIELDS),
    **dict.fromkeys(("tuple_type", "list_type", "set_type", "frozen_set_type"), _LIST),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float", "int_parsing_size"), _WHOLE_NUMBER),
    **dict.fromkeys(("float_type", "float_parsing", "decimal_type", "decimal_parsing"), _NUMBER),
    **dict.fromkeys(("bool_type", "bool_parsing"), _YES_OR_NO),
    "finite_number": _NUMBER,
}
# By how the type begins, since each of these has many.
_REASONS_BY_FAMILY = {
    "datetime": "this should be a date and a time, like 2026-03-04 09:30",
    "date": "this should be a date, like 2026-03-04",
    "time": "this should be a time, like 09:30",
    "url": "this should be an address, like https://example.org",
}
# Where a value may be of several types, pydantic names each as if it were a field.
_TYPE_NAME = re.compile(r"str|int|float|bool|decimal|none|constrained-\w+|[\w-]+\[.*\]")


def reason_for(error: ErrorDetails, known_fields: Sequence[str] = ()) -> str:
    """A validation error in an author's words. A misspelt field gets the closest of `known_fields`."""
    kind = error["type"]
    if kind == "extra_forbidden":
        close = get_close_matches(str(error["loc"][-1]).lower(), known_fields, n=1, cutoff=0.75)
        return f"there is no such field; did you mean {close[0]}?" if close else "there is no such field"
    if error["input"] is None and kind != "value_error" and _REASONS.get(kind) not in (_FIELDS, _LIST):
        return NEEDED
    if kind == "too_long" and isinstance(error["input"], str):
        return f"this can have at most {error.get('ctx', {})['max_length']:,} characters"
    if kind in _REASONS:
        return _REASONS[kind].format_map(
            {name: _plain(value) for name, value in error.get("ctx", {}).items()}
        )
    return _REASONS_BY_FAMILY.get(kind.partition("_")[0]) or error["msg"].removeprefix("Value error, ")


def _plain(value: object) -> str:
    if isinstance(value, int | float):
        return f"{value:,}".removesuffix(".0")
    return str(value).replace("'", "")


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
