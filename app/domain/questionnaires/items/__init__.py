"""The kinds of item. A new kind is a subclass of `Item`, its template, and an entry in `_KINDS`."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, SerializeAsAny, ValidationInfo, create_model

from app.domain.questionnaires.items.checkboxes import CheckboxesItem
from app.domain.questionnaires.items.choice import ChoiceItem, DropdownItem
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.items.matrix import BipolarItem, MatrixItem
from app.domain.questionnaires.items.note import NoteItem
from app.domain.questionnaires.items.number import NumberItem
from app.domain.questionnaires.items.points import LikertItem, SliderItem
from app.domain.questionnaires.items.ranking import RankingItem
from app.domain.questionnaires.items.text import TextItem
from app.domain.values import AnyCase

_KINDS: tuple[type[Item], ...] = (
    LikertItem,
    SliderItem,
    ChoiceItem,
    DropdownItem,
    CheckboxesItem,
    MatrixItem,
    BipolarItem,
    RankingItem,
    NumberItem,
    TextItem,
    NoteItem,
)
ITEM_KINDS: dict[str, type[Item]] = {kind.model_fields["kind"].default: kind for kind in _KINDS}
_FIELDS_OF_KINDS = {name for kind in _KINDS for name in kind.model_fields} - set(Item.model_fields)

_KindName: Any = Annotated[Literal[tuple(ITEM_KINDS)], AnyCase]
# An item whose kind is not known yet. It tells a form which kinds there are, and refuses any other.
UnknownItem = create_model("UnknownItem", __base__=Item, kind=(_KindName, ...))


def _as_its_kind(given: Any, info: ValidationInfo) -> Any:
    """Unlike a tagged union, this leaves the kind out of a fault's place, which then matches the file."""
    if not isinstance(given, dict):
        return given
    name = str(given.get("kind")).strip().lower()
    if name not in ITEM_KINDS:
        # The fields of the kind that was meant would only add faults that hide this one.
        shared = {field: value for field, value in given.items() if field not in _FIELDS_OF_KINDS}
        return UnknownItem.model_validate(shared, context=info.context)
    return ITEM_KINDS[name].model_validate(given | {"kind": name}, context=info.context)


# The type of a field that holds an item of any kind.
AnyItem = Annotated[SerializeAsAny[Item], BeforeValidator(_as_its_kind, json_schema_input_type=UnknownItem)]
