"""Keeps a form from being saved over rows that are no longer those with which it was opened.

A form that carries renames knows each row by its place. If the rows have since been moved or renamed
elsewhere, it would take one factor for another, and carry a hypothesis over to the wrong one.
"""

from collections.abc import Iterator

from pydantic import JsonValue

from app.domain.base import Refused
from app.usecases.authoring.drafts import fingerprint
from app.web.admin.builder.forms.section import ROOT, Section
from app.web.admin.builder.forms.sheet import Sheet

_OPENED_WITH = f"{ROOT}:rows:was"
# A factor has these as mappings by name.
_BY_NAME = ("levels", "texts")


class RowsChanged(Refused):
    def __init__(self) -> None:
        super().__init__(
            "Nothing was saved. Since you opened this form, its rows were added to, removed, moved or renamed"
            " in another tab or by someone else. Copy what you want to keep, and open the form as it is now."
        )


def note_rows(section: Section, sheet: Sheet) -> None:
    if section.carry_names:
        sheet.texts[_OPENED_WITH] = _rows_of(section)


def check_rows(section: Section, sheet: Sheet) -> None:
    if _OPENED_WITH in sheet.texts and sheet.texts[_OPENED_WITH] != _rows_of(section):
        raise RowsChanged


def _rows_of(section: Section) -> str:
    return fingerprint({field: list(_names_in(rows)) for field, rows in section.value.items()})


def _names_in(rows: JsonValue) -> Iterator[object]:
    for row in rows if isinstance(rows, list) else []:
        if isinstance(row, dict):
            inner = (row.get(field) for field in _BY_NAME)
            yield [row.get("id"), row.get("name"), *([*one] for one in inner if isinstance(one, dict))]
