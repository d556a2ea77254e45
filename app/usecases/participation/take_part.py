"""A participant's click: one transaction, which counts only if their page has not changed since."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from random import Random

from sqlalchemy import Connection

from app.domain.base import Refused
from app.domain.commands import Command
from app.domain.events import Event
from app.domain.participation import machine
from app.domain.participation.events import Noticed
from app.domain.participation.page import DecideContext
from app.domain.participation.state import State, apply
from app.domain.phrases import _
from app.domain.study.assignment import assignment, choose_place
from app.domain.study.wording import translator_of
from app.domain.trial.commands import CallCommand, Specify
from app.domain.trial.events import TrialAnswered
from app.domain.trial.features.planted_errors.state import declared_quality
from app.domain.trial.interrupting import Interruption, PageSignal
from app.storage.queries import log, participants, plan_runs, plans, recruits, states, texts
from app.storage.tables import now
from app.usecases.installation import Installation, NotFound
from app.usecases.participation.admission import idle_cut_off
from app.usecases.participation.driver import Driver
from app.usecases.participation.places import places_taken
from app.usecases.participation.refolding import renew, state_of
from app.usecases.simulation.forms.calls import read_guess, read_specified


class Stale(Refused):
    def __init__(self) -> None:
        super().__init__(
            _(
                "That page was out of date, since the study had already moved on. What was saved before "
                "stands, and this click was not used. This is where you are now."
            )
        )


@dataclass(frozen=True)
class Visit(Driver):
    """A stored participant, as one request found them."""

    row: participants.ParticipantRow

    def store(
        self, db: Connection, events: Sequence[Event], state: State, click: str | None = None
    ) -> "Visit | None":
        """Stores the events and the state after them, and gives the participant as they now stand.

        Gives None if another request has changed the page.
        """
        row = participants.advance(db, self.row, state, click)
        if not row:
            return None
        log.append(db, self.row.id, state.seq, events)
        plan_runs.count(db, self.row, events)
        if any(isinstance(event, TrialAnswered) and event.about == "plan" for event in events):
            self._queue_for_rating(db)
        if row.status == "withdrawn":
            texts.forget(db, row.id)
        return Visit(self.worlds, self.study, state, row)

    def _queue_for_rating(self, db: Connection) -> None:
        task, trial = self.page.task, self.trial
        if self.row.kind != "participant" or trial.is_practice or not trial.rated_plan or task.open:
            return
        by_text = {plan.text: plan for plan in (trial.initial_plan, trial.plan)}
        # Everyone takes the plans' locks in one order.
        for text in sorted(by_text):
            plan = by_text[text]
            plans.note_use(db, self.row, task, plan, trial.initial_plan, declared_quality(task, trial, plan))


def visit(installation: Installation, token: str) -> Visit:
    """The participant whose address holds this token. A stale state is rebuilt first."""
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
    raise NotFound(_("This link does not belong to anyone. Please check that you copied all of it."))


def act(
    installation: Installation, here: Visit, revision: int, command: Command, noticed: Noticed | None = None
) -> Visit:
    """Carries out a command that was sent from the page with this revision, and gives where it leads.

    One that was saved before, and is sent again because its reply was lost, succeeds and changes nothing.
    An interruption that loses a race with the assistant is decided again, on what the winner left.
    """
    click = hashlib.sha256(f"{revision} {command.model_dump_json()}".encode()).hexdigest()[:16]
    while revision == here.row.revision or _still_counts(here, command, click):
        try:
            events = _decide(installation, here, command)
            if not events:
                return here
            return commit(installation, here, [*events, noticed] if noticed else events, click)
        except Stale:
            here = visit(installation, here.row.token)
    if here.row.last_click != click and not isinstance(command, PageSignal):
        raise Stale
    return here


def _still_counts(here: Visit, command: Command, click: str) -> bool:
    """Whether this is an interruption from an earlier page of the trial under way, and is not saved yet."""
    if not isinstance(command, Interruption) or here.state.trial is None:
        return False
    return command.page == here.state.page and here.row.last_click != click


def _decide(installation: Installation, here: Visit, command: Command) -> list[Event]:
    def recall(seq: int) -> Event:
        with installation.db.read() as db:
            return log.recall(db, here.row.id, seq)

    def runs(question: str) -> dict[str, tuple[int, int]]:
        with installation.db.quick_read() as db:
            return plan_runs.of(db, here.row, question)

    context = DecideContext(clock(here), recall, runs, is_rehearsal=here.row.kind != "participant")
    events = machine.decide(here.route, here.state, command, context)
    # Only now is it sure that the page has such a form.
    if isinstance(command, CallCommand):
        return machine.decide(here.route, here.state, _as_meant(here, command), context)
    return events


def clock(here: Visit) -> datetime:
    """The time for this participant. Bots and previews need not wait for their next sitting."""
    window = here.state.sitting_break
    if window and here.row.kind != "participant":
        return window.opens_at
    return now()


def commit(
    installation: Installation, here: Visit, first: Sequence[Event], click: str | None = None
) -> Visit:
    events, state = here.settle(first)
    with installation.db.write("one row" if state.is_assigned else "places") as db:
        stored = here.store(db, events, state, click)
        if stored:
            return assign_if_due(installation, db, stored)
    raise Stale


def assign_if_due(installation: Installation, db: Connection, here: Visit) -> Visit:
    """Gives a cell to someone who has just done the pages that come before that. It needs the places."""
    if here.state.is_assigned or not machine.awaits_place(here.route, here.state):
        return here
    study, row, seed = here.study, here.row, here.state.seed
    taken = places_taken(installation, db, row.study_id, row.kind, idle_cut_off(study))
    stratum = study.assignment.stratum(here.state.answers.get(0, {}))
    place = choose_place(study, taken, Random(f"{seed}:place"), stratum=stratum)
    assigned = assignment(study, place, seed)
    placed = replace(here, state=apply(here.state, assigned), row=participants.assign(db, row, place))
    later, state = placed.settle([])
    stored = placed.store(db, [assigned, *later], state, row.last_click)
    assert stored
    return stored


def recruiter_id(installation: Installation, here: Visit) -> str | None:
    with installation.db.read() as db:
        return recruits.of(db, here.row.id).person


def _as_meant(here: Visit, command: CallCommand) -> CallCommand:
    """The command with its form's values read in the study's language. A slip in them is refused."""
    task, call = here.page.task, command.call
    if not call.action:
        return command
    read = read_specified if isinstance(command, Specify) else read_guess
    speaker = translator_of(here.study, here.page.sure_levels)
    return command.but(call=read(call, here.worlds.actions(task)[call.action], task.today, speaker))
