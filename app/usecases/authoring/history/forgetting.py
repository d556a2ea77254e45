"""Deletes for good what a draft's history has kept: one media file, or all of it."""

import time

from sqlalchemy import Connection

from app.storage.maintenance import purging
from app.storage.queries import audit_log, draft_history, media
from app.storage.queries.draft_history import KeptFile
from app.usecases.audit import StudySentence
from app.usecases.authoring.history.going_back import Stale
from app.usecases.authoring.history.timeline import read_timeline
from app.usecases.installation import Installation, find_study


def kept_files(installation: Installation, slug: str) -> list[KeptFile]:
    """The files that the study keeps only for its history, each once and under its last name."""
    with installation.db.read() as db:
        return list(_kept_files(db, find_study(db, slug).id).values())


def kept_file(installation: Installation, slug: str, file_id: int) -> KeptFile:
    with installation.db.read() as db:
        return _kept_file(db, find_study(db, slug).id, file_id)


def delete_file(installation: Installation, slug: str, who: str, file_id: int) -> bool:
    """Takes a file out of every state. Gives False if it stays stored, since something else has it too."""
    with installation.db.write() as db:
        study_id = find_study(db, slug).id
        file = _kept_file(db, study_id, file_id)
        draft_history.let_go_of_file(db, study_id, file.id)
        media.discard_unused(db)
        is_gone = not media.find(db, file.stored)
        installation.db.owe_scrub()
        audit_log.note(db, who, slug, StudySentence.FILE_DELETED.format(name=file.name))
    _remove_traces(installation)
    return is_gone


def clear_history(installation: Installation, slug: str, who: str, seen: int) -> None:
    """Leaves only the draft as it is. `seen` is the state that it was in when the person chose to."""
    with installation.db.write() as db:
        timeline = read_timeline(db, find_study(db, slug).id)
        if not timeline.present:
            return
        if timeline.present.id != seen:
            raise Stale("The draft has changed since you looked at it, so its history was kept.")
        draft_history.drop(db, [state.id for state in timeline.states])
        media.discard_unused(db)
        installation.db.owe_scrub()
        audit_log.note(db, who, slug, StudySentence.HISTORY_CLEARED.value)
    _remove_traces(installation)


def _kept_files(db: Connection, study_id: int) -> dict[int, KeptFile]:
    return {file.id: file for file in draft_history.files_kept_for_history(db, study_id)}


def _kept_file(db: Connection, study_id: int, file_id: int) -> KeptFile:
    if file := _kept_files(db, study_id).get(file_id):
        return file
    raise Stale("That file is deleted already, or the study uses it again. Nothing was deleted.")


def _remove_traces(installation: Installation) -> None:
    purging.purge_media(installation.db, time.sleep)
    installation.db.scrub()
