"""What a page of the builder says about a save that did not go through."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from flask import request

from app.domain.faults import Location, place_in_words
from app.domain.languages.english import capitalized
from app.domain.reasons import NEEDED
from app.domain.study.differences import Difference
from app.usecases.authoring.documents import Faulty
from app.usecases.authoring.drafts import Conflict, breaks_a_hypothesis, draft_of
from app.web.admin.builder.elsewhere import Place, place_of
from app.web.admin.builder.forms.boxes import GroupBox
from app.web.admin.builder.forms.form_words import in_form_words
from app.web.admin.builder.forms.marks import Mark, marks_in
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.sheet import Sheet
from app.web.http.context import installation

# Finding each takes the drawing of a form.
_MOST_ELSEWHERE = 8


@dataclass(frozen=True)
class SaveState:
    """How the last press of Save went, and what the next must send."""

    # The fingerprint of the edited part of the draft, as the researcher last saw it.
    seen: str
    problems: Sequence[str] = ()
    # What saving again would overwrite.
    changes: Sequence[Difference] = ()
    http_status: int = 200
    # The faults that lie in other forms, each with its reason.
    elsewhere: Sequence[tuple[Place, str]] = ()

    @classmethod
    def after_conflict(cls, conflict: Conflict) -> Self:
        return cls(conflict.seen, [str(conflict)], conflict.changes, http_status=409)

    @staticmethod
    def marks_in(form: GroupBox) -> list[Mark]:
        return list(marks_in(form))

    def after_faults(self, section: Section, sheet: Sheet, faulty: Faulty) -> Self:
        """Marks the faults on the sheet's fields, and finds the fields of those that lie elsewhere."""
        unmarked = {
            location: reason
            for location, reason in faulty.faults.items()
            if not section.mark(sheet, location, reason) or section.only_names(sheet, location)
        }
        unplaced, others = [], {}
        for location, reason in unmarked.items():
            if not section.holds(location) or section.only_names(sheet, location):
                others[location] = reason
            # A field that only comes with a choice is not missed while that choice is.
            elif not (sheet.errors and reason == NEEDED):
                unplaced.append(_sentence(place_in_words(location[len(section.location) :]), reason))
        elsewhere = []
        for place, reason in placed(others, faulty.data):
            if place.address:
                elsewhere.append((place, reason))
            else:
                unplaced.append(_sentence(place.words, reason))
        problems = [_nothing_saved(len(sheet.errors)), *unplaced]
        return type(self)(self.seen, problems, http_status=422, elsewhere=elsewhere)


def placed(faults: Mapping[Location, str], refused: Any = None) -> list[tuple[Place, str]]:
    """Faults of the study in the address, each with its place in the builder and its reason."""
    if not faults:
        return []
    slug = (request.view_args or {})["slug"]
    draft = draft_of(installation(), slug)
    return [
        (place_of(slug, draft, location, refused), _with_advice(location, reason))
        for location, reason in list(faults.items())[:_MOST_ELSEWHERE]
    ]


def _sentence(place: str, reason: str) -> str:
    text = f"{place}: {reason}" if place else reason
    return capitalized(text)


def _with_advice(location: Location, reason: str) -> str:
    if location[:1] == ("hypotheses",):
        return breaks_a_hypothesis(reason)
    if location[:1] == ("rubrics",):
        advice = "First change or remove it under Rubrics for free text."
        return f"This change would break a rubric: {reason}. {advice}"
    return in_form_words(location, reason)


def _nothing_saved(marked_fields: int) -> str:
    if marked_fields == 0:
        return "Nothing was saved."
    if marked_fields == 1:
        return "Nothing was saved. One field needs another look."
    return f"Nothing was saved. {marked_fields} fields need another look."
