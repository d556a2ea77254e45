"""Carries the texts that a form does not show from one drawing to the next, in one hidden field."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from urllib.parse import quote_plus

from pydantic import TypeAdapter, ValidationError

from app.web.admin.builder.forms.boxes import GroupBox, ListBox
from app.web.fields import Field

KEPT = "out_of_view"
# As a browser sends it. This leaves three quarters of a request to the fields that are in view.
MAX_KEPT_BYTES = 1_000_000
_NOTE = re.compile(r":(added|retired|removed|was)$")
_TEXTS = TypeAdapter(dict[str, str])


def with_kept(form: GroupBox, texts: Mapping[str, str]) -> GroupBox:
    """The form with those of its texts that it does not show. The earliest in `texts` are given up first."""
    shown = set(_paths_in(form))
    kept: dict[str, str] = {}
    room, has_forgotten = MAX_KEPT_BYTES, False
    hidden = [
        path for path in texts if path.startswith((f"{form.path}.", f"{form.path}:")) and path not in shown
    ]
    # The sheet's short notes on its lists, like `f.pages:added`, get their room first.
    notes = [path for path in hidden if _NOTE.search(path)]
    for path in dict.fromkeys([*notes, *reversed(hidden)]):
        size = len(quote_plus(json.dumps({path: texts[path]}, ensure_ascii=False), errors="replace"))
        if size <= room:
            kept[path] = texts[path]
            room -= size
        else:
            has_forgotten = True
    in_order = {path: kept[path] for path in hidden if path in kept}
    packed = json.dumps(in_order, ensure_ascii=False, separators=(",", ":")) if kept else ""
    return replace(form, kept=packed, has_forgotten=has_forgotten)


def unpacked(packed: str) -> dict[str, str]:
    """The texts in the hidden field. It has none if it is not as `with_kept` wrote it."""
    try:
        return _TEXTS.validate_json(packed)
    except ValidationError:
        return {}


def _paths_in(box: Field | GroupBox | ListBox) -> Iterator[str]:
    if isinstance(box, Field):
        yield box.name
    elif isinstance(box, ListBox):
        yield box.path
        for row in box.rows:
            yield from _paths_in(row.contents)
    elif isinstance(box, GroupBox):
        for child in box.children:
            yield from _paths_in(child)
