"""Keeps a study's pages of tasks together, since they are all in blocks or none is."""

from app.domain.study.definition import Study
from app.domain.study.outline import PlacedPage
from app.usecases.authoring import arranging
from app.usecases.authoring.arranging import Place
from app.usecases.authoring.page_data import Data, located_pages, pages_of_kind


def moves_with_others(study: Study, placed: PlacedPage, to: Place) -> bool:
    """Whether it is one of several pages of tasks, and `to` is on the other side of a block's edge."""
    holders = (one.page for one in study.outline if one.place == to[:-1][: len(one.place)])
    enters_block = any(holder.kind == "block" for holder in holders)
    several = sum(page.kind == "tasks" for page in study.all_pages) > 1
    return several and placed.page.kind == "tasks" and enters_block != placed.is_in_block


def move_all(study: Study, data: Data, placed: PlacedPage, to: Place) -> Place:
    """Moves all pages of tasks to `to`, in their order, and gives the new place of this one.

    A count in a block holds for each time round, so the counts are shared out or added up.
    """
    pages, own = pages_of_kind(data, "tasks"), arranging.page_at(data, placed.place)
    moved = [dict(page) for page in pages]
    counts = [page["count"] for page in pages[:-1]]
    for page in reversed(moved):
        arranging.insert(data, to, page)
    for page in pages:
        arranging.remove(data, _place_of(data, page))
    rounds = len(study.block_levels)
    for page, count in zip(moved[:-1], counts, strict=True):
        page["count"] = count * rounds if placed.is_in_block else max(1, count // rounds)
    moved[-1]["count"] = None
    return _place_of(data, next(new for new, old in zip(moved, pages, strict=True) if old is own))


def _place_of(data: Data, page: Data) -> Place:
    location = next(location for location, other in located_pages(data) if other is page)
    return tuple(index + 1 for index in location if isinstance(index, int))
