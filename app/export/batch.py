"""What is stored about several participants, fetched for all of them when the first one needs it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache, partial

from pydantic_core import from_json
from sqlalchemy import Connection

from app.domain.events import Event
from app.domain.measures.pages import SUMMARISED_EVENTS
from app.storage.queries import call_parts, decisions, ledger, llm_calls, log, plans, recruits, texts
from app.storage.queries.plans import PlanRow
from app.storage.queries.texts import TextUse

# With these alone, a trial replays to its final plan and its scores.
_RESULT_EVENTS = (
    "trial_started",
    "mode_declared",
    "plan_proposed",
    "steps_declared",
    "plan_edited",
    "revision_began",
    "error_planted",
    "trial_answered",
    "trial_scored",
)
_RECENT_EVENTS = 500
_RECENT_CALL_PARTS = 200


@dataclass
class Batch:
    """Some participants. Each property is one query, and its result is keyed by their ids."""

    db: Connection
    ids: Sequence[int]
    # Whether their whole logs are replayed in any case, so that reading parts of them saves nothing.
    replays_all: bool = False

    @cached_property
    def read_event(self) -> Callable[[str, int, str], Event]:
        """Most events are the same for many people. These share one value, and all that it has cached."""
        return lru_cache(_RECENT_EVENTS)(log.read_event)

    @cached_property
    def call_part(self) -> Callable[[int, str], str]:
        """A text that a study's model calls share, by the study's id and its digest."""
        return lru_cache(_RECENT_CALL_PARTS)(partial(call_parts.text_of, self.db))

    @cached_property
    def page_events(self) -> dict[int, str]:
        return log.joined_data_of(self.db, self.ids, SUMMARISED_EVENTS)

    @cached_property
    def _result_events(self) -> dict[int, list[log.LogEntry]]:
        return log.entries_of(self.db, self.ids, _RESULT_EVENTS)

    def result_events(self, participant_id: int) -> list[log.LogEntry]:
        """The events that settle someone's plans, answers and scores."""
        return [entry for entry in self._result_events[participant_id] if not _is_error_in_execution(entry)]

    @cached_property
    def plans(self) -> dict[int, list[PlanRow]]:
        return plans.used_by(self.db, self.ids)

    def plan_of(self, participant_id: int, digest: str) -> PlanRow | None:
        return next((plan for plan in self.plans[participant_id] if plan.digest == digest), None)

    @cached_property
    def texts(self) -> dict[int, list[TextUse]]:
        return texts.used_by(self.db, self.ids)

    @cached_property
    def text_raters(self) -> Callable[[int], list[str]]:
        """All who have rated texts of a study, by its id."""
        return lru_cache(1)(partial(texts.raters, self.db))

    @cached_property
    def _unused_replies(self) -> Counter[tuple[int, int]]:
        return llm_calls.unused_of(self.db, self.ids)

    def late_replies(self, participant_id: int, position: int) -> int:
        return self._unused_replies[participant_id, position]

    @cached_property
    def decisions(self) -> dict[int, decisions.Decision]:
        return decisions.latest(self.db, self.ids)

    @cached_property
    def paid(self) -> dict[int, Decimal]:
        return ledger.paid_to(self.db, self.ids)

    @cached_property
    def demographics(self) -> dict[int, dict[str, str]]:
        return recruits.demographics(self.db, self.ids)


def _is_error_in_execution(entry: log.LogEntry) -> bool:
    """Such an event changes an attempt, and so cannot be replayed without the attempts."""
    return entry.type == "error_planted" and not from_json(entry.upcast)["plan"]
