"""Finds the pages in a study's data, which need not have been validated."""

from collections.abc import Iterator
from typing import Any

from app.domain.faults import Location

Data = dict[str, Any]


def located_pages(holder: Data, location: Location = ()) -> Iterator[tuple[Location, Data]]:
    """Every page with its location, those in blocks and groups included, in the order of `Study.outline`."""
    pages = holder.get("pages")
    for index, page in enumerate(pages if isinstance(pages, list) else ()):
        if isinstance(page, dict):
            yield (*location, "pages", index), page
            yield from located_pages(page, (*location, "pages", index))


def pages_in(holder: Data) -> list[Data]:
    return [page for _, page in located_pages(holder)]


def pages_of_kind(holder: Data, kind: str) -> list[Data]:
    return [page for page in pages_in(holder) if page["kind"] == kind]
