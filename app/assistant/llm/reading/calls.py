"""Finds the calls in a model's JSON, in the forms that models use when no schema holds them to one."""

from pydantic import JsonValue
from pydantic_core import from_json

_WRAPPERS = ("call", "calls", "tool_call", "tool_calls", "function_call", "function", "action", "actions")
_NAMES = ("action", "call", "function", "tool", "tool_name", "action_name", "name")
_ARGUMENTS = ("arguments", "parameters", "args", "params", "input", "action_input")


def calls_in(value: JsonValue, wrapped: bool = False) -> list[JsonValue]:
    """Each as an action and its arguments. Raises ValueError if any part is no call."""
    if isinstance(value, list):
        return [call for each in value for call in calls_in(each, wrapped)]
    if not isinstance(value, dict):
        raise ValueError("no object")
    wrappers = [key for key in _WRAPPERS if _holds_objects(value.get(key))]
    # Where the field that was asked for is there, the others are remarks.
    wrappers = [key for key in wrappers if key in ("call", "calls")] or wrappers
    if inner := [value[key] for key in wrappers]:
        return calls_in(inner, wrapped=True)
    named = next((key for key in _NAMES if isinstance(value.get(key), str)), None)
    given = next((key for key in _ARGUMENTS if key in value), None)
    # Anything may have a name, so that alone makes no call.
    if not named or (named == "name" and not given and not wrapped):
        raise ValueError("no action")
    arguments = value[given] if given else {key: each for key, each in value.items() if key != named}
    arguments = decoded(arguments) or {}
    # A gateway may turn the schema into a tool, whose arguments are then the answer.
    if isinstance(arguments, dict) and list(arguments) in (["call"], ["calls"]):
        return calls_in(arguments)
    return [{"action": str(value[named]).removeprefix("functions."), "arguments": arguments}]


def _holds_objects(value: JsonValue) -> bool:
    if isinstance(value, list):
        return any(isinstance(each, dict | list) for each in value)
    return isinstance(value, dict)


def decoded(arguments: JsonValue) -> JsonValue:
    """Arguments often come as JSON inside a string."""
    if not isinstance(arguments, str):
        return arguments
    value: JsonValue = from_json(arguments.strip() or "{}", allow_inf_nan=False)
    return value
