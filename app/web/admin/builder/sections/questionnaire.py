"""The form for one questionnaire. An item's fields follow its kind."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pydantic import ValidationError

from app.domain.base import STORED
from app.domain.faults import Location
from app.domain.questionnaires.items import ITEM_KINDS
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.items.listing import ListingItem
from app.domain.questionnaires.items.matrix import BipolarItem, RowsItem
from app.domain.questionnaires.items.points import SliderItem
from app.domain.questionnaires.questionnaire import Questionnaire, Scale
from app.domain.study.definition import Study
from app.usecases.authoring.renaming import carry_questionnaire
from app.web.admin.builder.forms.entries import BipolarLines, EntryLines, ExtraBox
from app.web.admin.builder.forms.from_models import (
    help_for,
    input_for,
    inputs_for,
    paragraph_for,
    part_for,
)
from app.web.admin.builder.forms.inputs import Checkboxes, Select, lines
from app.web.admin.builder.forms.parts import Group, Part, Rows
from app.web.admin.builder.forms.rule import rule_part
from app.web.admin.builder.forms.section import ROOT, Section, replace_at
from app.web.admin.builder.forms.sheet import Entered, Sheet
from app.web.admin.builder.forms.values import JsonObject, as_list, as_object, as_objects, value_at
from app.web.admin.builder.sections.embedded import TRIAL_QUESTIONNAIRES
from app.web.fields import plain_options

_KINDS = {
    "likert": "labelled points",
    "slider": "a line between two ends",
    "choice": "one of a few options",
    "dropdown": "one of many options",
    "checkboxes": "any of the options",
    "matrix": "rows with the same points",
    "bipolar": "pairs of opposites",
    "ranking": "options to put in order",
    "number": "a typed number",
    "text": "their own words",
    "note": "text to read",
}
_EXTRA_BOXES = {"other": "Other", "none": "None of these"}
_ABOUT_OPTIONS = (
    "One on each line. The export holds its text, unless you give a value, as in Yes {value: 1}. "
    "One with {anchored: true} after it is not shuffled"
)
_ABOUT_ROWS = (
    "After a row, {value: calm} names its column, {check: attention, correct: 4} makes it a check, "
    "and {anchored: true} keeps it from being shuffled"
)


def questionnaire_section(value: JsonObject, location: Location, study: Study) -> Section:
    in_trial = location[0] in TRIAL_QUESTIONNAIRES
    # A position means something only in a trial, but saving must not drop one that is there.
    asks_position = in_trial or any(item["position"] for item in as_objects(value["items"]))
    return Section(
        title=f"Questionnaire {value['id']}",
        intro="Asked inside every task." if in_trial else "A page of questions.",
        members=partial(_questionnaire, study, asks_position),
        value=value,
        location=location,
        store=replace_at(location),
        carry_names=partial(_carry_names, study, value, location),
    )


def _carry_names(study: Study, saved: JsonObject, location: Location, data: JsonObject, sheet: Sheet) -> None:
    items, scales = (
        sheet.kept_rows(f"{ROOT}.{name}", len(as_list(saved[name]))) for name in ("items", "scales")
    )
    carry_questionnaire(study, data, str(saved["id"]), as_object(value_at(data, location)), items, scales)


def new_questionnaire_section(page_count: int, study: Study) -> Section:
    return Section(
        title="New questionnaire",
        intro="It becomes the last page. Move it under Pages.",
        members=partial(_questionnaire, study, False),
        value={},
        location=("pages", page_count, "questionnaire"),
        store=_store_on_new_page,
    )


def _store_on_new_page(data: JsonObject, edited: JsonObject) -> None:
    as_list(data["pages"]).append({"kind": "questionnaire", "questionnaire": edited})


def _questionnaire(study: Study, asks_position: bool, entered: Entered) -> Iterator[Part]:
    yield from inputs_for(Questionnaire, "id", "title", "wording", "source")
    yield paragraph_for(Questionnaire, "intro")
    yield replace(input_for(Questionnaire, "shuffle", refreshes=True), label="Shuffle the items")
    items = [item for row in entered.rows("items") for item in _as_far_as_entered(row)]
    rule = rule_part(study, items)
    yield Rows(
        "items",
        "Items",
        noun="item",
        members=partial(_item, asks_position, entered.is_ticked("shuffle"), rule),
        starts_with=1,
        summary=lambda item: f"{item.text('id')} {item.text('text')}",
    )
    scored_ids = [name for item in items for name in item.scale_points]
    yield Rows(
        "scales",
        "Scales",
        help="A scale's score is the mean of its items and rows",
        noun="scale",
        members=partial(_scale, scored_ids),
        summary=lambda scale: scale.text("id"),
    )


def _item(asks_position: bool, is_shuffled: bool, rule: Part, entered: Entered) -> Iterator[Part]:
    kind = _kind_of(entered)
    yield input_for(Item, "id")
    kinds = [(name, f"{name}: {_KINDS[name]}" if name in _KINDS else name) for name in ITEM_KINDS]
    yield Select("kind", "Kind", options=kinds, refreshes=True)
    yield paragraph_for(Item, "text")
    yield from _parts_of_kind(_kind_of(entered))
    if kind.is_question:
        yield input_for(Item, "required")
    if kind.is_question and not issubclass(kind, RowsItem):
        yield input_for(Item, "check", refreshes=True)
        if entered.text("check"):
            yield input_for(Item, "correct", required=True)
    if asks_position:
        yield input_for(Item, "position")
    if is_shuffled or entered.is_ticked("anchored"):
        yield input_for(Item, "anchored")
    yield rule


def _kind_of(item: Entered) -> type[Item]:
    return ITEM_KINDS.get(item.text("kind"), Item)


def _parts_of_kind(kind: type[Item]) -> Iterator[Part]:
    """A part for each field that this kind reads beyond those of every item."""
    added_fields = [name for name in kind.model_fields if name not in Item.model_fields]
    for name in dict.fromkeys([*kind.own_fields, *added_fields]):
        yield _own_part(kind, name)


def _own_part(kind: type[Item], name: str) -> Part:
    if name == "options":
        return EntryLines(name, "Options", help=_ABOUT_OPTIONS)
    if name == "rows" and kind is BipolarItem:
        return BipolarLines(name, "Rows", help=f"One on each line, as in boring | exciting. {_ABOUT_ROWS}")
    if name == "rows":
        return EntryLines(name, "Rows", help=f"One on each line. {_ABOUT_ROWS}")
    if name in _EXTRA_BOXES:
        return ExtraBox(name, _EXTRA_BOXES[name], help=help_for(kind, name))
    if name == "shuffle" and issubclass(kind, ListingItem):
        return replace(input_for(kind, name), label=f"Shuffle the {kind.lists}")
    if name == "labels" and kind is SliderItem:
        return lines(name, "Labels", help=help_for(kind, name), required=False)
    return part_for(kind, name)


def _as_far_as_entered(item: Entered) -> Iterator[Item]:
    """The item that a row stands for, if it can be read yet, so that rules and scales can name it."""
    kind = _kind_of(item)
    if kind is Item or not item.text("id").strip():
        return
    # This reads a copy, since a fault is not to be marked until the form is saved.
    own = Group("item", members=list(_parts_of_kind(kind))).read(Sheet(dict(item.sheet.texts)), item.path, ())
    with suppress(ValidationError):
        yield kind.model_validate(own | {"id": item.text("id").strip(), "text": "Any"}, context=STORED)


def _scale(scored_ids: list[str], entered: Entered) -> Iterator[Part]:
    yield input_for(Scale, "id")
    # In both lists those that are ticked come first, so that saving keeps their order.
    items = [*entered.ticked("items"), *scored_ids]
    yield Checkboxes("items", "Items", options=plain_options(items), refreshes=True)
    reversible = [*entered.ticked("reversed"), *entered.ticked("items")]
    yield Checkboxes("reversed", "Reversed", options=plain_options(reversible), required=False)
