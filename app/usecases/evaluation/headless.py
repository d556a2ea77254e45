"""One trial with no participant, on the same machine that serves people."""

import itertools
import time
from dataclasses import dataclass, field
from typing import Any

from app.assistant.llm import chat
from app.assistant.llm.assistant import LlmAssistant
from app.assistant.llm.endpoint.formats import EndpointLimits, format_of
from app.config import Config
from app.domain.participation import events as e
from app.domain.participation import machine
from app.domain.participation.commands import Answer
from app.domain.participation.page_models import TasksPage
from app.domain.participation.pages.page import Context
from app.domain.participation.state import fold
from app.domain.settings import Settings
from app.domain.study.assignment import Slot
from app.domain.study.definition import Study
from app.domain.tasks.task import Task
from app.storage.tables import now
from app.usecases.participation.driver import Driver
from app.usecases.simulation.worlds import Worlds

PAUSES = (0.5, 2, 8)


@dataclass
class HeadlessCaller:
    """Asks a model, waits out short outages, and keeps each call that was answered."""

    config: Config
    settings: Settings
    unsupported: EndpointLimits = field(default_factory=EndpointLimits)
    calls: list[dict[str, Any]] = field(default_factory=list)

    def __call__(self, question: chat.ChatRequest) -> chat.Completion:
        endpoint, pauses = chat.endpoint_for(self.settings, self.config), list(PAUSES)
        while True:
            sent = self.unsupported.avoided(self.settings, question)
            try:
                return self._answer(endpoint, sent)
            except chat.Outage as outage:
                if self.unsupported.note(self.settings, sent, outage):
                    continue
                if outage.lasting or not pauses:
                    raise
                time.sleep(max(pauses.pop(0), outage.retry_after))

    def _answer(self, endpoint: chat.Endpoint, question: chat.ChatRequest) -> chat.Completion:
        began, answer = time.monotonic(), chat.ask(endpoint, question)
        about = {"answer_format": format_of(question), "seconds": time.monotonic() - began}
        self.calls.append(question._asdict() | answer._asdict() | about)
        return answer

    @property
    def usage(self) -> dict[str, object]:
        """Tokens are empty unless the endpoint reported them for every call."""
        tokens = [call["total_tokens"] for call in self.calls]
        return {
            "calls": len(self.calls),
            "tokens": None if None in tokens else sum(tokens),
            "model_seconds": float(sum(call["seconds"] for call in self.calls)),
            "cut_off_replies": sum(call["cut_off"] for call in self.calls),
            "declined_replies": sum(call["refused"] for call in self.calls),
            "answer_formats": " ".join(sorted({call["answer_format"] for call in self.calls})),
        }


def run_alone(worlds: Worlds, task: Task, caller: HeadlessCaller, seed: int) -> list[e.Event]:
    """The trial's events. If the model writes no readable plan, they end there: no fixed plan stands in."""
    settings = caller.settings.but(planning="automatic", execution="automatic")
    study = Study(title=task.title, consent="None", settings=settings, pages=(TasksPage(),), tasks=(task,))
    log: list[e.Event] = [e.Enrolled(levels={}, schedule=(Slot(task=task.id, levels={}),), seed=seed)]
    here, first = Driver(worlds, study, fold(log)), list[e.Event]()
    context = Context(now(), lambda seq: log[seq - 1], lambda _: {})
    while True:
        events, state = here.settle(first)
        log += (own := list(itertools.takewhile(_is_own_work, events)))
        here = Driver(worlds, study, state)
        if own != events or here.trial.stage == "execution_questions":
            return log
        if not here.awaits_assistant:
            first = machine.decide(here.route, state, Answer(typed={}), context)
        else:
            first = [
                here.answer_without_model()
                or here.ask(LlmAssistant(settings, caller)).but(llm_call=len(caller.calls))
            ]


def _is_own_work(event: e.Event) -> bool:
    return not (isinstance(event, e.PlanProposed) and event.source == "fallback")
