"""Pages that hold other pages: a block, which repeats them, and a group, which can shuffle them."""

from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field, PositiveInt

from app.domain.base import Authored, counted
from app.domain.faults import FaultAt
from app.domain.participation.page import Page
from app.domain.participation.route_page import RoutePage
from app.domain.participation.route_so_far import RouteSoFar, order_key
from app.domain.values import ColumnName, OneOrSeveral

if TYPE_CHECKING:
    from app.domain.participation.pages import AnyPage


class BlockPage(Page):
    """Its pages come once for each level of a within-participant factor, or each combination of several."""

    label = "Block, repeated for each level"
    may_be_shuffled = False
    may_be_in_block = False

    kind: Literal["block"] = Field(
        "block", description="Pages that come once for each level of a factor that varies within participants"
    )
    factor: Annotated[tuple[ColumnName, ...], OneOrSeveral] = Field(
        description="The factor whose levels it is repeated for. With several, it comes for each combination"
    )
    pages: tuple["AnyPage", ...] = Field(min_length=1, description="The pages that are repeated")

    @property
    def inner_pages(self) -> tuple[Page, ...]:
        return self.pages

    def add_to(self, route: RouteSoFar) -> None:
        for number in range(1, len(route.study.block_levels) + 1):
            in_block = replace(route, block=number)
            for index, page in enumerate(self.pages):
                in_block.add(page, index)


class GroupPage(Authored, Page):
    """Pages that share a rule, or that come in random order, or of which each person gets only some."""

    label = "Group of pages"

    kind: Literal["group"] = Field(
        "group",
        description="Pages that share a rule, come in a random order, or of which each person gets only some",
    )
    shuffle: bool = Field(False, description="Each person gets its pages in a random order")
    draw: PositiveInt | None = Field(
        None, description="How many of its pages each person gets, drawn at random"
    )
    pages: tuple["AnyPage", ...] = Field(min_length=1, description="The pages in the group")

    def check_rules(self) -> None:
        if self.draw and self.draw > len(self.pages):
            raise FaultAt(("draw",), f"the group has only {counted(len(self.pages), 'page')} to draw from")

    @property
    def inner_pages(self) -> tuple[Page, ...]:
        return self.pages

    @property
    def is_random(self) -> bool:
        return self.shuffle or self.draw is not None

    def order(self, rng: Random) -> tuple[int, ...]:
        """The pages that one person gets, by their numbers from 1."""
        drawn = rng.sample(range(1, len(self.pages) + 1), self.draw or len(self.pages))
        return tuple(drawn if self.shuffle else sorted(drawn))

    def add_to(self, route: RouteSoFar) -> None:
        """Those that were not drawn are laid out too, so that every route has the same length."""
        numbers = range(1, len(self.pages) + 1)
        order = route.progress.page_orders.get(route.key, numbers)
        start = len(route.pages)
        for number in order:
            route.add(self.pages[number - 1], number - 1)
        for number in numbers:
            if number not in order:
                replace(route, is_drawn=False).add(self.pages[number - 1], number - 1)
        if self.is_random:
            route.pages[start:] = self._with_places_named(route, route.pages[start:])

    def _with_places_named(self, route: RouteSoFar, pages: list[RoutePage]) -> list[RoutePage]:
        """People have different pages at each place, so it is named by its number. The undrawn come last."""
        has_single_pages = len(pages) == len(self.pages)
        most = self.draw if self.draw and has_single_pages else len(pages)
        group = f"{route.prefix}page {order_key(route.location, 0)}"
        return [
            replace(page, spot=f"{group}, drawn page {number}" if number <= most else "")
            for number, page in enumerate(pages, 1)
        ]
