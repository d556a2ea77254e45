"""The legs of the tour, and which of the app's routes they leave out."""

from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import urlsplit

from tests.tour import builder, empty, fieldwork
from tests.tour.stop import Stop


class Leg(NamedTuple):
    """Each leg has an installation of its own, which `set_up(studio, model)` fills."""

    name: str
    set_up: Callable
    stops: list[Stop]


# The longest come first, since several are taken at once.
LEGS = [
    Leg("full-fieldwork", fieldwork.set_up, fieldwork.STOPS),
    Leg("empty-study", empty.set_up_blank, empty.BLANK),
    Leg("full-design", builder.set_up_design, builder.DESIGN),
    Leg("full-material", builder.set_up_material, builder.MATERIAL),
    Leg("empty-installation", empty.set_up_fresh, empty.FRESH),
]
_FILE = "It sends a file."
NOT_PAGES = {
    "admin.trouble.notices": "It gives the notices that scripts put at the top of any page.",
    "admin.gallery.slug_for_name": "It gives the link for a name, as that is typed.",
    "admin.design.page.index": "It leads to the overview.",
    "admin.stimuli.list.example": _FILE,
    "admin.stimuli.list.table": _FILE,
    "admin.texts.study_file": _FILE,
    "admin.texts.task_file": _FILE,
    "admin.texts.bank_file": _FILE,
    "admin.texts.wording_file": _FILE,
    "admin.services.table_file": _FILE,
    "admin.media.study_zip": _FILE,
    "admin.language.table": _FILE,
    "admin.power.archive": _FILE,
    "admin.evaluation.archive": _FILE,
    "admin.pay.bonus_file": _FILE,
    "admin.pay.ids": _FILE,
    "admin.results.archive": _FILE,
    "admin.downloads.kept_file": _FILE,
    "admin.downloads.file": _FILE,
}


def endpoint_at(app, url):
    return app.url_map.bind("localhost").match(urlsplit(url).path)[0]


def readable_endpoints(app):
    rules = app.url_map.iter_rules()
    return {rule.endpoint for rule in rules if rule.rule.startswith("/admin") and "GET" in rule.methods}


def left_out(app, legs=LEGS):
    """The admin's endpoints that no stop leads to, and that have no reason under NOT_PAGES."""
    stops = [stop for leg in legs for stop in leg.stops]
    reached = {stop.reaches or endpoint_at(app, f"/admin{stop.address}") for stop in stops}
    return readable_endpoints(app) - reached - NOT_PAGES.keys()
