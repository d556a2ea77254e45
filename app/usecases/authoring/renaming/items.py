"""The new names of one item: its id, and those of its options, rows and labelled points."""

from dataclasses import dataclass, field
from typing import Self

from pydantic import ValidationError

from app.domain.base import STORED
from app.domain.conditions import as_number
from app.domain.questionnaires.items import ITEM_KINDS
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.items.listing import PartedItem
from app.domain.questionnaires.items.matrix import RowsItem
from app.domain.questionnaires.items.ranking import FIRST
from app.usecases.authoring.renaming.lines import kept_lines
from app.usecases.authoring.renaming.names import Data, NewNames, new_names

_WHAT_IT_LISTS = ("kind", "options", "rows", "labels", "other", "none")


@dataclass(frozen=True)
class ItemNames:
    id: str
    # What may follow its id and a dot.
    parts: NewNames = field(default_factory=dict)
    options: NewNames = field(default_factory=dict)
    # A rule or a check may name a point by its label. One that is a number could be taken for a point.
    labels: NewNames = field(default_factory=dict)

    @classmethod
    def between(cls, old: Item, entered: Data, new_id: str) -> Self:
        new = _as_far_as_readable(entered)
        if new is None:
            return cls(new_id)
        entries = _new_values(_wordings(old), _wordings(new))
        keys = {}
        if isinstance(old, PartedItem) and isinstance(new, PartedItem):
            keys = {old.keys[was]: new.keys.get(now, now) for was, now in entries.items()}
        labels = _new_values({label: label for label in old.labels}, {label: label for label in new.labels})
        return cls(
            new_id,
            parts=entries | keys if isinstance(old, PartedItem) else {},
            options={} if isinstance(old, RowsItem) else keys | entries,
            labels={was: now for was, now in labels.items() if as_number(was) is None},
        )

    def name_of(self, part: str) -> str:
        """The new name of the whole answer, or of one part of it."""
        return f"{self.id}.{self.parts.get(part, part)}" if part else self.id

    def values_of(self, part: str) -> NewNames:
        """The new names of the values that this part can have."""
        return {**self.labels, **self.options} if part in ("", FIRST) else self.labels


def new_numbers(old: Item, entered: Data) -> NewNames:
    """The new value of each option or labelled point that an item with one answer still has."""
    new = _as_far_as_readable(entered)
    if new is None:
        return {}
    before, after = dict(old.values_to_compare("")), dict(new.values_to_compare(""))
    return {was: now for was, now in _new_values(before, after).items() if now in after}


def _as_far_as_readable(entered: Data) -> Item | None:
    """An item that lists what the entered one does. Its other fields may still have the old names."""
    if entered.get("kind") not in ITEM_KINDS:
        return None
    listed = {name: entered[name] for name in _WHAT_IT_LISTS if name in entered}
    try:
        return ITEM_KINDS[entered["kind"]].model_validate(
            listed | {"id": "any", "text": "Any"}, context=STORED
        )
    except ValidationError:
        return None


def _wordings(item: Item) -> dict[str, str]:
    if isinstance(item, RowsItem):
        return {row.value: row.wording for row in item.rows}
    return {option.value: option.label for option in item.options}


def _new_values(before: dict[str, str], after: dict[str, str]) -> dict[str, str]:
    return new_names(list(before), list(after), kept_lines(before, after))
