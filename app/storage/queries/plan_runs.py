"""How often each plan of a question has been begun and completed. It names nobody."""

from collections.abc import Iterable

from sqlalchemy import Connection, select

from app.domain.participation import events as e
from app.storage.queries.participants import ParticipantRow
from app.storage.queries.tallies import adding
from app.storage.tables import plan_runs


def of(db: Connection, row: ParticipantRow, question: str) -> dict[str, tuple[int, int]]:
    """Completed and begun, among those of the participant's own kind and cell."""
    query = select(*plan_runs.c["plan", "completed", "begun"]).filter_by(**_among(row), question=question)
    return {plan: (completed, begun) for plan, completed, begun in db.execute(query)}


def count(db: Connection, row: ParticipantRow, events: Iterable[e.Event]) -> None:
    changes = [
        (each.question, each.plan, isinstance(each, e.AttemptEnded))
        for each in events
        if isinstance(each, e.AttemptStarted)
        or (isinstance(each, e.AttemptEnded) and each.outcome not in ("reported", "swapped"))
    ]
    for question, plan, ended in changes:
        counts = {"question": question, "plan": plan, "completed": int(ended), "begun": int(not ended)}
        db.execute(adding(db.dialect.name, plan_runs), _among(row) | counts)


def _among(row: ParticipantRow) -> dict[str, object]:
    return {"study_id": row.study_id, "kind": row.kind, "cell": row.cell}
