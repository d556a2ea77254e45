"""Queries on the servers that share a database, and on the work of those that have stopped."""

from datetime import datetime, timedelta

from sqlalchemy import Connection, Update, select

from app.storage.tables import jobs, llm_calls, now, servers

CUT_SHORT = "It was cut short when the server stopped."
# A server that has not been heard from for so long has stopped.
SILENCE = timedelta(seconds=10)


def note_alive(db: Connection, name: str) -> None:
    updated = db.execute(servers.update().filter_by(name=name).values(seen_at=now())).rowcount
    if not updated:
        db.execute(servers.insert().values(name=name, seen_at=now()))


def any_running(db: Connection) -> bool:
    return db.execute(select(servers).where(servers.c.seen_at >= now() - SILENCE)).first() is not None


def silent(db: Connection, since: datetime) -> list[str]:
    return list(db.scalars(select(servers.c.name).where(servers.c.seen_at < since)))


def end_all_work(db: Connection) -> None:
    """Ends every lease and job, so that nobody waits for them."""
    db.execute(_end_leases())
    db.execute(_end_jobs())


def end_work_of(db: Connection, names: list[str]) -> None:
    """Ends these servers' leases and jobs, and forgets the servers."""
    db.execute(_end_leases().where(llm_calls.c.server.in_(names)))
    db.execute(_end_jobs().where(jobs.c.server.in_(names)))
    db.execute(servers.delete().where(servers.c.name.in_(names)))


def _end_leases() -> Update:
    live = llm_calls.update().filter_by(finished_at=None).where(llm_calls.c.deadline > now())
    return live.values(deadline=now())


def _end_jobs() -> Update:
    return jobs.update().filter_by(outcome=None).values(outcome=CUT_SHORT)
