"""The assistant's turn, as an ordinary request: take a lease, call the model, record the result."""

import json
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from typing import NamedTuple

from app.assistant import chat
from app.assistant.llm import LlmAssistant
from app.assistant.scripted import ScriptedAssistant
from app.storage import llm_calls, participants
from app.storage.tables import now
from app.usecases.lab import Lab
from app.usecases.take_part import Stale, Visit, commit

# A lease outlasts the call's deadline by enough to record the result.
LEASE_MARGIN = timedelta(seconds=10)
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
        return _ModelTurn(lab, here).take()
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


@dataclass
class _ModelTurn:
    lab: Lab
    here: Visit
    call_id: int = 0
    result: dict[str, object] = field(default_factory=dict)

    def take(self) -> bool:
        settled = None
        try:
            answer = self.here.ask(LlmAssistant(self.here.stop.settings, self._ask))
            settled = self.here.settle([answer.but(llm_call=self.call_id)])
        except (_NotNow, chat.Outage):
            pass
        finally:
            if self.call_id:
                with self.lab.db.write() as db:
                    llm_calls.finish(db, self.call_id, **self.result)
                    if settled:
                        self.here.store(db, *settled)
        return settled is not None

    def _ask(self, question: chat.Question) -> chat.Completion:
        self.call_id = self._lease(question)
        began = time.monotonic()
        try:
            completion = chat.ask(chat.endpoint_for(self.here.stop.settings, self.lab.config), question)
        except chat.Outage as outage:
            retry_at = now() + timedelta(seconds=outage.retry_after)
            self.result = {"error": str(outage), "reply": outage.raw, "retry_at": retry_at}
            raise
        else:
            self.result = {
                "reply": completion.raw,
                "answered_by": completion.model,
                "prompt_tokens": completion.prompt_tokens,
                "completion_tokens": completion.completion_tokens,
            }
        finally:
            self.result["latency_ms"] = round((time.monotonic() - began) * 1000)
        return completion

    def _lease(self, question: chat.Question) -> int:
        row, stop = self.here.row, self.here.stop
        with self.lab.db.write() as db:
            if (
                participants.revision(db, row.id) != row.revision
                or any(lease.live or lease.pause for lease in llm_calls.leases(db, row.id, row.revision))
                or llm_calls.live_count(db) >= self.lab.config.planlab_max_model_calls
            ):
                raise _NotNow
            return llm_calls.start(
                db,
                participant_id=row.id,
                revision=row.revision,
                task=stop.task.id,
                position=stop.position,
                purpose=question.purpose,
                model=stop.settings.model,
                parameters=json.dumps(question.parameters),
                prompt=question.prompt,
                started_at=now(),
                deadline=now() + timedelta(seconds=stop.settings.timeout_seconds) + LEASE_MARGIN,
            )
