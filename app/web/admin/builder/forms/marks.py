"""The marked fields of a form, each named as the page names it, for the summary of a refusal."""

from collections.abc import Iterator
from typing import NamedTuple

from app.domain.languages.english import capitalized
from app.web.admin.builder.forms.boxes import GroupBox, ListBox
from app.web.fields import Field

# Stands between a field's label and those of the rows and boxes around it.
STEP = " \N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK} "


class Mark(NamedTuple):
    # The id of the field, or of its message where it is not one control.
    anchor: str
    # Its label, after those of its rows and boxes.
    where: str
    reason: str


def marks_in(box: Field | GroupBox | ListBox, around: tuple[str, ...] = ()) -> Iterator[Mark]:
    """The faults of a box and of all within it, from top to bottom."""
    if box.error:
        yield Mark(_anchor(box), STEP.join(filter(None, (*around, box.label))), box.error)
    if isinstance(box, ListBox):
        for row in box.rows:
            # A row's own label, like “level 2”, says which list it is in.
            yield from marks_in(row.contents, (*around, capitalized(row.label)))
    elif isinstance(box, GroupBox):
        inside = around if box.fold else (*around, box.label)
        for child in box.children:
            yield from marks_in(child, inside)


def _anchor(box: Field | GroupBox | ListBox) -> str:
    if not isinstance(box, Field):
        return f"{box.path}-error"
    return box.name if box.control in ("line", "paragraph", "code", "select", "tick") else f"{box.name}-error"
