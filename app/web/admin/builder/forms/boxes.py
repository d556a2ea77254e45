"""A form as the page shows it: a tree of boxes, with fields as its leaves.

`templates/admin/design/boxes.html` draws it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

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
    # The keys of the rows that were added since the form was opened.
    added: str = ""
    # The label of a button that removes all rows, if it has one.
    clear_label: str = ""
