"""A form's field as a page shows it. The macro in `templates/fields.html` draws any of them."""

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
# Pairs of the value that is sent and the label that is shown.
Options = Sequence[tuple[str, str]]
JsonSchema = Mapping[str, Any]

# A participant's field is named for what it holds, so that an out-of-date form can hand back what was typed.
TYPED = "typed."
CHOSEN = "chosen."
# Stands between the ticked values in the `value` of checkboxes.
TICK_SEPARATOR = ", "


@dataclass(frozen=True)
class Field:
    """One control, with its label, the text that it holds, and any fault in that text."""

    name: str
    label: str
    control: Control
    value: str = ""
    error: str = ""
    help: str = ""
    required: bool = True
    options: Options = ()
    # Further options of a drop-down, under headings.
    option_groups: Sequence[tuple[str, Options]] = ()
    # The labels of a slider's low and high ends.
    ends: Sequence[str] = ()
    # Other fields depend on this one, so a change to it redraws the form.
    refreshes: bool = False
    # In the builder, what can be inserted into it: `pictures`, `pipes`, or both.
    takes: str = ""

    @property
    def chosen(self) -> list[str]:
        """The values of the options that are picked."""
        return self.value.split(TICK_SEPARATOR) if self.control == "checkboxes" else [self.value]


def plain_options(values: Iterable[str]) -> Options:
    """Options that are shown as they are stored."""
    return [(value, value) for value in values]


def parameter_fields(
    schema: JsonSchema, labels: Mapping[str, str], values: Mapping[str, str], errors: Mapping[str, str]
) -> list[Field]:
    """A field for each parameter of an action."""
    fields = []
    for name, parameter in schema["properties"].items():
        control, options = _control_for(parameter)
        prefix = TYPED if control == "line" else CHOSEN
        value = values.get(name, "")
        # A browser strips the line breaks from a one-line box.
        if control == "line" and "\n" in value:
            control = "paragraph"
        fields.append(
            Field(
                name=prefix + name,
                label=labels[name],
                control=control,
                value=value,
                error=errors.get(name, ""),
                help=parameter.get("description", ""),
                required=name in schema.get("required", ()),
                options=options,
            )
        )
    return fields


def _control_for(parameter: JsonSchema) -> tuple[Control, Options]:
    """The control that suits a parameter, and its options."""
    schema = _without_null(parameter)
    if values := schema.get("enum"):
        return "select", plain_options(values)
    if values := schema.get("items", {}).get("enum"):
        return "checkboxes", plain_options(values)
    return "line", []


def _without_null(schema: JsonSchema) -> JsonSchema:
    alternatives: Sequence[JsonSchema] = schema.get("anyOf", ())
    for alternative in alternatives:
        if alternative.get("type") != "null":
            return alternative
    return schema
