"""The kinds of item as the builder offers them, and the fields that each adds to an item's form."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from app.domain.questionnaires.items import ITEM_KINDS
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.items.listing import ListingItem
from app.domain.questionnaires.items.matrix import BipolarItem
from app.domain.questionnaires.items.points import SliderItem
from app.web.admin.builder.forms.entries import BipolarLines, EntryLines, ExtraBox
from app.web.admin.builder.forms.from_models import help_for, input_for, part_for
from app.web.admin.builder.forms.inputs import Select, lines
from app.web.admin.builder.forms.parts import Part
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.sections.questionnaire import points

_NAMES = {
    "likert": "Rating scale (Likert)",
    "slider": "Slider",
    "choice": "Single choice",
    "dropdown": "Drop-down list",
    "checkboxes": "Multiple choice",
    "matrix": "Matrix of ratings",
    "bipolar": "Pairs of opposites",
    "ranking": "Ranking",
    "number": "Number",
    "text": "Free text",
    "note": "Text to read, with no answer",
}
_EXTRA_BOXES = {"other": "Other", "none": "None of these"}
_BOUNDS = {"min": "Lowest", "max": "Highest"}
_BOUNDS_OF_TICKS = {"min": "At least", "max": "At most"}


def select(offered: Iterable[str], label: str) -> Select:
    options = [(name, _NAMES.get(name, name)) for name in offered]
    return Select("kind", label, options=options, default="likert", refreshes=True)


def kind_of(item: Entered) -> type[Item]:
    return ITEM_KINDS.get(item.text("kind"), Item)


def parts_of(item: Entered, language: str) -> Iterator[Part]:
    """A part for each field that an item's kind reads beyond those of every item."""
    kind = kind_of(item)
    added_fields = [name for name in kind.model_fields if name not in Item.model_fields]
    for name in dict.fromkeys([*kind.own_fields, *added_fields]):
        if name == "labels" and item.text("kind") in points.KINDS:
            yield from points.parts(item, language)
        else:
            yield _own_part(item, name)


def entry_lines(kind: type[Item]) -> EntryLines | None:
    """The box for a kind's options or rows, if it has any."""
    if kind is BipolarItem:
        return BipolarLines("rows", "Pairs", help="One on each line, as in boring | exciting")
    if "rows" in kind.own_fields:
        return EntryLines("rows", "Statements", help="One on each line")
    if "options" in kind.own_fields:
        return EntryLines("options", "Options", help="One on each line")
    return None


def _own_part(item: Entered, name: str) -> Part:
    kind = kind_of(item)
    if name in ("options", "rows") and (entries := entry_lines(kind)):
        # Each line has a box for its code.
        return replace(entries, refreshes=item.is_ticked("has_codes"))
    if name in _EXTRA_BOXES:
        return ExtraBox(name, _EXTRA_BOXES[name], help=help_for(kind, name))
    if name == "shuffle" and issubclass(kind, ListingItem):
        return replace(input_for(kind, name, refreshes=True), label=f"Shuffle the {kind.lists}", help="")
    if name == "labels" and kind is SliderItem:
        return lines(name, "Words at the two ends", help=help_for(kind, name), required=False)
    if name in _BOUNDS:
        labels = _BOUNDS_OF_TICKS if "options" in kind.own_fields else _BOUNDS
        return replace(input_for(kind, name), label=labels[name])
    return part_for(kind, name)
