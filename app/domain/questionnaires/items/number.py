"""An item that is answered by typing a number."""

from random import Random
from typing import Literal

from app.domain.base import Refused
from app.domain.columns import Column
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.typed_numbers import read_number
from app.domain.values import Answers

# How far above the lowest number a bot goes, where there is no highest.
_SAMPLE_RANGE = 50


class NumberItem(Item):
    own_fields = ("min", "max")

    kind: Literal["number"] = "number"

    @property
    def is_numeric(self) -> bool:
        return True

    def parse(self, text: str) -> int | float:
        number = read_number(text)
        if self.min is not None and number < self.min:
            raise Refused(f"Please give {self.min} or more.")
        if self.max is not None and number > self.max:
            raise Refused(f"Please give {self.max} or less.")
        return number

    def columns(self) -> list[Column[Answers]]:
        bounds = []
        if self.min is not None:
            bounds.append(f"from {self.min}")
        if self.max is not None:
            bounds.append(f"up to {self.max}")
        return [self.column("number", allowed=" ".join(bounds), low=self.min, high=self.max)]

    def sample_answer(self, rng: Random) -> int:
        low = self.min
        if low is None:
            low = min((self.max or 0) - 1, 0)
        high = low + _SAMPLE_RANGE if self.max is None else self.max
        return rng.randint(low, high)
