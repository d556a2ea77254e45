"""What a page of the builder says about a save that did not go through."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from app.domain.plans.differences import Change
from app.usecases.authoring.documents import Faulty
from app.usecases.authoring.drafts import Conflict
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.sheet import Sheet


@dataclass(frozen=True)
class SaveState:
    """How the last press of Save went, and what the next must send."""

    # The fingerprint of the edited part of the draft, as the researcher last saw it.
    seen: str
    problems: Sequence[str] = ()
    # What saving again would overwrite.
    changes: Sequence[Change] = ()
    http_status: int = 200

    @classmethod
    def after_conflict(cls, conflict: Conflict) -> Self:
        return cls(conflict.seen, [str(conflict)], conflict.changes, http_status=409)

    def after_faults(self, section: Section, sheet: Sheet, faulty: Faulty) -> Self:
        """Marks the faults on the sheet's fields, and lists those that have no field."""
        unmarked = section.mark_faults(sheet, faulty.faults)
        return type(self)(self.seen, [_nothing_saved(len(sheet.errors)), *unmarked], http_status=422)


def _nothing_saved(marked_fields: int) -> str:
    if marked_fields == 0:
        return "Nothing was saved."
    if marked_fields == 1:
        return "Nothing was saved. One field needs another look."
    return f"Nothing was saved. {marked_fields} fields need another look."
