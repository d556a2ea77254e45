"""Deletes a large study a few rows at a time, since clicks in other studies wait for each transaction."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from sqlalchemy import ColumnElement, Delete, LargeBinary, Table, select, tuple_
from sqlalchemy.exc import SQLAlchemyError

from app.storage.engines.database import Database
from app.storage.maintenance.pacing import Stopped
from app.storage.queries import studies
from app.storage.tables import llm_calls

ROWS_AT_ONCE = 100
RETRY_SECONDS = 30


def is_due(database: Database) -> bool:
    with database.quick_read() as db:
        return bool(studies.being_deleted(db))


def purge(database: Database, rest: Callable[[float], None]) -> None:
    """Removes the studies that are being deleted. `rest` is given the seconds of each transaction."""
    with database.quick_read() as db:
        study_ids = studies.being_deleted(db)
    for study_id in study_ids:
        for table, belongs in studies.rows_of(study_id):
            statement, deleted = _delete_some(table, belongs), True
            while deleted:
                with database.write("one row") as db:
                    began = time.monotonic()
                    deleted = bool(db.execute(statement).rowcount)
                rest(time.monotonic() - began)
        # A job or a model call that was under way may have added a row.
        with database.write() as db:
            studies.delete_now(db, study_id)


def purge_in_background(database: Database, stop: threading.Event) -> threading.Thread:
    """Purges until all is gone or `stop` is set, where no scrub does so on its way."""

    def rest(seconds: float) -> None:
        if stop.wait(seconds):
            raise Stopped

    def keep_trying() -> None:
        with suppress(Stopped):
            while True:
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


def _delete_some(table: Table, belongs: ColumnElement[bool]) -> Delete:
    # A model call's bytes are only its packed prompt.
    holds_files = table is not llm_calls and any(isinstance(column.type, LargeBinary) for column in table.c)
    some = select(*table.primary_key).where(belongs).limit(1 if holds_files else ROWS_AT_ONCE).correlate(None)
    return table.delete().where(tuple_(*table.primary_key).in_(some))
