"""The query for how the latest of participants' model calls ended, across all studies."""

from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, select

from app.storage.tables import llm_calls, studies


class CallEnding(NamedTuple):
    slug: str
    model: str
    error: str | None


def endings(db: Connection, since: datetime, most: int) -> list[CallEnding]:
    """Newest first. A researcher's own calls are left out, since the page that made them tells of them."""
    latest = (
        select(*llm_calls.c["study_id", "participant_id", "model", "error", "finished_at"])
        .where(llm_calls.c.finished_at >= since)
        .order_by(llm_calls.c.finished_at.desc())
        .limit(most)
        .subquery()
    )
    query = (
        select(studies.c.slug, latest.c.model, latest.c.error)
        .join_from(latest, studies, studies.c.id == latest.c.study_id)
        .where(latest.c.participant_id.is_not(None))
        .order_by(latest.c.finished_at.desc())
    )
    return [CallEnding(*row) for row in db.execute(query)]
