"""The assistant's turn, as an ordinary request: take a lease, call the model, record the result."""

import math
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from app.assistant import chat
from app.assistant.llm import LlmAssistant
from app.assistant.scripted import ScriptedAssistant
from app.domain.base import Refused
from app.domain.events import Ended
from app.domain.pages.kind import NOT_HERE
from app.storage import llm_calls, participants
from app.storage.tables import now
from app.usecases.lab import Lab
from app.usecases.model_calls import ModelCall
from app.usecases.spending import caps_for
from app.usecases.take_part import Stale, Visit, commit

LONGEST_BACK_OFF = 30
_FAILURE = Ended(ending="technical_failure")


class Wait(NamedTuple):
    """How a page that awaits the assistant stands: its failed calls, and the seconds until it may ask."""

    outages: int = 0
    seconds: float = 0
    may_give_up: bool = False


class _NotNow(Exception):
    """Another call holds the lease, the endpoint asked for a pause, or too many calls are under way."""


def take_turn(lab: Lab, here: Visit, revision: int) -> bool:
    """Gives False if the turn has to be asked for again."""
    if revision != here.row.revision or not here.awaits_assistant:
        return True
    with suppress(Stale):
        if here.stop.settings.assistant == "llm":
            return _model_turn(lab, here)
        commit(lab, here, [here.ask(ScriptedAssistant(here.stop.task.script, bool(here.trial.mistake)))])
    return True


def give_up(lab: Lab, here: Visit, revision: int) -> None:
    """A long outage must not leave anyone without a code."""
    if revision != here.row.revision:
        raise Stale
    if not (here.awaits_assistant and waiting(lab, here).may_give_up):
        raise Refused(NOT_HERE)
    commit(lab, here, [_FAILURE])


def waiting(lab: Lab, here: Visit) -> Wait:
    if here.stop.settings.assistant != "llm":
        return Wait()
    with lab.db.read() as db:
        leases = llm_calls.leases(db, here.row.id, here.row.revision)
    outages = sum(not lease.live for lease in leases)
    if not outages:
        return Wait()
    long = now() - leases[0].started_at >= timedelta(minutes=here.study.outage_minutes)
    return Wait(outages, max(leases[-1].pause, min(2**outages, LONGEST_BACK_OFF)), long)


def _model_turn(lab: Lab, here: Visit) -> bool:
    call, row, stop, settled = ModelCall(lab, here.stop.settings), here.row, here.stop, None
    with lab.db.read() as db:
        caps = caps_for(lab, db, row.study_id, here.study)
        spent = caps.tokens_per_participant and llm_calls.tokens_of(db, row.id) >= caps.tokens_per_participant
    if spent:
        commit(lab, here, [_FAILURE])
        return True

    def ask(question: chat.Question) -> chat.Completion:
        with lab.db.write() as db:
            live = llm_calls.live_counts(db)
            if (
                participants.revision(db, row.id) != row.revision
                or any(lease.live or lease.pause for lease in llm_calls.leases(db, row.id, row.revision))
                or live.total() >= lab.config.planlab_max_model_calls
                or live[row.study_id] >= (caps.concurrent_calls or math.inf)
            ):
                raise _NotNow
            whose = {"study_id": row.study_id, "participant_id": row.id, "revision": row.revision}
            call.start(db, question, **whose, task=stop.task.id, position=stop.position)
        return call.make(question)

    try:
        answer = here.ask(LlmAssistant(stop.settings, ask))
        settled = here.settle([answer.but(llm_call=call.id)])
    except (_NotNow, chat.Outage):
        pass
    finally:
        if call.id:
            with lab.db.write() as db:
                call.finish(db)
                if settled:
                    here.store(db, *settled)
    return settled is not None
