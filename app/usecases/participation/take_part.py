"""A participant's click: one transaction, which counts only if their page has not changed since."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from app.domain.base import Refused
from app.domain.participation import events as e
from app.domain.participation import machine
from app.domain.participation.commands import Command, Specify
from app.domain.participation.pages.page import Context
from app.domain.participation.state import State
from app.domain.trial.features.planted_errors import declared_quality
from app.storage.queries import log, participants, plan_runs, plans, recruits, states
from app.storage.tables import now
from app.usecases.installation import Installation, NotFound
from app.usecases.participation.driver import Driver
from app.usecases.participation.refolding import renew, state_of


class Stale(Refused):
    def __init__(self) -> None:
        super().__init__("That page was out of date, so nothing was changed. This is where you are now.")


@dataclass(frozen=True)
class Visit(Driver):
    """A stored participant, as one request found them."""

    row: participants.ParticipantRow

    def store(self, db: Connection, events: Sequence[e.Event], state: State) -> bool:
        stored = participants.advance(db, self.row, state)
        if stored:
            log.append(db, self.row.id, state.seq, events)
            plan_runs.count(db, self.row, events)
            if any(isinstance(event, e.TrialAnswered) and event.about == "plan" for event in events):
                self._queue_for_rating(db)
        return stored

    def _queue_for_rating(self, db: Connection) -> None:
        task, trial = self.page.task, self.trial
        if self.row.kind == "participant" and trial.position and trial.rated_plan and not task.open:
            # Everyone takes the plans' locks in one order.
            for _, plan in sorted({each.text: each for each in (trial.initial_plan, trial.plan)}.items()):
                plans.note_use(
                    db, self.row, task, plan, trial.initial_plan, declared_quality(task, trial, plan)
                )


def visit(installation: Installation, token: str) -> Visit:
    with installation.db.quick_read() as db:
        row = _find(db, token)
        if state := states.current(row.state):
            return Visit(installation.worlds, installation.version(db, row.version_id), state, row)
    renew(installation, row.id)
    with installation.db.read() as db:
        row = _find(db, token)
        return Visit(installation.worlds, installation.version(db, row.version_id), state_of(db, row), row)


def _find(db: Connection, token: str) -> participants.ParticipantRow:
    if row := participants.by_token(db, token):
        return row
    raise NotFound("This link does not belong to anyone. Please check that you copied all of it.")


def act(
    installation: Installation, here: Visit, revision: int, command: Command, noticed: e.Noticed | None = None
) -> None:
    def recall(seq: int) -> e.Event:
        with installation.db.read() as db:
            return log.recall(db, here.row.id, seq)

    def runs(question: str) -> dict[str, tuple[int, int]]:
        with installation.db.quick_read() as db:
            return plan_runs.of(db, here.row, question)

    if revision != here.row.revision:
        raise Stale
    events = machine.decide(here.route, here.state, command, Context(clock(here), recall, runs))
    if isinstance(command, Specify) and command.do == "specify":
        _check_values(here, command)
    if events:
        commit(installation, here, [*events, noticed] if noticed else events)


def clock(here: Visit) -> datetime:
    """Bots and previews need not wait for their next sitting."""
    rest = here.state.rest
    return rest.opens_at if rest and here.row.kind != "participant" else now()


def commit(installation: Installation, here: Visit, first: Sequence[e.Event]) -> None:
    events, state = here.settle(first)
    with installation.db.write("own page") as db:
        if not here.store(db, events, state):
            raise Stale


def recruiter_id(installation: Installation, here: Visit) -> str | None:
    with installation.db.read() as db:
        return recruits.of(db, here.row.id).person


def _check_values(here: Visit, command: Specify) -> None:
    """A slip in the form is the participant's to mend, and is no outcome of the trial."""
    task = here.page.task
    if reasons := here.worlds.actions(task)[command.call.action].read(command.call.arguments, task.today)[1]:
        raise Refused("Some details need another look. Nothing was run.", reasons)
