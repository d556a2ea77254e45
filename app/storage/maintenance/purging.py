"""Deletes large studies and withdrawn files a few rows at a time, since clicks wait for each transaction."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from sqlalchemy import ColumnElement, Table, select, tuple_
from sqlalchemy.exc import SQLAlchemyError

from app.storage.engines.database import Database
from app.storage.maintenance.pacing import Stopped
from app.storage.queries import jobs, media, studies
from app.storage.tables import draft_states, job_parts, media_files, media_parts

ROWS_AT_ONCE = 100
RETRY_SECONDS = 30


def is_due(database: Database) -> bool:
    with database.quick_read() as db:
        return bool(studies.being_deleted(db)) or jobs.has_unwanted_parts(db) or media.any_discarded(db)


def purge(database: Database, rest: Callable[[float], None]) -> None:
    """Removes withdrawn files and deleted studies. `rest` is given the seconds of each transaction."""
    _delete_in_steps(database, job_parts, jobs.UNWANTED_PARTS, rest)
    purge_media(database, rest)
    with database.quick_read() as db:
        study_ids = studies.being_deleted(db)
    for study_id in study_ids:
        for table, belongs in studies.rows_of(study_id):
            _delete_in_steps(database, table, belongs, rest)
        # A model call that was under way may have added a row.
        with database.write() as db:
            studies.delete_now(db, study_id)


def purge_media(database: Database, rest: Callable[[float], None]) -> None:
    """Removes the media files that have been discarded."""
    with database.quick_read() as db:
        if not media.any_discarded(db):
            return
    _delete_in_steps(database, media_parts, media.DISCARDED_PARTS, rest)
    _delete_in_steps(database, media_files, media.DISCARDED & media.WITHOUT_PARTS, rest)


def purge_in_background(
    database: Database, stop: threading.Event, earlier: threading.Thread | None
) -> threading.Thread:
    """Purges until all is gone or `stop` is set, where no scrub does so on its way.

    It follows the `earlier` thread, which may have had its last look already.
    """

    def rest(seconds: float) -> None:
        if stop.wait(seconds):
            raise Stopped

    def keep_trying() -> None:
        if earlier:
            earlier.join()
        with suppress(Stopped):
            while not stop.is_set():
                try:
                    if not is_due(database):
                        return
                    purge(database, rest)
                except SQLAlchemyError:
                    logging.getLogger("planlab").warning("purge_failed")
                    rest(RETRY_SECONDS)

    thread = threading.Thread(target=keep_trying, name="purger", daemon=True)
    thread.start()
    return thread


def _delete_in_steps(
    database: Database, table: Table, which: ColumnElement[bool], rest: Callable[[float], None]
) -> None:
    at_once = 1 if table in (job_parts, media_parts, draft_states) else ROWS_AT_ONCE
    some = select(*table.primary_key).where(which).limit(at_once).correlate(None)
    statement, deleted = table.delete().where(tuple_(*table.primary_key).in_(some)), True
    while deleted:
        with database.write("one row") as db:
            began = time.monotonic()
            deleted = bool(db.execute(statement).rowcount)
        rest(time.monotonic() - began)
