"""Rebuilds a participant's state from their log, where the stored one is stale."""

from pydantic import ValidationError
from sqlalchemy import Connection

from app.domain.base import counted
from app.domain.events import ImpossibleEvent
from app.domain.participation.state import State, fold
from app.storage.maintenance import erasure
from app.storage.queries import log, participants, states
from app.storage.queries.participants import ParticipantRow
from app.usecases.installation import Installation


class DamagedLog(Exception):
    """A log from which no state can be rebuilt. The message says why."""


def state_of(db: Connection, row: ParticipantRow) -> State:
    """A participant's state: the stored one, or if that is stale, one rebuilt from their log."""
    return states.current(row.state) or refolded(row, log.read(db, row.id))


def renew(installation: Installation, participant_id: int) -> None:
    """Replaces a stale state, so that only the first request after an upgrade pays for the log's length."""
    with installation.db.read() as db:
        row = participants.by_id(db, participant_id)
        state = state_of(db, row)
    with installation.db.write("one row") as db:
        participants.renew(db, row, state)


def refolded(row: ParticipantRow, entries: list[log.LogEntry]) -> State:
    """The state that a participant's whole log gives."""
    if not entries and row.status == "erased":
        return erasure.erased_state(row)
    for seq, entry in enumerate(entries, 1):
        if entry.seq != seq:
            raise DamagedLog(f"event {seq} is missing")
    fewest_events = states.events_in(row.state) or 1
    if len(entries) < fewest_events:
        raise DamagedLog(
            f"the stored state differs from the log, which ends after {counted(len(entries), 'event')}"
        )
    try:
        return fold(entry.event for entry in entries)
    except ValidationError as error:
        raise DamagedLog(f"an event cannot be read ({error.errors()[0]['msg']})") from None
    except (ImpossibleEvent, IndexError, StopIteration):
        raise DamagedLog("the events are not in a possible order") from None
