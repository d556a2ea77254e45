"""Finds the calls in a model's JSON, in the forms that models use when no schema holds them to one."""

from pydantic import JsonValue
from pydantic_core import from_json

_WRAPPERS = ("call", "calls", "tool_call", "tool_calls", "function_call", "function", "action", "actions")
_NAMES = ("action", "call", "function", "tool", "tool_name", "action_name", "name")
_ARGUMENTS = ("arguments", "parameters", "args", "params", "input", "action_input")


def calls_in(value: JsonValue, wrapped: bool = False) -> list[JsonValue]:
    """The calls in a value, each as an action and its arguments. Raises ValueError if any part is no call."""
    if isinstance(value, list):
        return [call for member in value for call in calls_in(member, wrapped)]
    if not isinstance(value, dict):
        raise ValueError("no object")
    if contents := _unwrapped(value):
        return calls_in(contents, wrapped=True)
    name_key = next((key for key in _NAMES if isinstance(value.get(key), str)), None)
    arguments_key = next((key for key in _ARGUMENTS if key in value), None)
    # Anything may have a name, so that alone makes no call.
    if not name_key or (name_key == "name" and not arguments_key and not wrapped):
        raise ValueError("no action")
    if arguments_key:
        arguments = decoded(value[arguments_key]) or {}
    else:
        arguments = {key: member for key, member in value.items() if key != name_key}
    # A gateway may turn the schema into a tool, whose arguments are then the answer.
    if isinstance(arguments, dict) and list(arguments) in (["call"], ["calls"]):
        return calls_in(arguments)
    return [{"action": str(value[name_key]).removeprefix("functions."), "arguments": arguments}]


def _unwrapped(value: dict[str, JsonValue]) -> list[JsonValue]:
    """What an object holds in fields that wrap calls."""
    wrappers = [key for key in _WRAPPERS if _holds_objects(value.get(key))]
    # Where the field that was asked for is there, the others are remarks.
    asked_for = [key for key in wrappers if key in ("call", "calls")]
    return [value[key] for key in asked_for or wrappers]


def _holds_objects(value: JsonValue) -> bool:
    if isinstance(value, list):
        return any(isinstance(member, dict | list) for member in value)
    return isinstance(value, dict)


def decoded(arguments: JsonValue) -> JsonValue:
    """The arguments as a value. They often come as JSON inside a string."""
    if not isinstance(arguments, str):
        return arguments
    value: JsonValue = from_json(arguments.strip() or "{}", allow_inf_nan=False)
    return value
