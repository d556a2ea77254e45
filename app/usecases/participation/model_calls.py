"""A model call with its record: a row is committed before the call, and completed after it."""

import json
import logging
import time
from dataclasses import dataclass, field
from datetime import timedelta
from weakref import WeakKeyDictionary

from sqlalchemy import Connection

from app.assistant.llm import chat
from app.assistant.llm.endpoint.formats import EndpointLimits
from app.domain.settings import Settings
from app.storage.queries import llm_calls
from app.storage.tables import now
from app.usecases.installation import Installation
from app.usecases.participation.shut_out import pause_if_access_denied
from app.usecases.participation.spending import pause_if_spent

# A lease outlasts the call's deadline by enough to record the result.
LEASE_MARGIN = timedelta(seconds=10)
CHARACTERS_PER_TOKEN = 4
_UNSUPPORTED = WeakKeyDictionary[Installation, EndpointLimits]()


@dataclass
class ModelCall:
    """With `ask_again`, the endpoint refused the way of asking, and a new call would use another."""

    installation: Installation
    settings: Settings
    id: int = 0
    result: llm_calls.Result = llm_calls.Result()  # noqa: RUF009 - a tuple
    sent: chat.ChatRequest = field(init=False)
    ask_again: bool = False
    access_denied: bool = False

    def start(self, db: Connection, question: chat.ChatRequest, **about: object) -> None:
        self.sent = self._unsupported.avoided(self.settings, question)
        self.id = llm_calls.start(
            db,
            **about,
            server=self.installation.name,
            purpose=self.sent.purpose,
            model=self.settings.model or self.installation.config.planlab_model or "",
            parameters=json.dumps(self.sent.parameters),
            prompt=self.sent.prompt,
            started_at=now(),
            deadline=now() + timedelta(seconds=self.settings.timeout_seconds) + LEASE_MARGIN,
        )

    def make(self) -> chat.Completion:
        """Call this with no connection held."""
        began = time.monotonic()
        try:
            answer = chat.ask(chat.endpoint_for(self.settings, self.installation.config), self.sent)
        except chat.Outage as outage:
            self._note(outage)
            raise
        else:
            self.result = llm_calls.Result(
                tokens=_tokens(self.sent, answer),
                reply=answer.raw,
                answered_by=answer.model,
                prompt_tokens=answer.prompt_tokens,
                completion_tokens=answer.completion_tokens,
            )
        finally:
            self.result = self.result._replace(latency_ms=round((time.monotonic() - began) * 1000))
        return answer

    def finish(self, db: Connection, for_participant: bool = False) -> None:
        if study_id := llm_calls.finish(db, self.id, self.result):
            pause_if_spent(self.installation, db, study_id)
            if self.access_denied and for_participant:
                pause_if_access_denied(
                    self.installation, db, study_id, self.settings, self.result.error or ""
                )

    def _note(self, outage: chat.Outage) -> None:
        self.ask_again = self._unsupported.note(self.settings, self.sent, outage)
        self.access_denied = outage.denies_access
        self.result = llm_calls.Result(
            tokens=outage.tokens,
            error=f"{outage} Planlab asked again without that." if self.ask_again else str(outage),
            reply=outage.raw,
            retry_at=now() + timedelta(seconds=outage.retry_after),
        )
        # The endpoint's own words may quote what a participant wrote, which no log may hold.
        about = {"call": self.id, "cause": str(outage).partition(chat.IT_SAID)[0]}
        logging.getLogger("planlab").info("model_outage", extra={"about": about})

    @property
    def _unsupported(self) -> EndpointLimits:
        return _UNSUPPORTED.setdefault(self.installation, EndpointLimits())


def _tokens(sent: chat.ChatRequest, answer: chat.Completion) -> int:
    """What the endpoint does not report is estimated."""
    sides = (answer.prompt_tokens, sent.prompt), (answer.completion_tokens, answer.thoughts + answer.text)
    return answer.total_tokens or sum(tokens or len(text) // CHARACTERS_PER_TOKEN for tokens, text in sides)


@dataclass
class ResearcherCaller:
    """Asks the model for a researcher. Such calls are logged and counted, but belong to no participant."""

    installation: Installation
    study_id: int
    task: str
    settings: Settings
    plan_id: int | None = None
    sent: chat.ChatRequest = field(init=False)

    def __call__(self, question: chat.ChatRequest) -> chat.Completion:
        chat.endpoint_for(self.settings, self.installation.config)
        while True:
            call = ModelCall(self.installation, self.settings)
            with self.installation.db.write("model calls") as db:
                call.start(db, question, study_id=self.study_id, task=self.task, plan_id=self.plan_id)
            self.sent = call.sent
            try:
                return call.make()
            except chat.Outage:
                if not call.ask_again:
                    raise
            finally:
                with self.installation.db.write("model calls") as db:
                    call.finish(db)
