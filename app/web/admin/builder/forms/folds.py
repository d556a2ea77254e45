"""Folds some of a group's parts away under a label such as “Advanced”, until one of them is used."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from itertools import tee

from app.web.admin.builder.forms.boxes import GroupBox
from app.web.admin.builder.forms.parts import Part, Wrapper
from app.web.admin.builder.forms.sheet import Sheet


def folded(
    label: str, parts: Iterable[Part], *, help: str = "", is_open: bool | None = None
) -> Iterator[Part]:
    """The same parts, with their names and paths, drawn together in a fold.

    The fold is open while one of them is faulty, has the cursor, or holds anything but its default.
    `is_open` takes the place of that last test. A later part may depend on an earlier one, as in any group.
    """
    to_yield, to_draw = tee(parts)
    fold: _Fold | None = _Fold(label, help, is_open, to_draw)
    for part in to_yield:
        yield _Folded(part.name, part.label, help=part.help, part=part, draws=fold)
        fold = None


def is_in_use(part: Part, sheet: Sheet, path: str) -> bool:
    """Whether a part holds anything but what a new form would give it."""
    new = Sheet()
    part.fill_in_default(new, path)
    value = part.read(Sheet(sheet.texts), path, ())
    return value not in ([], {}, part.read(new, path, ()))


@dataclass(frozen=True)
class _Fold:
    label: str
    help: str
    is_open: bool | None
    # Each drawing goes through a copy, so that the parts can be drawn again.
    parts: Iterator[Part]

    def view(self, sheet: Sheet, group_path: str) -> GroupBox:
        children = []
        is_open = bool(self.is_open)
        for part in copy(self.parts):
            path = f"{group_path}.{part.name}"
            part.fill_in_default(sheet, path)
            children.append(part.view(sheet, path))
            is_used = self.is_open is None and is_in_use(part, sheet, path)
            is_open = is_open or is_used or sheet.has_error_within(path) or sheet.has_focus_within(path)
        return GroupBox(
            path=f"{group_path}:{'-'.join(self.label.lower().split())}",
            label=self.label,
            help=self.help,
            error="",
            children=children,
            fold="open" if is_open else "closed",
        )


@dataclass(frozen=True, kw_only=True)
class _Folded(Wrapper):
    """A part in a fold. The first one draws the whole fold, and the others draw nothing."""

    draws: _Fold | None

    def view(self, sheet: Sheet, path: str) -> GroupBox:
        if self.draws:
            return self.draws.view(sheet, path.removesuffix(f".{self.name}"))
        return GroupBox(path=path, label="", help="", error="", children=())
