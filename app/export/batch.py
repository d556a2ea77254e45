"""What is stored about several participants, fetched for all of them when the first one needs it."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from sqlalchemy import Connection

from app.storage.queries import decisions, ledger, log, recruits

# With these alone, a trial replays to its final plan and its scores.
_MILESTONES = (
    "trial_started",
    "mode_declared",
    "plan_proposed",
    "plan_edited",
    "revision_began",
    "error_planted",
    "trial_answered",
    "trial_scored",
)


@dataclass
class Batch:
    db: Connection
    ids: Sequence[int]

    @cached_property
    def page_events(self) -> dict[int, list[str]]:
        return log.data_of(self.db, self.ids, ("enrolled", "answered", "attention_failed", "attempt_ended"))

    @cached_property
    def milestones(self) -> dict[int, list[log.Entry]]:
        return log.entries_of(self.db, self.ids, _MILESTONES)

    @cached_property
    def decisions(self) -> dict[int, decisions.Decision]:
        return decisions.latest(self.db, self.ids)

    @cached_property
    def paid(self) -> dict[int, Decimal]:
        return ledger.paid_to(self.db, self.ids)

    @cached_property
    def demographics(self) -> dict[int, dict[str, str]]:
        return recruits.demographics(self.db, self.ids)
