"""Plain labels for the fixed values of a field, stated beside it for forms, the reference and editors.

task_order: Annotated[Literal["latin", "random"], Labels(latin="Balanced", random="Random")]
"""

from collections.abc import Iterable
from enum import Enum
from typing import Literal, get_args, get_origin

from pydantic import BaseModel, GetJsonSchemaHandler
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema

YES_OR_NO = {"true": "Yes", "false": "No"}


class Labels:
    """The label of each value of a `Literal` or an `Enum`. It has no bearing on what is stored."""

    def __init__(self, **by_value: str) -> None:
        self.by_value = by_value

    def __get_pydantic_json_schema__(
        self, core: CoreSchema, handler: GetJsonSchemaHandler
    ) -> JsonSchemaValue:
        schema = handler(core)
        values = handler.resolve_ref_schema(schema).get("enum", ())
        # Editors show these beside the values that they offer.
        return schema | {"enumDescriptions": [self.by_value[value] for value in values]}


def value_labels(model: type[BaseModel], name: str) -> dict[str, str]:
    """The label of each value that a field, or an element of it, can have. One with no label has ""."""
    field = model.model_fields[name]
    return _labelled(field.annotation, field.metadata)


def _labelled(annotation: object, notes: Iterable[object]) -> dict[str, str]:
    if annotation is bool:
        return dict(YES_OR_NO)
    if get_origin(annotation) is Literal:
        values = [str(value) for value in get_args(annotation)]
    elif isinstance(annotation, type) and issubclass(annotation, Enum):
        values = [str(member.value) for member in annotation]
    elif get_origin(annotation) is dict or not get_args(annotation):
        return {}
    else:
        # In `Annotated[X, ...]`, `X | None` and `tuple[X, ...]` alike, X comes first.
        inner, *more = get_args(annotation)
        return _labelled(inner, [*notes, *more])
    labels = next((note.by_value for note in notes if isinstance(note, Labels)), {})
    return {value: labels.get(value, "") for value in values}
