"""An item that is answered by picking one of its options."""

from random import Random
from typing import Literal

from app.domain.base import Refused
from app.domain.columns import Column
from app.domain.questionnaires.items.item import NOT_ON_OFFER, Item
from app.domain.values import Answers


class ChoiceItem(Item):
    own_fields = ("options",)

    kind: Literal["choice"] = "choice"

    def check_own_rules(self) -> None:
        if len(self.values) < 2 or len(set(self.values)) < len(self.values):
            raise ValueError("a choice needs at least two options, with different values")

    @property
    def values(self) -> tuple[str, ...]:
        return tuple(option.value for option in self.options)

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
