"""Finds the form and the field for a fault that lies outside the form that was saved."""

from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import quote

from flask import url_for
from pydantic_core import to_jsonable_python

from app.domain.faults import Location, place_in_words
from app.domain.languages.english import capitalized
from app.domain.study.definition import Study
from app.usecases.authoring.drafts import data_of
from app.web.admin.builder.forms.marks import STEP, marks_in
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.menu import MENU
from app.web.admin.builder.pages.form import page_section
from app.web.admin.builder.sections import SECTIONS
from app.web.admin.builder.sections.embedded import questionnaires_in, tasks_in
from app.web.admin.builder.sections.questionnaire import questionnaire_section
from app.web.admin.builder.sections.task import task_section
from app.web.http.context import installation

# The study's fields that no section edits, each with the entry of the menu that does.
_ENTRIES = {
    "stimuli": "stimuli",
    "services": "services",
    "questions": "bank",
    "media": "media",
    "logo": "media",
    "accent": "media",
    "language": "language",
    "phrases": "language",
    "pins": "pins",
}


class Place(NamedTuple):
    """A field of the builder."""

    # Its form's title, its rows and its label.
    words: str
    # Of its form, or "" if none has it.
    address: str = ""
    anchor: str = ""

    @property
    def link(self) -> str:
        return f"{self.address}#{quote(self.anchor)}" if self.anchor else self.address


def place_of(slug: str, draft: Study, location: Location, refused: Any = None) -> Place:
    """Where the builder shows a value. `location` is in the data that was `refused`, or else in the draft."""
    data = data_of(draft)
    location = _in_draft(location, refused, data)
    for section, address in _forms_for(slug, draft, data, location):
        sheet = section.filled_sheet()
        section.read(sheet)
        sheet.errors.clear()
        if section.mark(sheet, location, "?") and (mark := next(marks_in(section.view(sheet)), None)):
            return Place(STEP.join(filter(None, (section.title, mark.where))), address, mark.anchor)
        if section.location:
            return Place(section.title, address)
    words = place_in_words(location)
    for entry in (entry for entries in MENU.values() for entry in entries):
        if location and entry.name == _ENTRIES.get(str(location[0])):
            return Place(f"{entry.label}{STEP}{words}", entry.address(slug))
    return Place(capitalized(words))


def _forms_for(
    slug: str, draft: Study, data: dict[str, Any], location: Location
) -> Iterator[tuple[Section, str]]:
    """The forms that may show a value, with their addresses. The one that is closest to it comes first."""
    for embedded in (tasks_in(data), questionnaires_in(data)):
        for name, start in embedded.locations.items():
            inside = location[len(start) :]
            # A task's condition is edited in the list of tasks.
            if location[: len(start)] != start or not inside or inside[0] == "when":
                continue
            value, _ = embedded.find(name)
            if embedded.kind == "task":
                yield task_section(installation().worlds, draft, value, start), embedded.edit_link(name)
            else:
                yield questionnaire_section(value, start, draft), embedded.edit_link(name)
    for placed in reversed(draft.outline):
        if location[: len(placed.location)] == placed.location:
            yield (
                page_section(draft, placed),
                url_for("admin.design.page.form", slug=slug, number=placed.number),
            )
    for name, build in SECTIONS.items():
        section = build(draft)
        depth = len(section.location)
        if location[:depth] == section.location and location[depth:] and location[depth] in section.value:
            yield section, url_for("admin.design.section", slug=slug, name=name)


def _in_draft(location: Location, refused: Any, saved: Any) -> Location:
    """The same place in the draft, where the refused change has moved pages or tasks."""
    found: list[str | int] = []
    for key in location:
        found.append(key)
        refused = _inside(refused, key)
        if isinstance(key, int) and isinstance(saved, list) and refused is not None:
            refused = to_jsonable_python(refused)
            if refused != _inside(saved, key) and refused in saved:
                found[-1] = saved.index(refused)
        saved = _inside(saved, found[-1])
    return tuple(found)


def _inside(holder: Any, key: str | int) -> Any:
    if isinstance(holder, dict):
        return holder.get(key)
    return holder[key] if isinstance(holder, list) and isinstance(key, int) and key < len(holder) else None
