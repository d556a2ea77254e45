"""Form fields, made from a pydantic model's schema or from a questionnaire's items. One macro draws them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from app.domain.questionnaires.questionnaire import Item

Control = Literal[
    "line",
    "password",
    "file",
    "paragraph",
    "code",
    "select",
    "tick",
    "checkboxes",
    "choice",
    "likert",
    "slider",
]
Schema = Mapping[str, Any]

# A participant's field is named for what it holds, so that an out-of-date form can hand back what was typed.
TYPED = "typed."
CHOSEN = "chosen."


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    control: Control
    value: str = ""
    error: str = ""
    help: str = ""
    required: bool = True
    options: Sequence[tuple[str, str]] = ()
    ends: Sequence[str] = ()
    refreshes: bool = False


def control_for(schema: Schema) -> tuple[Control, list[tuple[str, str]]]:
    """The control that suits one property of a model, and its options."""
    inner = next((each for each in schema.get("anyOf", ()) if each.get("type") != "null"), schema)
    if options := inner.get("enum"):
        return "select", named(options)
    if options := inner.get("items", {}).get("enum"):
        return "checkboxes", named(options)
    return "line", []


def named(values: Iterable[str]) -> list[tuple[str, str]]:
    """Options that are shown as they are stored."""
    return [(value, value) for value in values]


def parameter_fields(
    schema: Schema, labels: Mapping[str, str], values: Mapping[str, str], errors: Mapping[str, str]
) -> list[Field]:
    fields = []
    for name, about in schema["properties"].items():
        control, options = control_for(about)
        fields.append(
            Field(
                name=(TYPED if control == "line" else CHOSEN) + name,
                label=labels[name],
                control=control,
                value=values.get(name, ""),
                error=errors.get(name, ""),
                help=about.get("description", ""),
                required=name in schema.get("required", ()),
                options=options,
            )
        )
    return fields


def item_fields(items: Iterable[Item], values: Mapping[str, str], errors: Mapping[str, str]) -> list[Field]:
    fields = []
    for item in items:
        control, options = _item_control(item)
        fields.append(
            Field(
                name=(CHOSEN if options else TYPED) + item.id,
                label=item.text,
                control=control,
                value=values.get(item.id, ""),
                error=errors.get(item.id, ""),
                required=item.required,
                options=options,
                ends=item.labels,
            )
        )
    return fields


def _item_control(item: Item) -> tuple[Control, list[tuple[str, str]]]:
    match item.kind:
        case "choice":
            return "choice", [(option.value, option.label) for option in item.options]
        case "likert":
            return "likert", list(zip(map(str, item.points), item.labels, strict=True))
        case "slider":
            return "slider", [(str(point), str(point)) for point in item.points]
    return ("paragraph" if item.kind == "text" else "line"), []
