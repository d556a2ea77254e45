"""Leaving a study, and erasure at the wish of a participant or of a researcher."""

from contextlib import suppress

from app.domain.participation.events import Ended
from app.storage.maintenance import erasure
from app.storage.queries import audit_log, participants, recruits, studies, submissions
from app.usecases.audit import StudySentence
from app.usecases.fieldwork.people import find_person
from app.usecases.installation import Installation, NotFound, find_study
from app.usecases.participation.exits import exit_name
from app.usecases.participation.take_part import Stale, commit, visit


def withdraw(installation: Installation, token: str) -> None:
    """Ends someone's participation, whichever page they are on by now."""
    current = visit(installation, token)
    while not current.state.ending:
        with suppress(Stale):
            commit(installation, current, [Ended(ending="withdrawn")])
        current = visit(installation, token)


def erase_by_token(installation: Installation, token: str) -> None:
    """Erases a participant at their own wish, which the audit log does not record."""
    _erase(installation, visit(installation, token).row.id, who=None)


def erase_participant(installation: Installation, slug: str, who: str, pseudonym: str) -> None:
    with installation.db.read() as db:
        row = find_person(db, slug, pseudonym)
    _erase(installation, row.id, who)


def erase_recruit(installation: Installation, slug: str, who: str, person: str) -> str:
    """Erases whoever has this recruiter's id. Gives their pseudonym, to remove from earlier exports."""
    with installation.db.read() as db:
        study = find_study(db, slug)
        known = recruits.find(db, study, person)
    if known:
        return _erase(installation, known.participant_id, who)
    with installation.db.write() as db:
        was_listed = submissions.erase_stranger(db, study.id, recruits.hash_of(study, person))
        if was_listed:
            installation.db.owe_scrub()
    if not was_listed:
        raise NotFound(f"Nobody with that id has taken part in “{slug}”.")
    installation.db.scrub()
    raise NotFound(
        f"Nobody with that id has taken part in “{slug}”. Its line from Prolific's export is erased."
    )


def _erase(installation: Installation, participant_id: int, who: str | None) -> str:
    with installation.db.write() as db:
        row = participants.by_id(db, participant_id)
        if row.status != "erased":
            erasure.erase(db, row, exit_name(db, row, installation.version(db, row.version_id)))
            installation.db.owe_scrub()
            if who is not None:
                slug = studies.by_id(db, row.study_id).slug
                audit_log.note(db, who, slug, StudySentence.ERASED.format(pseudonym=row.pseudonym))
    installation.db.scrub()
    return row.pseudonym
