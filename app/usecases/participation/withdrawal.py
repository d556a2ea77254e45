"""Leaving a study, and erasure at the wish of a participant or of a researcher."""

from contextlib import suppress

from app.domain.participation.events import Ended
from app.storage.maintenance import erasure
from app.storage.queries import audit_log as changes
from app.storage.queries import participants, recruits
from app.usecases.fieldwork.people import find_person
from app.usecases.installation import Lab, NotFound, find_study
from app.usecases.participation.take_part import Stale, commit, visit


def withdraw(lab: Lab, token: str) -> None:
    """This holds whichever page they are on by now."""
    while not (here := visit(lab, token)).state.ending:
        with suppress(Stale):
            commit(lab, here, [Ended(ending="withdrawn")])


def erase_own(lab: Lab, token: str) -> None:
    _erase(lab, visit(lab, token).row.id)


def erase_participant(lab: Lab, slug: str, who: str, pseudonym: str) -> None:
    with lab.db.read() as db:
        row = find_person(db, slug, pseudonym)
    _erase(lab, row.id, (who, slug))


def erase_recruit(lab: Lab, slug: str, who: str, person: str) -> str:
    """Gives the pseudonym, so that it can be removed from earlier exports."""
    with lab.db.read() as db:
        known = recruits.find(db, find_study(db, slug), person)
    if not known:
        raise NotFound(f"Nobody with that id has taken part in “{slug}”.")
    return _erase(lab, known.participant_id, (who, slug))


def _erase(lab: Lab, participant_id: int, by: tuple[str, str] | None = None) -> str:
    with lab.db.write() as db:
        row = participants.by_id(db, participant_id)
        if row.status != "erased":
            erasure.erase(db, row)
            lab.db.owe_scrub()
            if by:
                changes.note(db, *by, f"Erased {row.pseudonym}")
    lab.db.scrub()
    return row.pseudonym
