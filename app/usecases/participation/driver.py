"""Runs a participant's machine until it awaits a person or the assistant. It stores nothing."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from app.assistant import turns
from app.assistant.factory import assistant_for
from app.assistant.protocol import Assistant, Brief
from app.domain.base import Same
from app.domain.events import Event
from app.domain.participation import machine
from app.domain.participation.facts import Facts
from app.domain.participation.page import FollowContext
from app.domain.participation.pages.trials import setup_of
from app.domain.participation.progress import Progress
from app.domain.participation.route import page_at, route
from app.domain.participation.route_page import RoutePage
from app.domain.participation.state import State, apply
from app.domain.piping import filled
from app.domain.study.definition import Study
from app.domain.trial.events import ActionPredicted
from app.domain.trial.features.chat.state import first_message
from app.domain.trial.stages import Awaits
from app.domain.trial.state import NO_PLAN, Trial
from app.storage.tables import now
from app.usecases.simulation import serving
from app.usecases.simulation.worlds import Worlds

_DECIDES_THE_ROUTE = {"levels", "schedule", "questions", "stimuli", "blocks", "page_orders"}


@lru_cache(maxsize=256)
def _route(study: Same[Study], progress: str) -> list[RoutePage]:
    """A route, with all that its pages have cached. Many people have the same one."""
    return route(study.value, Progress.model_validate_json(progress))


@dataclass(frozen=True)
class Driver:
    worlds: Worlds
    study: Study
    state: State

    @cached_property
    def route(self) -> list[RoutePage]:
        return _route(Same(self.study), self.state.model_dump_json(include=_DECIDES_THE_ROUTE))

    @cached_property
    def page(self) -> RoutePage:
        return page_at(self.route, self.state)

    @property
    def closing_study(self) -> Study:
        """The study, with the pipes in its endings and its debrief filled in."""
        if not self.study.has_pipes:
            return self.study
        words = Facts(self.study, self.state.levels, answers=self.state.answers.get(0)).words
        return self.study.but(
            endings=filled(self.study.endings, words), debrief=filled(self.study.debrief, words)
        )

    @property
    def trial(self) -> Trial:
        trial = self.state.trial
        assert trial
        return trial

    @property
    def awaits_assistant(self) -> bool:
        return self.state.trial is not None and self.trial.awaits is Awaits.ASSISTANT

    def settle(self, first: Iterable[Event]) -> tuple[list[Event], State]:
        """The given events and all that follow from them, with the state after the last."""
        events, state = list(first), self.state
        for event in events:
            state = apply(state, event)
        context = FollowContext(now(), self.worlds.writing)
        while next_event := machine.follow(self.route, state, context) or self._from_the_world(state):
            events.append(next_event)
            state = apply(state, next_event)
        return events, state

    def _from_the_world(self, state: State) -> Event | None:
        trial = state.trial
        if trial and trial.awaits is Awaits.WORLD:
            return serving.serve(self.worlds, setup_of(page_at(self.route, state)), trial)
        return None

    def ask(self, assistant: Assistant) -> Event:
        """The assistant's answer to what the trial awaits."""
        task, trial = self.page.task, self.trial
        request, actions = first_message(trial) or trial.request or task.request, self.worlds.actions(task)
        brief = Brief(request, task.today, actions, self.study.language, trial.messages)
        return turns.answer(assistant, brief, trial, self.page.settings)

    def answer_without_model(self) -> Event | None:
        """That answer, if it takes no call to a model."""
        if foreseen := self.trial.foreseen:
            return ActionPredicted(prediction=foreseen)
        settings, task = self.page.settings, self.page.task
        if settings.assistant_abilities.calls_model:
            return None
        plan = task.fixed_plan if self.trial.executor.chats and not task.open else NO_PLAN
        mistaken = bool(self.trial.mistake)
        return self.ask(assistant_for(settings, script=task.script, makes_mistake=mistaken, unseen_plan=plan))
