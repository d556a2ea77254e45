"""What “Insert…” offers beside a form's texts: pictures, earlier answers, and a text for each condition."""

from dataclasses import dataclass, replace
from typing import Self

from app.domain.faults import Location
from app.domain.media.references import ALT_TO_REPLACE, markdown_for
from app.domain.settings import PIPED_SETTINGS, PROMPTS
from app.domain.study.definition import Study
from app.domain.study.labels import factor_label
from app.domain.study.media import can_show_media
from app.domain.study.mention_rules import is_filled_in
from app.domain.study.plain_text import quoted
from app.domain.study.possible_pipes import Pipe, earlier_answers, settled_factors, texts_of
from app.web.admin.builder.forms.boxes import GroupBox, ListBox
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.sheet import Sheet
from app.web.fields import Field

# The fields that hold running text. A pipe can be typed into a few more, such as an option.
_TEXTS = {
    *("title", "text", "intro", "consent", "debrief", "request", "brief", "plan", "contains"),
    *PROMPTS,
    *PIPED_SETTINGS,
}
_LONGEST_WORDING = 80


@dataclass(frozen=True)
class Inserts:
    """For one form. Each mapping leads from what is inserted to what the menu calls it."""

    # By a field's path, which of `pictures` and `pipes` it takes.
    takes: dict[str, str]
    pictures: dict[str, str]
    answers: dict[str, str]
    level_texts: dict[str, str]
    # Whether a text for each condition would work here, if there were one.
    has_factors: bool
    alt_to_replace: str = ALT_TO_REPLACE

    @classmethod
    def of(cls, study: Study, section: Section, sheet: Sheet) -> Self:
        places = _texts_in(section, sheet)
        piped = [path for path, at in places.items() if is_filled_in(at)]
        # The texts of one form that can hold pipes are all read at the same point of the study.
        answers = list(earlier_answers(study, places[piped[0]])) if piped else []
        factors = settled_factors(study, places[piped[0]]) if piped else []
        level_texts = {
            pipe.written: f"{factor_label(factor)}: {_wording(pipe)}"
            for factor in factors
            for pipe in texts_of(factor)
        }
        takes = {}
        for path, at in places.items():
            kinds = ["pictures"] if can_show_media(at) else []
            if is_filled_in(at) and (kinds or answers or level_texts):
                kinds.append("pipes")
            if kinds:
                takes[path] = " ".join(kinds)
        return cls(
            takes,
            pictures={markdown_for(name): name for name in study.media},
            answers={pipe.written: _wording(pipe) for pipe in answers},
            level_texts=level_texts,
            has_factors=bool(factors),
        )

    def offered_in(self, form: GroupBox) -> GroupBox:
        """The same form, in which each field knows what it takes."""
        return replace(form, children=[self._in_child(child) for child in form.children])

    def _in_child(self, child: Field | GroupBox | ListBox) -> Field | GroupBox | ListBox:
        if isinstance(child, Field):
            return replace(child, takes=self.takes[child.name]) if child.name in self.takes else child
        if isinstance(child, ListBox):
            rows = [replace(row, contents=self.offered_in(row.contents)) for row in child.rows]
            return replace(child, rows=rows)
        return self.offered_in(child)


def _texts_in(section: Section, sheet: Sheet) -> dict[str, Location]:
    """By its path, where each of a form's running texts lies in the study."""
    # This reads a copy, since a fault is not to be marked until the form is saved.
    copy = Sheet(dict(sheet.texts))
    section.read(copy)
    return {path: (*section.location, *at) for at, path in copy.paths.items() if at and at[-1] in _TEXTS}


def _wording(pipe: Pipe) -> str:
    return quoted(pipe.wording, _LONGEST_WORDING)
