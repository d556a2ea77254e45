"""A table's column, and the names by which the parts of a service refer to one another."""

import re
import unicodedata
from operator import not_
from typing import Annotated

from pydantic import BaseModel, BeforeValidator, Field

from app.domain.base import Value, spelled, when_authored
from app.domain.tables.rows import header_name
from app.domain.tasks.services.cells import Convention, Kind, Spoken, Written
from app.domain.value_labels import Labels
from app.domain.values import OneLine, Shorthand

MAX_OPTIONS = 50
_LONGEST_NAME = 60
# Sentences and worlds use these words for themselves, and parameters become the fields of a pydantic model.
_TAKEN = {"row", "today", "replaced", "removed", "generated", *dir(BaseModel), "model_config", "model_fields"}


def name_from(heading: str) -> str:
    """The name for a heading in any script: `Unit price (€)` gives `unit_price`. Empty if it has no word."""
    name = header_name(unicodedata.normalize("NFKC", heading))[:_LONGEST_NAME].rstrip("_")
    if name in _TAKEN or name[:1].isdigit():
        return f"the_{name}"[:_LONGEST_NAME].rstrip("_")
    return name


def label_of(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _usable(name: str) -> str:
    usable = name_from(name)
    if usable != name or not name:
        cause = "is a word that Planlab needs" if name in _TAKEN else "cannot be a name"
        raise ValueError(f"“{name[:_LONGEST_NAME]}” {cause}; write it like {usable or 'unit_price'}")
    return name


def _in_capitals(code: object) -> object:
    return code.strip().upper() if isinstance(code, str) else code


def _listed(given: object) -> object:
    return re.split(r"\s*,\s*", given.strip()) if isinstance(given, str) else given


Name = Annotated[str, when_authored(_usable)]
Label = Annotated[OneLine, Field(max_length=100)]
Currency = Annotated[str, BeforeValidator(_in_capitals), spelled("[A-Z]{3}", "give a code such as EUR")]
Options = Annotated[
    tuple[Written, ...], Field(max_length=MAX_OPTIONS), Shorthand(_listed, json_schema_input_type=str)
]


_KIND_LABELS = Labels(
    text="Text",
    long_text="Long text",
    whole_number="Whole number",
    number="Number",
    money="Money",
    day="Day",
    time="Time of day",
    yes_no="Yes or no",
    choice="One of a few options",
)
_CONVENTION_LABELS = Labels(
    decimal_point="With a decimal point: 1,200.50",
    decimal_comma="With a decimal comma: 1.200,50",
    day_first="Day first: 31/12/2026",
    month_first="Month first: 12/31/2026",
)


class Typed(Value):
    """What a column and a parameter have in common."""

    name: Name = Field(description="What rules and sentences call it, like unit_price")
    label: Label | None = Field(
        None, exclude_if=not_, description="What participants read. If empty, the name"
    )
    type: Annotated[Kind, Spoken, _KIND_LABELS] | None = Field(
        None,
        exclude_if=not_,
        description="What it holds. If empty, a column gets the type that its cells show",
    )
    options: Options = Field((), exclude_if=not_, description="The values that a choice can have")
    currency: Currency | None = Field(
        None, exclude_if=not_, description="The code of an amount's currency, such as EUR"
    )
    row_of: str | None = Field(None, exclude_if=not_, description="The table whose keys it holds")

    @property
    def kind(self) -> Kind:
        return self.type or ("choice" if self.options else "text")

    @property
    def heading(self) -> str:
        return self.label or label_of(self.name)


class Column(Typed):
    """A column whose `type` is not given gets the one that its cells show."""

    # Once the cells are read they have one spelling, so a table does not keep this.
    written: Annotated[Convention, Spoken, _CONVENTION_LABELS] | None = Field(
        None, exclude_if=not_, description="How to read cells such as 1,500 or 03/04/2026"
    )
    scored: bool = Field(True, exclude_if=bool, description="Whether it counts for a right outcome")
