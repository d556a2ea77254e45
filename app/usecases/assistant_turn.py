"""The assistant's turn, as an ordinary request: take a lease, call the model, record the result."""

from contextlib import suppress
from typing import NamedTuple

from app.assistant import chat
from app.assistant.llm import LlmAssistant
from app.assistant.scripted import ScriptedAssistant
from app.storage import llm_calls, participants
from app.usecases.lab import Lab
from app.usecases.model_calls import ModelCall
from app.usecases.take_part import Stale, Visit, commit

LONGEST_BACK_OFF = 30


class Wait(NamedTuple):
    """How a page that awaits the assistant stands: its failed calls, and the seconds until it may ask."""

    outages: int = 0
    seconds: float = 0


class _NotNow(Exception):
    """Another call holds the lease, the endpoint asked for a pause, or too many calls are under way."""


def take_turn(lab: Lab, here: Visit, revision: int) -> bool:
    """Gives False if the turn has to be asked for again."""
    if revision != here.row.revision or not here.awaits_assistant:
        return True
    if here.stop.settings.assistant == "llm":
        return _model_turn(lab, here)
    with suppress(Stale):
        commit(lab, here, [here.ask(ScriptedAssistant(here.stop.task.script, bool(here.trial.mistake)))])
    return True


def waiting(lab: Lab, here: Visit) -> Wait:
    if here.stop.settings.assistant != "llm":
        return Wait()
    with lab.db.read() as db:
        leases = llm_calls.leases(db, here.row.id, here.row.revision)
    outages = sum(not lease.live for lease in leases)
    if not outages or leases[-1].live:
        return Wait()
    return Wait(outages, max(leases[-1].pause, min(2**outages, LONGEST_BACK_OFF)))


def _model_turn(lab: Lab, here: Visit) -> bool:
    call, row, stop, settled = ModelCall(lab, here.stop.settings), here.row, here.stop, None

    def ask(question: chat.Question) -> chat.Completion:
        with lab.db.write() as db:
            if (
                participants.revision(db, row.id) != row.revision
                or any(lease.live or lease.pause for lease in llm_calls.leases(db, row.id, row.revision))
                or llm_calls.live_count(db) >= lab.config.planlab_max_model_calls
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
