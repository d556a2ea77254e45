"""Rebuilds every participant's state from their log, and compares it with the stored one."""

from collections import Counter
from typing import NamedTuple

from pydantic import ValidationError

from app.domain.participant import State, fold
from app.storage import erasure, log, participants, tallies
from app.usecases.lab import Lab, find_study


class Verdict(NamedTuple):
    participants: int
    events: int
    faults: list[str]


def verify_study(lab: Lab, slug: str) -> Verdict:
    """Bots are verified too."""
    people, events, faults = 0, 0, []
    with lab.db.read() as db:
        study_id = find_study(db, slug).id
        for kind in ("participant", "bot"):
            standings: Counter[tallies.Standing] = Counter()
            for row in participants.enrolled(db, study_id, kind):
                standings[row.standing] += 1
                entries = log.read(db, row.id)
                people, events = people + 1, events + len(entries)
                if fault := _fault(row, entries):
                    faults.append(f"{row.pseudonym}: {fault}")
            if standings != tallies.people(db, study_id, kind):
                faults.append("the monitor's counts differ from the participants")
    return Verdict(people, events, faults)


def _fault(row: participants.ParticipantRow, entries: list[log.Entry]) -> str | None:
    if gap := next((seq for seq, entry in enumerate(entries, 1) if entry.seq != seq), None):
        return f"event {gap} is missing"
    try:
        rebuilt, stored = fold(entry.event for entry in entries), State.model_validate_json(row.state)
    except ValidationError as error:
        return f"an event or the stored state cannot be read ({error.errors()[0]['msg']})"
    except (IndexError, StopIteration):
        return "the events are not in a possible order"
    if row.status == "erased" and not entries:
        rebuilt = erasure.remains(row)
    cached = row.status, row.page, row.page_number, row.holds_place
    if rebuilt != stored or cached != (rebuilt.status, rebuilt.page_name, rebuilt.page, rebuilt.holds_place):
        return "the stored state differs from the log"
    return None
