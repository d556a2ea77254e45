"""An action on a table's rows, as a researcher declares it.

A value or a sentence names others in braces: `{quantity}` is a parameter or else a column of the action's
row, `{row.status}` is always that column, `{product.price}` is of the row that `product` names, and `{today}`
is the task's day.
"""

import re
from decimal import Decimal
from operator import not_
from typing import Annotated, Literal

from pydantic import Field

from app.domain.base import Value
from app.domain.tasks.services.cells import Spoken, Written
from app.domain.tasks.services.columns import Label, Typed
from app.domain.tasks.services.tables import MAX_COLUMNS, ByName
from app.domain.value_labels import Labels
from app.domain.values import ColumnName, OneLine, Shorthand

MAX_RULES = 20

Verb = Literal["search", "list", "read", "add", "change", "remove"]
Comparison = Literal[
    "is", "is_not", "less_than", "at_most", "more_than", "at_least", "contains", "is_empty", "is_not_empty"
]
_VERB_LABELS = Labels(
    search="Search the rows",
    list="List the rows",
    read="Read one row",
    add="Add a row",
    change="Change a row",
    remove="Remove a row",
)
_COMPARISON_LABELS = Labels(
    **{"is": "is"},
    is_not="is not",
    less_than="is less than, or before",
    at_most="is at most",
    more_than="is more than, or after",
    at_least="is at least",
    contains="contains",
    is_empty="is empty",
    is_not_empty="is not empty",
)
_CHANGE_LABELS = Labels(set="Set it to", add="Add to it", subtract="Subtract from it", clear="Empty it")
Sentence = Annotated[OneLine, Field(max_length=500)]
Formula = Annotated[Written, Field(max_length=2_000)]

_COMPARISONS: dict[str, Comparison] = {
    "is not empty": "is_not_empty",
    "is empty": "is_empty",
    **dict.fromkeys(("is less than", "less than", "is before", "before", "<"), "less_than"),
    **dict.fromkeys(("is more than", "more than", "is after", "after", ">"), "more_than"),
    **dict.fromkeys(("is at most", "at most", "<="), "at_most"),
    **dict.fromkeys(("is at least", "at least", ">="), "at_least"),
    **dict.fromkeys(("is not", "!="), "is_not"),
    **dict.fromkeys(("is", "=", "=="), "is"),
    "contains": "contains",
}
_IN_WORDS = re.compile(rf"\{{?([\w.]+)\}}? ({'|'.join(_COMPARISONS)})(?: (.+))?")


class Parameter(Typed):
    """One that is named like a column of the action's table is of that column's type, and is put there."""

    optional: bool = Field(False, exclude_if=not_, description="A call may leave it out")
    help: Sentence | None = Field(
        None, exclude_if=not_, description="What it means, for participants and the model"
    )
    least: Decimal | None = Field(
        None, exclude_if=lambda least: least is None, description="The lowest number. If empty, 0"
    )


class Condition(Value):
    column: str = Field(description="A column or a parameter, such as status or product.stock")
    test: Annotated[Comparison, Spoken, _COMPARISON_LABELS] = Field(
        "is", description="How it is compared with the value"
    )
    value: Formula = Field("", description="What it is compared with, such as closed, {quantity} or {today}")


def _from_words(given: object) -> object:
    """Lets a condition be written as “quantity is more than {product.stock}”."""
    if not isinstance(given, str):
        return given
    if found := _IN_WORDS.fullmatch(" ".join(given.split())):
        return {"column": found[1], "test": _COMPARISONS[found[2]], "value": found[3] or ""}
    raise ValueError("write it like “status is closed” or “quantity is more than {product.stock}”")


def _as_list(given: object) -> object:
    return [given] if isinstance(given, str | dict) else given


_Condition = Annotated[Condition, Shorthand(_from_words, json_schema_input_type=str)]
Conditions = Annotated[
    tuple[_Condition, ...],
    Field(max_length=MAX_RULES),
    Shorthand(_as_list, json_schema_input_type=_Condition),
]


class Refusal(Value):
    """Refuses a call if all its conditions hold, or, with a table, if a row there meets them all."""

    where: Conditions = Field(
        min_length=1, title="Conditions", description="The call is refused if all of these hold"
    )
    table: str | None = Field(None, exclude_if=not_, description="Looks for a row of this table")
    if_none: bool = Field(False, exclude_if=not_, description="Refuses if that table has no such row")
    say: Sentence = Field(description="What the participant reads")


class Change(Value):
    column: str = Field(
        description="A column of the action's row, like status, or of another, like product.stock"
    )
    how: Annotated[Literal["set", "add", "subtract", "clear"], Spoken, _CHANGE_LABELS] = Field(
        "set", description="What is done with the value"
    )
    value: Formula = Field("", description="Such as closed, {quantity} or {product.price}")
    times: Formula = Field("", exclude_if=not_, description="Multiplies a number")


class TableAction(Value):
    name: ColumnName = Field(description="What tasks and the model call it, like place_order")
    does: Annotated[Verb, Spoken, _VERB_LABELS] = Field(description="What it does with the table")
    table: str = Field(description="The name of the table that it works on")
    label: Label | None = Field(None, exclude_if=not_, description="Its title. If empty, the name")
    purpose: Sentence | None = Field(
        None, exclude_if=not_, description="What it is for. Participants and the model read this"
    )
    says: Sentence | None = Field(
        None,
        exclude_if=not_,
        title="Card's sentence",
        description="With parameters in braces",
    )
    parameters: tuple[Annotated[Parameter, ByName], ...] = Field(
        (),
        exclude_if=not_,
        max_length=MAX_COLUMNS,
        description="What a call gives. If empty, those that are usual for what it does",
    )
    where: Conditions = Field((), exclude_if=not_, description="The rows that a search or a list keeps to")
    refuse: tuple[Refusal, ...] = Field(
        (),
        exclude_if=not_,
        max_length=MAX_RULES,
        description="Rules that refuse a call. The first that applies does so, and nothing changes",
    )
    changes: tuple[Change, ...] = Field(
        (),
        exclude_if=not_,
        max_length=MAX_RULES,
        description="What a call changes, besides storing its parameters",
    )
    result: Sentence | None = Field(
        None,
        exclude_if=not_,
        title="Result's sentence",
        description="With parameters or columns in braces",
    )
    columns: tuple[str, ...] = Field(
        (), exclude_if=not_, description="The columns that a result shows. All, if empty"
    )
    on_card: tuple[str, ...] = Field(
        (),
        exclude_if=not_,
        max_length=MAX_COLUMNS,
        description="What the card shows besides, such as product.price. If empty, the name of each row",
    )

    @property
    def writes(self) -> bool:
        return self.does in ("add", "change", "remove")

    @property
    def finds_rows(self) -> bool:
        return self.does in ("search", "list")

    @property
    def takes_a_key(self) -> bool:
        return self.does in ("read", "change", "remove")
