"""One trial with no participant, on the same machine that serves people."""

import time
from dataclasses import dataclass, field
from random import Random
from typing import Any

from app.assistant.factory import assistant_for
from app.assistant.llm.chat import ChatRequest, Completion, Endpoint, Outage, endpoint_for
from app.assistant.llm.endpoint import client
from app.assistant.llm.endpoint.formats import EndpointLimits, format_of
from app.config import Config
from app.domain.events import Event
from app.domain.participation import machine
from app.domain.participation.events import Enrolled, Slot
from app.domain.participation.page import DecideContext
from app.domain.participation.pages.trials import TasksPage
from app.domain.participation.state import fold
from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.tasks.task import Task
from app.domain.trial.events import PlanProposed
from app.domain.trial.stages import Stage
from app.storage.tables import now
from app.usecases.participation.driver import Driver
from app.usecases.simulation.worlds import Worlds

# The seconds to wait before each further try of a call.
PAUSES = (0.5, 2, 8)


@dataclass
class HeadlessCaller:
    """Asks a model, waits out short outages, and keeps each call that was answered."""

    config: Config
    settings: Settings
    limits: EndpointLimits = field(default_factory=EndpointLimits)
    calls: list[dict[str, Any]] = field(default_factory=list)

    def __call__(self, request: ChatRequest) -> Completion:
        endpoint = endpoint_for(self.settings, self.config)
        pauses = list(PAUSES)
        while True:
            sent = self.limits.adapt(self.settings, request)
            try:
                return self._send(endpoint, sent)
            except Outage as outage:
                if self.limits.learn(self.settings, sent, outage):
                    continue
                if outage.lasting or not pauses:
                    raise
                time.sleep(max(pauses.pop(0), outage.retry_after))

    def _send(self, endpoint: Endpoint, request: ChatRequest) -> Completion:
        began = time.monotonic()
        completion = client.send(endpoint, request)
        self.calls.append(
            {
                "purpose": request.purpose,
                "prompt": request.prompt,
                "parameters": request.parameters,
                **completion._asdict(),
                "answer_format": format_of(request),
                "seconds": time.monotonic() - began,
            }
        )
        return completion

    @property
    def usage(self) -> dict[str, object]:
        """A run's columns about its calls. Tokens are empty unless every call's were reported."""
        tokens = [call["total_tokens"] for call in self.calls]
        return {
            "calls": len(self.calls),
            "tokens": None if None in tokens else sum(tokens),
            "model_seconds": float(sum(call["seconds"] for call in self.calls)),
            "cut_off_replies": sum(call["cut_off"] for call in self.calls),
            "declined_replies": sum(call["refused"] for call in self.calls),
            "answer_formats": " ".join(sorted({call["answer_format"] for call in self.calls})),
        }


def run_alone(worlds: Worlds, task: Task, caller: HeadlessCaller, seed: int) -> list[Event]:
    """The trial's events. If the model writes no readable plan, they end there: no fixed plan stands in."""
    settings = caller.settings.but(planning="automatic", execution="automatic")
    # The task is run whoever it is for, and whatever its text says, so the rules for authors do not apply.
    study = Study(title="Alone", consent="None", pages=(TasksPage(),))
    study = study.but(settings=settings, tasks=(task.but(when={}),))
    log: list[Event] = [Enrolled(levels={}, schedule=(Slot(task=task.id, levels={}),), seed=seed)]
    driver = Driver(worlds, study, fold(log))
    context = DecideContext(now(), lambda seq: log[seq - 1], lambda _: {})
    answers: list[Event] = []
    while True:
        events, state = driver.settle(answers)
        for event in events:
            if _is_fallback_plan(event):
                return log
            log.append(event)
        driver = Driver(worlds, study, state)
        if driver.trial.stage is Stage.EXECUTION_QUESTIONS:
            return log
        if driver.awaits_assistant:
            answers = [_ask_assistant(driver, settings, caller)]
        else:
            command = driver.page.definition.sample_answer(driver.page, state, Random(seed))
            answers = machine.decide(driver.route, state, command, context)


def _ask_assistant(driver: Driver, settings: Settings, caller: HeadlessCaller) -> Event:
    if answer := driver.answer_without_model():
        return answer
    answer = driver.ask(assistant_for(settings, caller))
    return answer.but(llm_call=len(caller.calls))


def _is_fallback_plan(event: Event) -> bool:
    return isinstance(event, PlanProposed) and event.source == "fallback"
