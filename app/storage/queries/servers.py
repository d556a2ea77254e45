"""Queries on the servers that share a database, and on the work of those that have stopped."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, Table, select, true

from app.storage.tables import jobs, llm_calls, now, servers

CUT_SHORT = "It was cut short when the server stopped."
# A server that has not been heard from for so long has stopped.
SILENCE = timedelta(seconds=10)


def note_alive(db: Connection, name: str) -> None:
    if not db.execute(servers.update().filter_by(name=name).values(seen_at=now())).rowcount:
        db.execute(servers.insert().values(name=name, seen_at=now()))


def any_running(db: Connection) -> bool:
    return db.execute(select(servers).where(servers.c.seen_at >= now() - SILENCE)).first() is not None


def silent(db: Connection, since: datetime) -> list[str]:
    return list(db.scalars(select(servers.c.name).where(servers.c.seen_at < since)))


def end_work(db: Connection, of: list[str] | None) -> None:
    """Ends these servers' leases and jobs, so that nobody waits for them. With None, it ends all."""

    def theirs(table: Table) -> ColumnElement[bool]:
        return true() if of is None else table.c.server.in_(of)

    leases = llm_calls.update().filter_by(finished_at=None).where(llm_calls.c.deadline > now())
    db.execute(leases.where(theirs(llm_calls)).values(deadline=now()))
    db.execute(jobs.update().filter_by(outcome=None).where(theirs(jobs)).values(outcome=CUT_SHORT))
    db.execute(servers.delete().where(servers.c.name.in_(of or ())))
