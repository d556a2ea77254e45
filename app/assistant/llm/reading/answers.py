"""Reads the answer in a model's reply. One that cannot be read is `Refused`."""

from contextlib import suppress
from typing import TypeVar, get_origin

from pydantic import BaseModel, JsonValue
from pydantic_core import from_json

from app.assistant.llm.chat import Completion
from app.assistant.llm.reading.calls import calls_in, decoded
from app.assistant.llm.reading.json_text import is_json, json_in, strip_thoughts, too_long
from app.domain.base import Refused

M = TypeVar("M", bound=BaseModel)


def answer_in(completion: Completion) -> str:
    """The reply's text, without the model's thoughts."""
    if completion.refused:
        raise Refused("The assistant declined to answer.")
    if completion.cut_off:
        raise Refused("The assistant's answer broke off before its end.")
    answer = strip_thoughts(completion.text)
    if not answer.strip():
        raise Refused("The assistant gave no usable answer.")
    return answer


def read(kind: type[M], completion: Completion, what: str) -> M:
    """The one answer of this kind among any chatter. Of two that differ, neither counts."""
    answer = answer_in(completion)
    if too_long(answer):
        raise Refused(f"The assistant's answer was too long to be {what}.")
    found: list[M] = []
    alone = is_json(answer)
    for text in json_in(answer):
        with suppress(ValueError):
            found.append(kind.model_validate(_fitted(kind, from_json(text, allow_inf_nan=False), alone)))
    if not found or any(each != found[0] for each in found):
        raise Refused(f"The assistant's answer could not be read as {what}.")
    return found[0]


def _fitted(kind: type[BaseModel], value: JsonValue, alone: bool) -> JsonValue:
    """The value in the shape of `kind`, whose field `call` or `calls` takes calls in any usual form."""
    fields, beside = kind.model_fields, value if isinstance(value, dict) else {}
    if "calls" in fields:
        return beside | {"calls": calls_in(value)}
    if "call" in fields:
        (call,) = calls_in(value)
        return beside | {"call": call}
    if beside.keys() == {"name", "arguments"}:
        return _fitted(kind, decoded(beside["arguments"]), alone)
    if not isinstance(value, list):
        return value
    needed = [name for name, field in fields.items() if field.is_required()]
    if len(value) == 1 and isinstance(only := value[0], dict):
        if only.keys() == {"name", "arguments"}:
            return _fitted(kind, only, alone)
        if only.keys() >= set(needed):
            return only
    # Among prose, a list of words in brackets need not be the answer.
    is_answer = alone or all(isinstance(each, dict) for each in value)
    if is_answer and len(needed) == 1 and get_origin(fields[needed[0]].annotation) is list:
        return {needed[0]: value}
    return value
