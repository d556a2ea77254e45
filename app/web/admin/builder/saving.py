"""What a page of the builder says about a save that did not go through."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from app.domain.plans.differences import Change
from app.usecases.authoring.drafts import Conflict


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
