"""Runs a participant's machine until it awaits a person or the assistant. It stores nothing."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from app.assistant import turns
from app.assistant.factory import assistant_for
from app.assistant.protocol import Assistant, Brief
from app.domain.participation import events as e
from app.domain.participation import machine
from app.domain.participation.pages import sitting_break as sitting
from app.domain.participation.route import RoutePage, route
from app.domain.participation.state import State, apply
from app.domain.study.definition import Study
from app.domain.trial.features import planted_errors as planting
from app.domain.trial.state import Trial
from app.storage.tables import now
from app.usecases.simulation.worlds import Worlds


@dataclass(frozen=True)
class Driver:
    worlds: Worlds
    study: Study
    state: State

    @cached_property
    def route(self) -> list[RoutePage]:
        return route(self.study, self.state)

    @property
    def page(self) -> RoutePage:
        return self.route[self.state.page]

    @property
    def trial(self) -> Trial:
        assert self.state.trial
        return self.state.trial

    @property
    def awaits_assistant(self) -> bool:
        return self.state.trial is not None and self.trial.awaits == "assistant"

    def settle(self, first: Iterable[e.Event]) -> tuple[list[e.Event], State]:
        """The given events and all that follow from them, with the state after the last."""
        events, state = list(first), self.state
        for event in events:
            state = apply(state, event)
        while following := self._following(state):
            events.append(following)
            state = apply(state, following)
        return events, state

    def _following(self, state: State) -> e.Event | None:
        if state.trial and state.trial.awaits == "world":
            return planting.due(state.trial) or self.worlds.serve(self.route[state.page], state.trial)
        event = machine.follow(self.route, state)
        if isinstance(event, e.TrialStarted):
            return event.but(writing=self.worlds.writing(self.route[state.page].task))
        if not (event or state.ending or state.rest) and self.route[state.page].kind == "break":
            return sitting.ended(self.route[state.page], now())
        return event

    def ask(self, assistant: Assistant) -> e.Event:
        """The assistant's answer to what the trial awaits."""
        task, trial = self.page.task, self.trial
        brief = Brief(trial.request or task.request, task.today, self.worlds.actions(task))
        return turns.answer(assistant, brief, trial, self.page.settings)

    def answer_without_model(self) -> e.Event | None:
        if foreseen := self.trial.foreseen:
            return e.ActionPredicted(prediction=foreseen)
        settings, script = self.page.settings, self.page.task.script
        if settings.abilities.calls_model:
            return None
        return self.ask(assistant_for(settings, script=script, makes_mistake=bool(self.trial.mistake)))
