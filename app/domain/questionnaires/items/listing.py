"""What the items that list options or rows share."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from operator import not_
from random import Random
from typing import ClassVar, Self

from pydantic import Field

from app.domain.columns import Column, ColumnType
from app.domain.questionnaires.items.entries import Entry, keys_of, shuffled_entries
from app.domain.questionnaires.items.item import Item
from app.domain.values import Answer, Answers, SingleAnswer


class ListingItem(Item):
    """An item whose options or rows can be shuffled."""

    # The field that holds them.
    lists: ClassVar[str] = "options"

    shuffle: bool = Field(False, description="Each person gets them in a random order", exclude_if=not_)

    @property
    def entries(self) -> Sequence[Entry]:
        entries: Sequence[Entry] = getattr(self, self.lists)
        return entries

    @property
    def values(self) -> tuple[str, ...]:
        return tuple(entry.value for entry in self.entries)

    def shuffled(self, rng: Random) -> Self:
        return self.but(**{self.lists: shuffled_entries(self.entries, rng)}) if self.shuffle else self

    @property
    def order(self) -> list[SingleAnswer]:
        return [*self.values] if self.shuffle else []


class PartedItem(ListingItem):
    """An item with a field and a column for each option or row. Its answer maps their values to theirs."""

    @cached_property
    def keys(self) -> dict[str, str]:
        """By each value, what follows the item's id in the name of its field and its column."""
        return keys_of(self.values)

    def with_only(self, entries: Sequence[Entry]) -> Self:
        """A copy with just these options or rows, under the names that they have among all.

        A further copy would name them anew, so cut an item down last.
        """
        part = self.but(**{self.lists: tuple(entries)})
        vars(part)["keys"] = {entry.value: self.keys[entry.value] for entry in entries}
        return part

    def name_of(self, value: str) -> str:
        return f"{self.id}.{self.keys[value]}"

    def value_named(self, part: str) -> str | None:
        """The option or row that an author names, by its value or as its column does."""
        if part in self.keys:
            return part
        return next((value for value, key in self.keys.items() if key == part), None)

    @property
    def part_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.keys.values(), *self.keys]))

    @property
    def distinct_parts(self) -> tuple[str, ...]:
        return tuple(part for part in self.parts if self.keys.get(part, part) == part)

    @property
    def order(self) -> list[SingleAnswer]:
        return [self.keys[entry.value] for entry in self.entries] if self.shuffle else []

    def typed_parts(self, typed: Mapping[str, str]) -> dict[str, str]:
        """What the form holds for each value, where it holds anything."""
        texts = {value: typed.get(self.name_of(value), "").strip() for value in self.keys}
        return {value: text for value, text in texts.items() if text}

    def as_typed(self, answer: Answer, language: str = "en") -> dict[str, str]:
        return {self.name_of(value): str(given) for value, given in by_part(answer).items()}

    def part_column(
        self, value: str, type: ColumnType, label: str, allowed: str, points: range
    ) -> Column[Answers]:
        item = self.id

        def get(answers: Answers) -> SingleAnswer | None:
            return by_part(answers.get(item)).get(value)

        description = f"{self.text} [{label}]"
        return Column(self.name_of(value), type, description, get, allowed, low=points[0], high=points[-1])


def by_part(answer: Answer | None) -> Mapping[str, SingleAnswer]:
    return answer if isinstance(answer, dict) else {}
