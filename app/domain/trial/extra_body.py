"""Further fields for the body of a model call. They are kept as JSON text, which no form or file alters."""

import json
from collections.abc import Mapping
from contextlib import suppress

from pydantic import JsonValue
from pydantic_core import from_json

MAX_CHARACTERS = 4_000
# Each of these is a setting of its own.
PARAMETERS = {"temperature", "top_p", "max_tokens", "max_completion_tokens", "reasoning_effort", "seed"}
_RESERVED = {"model", "messages", "stream", "response_format"}


def as_text(given: object) -> object:
    """The fields as JSON text, where a study file gives them as a mapping."""
    if isinstance(given, Mapping):
        return json.dumps(_typed(given), ensure_ascii=False)
    return given


def checked(text: str) -> str:
    """The text in one spelling. Raises ValueError unless a model call can carry these fields."""
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"this has more than {MAX_CHARACTERS:,} characters")
    fields = fields_in(text)
    if reserved := fields.keys() & _RESERVED:
        raise ValueError(f"Planlab sets {min(reserved)} itself, so leave it out")
    if settings := fields.keys() & PARAMETERS:
        raise ValueError(f"{min(settings)} has a setting of its own; use that")
    return json.dumps(fields, ensure_ascii=False, allow_nan=False)


def fields_in(text: str) -> dict[str, JsonValue]:
    with suppress(ValueError):
        if isinstance(fields := from_json(text, allow_inf_nan=False), dict):
            return fields
    raise ValueError('give a JSON object, with straight double quotes, like {"top_k": 20}')


def _typed(value: object) -> object:
    """A file's value with its numbers and truth values as such. They arrive as text."""
    if isinstance(value, Mapping):
        return {name: _typed(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return list(map(_typed, value))
    if isinstance(value, str):
        with suppress(ValueError):
            if isinstance(parsed := from_json(value.lower(), allow_inf_nan=False), int | float):
                return parsed
    return value
