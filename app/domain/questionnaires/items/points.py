"""Items that are answered by picking a point on a line: Likert items and sliders."""

from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import Literal

from pydantic import Field

from app.domain.base import Refused
from app.domain.columns import Column
from app.domain.faults import FaultAt
from app.domain.phrases import _
from app.domain.questionnaires.items.item import NOT_ON_OFFER, Item
from app.domain.values import Answer, Answers, OneLine, SingleAnswer

# A slider with more points than this has a handle to drag, in place of a button for each.
MAX_BUTTONS = 21
MAX_SLIDER_POINTS = 1001
# How far up the line an agreeable bot's most likely answer lies.
_AGREEABLE = 0.7


def read_point(text: str, points: range) -> int:
    if text not in map(str, points):
        raise Refused(NOT_ON_OFFER)
    return int(text)


def agreeable_point(points: range, rng: Random) -> int:
    last = len(points) - 1
    return points[round(rng.triangular(0, last, _AGREEABLE * last))]


def labelled_points(labels: Sequence[str]) -> str:
    return "; ".join(f"{point} = {label}" for point, label in enumerate(labels, 1))


class PointsItem(Item):
    """An item whose answer is one of some whole numbers."""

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

    @property
    def scale_points(self) -> dict[str, range]:
        return {self.id: self.points}

    def parse(self, text: str) -> int:
        return read_point(text, self.points)

    def columns(self) -> list[Column[Answers]]:
        return [self.column("integer", allowed=self.meaning, low=self.points[0], high=self.points[-1])]

    def sample_answer(self, rng: Random) -> int:
        return rng.choice(self.points)

    def agreeable_answer(self, rng: Random) -> int:
        return agreeable_point(self.points, rng)


class LikertItem(PointsItem):
    """Each point has a label, and they count from 1."""

    own_fields = ("labels",)

    kind: Literal["likert"] = Field("likert", description="A rating on labelled points, which count from 1")
    labels: tuple[OneLine, ...] = Field((), description="The label of each point, from 1 up")

    def check_own_rules(self) -> None:
        if len(self.labels) < 2:
            raise FaultAt(("labels",), "a likert item needs at least two labels")

    @property
    def points(self) -> range:
        return range(1, len(self.labels) + 1)

    @property
    def meaning(self) -> str:
        return labelled_points(self.labels)

    def values_to_compare(self, part: str) -> list[tuple[str, str]]:
        return [(str(point), label) for point, label in enumerate(self.labels, 1)]

    def as_compared(self, written: str, part: str) -> SingleAnswer:
        """A rule may name a point by its label too."""
        if written in self.labels and written not in map(str, self.points):
            return self.labels.index(written) + 1
        return super().as_compared(written, part)

    def in_words(self, answer: Answer, part: str, language: str) -> str:
        assert isinstance(answer, int)
        return self.labels[answer - 1]


class SliderItem(PointsItem):
    """The points run from `min` to `max`, and only the two ends have labels."""

    own_fields = ("labels", "min", "max")

    kind: Literal["slider"] = Field(
        "slider", description="A rating on a line of points, with labels only at its ends"
    )
    labels: tuple[OneLine, ...] = Field((), description="The low end, then the high end")
    min: int | None = Field(None, description="The point at the low end; 0 if empty")
    max: int | None = Field(None, description="The point at the high end; 100 if empty")

    def check_own_rules(self) -> None:
        if len(self.labels) not in (0, 2):
            raise FaultAt(("labels",), "a slider has two labels, one for each end, or none")
        if not self.points[1:]:
            raise FaultAt(
                ("min",), "min must be below max; without them a slider runs from 0 to 100", [("max",)]
            )
        if self.points[MAX_SLIDER_POINTS:]:
            raise FaultAt(("max",), f"a slider has at most {MAX_SLIDER_POINTS} points", [("min",)])

    @property
    def points(self) -> range:
        return range(self.min or 0, (100 if self.max is None else self.max) + 1)

    @property
    def has_handle(self) -> bool:
        return len(self.points) > MAX_BUTTONS

    def parse(self, text: str) -> int:
        """Beside a handle, the point can be typed."""
        if not self.has_handle:
            return super().parse(text)
        with suppress(ValueError):
            if (point := int(text.replace("\N{MINUS SIGN}", "-"))) in self.points:
                return point
        lowest, highest = self.points[0], self.points[-1]
        raise Refused(
            _("Please give a whole number from {lowest} to {highest}.", lowest=lowest, highest=highest)
        )

    @property
    def meaning(self) -> str:
        if not self.labels:
            return f"from {self.points[0]} to {self.points[-1]}"
        return f"from {self.points[0]} = {self.labels[0]} to {self.points[-1]} = {self.labels[1]}"
