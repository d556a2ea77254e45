"""The list of a questionnaire's items. An item's fields follow its kind."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from pydantic import JsonValue, ValidationError

from app.domain.base import STORED
from app.domain.faults import Location
from app.domain.questionnaires.items import ITEM_KINDS
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.items.matrix import RowsItem
from app.domain.study.definition import Study
from app.usecases.authoring.short_names import column_name, is_used_in
from app.web.admin.builder.forms.folds import folded
from app.web.admin.builder.forms.from_models import input_for, paragraph_for
from app.web.admin.builder.forms.inputs import Input
from app.web.admin.builder.forms.parts import Group, Part, Rows
from app.web.admin.builder.forms.sheet import Entered, Sheet
from app.web.admin.builder.forms.values import JsonObject, as_object
from app.web.admin.builder.sections.questionnaire import (
    entry_details,
    kinds,
    points,
    right_answers,
    trust_items,
)
from app.web.admin.builder.sections.questionnaire.losses import lost_lists

_TYPED = ("id", "text", "options", "rows", "labels")


def part(study: Study, asks_position: bool, is_shuffled: bool, rule: Part) -> Rows:
    return _Items(
        "items",
        "Items",
        noun="item",
        members=partial(_item, study, asks_position, is_shuffled, rule),
        summary=lambda item: item.text("text") or item.text("id") or "Write a single item",
    )


def filled_in(questionnaire: Entered) -> list[Entered]:
    """The rows that are saved. One into which nothing is typed is not."""
    return [row for row in questionnaire.rows("items") if any(row.text(name).strip() for name in _TYPED)]


def kept_rows(questionnaire: Entered, saved: int) -> dict[int, int]:
    """For each saved item that is still there, its old index and its new one."""
    rows, filled = questionnaire.rows("items"), [row.path for row in filled_in(questionnaire)]
    kept = questionnaire.sheet.kept_rows(f"{questionnaire.path}.items", saved)
    return {old: filled.index(rows[new].path) for old, new in kept.items() if rows[new].path in filled}


def is_taken(study: Study, questionnaire: Entered, name: str) -> bool:
    rows = (*questionnaire.rows("items"), *questionnaire.rows("scales"))
    return any(row.text("id").strip() == name for row in rows) or is_used_in(study, name)


def fill_in_ids(study: Study, questionnaire: Entered) -> None:
    """Gives each item without an id one from its words. Rules and scales can then name it, and it stays."""
    for row in questionnaire.rows("items"):
        if row.text("text").strip() and not row.text("id").strip():
            name = column_name(row.text("text"), "item", partial(is_taken, study, questionnaire))
            row.sheet.texts[f"{row.path}.id"] = name


def as_far_as_entered(item: Entered, language: str) -> Item | None:
    """The item that a row stands for, if it can be read yet, so that rules and scales can name it."""
    kind = kinds.kind_of(item)
    if kind is Item or not item.text("id").strip():
        return None
    # This reads into another sheet, since a fault is not to be marked until the form is saved.
    fields = _Item("item", members=partial(_of_its_kind, language))
    own = fields.read(Sheet(item.sheet.texts), item.path, ())
    named = {"id": item.text("id").strip(), "text": item.text("text").strip() or "Any"}
    try:
        return kind.model_validate(own | named, context=STORED)
    except ValidationError:
        return None


def _of_its_kind(language: str, item: Entered) -> Iterator[Part]:
    yield from kinds.parts_of(item, language)
    yield from entry_details.parts(item)


def _item(study: Study, asks_position: bool, is_shuffled: bool, rule: Part, item: Entered) -> Iterator[Part]:
    yield replace(paragraph_for(Item, "text"), label="Question or statement", help="")
    kind = kinds.select(ITEM_KINDS, "Kind of answer")
    if lost := lost_lists(item):
        kind = replace(kind, help=f"This kind has no {lost}, so saving removes those that the item had")
    yield kind
    help = "For the export. Made from the words if empty"
    if asks_position and (meaning := trust_items.meaning_of(item)):
        help = f"By this name it counts as {meaning}, and gives calibrated trust"
    yield Input("id", "Short name", help=help, required=False)
    yield from _of_its_kind(study.language, item)
    if asks_position:
        yield from trust_items.parts(item)
    yield from folded(
        "More: optional, a check, or only for some", _more(asks_position, is_shuffled, rule, item)
    )


def _more(asks_position: bool, is_shuffled: bool, rule: Part, item: Entered) -> Iterator[Part]:
    kind = kinds.kind_of(item)
    if kind.is_question:
        yield replace(input_for(Item, "required"), label="An answer is required", help="")
    if kind.is_question and not issubclass(kind, RowsItem):
        yield replace(input_for(Item, "check", refreshes=True), label="Use it as a check")
        if item.text("check"):
            yield right_answers.part(item)
    if asks_position:
        yield input_for(Item, "position")
    if is_shuffled or item.is_ticked("anchored"):
        yield replace(input_for(Item, "anchored"), label="Keep it in its place")
    yield rule


@dataclass(frozen=True, kw_only=True)
class _Item(Group):
    def write(self, sheet: Sheet, path: str, value: JsonValue) -> None:
        item = as_object(value)
        # Its box is shown only in a shuffled questionnaire, or where it is ticked.
        if item.get("anchored"):
            sheet.texts[f"{path}.anchored"] = "true"
        super().write(sheet, path, entry_details.as_shown(points.as_shown(item)))

    def read(self, sheet: Sheet, path: str, location: Location) -> JsonObject:
        item = points.as_stored(super().read(sheet, path, location))
        entered = Entered(sheet, path)
        return right_answers.as_stored(trust_items.as_stored(entry_details.as_stored(item, entered), entered))


@dataclass(frozen=True, kw_only=True)
class _Items(Rows):
    """A new questionnaire has an empty row to start with."""

    def fill_in_default(self, sheet: Sheet, path: str) -> None:
        sheet.texts.setdefault(path, "0")

    def read(self, sheet: Sheet, path: str, location: Location) -> JsonValue:
        sheet.paths[location] = path
        rows = filled_in(Entered(sheet, path.removesuffix(f".{self.name}")))
        return [self._row.read(sheet, row.path, (*location, index)) for index, row in enumerate(rows)]

    @property
    def _row(self) -> Group:
        return _Item(self.noun, members=self.members)
