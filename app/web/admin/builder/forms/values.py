"""The values that the builder's forms edit: a study as JSON, before its model has checked it."""

from pydantic import JsonValue

from app.domain.faults import Location

JsonObject = dict[str, JsonValue]


def as_object(value: JsonValue) -> JsonObject:
    assert isinstance(value, dict), value
    return value


def as_list(value: JsonValue) -> list[JsonValue]:
    assert isinstance(value, list), value
    return value


def as_objects(value: JsonValue) -> list[JsonObject]:
    return [as_object(element) for element in as_list(value)]


def pick(data: JsonObject, *names: str) -> JsonObject:
    return {name: data[name] for name in names}


def value_at(data: JsonValue, location: Location) -> JsonValue:
    value = data
    for key in location:
        value = as_list(value)[key] if isinstance(key, int) else as_object(value)[key]
    return value


def put_at(data: JsonObject, location: Location, value: JsonValue) -> None:
    """Replaces the value at a location. An index just past the end of a list adds to that list."""
    container = value_at(data, location[:-1])
    key = location[-1]
    if isinstance(key, str):
        as_object(container)[key] = value
    elif key == len(as_list(container)):
        as_list(container).append(value)
    else:
        as_list(container)[key] = value
