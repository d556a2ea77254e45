"""A study's pages as its file nests them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from app.domain.conditions import Rule
from app.domain.faults import Location
from app.domain.participation.page import Page
from app.domain.participation.pages.containers import BlockPage, GroupPage
from app.domain.participation.route_so_far import order_key


class PlacedPage(NamedTuple):
    """A page, where it stands in the study file, and the pages that hold it, from the outside in."""

    page: Page
    location: Location
    holders: tuple[Page, ...]

    @property
    def is_in_block(self) -> bool:
        return any(isinstance(holder, BlockPage) for holder in self.holders)

    @property
    def is_shuffled(self) -> bool:
        return any(isinstance(holder, GroupPage) and holder.is_random for holder in self.holders)

    @property
    def rules(self) -> list[Rule]:
        """Its own, and those of the pages that hold it."""
        return [page.when for page in (*self.holders, self.page) if page.when]

    @property
    def place(self) -> tuple[int, ...]:
        """The numbers, from 1, of the pages that hold it and then its own."""
        return tuple(index + 1 for index in self.location if isinstance(index, int))

    @property
    def number(self) -> str:
        return order_key(self.location, 0)

    @property
    def name(self) -> str:
        """As a message calls it, such as `page 3.2`."""
        return f"page {self.number}"

    @property
    def is_optional(self) -> bool:
        """Whether some people who come so far may not be shown it."""
        is_drawn = any(isinstance(holder, GroupPage) and holder.draw for holder in self.holders)
        return is_drawn or bool(self.rules)


def placed_pages(
    pages: Sequence[Page], location: Location = (), holders: tuple[Page, ...] = ()
) -> Iterator[PlacedPage]:
    """Every page, in the file's order. One that holds others comes before them."""
    for index, page in enumerate(pages):
        placed = PlacedPage(page, (*location, "pages", index), holders)
        yield placed
        yield from placed_pages(page.inner_pages, placed.location, (*holders, page))
