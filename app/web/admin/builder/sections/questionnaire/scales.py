"""The list of a questionnaire's scales."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from pydantic import JsonValue

from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.items.matrix import RowsItem
from app.domain.study.labels import told_apart
from app.domain.study.plain_text import quoted
from app.usecases.authoring.short_names import column_name
from app.web.admin.builder.forms.inputs import Checkboxes, Input
from app.web.admin.builder.forms.parts import Part, Rows
from app.web.admin.builder.forms.sheet import Entered

_LONGEST_WORDING = 60


def part(items: Sequence[Item]) -> Rows:
    return Rows(
        "scales",
        "Scales",
        help="A scale combines several ratings into one score, their mean",
        noun="scale",
        members=partial(_scale, told_apart(dict(_scored(items)))),
        summary=lambda scale: scale.text("id"),
    )


@dataclass(frozen=True, kw_only=True)
class ScaleName(Input):
    """It may be typed in any words, and is stored as a column's name."""

    def from_text(self, text: str) -> JsonValue:
        if not text.strip() or re.fullmatch("[a-z][a-z0-9_]*", text.strip()):
            return text.strip() or None
        return column_name(text, "scale", lambda _: False)


def _scored(items: Sequence[Item]) -> Iterator[tuple[str, str]]:
    """The column and the words of each item and row that can be part of a scale."""
    for item in items:
        rows = item.rows if isinstance(item, RowsItem) else ()
        wordings = [row.wording for row in rows] or [item.text]
        for name, wording in zip(item.scale_points, wordings, strict=False):
            yield name, quoted(wording, _LONGEST_WORDING)


def _scale(scored: Mapping[str, str], entered: Entered) -> Iterator[Part]:
    yield ScaleName("id", "Name of the scale")
    # In both lists those that are ticked come first, so that saving keeps their order.
    items = [(name, scored.get(name, name)) for name in (*entered.ticked("items"), *scored)]
    yield Checkboxes("items", "Its items", options=items, refreshes=True)
    names = (*entered.ticked("reversed"), *entered.ticked("items"))
    reversible = [(name, scored.get(name, name)) for name in names]
    if reversible:
        yield Checkboxes("reversed", "Reversed", options=reversible, required=False)
