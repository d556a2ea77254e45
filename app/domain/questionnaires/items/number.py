"""An item that is answered by typing a number."""

from collections.abc import Mapping
from random import Random
from typing import Literal

from pydantic import Field

from app.domain.base import MAX_COMMENT_CHARACTERS, Refused, within
from app.domain.columns import Column
from app.domain.phrases import _
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.typed_numbers import read_number, write_number
from app.domain.values import Answer, Answers

# How far above the lowest number a bot goes, where there is no highest.
_SAMPLE_RANGE = 50


class NumberItem(Item):
    own_fields = ("min", "max")

    kind: Literal["number"] = Field("number", description="A number to type")

    @property
    def is_numeric(self) -> bool:
        return True

    def parse(self, text: str) -> int | float:
        return self._in_bounds(read_number(text))

    def answer_in(self, typed: Mapping[str, str], language: str = "en") -> Answer | None:
        text = within(typed.get(self.id, ""), MAX_COMMENT_CHARACTERS, self.id)
        return self._in_bounds(read_number(text, language)) if text else None

    def as_typed(self, answer: Answer, language: str = "en") -> dict[str, str]:
        assert isinstance(answer, int | float)
        return {self.id: write_number(answer, language)}

    def _in_bounds(self, number: int | float) -> int | float:
        if self.min is not None and number < self.min:
            raise Refused(_("Please give {lowest} or more.", lowest=self.min))
        if self.max is not None and number > self.max:
            raise Refused(_("Please give {highest} or less.", highest=self.max))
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
