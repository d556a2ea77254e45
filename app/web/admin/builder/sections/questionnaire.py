"""The form for one questionnaire. An item's fields follow its kind."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from app.domain.questionnaires.items import ITEM_KINDS
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.items.points import PointsItem
from app.domain.questionnaires.questionnaire import Questionnaire, Scale
from app.usecases.authoring.documents import Location
from app.web.admin.builder.forms.from_models import (
    input_for,
    inputs_for,
    paragraph_for,
    part_for,
    some_settings,
)
from app.web.admin.builder.forms.inputs import Checkboxes, Input, Select
from app.web.admin.builder.forms.parts import Part, Rows
from app.web.admin.builder.forms.section import Section, replace_at
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.forms.values import JsonObject, as_list, as_objects
from app.web.admin.builder.sections.embedded import TRIAL_QUESTIONNAIRES
from app.web.fields import plain_options


def questionnaire_section(value: JsonObject, location: Location) -> Section:
    in_trial = location[0] in TRIAL_QUESTIONNAIRES
    # A position means something only in a trial, but saving must not drop one that is there.
    asks_position = in_trial or any(item["position"] for item in as_objects(value["items"]))
    return Section(
        title=f"Questionnaire {value['id']}",
        intro="Asked inside every task." if in_trial else "A page of questions.",
        members=partial(_questionnaire, asks_position),
        value=value,
        location=location,
        store=replace_at(location),
    )


def new_questionnaire_section(page_count: int) -> Section:
    return Section(
        title="New questionnaire",
        intro="It becomes the last page. Move it under Pages.",
        members=partial(_questionnaire, False),
        value={},
        location=("pages", page_count, "questionnaire"),
        store=_store_on_new_page,
    )


def _store_on_new_page(data: JsonObject, edited: JsonObject) -> None:
    as_list(data["pages"]).append({"kind": "questionnaire", "questionnaire": edited})


def _questionnaire(asks_position: bool, entered: Entered) -> Iterator[Part]:
    yield from inputs_for(Questionnaire, "id", "title", "wording", "source")
    yield paragraph_for(Questionnaire, "intro")
    yield Rows(
        "items",
        "Items",
        noun="item",
        members=partial(_item, asks_position),
        starts_with=1,
        summary=lambda item: f"{item.text('id')} {item.text('text')}",
    )
    scored_ids = [item.text("id") for item in entered.rows("items") if issubclass(_kind_of(item), PointsItem)]
    yield Rows(
        "scales",
        "Scales",
        help="A scale's score is the mean of its items",
        noun="scale",
        members=partial(_scale, scored_ids),
        summary=lambda scale: scale.text("id"),
    )


def _item(asks_position: bool, entered: Entered) -> Iterator[Part]:
    yield input_for(Item, "id")
    yield Select("kind", "Kind", options=plain_options(ITEM_KINDS), refreshes=True)
    yield paragraph_for(Item, "text")
    yield from _parts_of_kind(_kind_of(entered))
    yield input_for(Item, "required")
    yield input_for(Item, "check", refreshes=True)
    if entered.text("check"):
        yield input_for(Item, "correct", required=True)
    if asks_position:
        yield input_for(Item, "position")
    yield some_settings("when", noun="condition")


def _kind_of(item: Entered) -> type[Item]:
    return ITEM_KINDS.get(item.text("kind"), Item)


def _parts_of_kind(kind: type[Item]) -> Iterator[Part]:
    """A part for each field that this kind reads beyond those of every item."""
    added_fields = [name for name in kind.model_fields if name not in Item.model_fields]
    for name in dict.fromkeys([*kind.own_fields, *added_fields]):
        part = part_for(kind, name)
        # A line of points needs both its ends, whereas a typed number may have no bounds.
        if name in ("min", "max") and issubclass(kind, PointsItem) and isinstance(part, Input):
            part = replace(part, required=True)
        yield part


def _scale(scored_ids: list[str], entered: Entered) -> Iterator[Part]:
    yield input_for(Scale, "id")
    # In both lists those that are ticked come first, so that saving keeps their order.
    items = [*entered.ticked("items"), *scored_ids]
    yield Checkboxes("items", "Items", options=plain_options(items), refreshes=True)
    reversible = [*entered.ticked("reversed"), *entered.ticked("items")]
    yield Checkboxes("reversed", "Reversed", options=plain_options(reversible), required=False)
