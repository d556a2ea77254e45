"""A route while the pages of a study file lay themselves out on it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from app.domain.conditions import Rule
from app.domain.faults import Location
from app.domain.participation.events import Slot
from app.domain.participation.progress import Progress
from app.domain.participation.route_page import RoutePage
from app.domain.values import Levels

if TYPE_CHECKING:
    # A study holds its pages, which lay out a route, and a page on a route points back to both.
    from app.domain.participation.page import Page
    from app.domain.study.definition import Study


@dataclass(frozen=True)
class RouteSoFar:
    """A participant's route while it is being laid out, as seen from one page of the study file."""

    study: "Study"
    progress: Progress
    pages: list[RoutePage]
    # These say where that page stands, and are handed down by the pages that hold it.
    location: Location = ()
    block: int = 0
    rules: tuple[Rule, ...] = ()
    is_drawn: bool = True

    def add(self, definition: "Page", index: int) -> None:
        """Lays out a page, which has this index in its list."""
        rules = (*self.rules, definition.when) if definition.when else self.rules
        definition.add_to(replace(self, location=(*self.location, "pages", index), rules=rules))

    def put(self, page: RoutePage) -> None:
        spot = page.name
        if self.rules:
            spot += " (shown to some)"
        stamped = replace(
            page,
            name=page.name if page.definition.holds_a_task else self.prefix + page.name,
            location=self.location,
            spot=self.prefix + spot,
            block=self.block,
            rules=(*self.rules, *page.rules),
            is_drawn=self.is_drawn,
        )
        self.pages.append(stamped)

    @property
    def prefix(self) -> str:
        """What the names of its pages begin with."""
        return f"block {self.block}: " if self.block else ""

    @property
    def key(self) -> str:
        return order_key(self.location, self.block)

    @cached_property
    def slots(self) -> list[Slot]:
        """The participant's trials. In a block, only that block's."""
        wanted = self._block_levels.items()
        return [slot for slot in self.progress.schedule if wanted <= slot.levels.items()]

    @cached_property
    def levels(self) -> tuple[Levels, ...]:
        """Those of each of these trials. Without any, those that stimuli can have, or of each block."""
        blocks = (self._block_levels,) if self.block else self.progress.blocks
        within = [slot.levels for slot in self.slots] or self._levels_of_stimuli or blocks or [{}]
        return tuple(self.progress.levels | levels for levels in within)

    @property
    def _levels_of_stimuli(self) -> list[Levels]:
        if not self.study.stimulus_pools:
            return []
        return [levels for levels in self.study.within if self._block_levels.items() <= levels.items()]

    @property
    def _block_levels(self) -> Levels:
        if not self.block:
            return {}
        # Someone who is not assigned yet has no order of blocks.
        return (self.progress.blocks or self.study.block_levels)[self.block - 1]

    def count(self, kind: type["Page"]) -> int:
        """How many pages of this kind it has."""
        return len([page for page in self.pages if type(page.definition) is kind])


def order_key(location: Location, block: int) -> str:
    """Names a group in the log, by its page's numbers in the study file: `3.1`, or `3.1 in block 2`."""
    numbers = ".".join(str(part + 1) for part in location if isinstance(part, int))
    return f"{numbers} in block {block}" if block else numbers
