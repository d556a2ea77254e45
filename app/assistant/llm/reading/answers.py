"""Reads the answer in a model's reply. One that cannot be read raises `NoAnswer`."""

from contextlib import suppress
from typing import Literal, TypeVar, get_origin

from pydantic import BaseModel, JsonValue
from pydantic_core import from_json

from app.assistant.llm.chat import Completion
from app.assistant.llm.reading.calls import calls_in, decoded
from app.assistant.llm.reading.json_text import is_json, json_in, strip_thoughts, too_long
from app.domain.base import Refused
from app.domain.trial.predictions import SENTENCES

M = TypeVar("M", bound=BaseModel)
Fault = Literal["declined", "cut_off", "empty", "too_long", "unreadable"]


class NoAnswer(Refused):
    """A reply that holds no usable answer. `fault` says why, for a log that keeps codes."""

    def __init__(self, fault: Fault, message: str) -> None:
        super().__init__(message)
        self.fault = fault


def answer_in(completion: Completion) -> str:
    """The reply's text, without the model's thoughts."""
    if completion.refused:
        raise NoAnswer("declined", SENTENCES["declined"])
    if completion.cut_off:
        raise NoAnswer("cut_off", SENTENCES["cut_off"])
    answer = strip_thoughts(completion.text)
    if not answer.strip():
        raise NoAnswer("empty", SENTENCES["empty"])
    return answer


def as_message(value: object) -> str:
    """A value of an answer as words for the participant. It is empty if it is no text."""
    return value.replace("\0", "").strip() if isinstance(value, str) else ""


def read(kind: type[M], completion: Completion, what: str) -> M:
    """The one answer of this kind among any chatter. Of two that differ, neither counts.

    `what` names the kind in the reason for a refusal.
    """
    answer = answer_in(completion)
    if too_long(answer):
        raise NoAnswer("too_long", f"The assistant's answer was too long to be {what}.")
    found: list[M] = []
    stands_alone = is_json(answer)
    for text in json_in(answer):
        with suppress(ValueError):
            value = from_json(text, allow_inf_nan=False)
            found.append(kind.model_validate(_fitted(kind, value, stands_alone)))
    if not found or any(other != found[0] for other in found):
        raise NoAnswer("unreadable", f"The assistant's answer could not be read as {what}.")
    return found[0]


def _fitted(kind: type[BaseModel], value: JsonValue, stands_alone: bool) -> JsonValue:
    """The value in the shape of `kind`, whose field `call` or `calls` takes calls in any usual form."""
    members = value if isinstance(value, dict) else {}
    if "calls" in kind.model_fields:
        return members | {"calls": calls_in(value)}
    if "call" in kind.model_fields:
        (call,) = calls_in(value)
        return members | {"call": call}
    if _is_tool_call(members):
        return _fitted(kind, decoded(members["arguments"]), stands_alone)
    if isinstance(value, list):
        return _fitted_list(kind, value, stands_alone)
    return value


def _fitted_list(kind: type[BaseModel], values: list[JsonValue], stands_alone: bool) -> JsonValue:
    """A list may wrap the answer, or be the answer's one field without its name."""
    required = [name for name, field in kind.model_fields.items() if field.is_required()]
    if len(values) == 1 and isinstance(wrapped := values[0], dict):
        if _is_tool_call(wrapped):
            return _fitted(kind, wrapped, stands_alone)
        if wrapped.keys() >= set(required):
            return wrapped
    wants_one_list = len(required) == 1 and get_origin(kind.model_fields[required[0]].annotation) is list
    # Among prose, a list of words in brackets need not be the answer.
    is_answer = stands_alone or all(isinstance(value, dict) for value in values)
    if wants_one_list and is_answer:
        return {required[0]: values}
    return values


def _is_tool_call(members: dict[str, JsonValue]) -> bool:
    return members.keys() == {"name", "arguments"}
