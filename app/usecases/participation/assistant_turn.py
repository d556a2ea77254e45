"""The assistant's turn, as an ordinary request: take a lease, call the model, record the result."""

import math
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy.exc import OperationalError

from app.assistant.llm import chat
from app.assistant.llm.assistant import LlmAssistant
from app.domain.base import Refused
from app.domain.participation.events import Ended, Event
from app.domain.participation.pages.page import NOT_HERE
from app.storage.queries import llm_calls, participants
from app.storage.tables import now
from app.usecases.installation import Installation
from app.usecases.participation.model_calls import ModelCall
from app.usecases.participation.spending import caps_for
from app.usecases.participation.take_part import Stale, Visit, commit, visit

LONGEST_BACK_OFF = 30
_FAILURE = Ended(ending="technical_failure")


class Wait(NamedTuple):
    """How a page that awaits the assistant stands: its failed calls, and the seconds until it may ask."""

    outages: int = 0
    seconds: float = 0
    may_give_up: bool = False


class _NotNow(Exception):
    """Another call holds the lease, the endpoint asked for a pause, or too many calls are under way."""


def take_turn(installation: Installation, token: str, revision: int) -> bool:
    """Gives False if the turn has to be asked for again."""
    if not installation.room_to_wait.acquire(blocking=False):
        return False
    try:
        here = installation.turns.run(_awaiting_model, installation, token, revision)
        return _model_turn(installation, here) if here else True
    finally:
        installation.room_to_wait.release()


def give_up(installation: Installation, here: Visit, revision: int) -> None:
    """A long outage must not leave anyone without a code."""
    if revision != here.row.revision:
        raise Stale
    if not (here.awaits_assistant and waiting(installation, here).may_give_up):
        raise Refused(NOT_HERE)
    commit(installation, here, [_FAILURE])


def waiting(installation: Installation, here: Visit) -> Wait:
    if here.page.settings.assistant != "llm":
        return Wait()
    with installation.db.quick_read() as db:
        leases = llm_calls.leases(db, here.row.id, here.row.revision)
    outages = sum(not lease.live for lease in leases)
    if not outages:
        return Wait()
    long = now() - leases[0].started_at >= timedelta(minutes=here.study.outage_minutes)
    return Wait(outages, max(leases[-1].pause, min(2**outages, LONGEST_BACK_OFF)), long)


def _awaiting_model(installation: Installation, token: str, revision: int) -> Visit | None:
    """Settles any turn that needs no model."""
    here = visit(installation, token)
    if revision != here.row.revision or not here.awaits_assistant:
        return None
    with suppress(Stale):
        if answer := here.answer_without_model():
            commit(installation, here, [answer])
        elif _has_spent_all(installation, here):
            commit(installation, here, [_FAILURE])
        else:
            return here
    return None


def _has_spent_all(installation: Installation, here: Visit) -> bool:
    with installation.db.quick_read() as db:
        cap = caps_for(installation, db, here.row.study_id, here.study).tokens_per_participant
        return bool(cap and llm_calls.tokens_of(db, here.row.id) >= cap)


def _model_turn(installation: Installation, here: Visit) -> bool:
    call, answer = ModelCall(installation, here.page.settings), None

    def ask(question: chat.ChatRequest) -> chat.Completion:
        installation.turns.run(_take_lease, installation, here, call, question)
        return call.make()

    try:
        answer = here.ask(LlmAssistant(here.page.settings, ask)).but(llm_call=call.id)
    except (_NotNow, chat.Outage):
        pass
    finally:
        if call.id:
            installation.turns.run(_conclude, installation, here, call, answer)
    if call.ask_again:
        return _model_turn(installation, here)
    return answer is not None


def _take_lease(installation: Installation, here: Visit, call: ModelCall, question: chat.ChatRequest) -> None:
    row = here.row
    with installation.db.write("model calls") as db:
        load = llm_calls.under_way(db, row.study_id)
        if (
            load.in_all >= installation.config.planlab_max_model_calls
            or load.in_study
            >= (caps_for(installation, db, row.study_id, here.study).concurrent_calls or math.inf)
            or participants.revision(db, row.id) != row.revision
            or any(lease.live or lease.pause for lease in llm_calls.leases(db, row.id, row.revision))
        ):
            raise _NotNow
        whose = {"study_id": row.study_id, "participant_id": row.id, "revision": row.revision}
        call.start(db, question, **whose, task=here.page.task.id, position=here.page.position)


def _conclude(installation: Installation, here: Visit, call: ModelCall, answer: Event | None) -> None:
    """The call is recorded even if what follows from its answer fails."""
    settled = None

    def record() -> None:
        with installation.db.write("model calls") as db:
            call.finish(db, for_participant=True)
            if settled:
                here.store(db, *settled)

    try:
        settled = here.settle([answer]) if answer else None
    finally:
        try:
            record()
        except OperationalError:
            # The database may just have restarted. The answer is paid for, and cannot be recorded twice.
            record()
