"""How often each plan of a question has been begun and completed. It names nobody."""

from collections.abc import Iterable

from sqlalchemy import Connection, select

from app.domain.events import Event
from app.domain.question_tasks.runs import RunEnded, RunStarted
from app.storage.queries.participants import ParticipantRow
from app.storage.queries.upserts import add_to_totals
from app.storage.tables import plan_runs


def of(db: Connection, row: ParticipantRow, question: str) -> dict[str, tuple[int, int]]:
    """How often each plan was completed and begun, by those of the participant's kind and cell."""
    query = select(*plan_runs.c["plan", "completed", "begun"]).filter_by(**_peers(row), question=question)
    return {plan: (completed, begun) for plan, completed, begun in db.execute(query)}


def count(db: Connection, row: ParticipantRow, events: Iterable[Event]) -> None:
    """Counts the runs that these events begin or complete."""
    for event in events:
        if isinstance(event, RunStarted):
            amounts = {"begun": 1, "completed": 0}
        elif isinstance(event, RunEnded) and event.outcome not in ("reported", "swapped"):
            amounts = {"begun": 0, "completed": 1}
        else:
            continue
        key = _peers(row) | {"question": event.question, "plan": event.plan}
        db.execute(add_to_totals(db.dialect.name, plan_runs), key | amounts)


def _peers(row: ParticipantRow) -> dict[str, object]:
    return {"study_id": row.study_id, "kind": row.kind, "cell": row.cell}
