"""Parts made from the fields of the study's models, so that labels, help and choices are stated once."""

from dataclasses import dataclass, replace
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, TypeGuard, Union, get_args, get_origin

from pydantic import BaseModel, JsonValue

from app.domain.settings import Settings
from app.domain.tasks.remarks import TaskMessage
from app.domain.trial.features.speaking.settings import MESSAGE_SETTINGS
from app.domain.value_labels import value_labels
from app.web.admin.builder.forms.inputs import Checkboxes, Input, Select, Tick, Yaml, lines, plain_text
from app.web.admin.builder.forms.parts import Group, OptionalRow, Part, Rows
from app.web.admin.builder.forms.sheet import Sheet
from app.web.fields import Field, Options
from simulated_apis.display import label

Model = type[BaseModel]
# A new list of models, such as an item's options, is seldom of use with fewer.
_FIRST_ROWS = 2


@cache
def part_for(model: Model, name: str) -> Part:
    """The part that suits the type of a model's field, be that a single value, a list or another model."""
    field = model.model_fields[name]
    value_type = _bare(field.annotation)
    title, help = label_for(model, name), help_for(model, name)
    if get_origin(value_type) in (tuple, list):
        return _list_part(model, name, _bare(get_args(value_type)[0]))
    if get_origin(value_type) is dict:
        return Yaml(name, title, help=help, required=field.is_required())
    if not _is_model(value_type):
        return input_for(model, name)
    if field.default is None:
        return OptionalRow(name, title, help=help, noun=title.lower(), members=parts_for(value_type))
    return Group(name, title, help=help, members=parts_for(value_type))


def parts_for(model: Model) -> list[Part]:
    """A part for each of a model's fields."""
    return [part_for(model, name) for name in model.model_fields]


def input_for(model: Model, name: str, *, refreshes: bool = False, required: bool = False) -> Input:
    """The input for a field that holds a single value. `required` drops “optional” from its label."""
    field = model.model_fields[name]
    value_type = _bare(field.annotation)
    choices = options_for(model, name)
    input_type = Input
    # A tick cannot be left unset, so `bool | None` is a choice.
    if value_type is bool and field.default is not None:
        input_type = Tick
    elif choices:
        input_type = Select
    has_plain_default = isinstance(field.default, str | int | float)
    return input_type(
        name,
        label_for(model, name),
        help=help_for(model, name),
        required=required or field.default not in (None, ""),
        options=choices,
        default=plain_text(field.default) if has_plain_default else "",
        if_empty="" if field.annotation is str and field.default == "" else None,
        refreshes=refreshes,
    )


def inputs_for(model: Model, *names: str) -> list[Input]:
    return [input_for(model, name) for name in names]


def paragraph_for(model: Model, name: str) -> Input:
    """The input for a field that holds several lines of prose."""
    return replace(input_for(model, name), control="paragraph")


def options_for(model: Model, name: str) -> Options:
    """The values of a field of a `bool`, a `Literal` or an `Enum`, with their labels. Any other has none."""
    return [(value, words or label(value)) for value, words in value_labels(model, name).items()]


def label_for(model: Model, name: str) -> str:
    return model.model_fields[name].title or label(name)


def help_for(model: Model, name: str) -> str:
    return model.model_fields[name].description or ""


@cache
def setting_part(name: str) -> Part:
    if name.endswith("_prompt"):
        return replace(input_for(Settings, name), control="code")
    if name == "persona_speaks":
        options = options_for(TaskMessage, "occasion")
        default = Settings.model_fields[name].default
        return _WithCommas(
            name, label_for(Settings, name), help=help_for(Settings, name), options=options, default=default
        )
    if name in MESSAGE_SETTINGS:
        return paragraph_for(Settings, name)
    part = part_for(Settings, name)
    return replace(part, starts_with=1) if isinstance(part, Rows) else part


@dataclass(frozen=True, kw_only=True)
class _WithCommas(Checkboxes):
    """Some of its options as one text, with commas between."""

    def to_text(self, value: JsonValue) -> str:
        return plain_text(value)

    def from_text(self, text: str) -> JsonValue:
        return text

    def view(self, sheet: Sheet, path: str) -> Field:
        """Those that are ticked keep their order, where that is not the order on offer."""
        field = super().view(sheet, path)
        labels, ticked = dict(field.options), self.chosen(field.value)
        if ticked == [value for value in labels if value in ticked]:
            return field
        return replace(field, options=list(({value: labels[value] for value in ticked} | labels).items()))


def _list_part(model: Model, name: str, element_type: object) -> Part:
    title, help = label_for(model, name), help_for(model, name)
    if _is_model(element_type):
        noun = title.lower().removesuffix("s")
        return Rows(
            name, title, help=help, noun=noun, members=parts_for(element_type), starts_with=_FIRST_ROWS
        )
    if choices := options_for(model, name):
        return Checkboxes(name, title, help=help, options=choices)
    return lines(name, title, help=help, required=model.model_fields[name].is_required())


def _bare(annotation: object) -> object:
    """A type without its validators, and without `| None`."""
    if get_origin(annotation) is Annotated:
        return _bare(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return _bare(next(member for member in get_args(annotation) if member is not NoneType))
    return annotation


def _is_model(value_type: object) -> TypeGuard[Model]:
    return isinstance(value_type, type) and issubclass(value_type, BaseModel)
