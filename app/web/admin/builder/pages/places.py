"""Finds a page by its number in an address, and tells whether the pages are still as someone saw them."""

import re

from flask import abort, url_for

from app.domain.study.definition import Study
from app.domain.study.outline import PlacedPage
from app.usecases.authoring.arranging import Place
from app.usecases.authoring.drafts import fingerprint
from app.usecases.installation import NotFound

_NUMBER = re.compile(r"[1-9][0-9]{0,3}(\.[1-9][0-9]{0,3}){0,30}")


def read_place(number: str) -> Place:
    if not _NUMBER.fullmatch(number):
        abort(404)
    return tuple(map(int, number.split(".")))


def page_numbered(study: Study, number: str) -> PlacedPage | None:
    return next((placed for placed in study.outline if placed.number == number), None)


def find_page(study: Study, number: str) -> PlacedPage:
    if placed := page_numbered(study, number):
        return placed
    raise NotFound("The draft has no such page. Someone may have moved or removed it.")


def pages_in(study: Study, holder: Place) -> list[PlacedPage]:
    """The pages that stand directly in a block or a group, or in none."""
    return [placed for placed in study.outline if placed.place[:-1] == holder]


def pages_seen(study: Study) -> str:
    """A fingerprint of all that moving or removing a page can change."""
    return fingerprint(study.model_dump(mode="json", include={"pages", "tasks"}))


def overview_address(slug: str, marked: str = "") -> str:
    """The overview, with the page of this number marked."""
    return url_for("admin.design.section", slug=slug, marked=marked or None)
