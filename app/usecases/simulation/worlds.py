"""Runs a task's calls against its simulated service, and scores them."""

import itertools
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial

from app.assistant.protocol import meaning
from app.domain.base import STORED, Refused
from app.domain.participation import events as e
from app.domain.participation.route import RoutePage
from app.domain.tasks.fidelity import compare
from app.domain.tasks.scoring import Accepted, AnswerKey, Ran, Scores, failure_cause, score
from app.domain.tasks.task import Call, Task
from app.domain.trial.attempts import Attempt, Outcome
from app.domain.trial.executors import search
from app.domain.trial.state import Trial
from app.domain.trial.unaided import first_suggestions, was_aided
from app.usecases.simulation.faults import faulty, would_strike
from app.usecases.simulation.origins import Failure
from app.usecases.simulation.services import load_services
from simulated_apis.gateway import Gateway
from simulated_apis.service import Action, Receipt

_INVALID = Ran(signature=(), ok=False, writes=False)


class FaultyTask(Refused):
    """A task that cannot be used. `field` is the path to the part that is at fault."""

    def __init__(self, reason: str, *field: str | int) -> None:
        super().__init__(reason)
        self.field = field


class Worlds:
    def __init__(self, own_services: str = "") -> None:
        self.gateway = Gateway(load_services(own_services))
        self._keys = lru_cache(maxsize=512)(
            lambda text: self._answer_key(Task.model_validate_json(text, context=STORED))
        )

    def actions(self, task: Task) -> dict[str, Action]:
        declared = self.gateway.services[task.service].actions
        return {name: declared[name] for name in task.actions}

    def writing(self, task: Task) -> tuple[str, ...]:
        return tuple(name for name, action in self.actions(task).items() if action.writes)

    def panel(self, task: Task, world: e.WorldState) -> list[Receipt]:
        return self.gateway.world(task.service, world).panel()

    def run(self, task: Task, call: Call, world: e.WorldState) -> e.ActionRan:
        if call.action not in task.actions:
            unknown = Outcome(status="invalid", arguments=call.arguments, message="There is no such action.")
            return e.ActionRan(outcome=unknown, world=None)
        reply = self.gateway.call(task.service, call.action, call.arguments, world)
        outcome = Outcome(status=reply.status, arguments=reply.arguments, **reply.receipt.model_dump())
        return e.ActionRan(outcome=outcome, world=reply.world)

    def serve(self, stop: RoutePage, trial: Trial) -> e.Event:
        """The event for which a trial awaits the world."""
        if trial.stage == "running":
            call = trial.attempts[-1].prediction.call
            assert call
            event = self._run_for_real(stop.task, trial, call)
            if isinstance(event, e.ActionRan) and self._is_as_suggested(stop.task, trial):
                return event.but(as_suggested=True)
            return event
        return (
            self._try_candidates(stop, trial) if trial.stage == "trying" else self._scored(stop.task, trial)
        )

    def after(self, task: Task, world: e.WorldState, attempts: Iterable[Attempt]) -> e.WorldState:
        """A copy of the world, on which the attempts have run again."""
        return self._play(task, _calls(attempts), world)[1]

    def _run_for_real(self, task: Task, trial: Trial, call: Call) -> e.ActionRan | e.ErrorPlanted:
        run, error = partial(self.run, task, call), trial.error
        if error and trial.struck_attempt == len(trial.attempts) - 1:
            return faulty(error, run, trial.world)
        ran = run(trial.world)
        if error and not trial.struck and would_strike(error, call.action, run, trial.world):
            return e.ErrorPlanted(kind=error.kind, outcome=ran.outcome)
        return ran

    def _is_as_suggested(self, task: Task, trial: Trial) -> bool:
        if trial.attempts[-1].source != "participant":
            return False
        suggested, specified = (each.prediction for each in trial.attempts[-2:])
        actions = self.actions(task)
        return meaning(suggested, actions, task.today) == meaning(specified, actions, task.today)

    def _try_candidates(self, stop: RoutePage, trial: Trial) -> e.CandidatesTried:
        tree = trial.search
        assert tree
        copy = self.after(stop.task, trial.world, tree.branch(tree.frontier[0]))
        attempts = [
            Attempt(
                step=tree.step,
                source="assistant",
                prediction=each,
                outcome=self.run(stop.task, each.call, copy).outcome
                if each.call and each.kind == "action"
                else None,
                fate="kept",
            )
            for each in tree.candidates
        ]
        return search.tried(stop, tree, attempts)

    def _scored(self, task: Task, trial: Trial) -> e.TrialScored:
        facts = self.facts(task, trial.world)
        fidelity = compare(trial.intended, [call.action for call in _calls(trial.scored)])
        if task.open:
            return e.TrialScored(scores=None, facts=facts, fidelity=fidelity)
        key, tried = self.answer_key(task), self.tried(task, trial)
        scores = score(key, tried, facts)
        if fidelity and not scores.acc_e:
            calls = [call for call in tried if not call.undone]
            fidelity = fidelity.but(origin=Failure(task, self.actions(task), key, trial, calls).origin)
        return e.TrialScored(
            fidelity=fidelity,
            scores=scores,
            facts=facts,
            unaided=self._unaided(task, trial) if was_aided(trial) else scores,
            failure=None if scores.acc_e else failure_cause(key, tried, facts),
        )

    def _unaided(self, task: Task, trial: Trial) -> Scores:
        """The first suggestions on a fresh world, in which a planted fault strikes as it would have."""
        no_such_action = Call(action="")
        calls = (
            each.call if each.kind == "action" and each.call else no_such_action
            for each in first_suggestions(trial)
            if each.kind in ("action", "invalid")
        )
        tried, world, error = [], task.starting_world, trial.error
        for call in calls:
            run = partial(self.run, task, call)
            if error and would_strike(error, call.action, run, world):
                ran, error = faulty(error, run, world), None
            else:
                ran = run(world)
            tried.append(self._ran(task, call, ran.outcome))
            world = ran.world or world
        return score(self.answer_key(task), tried, self.facts(task, world))

    def tried(self, task: Task, trial: Trial) -> list[Ran]:
        return [self._attempted(task, attempt) for attempt in trial.attempts if attempt.tried]

    def score_calls(self, task: Task, calls: Iterable[Call]) -> Scores:
        if task.open:
            raise Refused(f"Task {task.id} is open, so it has no scores.")
        return self._score(task, self.answer_key(task), calls)

    def answer_key(self, task: Task) -> AnswerKey:
        return self._keys(task.model_dump_json())

    def facts(self, task: Task, world: e.WorldState) -> tuple[str, ...]:
        return tuple(sorted(self.gateway.world(task.service, world).facts()))

    def _answer_key(self, task: Task) -> AnswerKey:
        accepted = []
        for calls in itertools.product(*(call.accepted for call in task.reference)):
            played, world = self._play(task, calls)
            for index, (_, outcome) in enumerate(played):
                if outcome.status != "ok":
                    raise FaultyTask(f"the service refuses this call: {outcome.message}", "reference", index)
            ran = tuple(self._ran(task, *each) for each in played)
            accepted.append(Accepted(ran, Counter(self.facts(task, world))))
        # Running a look-up normalises its arguments, whether or not it succeeds this early.
        look_ups = (self._ran(task, *each) for each in self._play(task, task.look_ups)[0])
        key, calls = AnswerKey(tuple(accepted), frozenset(look_ups)), task.reference
        needed = (
            call.action
            for at, call in enumerate(calls)
            if not self._score(task, key, calls[:at] + calls[at + 1 :]).acc_e
        )
        return key._replace(needed=tuple(needed), sources=tuple(self._sources(task)))

    def _sources(self, task: Task) -> Iterator[tuple[str, str]]:
        """A value that the request does not give comes from the first look-up whose result holds it."""
        results: list[tuple[str, str]] = []
        for call, outcome in self._play(task, task.reference)[0]:
            for value in (str(each).casefold() for each in outcome.arguments.values()):
                source = next((action for action, text in results if value in text), None)
                if source and value not in task.request.casefold():
                    yield source, call.action
            if call.action not in self.writing(task):
                results.append((call.action, outcome.text.casefold()))

    def _score(self, task: Task, key: AnswerKey, calls: Iterable[Call]) -> Scores:
        played, world = self._play(task, calls)
        return score(key, [self._ran(task, *each) for each in played], self.facts(task, world))

    def _play(
        self, task: Task, calls: Iterable[Call], world: e.WorldState | None = None
    ) -> tuple[Sequence[tuple[Call, Outcome]], e.WorldState]:
        played, world = [], world or task.starting_world
        for call in calls:
            ran = self.run(task, call, world)
            played.append((call, ran.outcome))
            world = ran.world or world
        return played, world

    def _attempted(self, task: Task, attempt: Attempt) -> Ran:
        call, outcome = attempt.prediction.call, attempt.outcome
        ran = self._ran(task, call, outcome) if call and outcome else _INVALID
        return ran._replace(undone=attempt.fate == "undone")

    def _ran(self, task: Task, call: Call, outcome: Outcome) -> Ran:
        if outcome.status == "invalid":
            return _INVALID
        action = self.actions(task)[call.action]
        values = (json.dumps(outcome.arguments[name], sort_keys=True) for name in action.required)
        subject, days = action.coverage(outcome.arguments, task.today)
        return Ran((call.action, *values), outcome.status == "ok", action.writes, subject=subject, days=days)


def _calls(attempts: Iterable[Attempt]) -> list[Call]:
    """Those that were put to the service."""
    return [each.prediction.call for each in attempts if each.prediction.call and each.outcome]
