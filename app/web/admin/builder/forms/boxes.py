"""A form as the page shows it: a tree of boxes, with fields as its leaves.

`templates/admin/design/boxes.html` draws it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, Self

from app.web.fields import Field


@dataclass(frozen=True, kw_only=True)
class GroupBox:
    path: str
    label: str
    help: str
    error: str
    children: Sequence["Field | GroupBox | ListBox"]
    # With this, it folds up under its label.
    fold: Literal["open", "closed"] | None = None
    # Only a whole form has these: the texts that are out of view, and whether some were too long to keep.
    kept: str = ""
    has_forgotten: bool = False

    def only(self, children: Iterable["Field | GroupBox | ListBox"]) -> Self:
        """Some of its children and nothing else, for a template that lays them out itself."""
        return replace(self, children=list(children), help="", error="", kept="", has_forgotten=False)


@dataclass(frozen=True, kw_only=True)
class OwnBox(GroupBox):
    """A box that its template's macro `draw(box)` draws. `caller()` there gives the box's contents."""

    template: ClassVar[str]


@dataclass(frozen=True, kw_only=True)
class RowBox:
    key: str
    # Names the row on its buttons, like “level 2”.
    label: str
    contents: GroupBox
    # The line under which the row folds up, or None if it never does.
    summary: str | None
    # The address of another form that edits the row's subject, if there is one.
    link: str
    is_faulty: bool
    has_focus: bool


@dataclass(frozen=True, kw_only=True)
class ListBox:
    path: str
    label: str
    help: str
    error: str
    noun: str
    rows: Sequence[RowBox]
    can_add: bool
    can_move: bool
    # What was removed last and can be put back, like “level “tool””.
    removed: str = ""
    # The label of a button that removes all rows, if it has one.
    clear_label: str = ""
