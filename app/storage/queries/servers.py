"""Queries on the workers that share a database, of one server or several, and on the work of stopped ones."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, Update, select

from app.storage.tables import jobs, llm_calls, now, servers

CUT_SHORT = "It was cut short when the server stopped."
# A server that has not been heard from for so long has stopped.
SILENCE = timedelta(seconds=10)


def note_alive(db: Connection, name: str, ballast: bytes | None = None) -> None:
    values = {"seen_at": now(), "ballast": ballast}
    if not db.execute(servers.update().filter_by(name=name), values).rowcount:
        db.execute(servers.insert(), {"name": name, **values})


def any_running(db: Connection) -> bool:
    return db.execute(select(servers.c.name).where(servers.c.seen_at >= now() - SILENCE)).first() is not None


def others(db: Connection, name: str) -> dict[str, datetime]:
    """When each other worker was last heard from."""
    rows = db.execute(select(servers.c.name, servers.c.seen_at).where(servers.c.name != name))
    return {row.name: row.seen_at for row in rows}


def has_calls_under_way(db: Connection, name: str) -> bool:
    return db.scalar(select(llm_calls.c.id).filter_by(server=name).where(*_live()).limit(1)) is not None


def end_jobs_of_unknown_servers(db: Connection) -> None:
    """Ends the jobs that a restored backup or an earlier release has left, which no worker answers for."""
    known = select(servers.c.name).where(servers.c.name == jobs.c.server).exists()
    db.execute(_end_jobs().where(~known))


def end_work_of(db: Connection, names: list[str]) -> None:
    """Ends these servers' leases and jobs, and forgets the servers."""
    db.execute(llm_calls.update().where(*_live(), llm_calls.c.server.in_(names)).values(deadline=now()))
    db.execute(_end_jobs().where(jobs.c.server.in_(names)))
    db.execute(servers.delete().where(servers.c.name.in_(names)))


def _live() -> tuple[ColumnElement[bool], ...]:
    return llm_calls.c.finished_at.is_(None), llm_calls.c.deadline > now()


def _end_jobs() -> Update:
    return jobs.update().filter_by(outcome=None).values(outcome=CUT_SHORT)
