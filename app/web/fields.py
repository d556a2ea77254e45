"""Form fields, made from a pydantic model's schema. One macro draws them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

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
