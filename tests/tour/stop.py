"""One page of the tour, and the way to it."""

from typing import NamedTuple

from app.web.admin.builder.sections import SECTIONS


class Stop(NamedTuple):
    name: str
    # Below /admin.
    address: str
    # Selectors of what to click there, in this order.
    clicks: tuple[str, ...] = ()
    # The endpoint that the clicks lead to, if no stop has an address of it.
    reaches: str = ""
    # The content of a JSON file to choose before the clicks.
    upload: bytes = b""
    # None is someone who has not logged in.
    account: str | None = "admin"
    status: int = 200


def stops_in(slug, *pages):
    """A stop for each of these addresses below a study's. The study's own is its monitor."""
    return [
        Stop(f"{slug}-{page.replace('/', '-') or 'monitor'}", f"/studies/{slug}/{page}".rstrip("/"))
        for page in pages
    ]


def action(name):
    return f'[data-action^="{name}"]'


SECTION_PAGES = [f"design/{name}" for name in SECTIONS]
STUDY_TABS = ["", "participants", "launch", "ratings", "pay", "results", "data"]
