"""Watching an installation's database, and making it fail."""

from contextlib import contextmanager

from sqlalchemy import event


@contextmanager
def refusing_writes(installation):
    """Makes the database itself turn down this installation's writes, as one that is read-only does."""
    statement = (
        "SET default_transaction_read_only = on" if installation.db.shared else "PRAGMA query_only = 1"
    )

    def make_read_only(connection, _record):
        connection.execute(statement)

    engine = installation.db.engine
    event.listen(engine, "connect", make_read_only)
    engine.dispose()
    try:
        yield
    finally:
        event.remove(engine, "connect", make_read_only)
        engine.dispose()


@contextmanager
def statements_of(installation):
    """Gives a list, which collects the SQL that the installation sends."""
    statements = []

    def note(_connection, _cursor, statement, *_):
        statements.append(statement)

    event.listen(installation.db.engine, "before_cursor_execute", note)
    try:
        yield statements
    finally:
        event.remove(installation.db.engine, "before_cursor_execute", note)
