"""The strict JSON schemas that a model's answers must fit. A call has one branch per action."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from simulated_apis.service import Action

Schema = dict[str, Any]
TEXT: Schema = {"type": "string"}
# What a model gives in place of an action's name.
NO_ACTION = "no_action_fits"
FINISHED = "finished"
ASK = "ask_user"


def call_schema(actions: Mapping[str, Action], non_action: str | None, may_ask: bool = False) -> Schema:
    """The schema of a call to one of these actions.

    `non_action` names one more branch, for no action, and `may_ask` adds one for a question.
    """
    return _call_schema(tuple(actions.values()), non_action, may_ask)


@lru_cache(maxsize=512)
def _call_schema(actions: tuple[Action, ...], non_action: str | None, may_ask: bool) -> Schema:
    branches = [_branch(action.name, action.schema["properties"]) for action in actions]
    if may_ask:
        branches.append(_branch(ASK, {"question": TEXT}))
    if non_action:
        branches.append(_branch(non_action, {}))
    return {"anyOf": branches}


def one_of(names: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(names)}


def list_of(item: Schema, at_most: int) -> Schema:
    return {"type": "array", "items": item, "minItems": 1, "maxItems": at_most}


def response_format(name: str, fields: Schema) -> Schema:
    return {"type": "json_schema", "json_schema": {"name": name, "strict": True, "schema": record(fields)}}


def _branch(name: str, parameters: Mapping[str, Schema]) -> Schema:
    arguments = record({parameter: _plain(schema) for parameter, schema in parameters.items()})
    return record({"action": one_of([name]), "arguments": arguments})


def record(properties: Schema) -> Schema:
    """An object with these fields. Strict schemas require all of them; an optional parameter is nullable."""
    return {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }


def _plain(schema: Schema) -> Schema:
    """The schema with only the keywords that every server accepts. The service checks the rest."""
    plain: Schema = {word: schema[word] for word in ("type", "enum", "description") if word in schema}
    if "items" in schema:
        plain["items"] = _plain(schema["items"])
    if "anyOf" in schema:
        plain["anyOf"] = [_plain(option) for option in schema["anyOf"]]
    return plain
