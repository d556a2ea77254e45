"""The tables and fields for a world that a pydantic model describes: a built-in service's, or a lab's."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from decimal import Decimal
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from app.usecases.authoring.world_headings import field_heading
from app.web.admin.builder.forms.inputs import Argument, Select
from app.web.admin.builder.sections.task import words
from app.web.admin.builder.sections.task.world.cells import CellKind, Column, Entries, Text, Ticks, YesNo
from app.web.admin.builder.sections.task.world.numbers import Number
from app.web.admin.builder.sections.task.world.tables import KEY, VALUE, Record, Table
from app.web.fields import Options
from simulated_apis.display import LongText
from simulated_apis.gateway import BUILT_IN
from simulated_apis.service import Service, World

_KINDS: dict[object, CellKind] = {
    str: "text",
    int: "number",
    float: "number",
    Decimal: "number",
    date: "day",
    time: "time",
    datetime: "moment",
}
_YES_NO = (("yes", "Yes"), ("no", "No"))


@cache
def world_of(service: Service[World]) -> Record:
    columns = _Reading(is_built_in=service in BUILT_IN).columns(service.world)
    return Record("world", "World", columns=[one for one in columns if one.part.name != "today"])


def unwrapped(annotation: Any) -> tuple[Any, list[object]]:
    """A type without `| None`, and all that it is annotated with."""
    inner = [argument for argument in get_args(annotation) if argument is not NoneType]
    if get_origin(annotation) is Annotated:
        bare, marks = unwrapped(inner[0])
        return bare, [*marks, *inner[1:]]
    if get_origin(annotation) in (Union, UnionType) and len(inner) == 1:
        return unwrapped(inner[0])
    return annotation, []


def annotation_of(field: FieldInfo) -> Any:
    """A field's type, with the validators and marks that pydantic has taken off it."""
    return Annotated[field.annotation, *field.metadata] if field.metadata else field.annotation


@dataclass(frozen=True)
class _Reading:
    is_built_in: bool
    # The models that have led here. One that holds itself would have no end as a table.
    within: tuple[type[BaseModel], ...] = ()

    def columns(self, model: type[BaseModel]) -> list[Column]:
        inner = replace(self, within=(*self.within, model))
        return [inner._of_field(name, field) for name, field in model.model_fields.items()]

    def _of_field(self, name: str, field: FieldInfo) -> Column:
        heading = field_heading(name, field, self.is_built_in)
        column = self._column(field.alias or name, heading, annotation_of(field))
        part = replace(column.part, help=field.description or "")
        default = None
        if not field.is_required() and not field.default_factory_takes_validated_data:
            default = to_jsonable_python(field.get_default(call_default_factory=True), fallback=str)
        if isinstance(part, Text | Select | Entries | Ticks | Argument):
            part = replace(part, required=field.is_required())
        holds_several = column.kind in ("list", "nested")
        return Column(part, column.kind, default, holds_several and bool(field.is_required() or default))

    def _column(self, name: str, heading: str, annotation: Any) -> Column:
        bare, _ = unwrapped(annotation)
        origin, arguments = get_origin(bare), get_args(bare)
        if single := _single(name, heading, annotation):
            return single
        if self._is_record(bare):
            return Column(Record(name, heading, columns=self.columns(bare)), "nested")
        if origin is dict and (key := _single(KEY, self._headings(name)[0], arguments[0])):
            key = replace(key, kind="key") if key.kind == "text" else key
            columns = self._of_entries(self._headings(name)[1] or "Value", arguments[1])
            table = Table(name, heading, key=key, read_key=_reader(arguments[0]), columns=columns)
            return Column(table, "nested")
        if origin in (list, set, frozenset) or (origin is tuple and arguments[1:] == (...,)):
            return self._list(name, heading, annotation, arguments[0])
        return Column(Argument(name, heading, required=False), "text")

    def _list(self, name: str, heading: str, annotation: Any, of_entry: Any) -> Column:
        if options := _options(unwrapped(of_entry)[0]):
            return Column(Ticks(name, heading, options=options, reader=TypeAdapter(annotation)), "list")
        entry = _single(name, heading, of_entry)
        # The world's own lists have room for a table.
        if entry and entry.kind != "long_text" and (len(self.within) > 1 or name == VALUE):
            return Column(Entries(name, heading), "list")
        return Column(Table(name, heading, columns=self._of_entries("Value", of_entry)), "nested")

    def _of_entries(self, heading: str, annotation: Any) -> list[Column]:
        bare, _ = unwrapped(annotation)
        return self.columns(bare) if self._is_record(bare) else [self._column(VALUE, heading, annotation)]

    def _is_record(self, bare: Any) -> bool:
        is_model = isinstance(bare, type) and issubclass(bare, BaseModel) and not bare.__pydantic_root_model__
        return is_model and bare not in self.within

    def _headings(self, name: str) -> tuple[str, str]:
        return (self.is_built_in and words.MAPPING_HEADINGS.get(name)) or ("Name", "Value")


def _single(name: str, heading: str, annotation: Any) -> Column | None:
    """The column for a type of single value. None for any other type."""
    bare, marks = unwrapped(annotation)
    if bare is bool:
        return Column(YesNo(name, heading, options=_YES_NO), "choice")
    if options := _options(bare):
        return Column(Select(name, heading, options=options), "choice")
    if LongText in marks:
        return Column(Text(name, heading, control="paragraph"), "long_text")
    kind = _KINDS.get(bare) if isinstance(bare, type) else None
    part = Number(name, heading) if kind == "number" else Text(name, heading)
    return Column(part, kind) if kind else None


def _options(bare: Any) -> Options:
    values = get_args(bare) if get_origin(bare) is Literal else ()
    if isinstance(bare, type) and issubclass(bare, Enum):
        values = tuple(member.value for member in bare)
    return [(str(value), str(value)) for value in values]


def _reader(annotation: Any) -> Callable[[str], object]:
    adapter = TypeAdapter(annotation)

    def read(key: str) -> object:
        try:
            return adapter.validate_python(key)
        except ValidationError:
            return key

    return read
