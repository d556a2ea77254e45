"""Items that are answered by picking a point on a line: Likert items and sliders."""

from random import Random
from typing import Literal

from pydantic import Field

from app.domain.base import Refused
from app.domain.columns import Column
from app.domain.questionnaires.items.item import NOT_ON_OFFER, Item
from app.domain.values import Answers, OneLine

MAX_SLIDER_POINTS = 21
# How far up the line an agreeable bot's most likely answer lies.
_AGREEABLE = 0.7


class PointsItem(Item):
    """An item whose answer is one of some whole numbers. Only these can make up a scale."""

    @property
    def points(self) -> range:
        raise NotImplementedError

    @property
    def meaning(self) -> str:
        """What the points stand for, in the codebook."""
        raise NotImplementedError

    @property
    def is_numeric(self) -> bool:
        return True

    def parse(self, text: str) -> int:
        if text not in [str(point) for point in self.points]:
            raise Refused(NOT_ON_OFFER)
        return int(text)

    def columns(self) -> list[Column[Answers]]:
        return [self.column("integer", allowed=self.meaning, low=self.points[0], high=self.points[-1])]

    def sample_answer(self, rng: Random) -> int:
        return rng.choice(self.points)

    def agreeable_answer(self, rng: Random) -> int:
        last = len(self.points) - 1
        return self.points[round(rng.triangular(0, last, _AGREEABLE * last))]


class LikertItem(PointsItem):
    """Each point has a label, and they count from 1."""

    own_fields = ("labels",)

    kind: Literal["likert"] = "likert"
    labels: tuple[OneLine, ...] = Field((), description="The points, from 1 up")

    def check_own_rules(self) -> None:
        if len(self.labels) < 2:
            raise ValueError("a likert item needs at least two labels")

    @property
    def points(self) -> range:
        return range(1, len(self.labels) + 1)

    @property
    def meaning(self) -> str:
        return "; ".join(f"{point} = {label}" for point, label in enumerate(self.labels, 1))


class SliderItem(PointsItem):
    """The points run from `min` to `max`, and only the two ends have labels."""

    own_fields = ("labels", "min", "max")

    kind: Literal["slider"] = "slider"
    labels: tuple[OneLine, ...] = Field((), description="The low end, then the high end")

    def check_own_rules(self) -> None:
        if self.min is None or self.max is None or len(self.labels) != 2:
            raise ValueError("a slider needs min, max and two labels")
        if self.max - self.min >= MAX_SLIDER_POINTS:
            raise ValueError(f"a slider has at most {MAX_SLIDER_POINTS} points")

    @property
    def points(self) -> range:
        assert self.min is not None and self.max is not None
        return range(self.min, self.max + 1)

    @property
    def meaning(self) -> str:
        return f"from {self.min} = {self.labels[0]} to {self.max} = {self.labels[1]}"
