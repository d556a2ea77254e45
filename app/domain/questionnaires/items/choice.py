"""Items that are answered by picking one of their options."""

from random import Random
from typing import Literal

from pydantic import Field

from app.domain.base import Refused
from app.domain.columns import Column
from app.domain.faults import FaultAt
from app.domain.questionnaires.items.entries import check_entries
from app.domain.questionnaires.items.item import NOT_ON_OFFER
from app.domain.questionnaires.items.listing import ListingItem
from app.domain.values import Answer, Answers


class OneOptionItem(ListingItem):
    own_fields = ("options",)

    def check_own_rules(self) -> None:
        if len(self.values) < 2 or len(set(self.values)) < len(self.values):
            raise FaultAt(("options",), f"a {self.kind} needs at least two options, with different values")

    @property
    def is_binary(self) -> bool:
        return set(self.values) == {"0", "1"}

    @property
    def is_numeric(self) -> bool:
        return self.is_binary

    def parse(self, text: str) -> str:
        if text not in self.values:
            raise Refused(NOT_ON_OFFER)
        return text

    def columns(self) -> list[Column[Answers]]:
        allowed = "; ".join(f"{option.value} = {option.label}" for option in self.options)
        return [self.column("yes/no" if self.is_binary else "text", allowed=allowed, options=self.values)]

    def sample_answer(self, rng: Random) -> str:
        return rng.choice(self.values)

    def in_words(self, answer: Answer, part: str, language: str) -> str:
        return next((option.label for option in self.options if option.value == answer), str(answer))


class ChoiceItem(OneOptionItem):
    kind: Literal["choice"] = Field("choice", description="One of several options, which are all in view")


class DropdownItem(OneOptionItem):
    kind: Literal["dropdown"] = Field(
        "dropdown", description="One of several options, from a list that opens"
    )

    def check_own_rules(self) -> None:
        check_entries(self.options, "options", fewest=2)
