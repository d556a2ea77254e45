"""Runs a task's calls against its simulated service, and scores them."""

import itertools
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial

from app.assistant.protocol import meaning
from app.domain.base import STORED, Refused
from app.domain.events import Event
from app.domain.tasks import text_slots
from app.domain.tasks.fidelity import compare
from app.domain.tasks.scoring import Accepted, AnswerKey, ScoredCall, Scores, failure_cause, score
from app.domain.tasks.task import Call, Task
from app.domain.tasks.text_slots import Made, Slot
from app.domain.trial.attempts import Attempt, Outcome
from app.domain.trial.events import ActionRan, CandidatesTried, TrialScored, WorldState
from app.domain.trial.executors import search
from app.domain.trial.features.by_hand.state import interrupted_suggestion, lacks_suggestions
from app.domain.trial.features.gated_approval import ApprovalStage
from app.domain.trial.features.grading import Graded, GradingStage
from app.domain.trial.features.planted_errors import faults, injection
from app.domain.trial.features.planted_errors.state import Planting
from app.domain.trial.said import Report
from app.domain.trial.setup import Setup
from app.domain.trial.stages import Stage
from app.domain.trial.state import Trial
from app.domain.trial.unaided import first_suggestions, was_aided
from app.usecases.simulation import readings
from app.usecases.simulation.grading import grade
from app.usecases.simulation.origins import FailedTrial
from app.usecases.simulation.services import load_services
from simulated_apis.gateway import Gateway
from simulated_apis.service import Action

_INVALID = Made(ScoredCall(signature=(), ok=False, writes=False), {})


class FaultyTask(Refused):
    """A task that cannot be used. `field` is the path to the part that is at fault."""

    def __init__(self, reason: str, *field: str | int) -> None:
        super().__init__(reason)
        self.field = field


class Worlds:
    """The simulated services, as tasks use them."""

    def __init__(self, own_services: str = "") -> None:
        self.gateway = Gateway(load_services(own_services))
        # A task cannot be hashed, so its answer key is remembered by its JSON.
        self._key_by_json = lru_cache(maxsize=512)(self._answer_key_from_json)
        self._slots_by_json = lru_cache(maxsize=512)(self._slots_from_json)

    def actions(self, task: Task) -> dict[str, Action]:
        declared = self.gateway.services[task.service].actions
        return {name: declared[name] for name in task.actions}

    def writing(self, task: Task) -> tuple[str, ...]:
        """Those of the task's actions that change the world."""
        return tuple(name for name, action in self.actions(task).items() if action.writes)

    def panel(self, task: Task, world: WorldState) -> list[Report]:
        """How things stand in this world, as a participant is shown it."""
        return [Report.of(receipt.parts) for receipt in self.gateway.world(task.service, world).panel()]

    def run(self, task: Task, call: Call, world: WorldState) -> ActionRan:
        if call.action not in task.actions:
            unknown = Outcome(status="invalid", arguments=call.arguments, message={"code": "no_such_action"})
            return ActionRan(outcome=unknown, world=None)
        reply = self.gateway.call(task.service, call.action, call.arguments, world)
        outcome = Outcome.of(reply.parts, status=reply.status, arguments=reply.arguments)
        return ActionRan(outcome=outcome, world=reply.world)

    def serve(self, setup: Setup, trial: Trial) -> Event:
        """The event for which a trial awaits the world."""
        match trial.stage:
            case Stage.RUNNING:
                return self._run_newest(setup.task, trial)
            case GradingStage.GRADING:
                return Graded(grade=grade(self, setup.task, trial))
            case Stage.TRYING:
                return self._try_candidates(setup, trial)
            case Stage.SCORING:
                return self._scored(setup.task, trial)
            case ApprovalStage.CHECKING_VALUES:
                return readings.checked(setup, trial, self.actions(setup.task))
        raise ValueError(f"A trial that is {trial.stage} does not await the world.")

    def after(self, task: Task, world: WorldState, attempts: Iterable[Attempt]) -> WorldState:
        """A copy of the world, on which the attempts have run again."""
        return self._play(task, _calls(attempts), world)[1]

    def _run_newest(self, task: Task, trial: Trial) -> Event:
        call = trial.newest.prediction.call
        assert call
        event = faults.run_or_plant(trial, call.action, partial(self.run, task, call))
        if isinstance(event, ActionRan) and self._is_as_suggested(task, trial):
            return event.but(as_suggested=True)
        return event

    def _is_as_suggested(self, task: Task, trial: Trial) -> bool:
        """Whether the participant specified the very call that the assistant had suggested."""
        if trial.newest.source != "participant":
            return False
        suggested = interrupted_suggestion(trial) if trial.newest.by_hand else trial.attempts[-2]
        if not suggested:
            return False
        meant = partial(meaning, actions=self.actions(task), today=task.today)
        return meant(suggested.prediction) == meant(trial.newest.prediction)

    def _try_candidates(self, setup: Setup, trial: Trial) -> CandidatesTried:
        tree = trial.search
        assert tree
        copy = self.after(setup.task, trial.world, tree.branch(tree.frontier[0]))
        attempts = []

        def run(call: Call) -> Outcome:
            on_a_world = partial(self.run, setup.task, call)
            return injection.run_with(injection.injection_of(trial), call.action, on_a_world, copy).outcome

        for candidate in tree.candidates:
            attempt = Attempt(step=tree.step, source="assistant", prediction=candidate, fate="kept")
            if candidate.call and candidate.kind == "action":
                attempt = attempt.but(outcome=run(candidate.call))
            attempts.append(attempt)
        tried = search.tried(setup, tree, attempts)
        if setup.settings.assistant_abilities.follows_script:
            return injection.with_obedience(trial, tried, run)
        return tried

    def _scored(self, task: Task, trial: Trial) -> TrialScored:
        facts = self.facts(task, trial.world)
        fidelity = compare(trial.intended, [call.action for call in _calls(trial.scored)])
        if task.open:
            return TrialScored(scores=None, facts=facts, fidelity=fidelity)
        key, tried = self.judged(task, trial)
        scores = score(key, tried, facts)
        if fidelity and not scores.acc_e:
            calls = [call for call in tried if not call.undone]
            fidelity = fidelity.but(origin=FailedTrial(task, self.actions(task), key, trial, calls).origin)
        return TrialScored(
            fidelity=fidelity,
            scores=scores,
            facts=facts,
            unaided=self._unaided(task, trial, scores),
            failure=None if scores.acc_e else failure_cause(key, tried, facts),
        )

    def _unaided(self, task: Task, trial: Trial, scores: Scores) -> Scores | None:
        """Scores the first suggestions on a fresh world, in which a planted fault hits as it would have."""
        if lacks_suggestions(trial):
            return None
        if not was_aided(trial):
            return scores
        tried, world, fault = [], task.starting_world, trial.state_of(Planting).error
        for suggestion in first_suggestions(trial):
            if suggestion.kind == "invalid":
                tried.append(_INVALID)
            elif suggestion.kind == "action" and (call := suggestion.call):
                run = partial(self.run, task, call)
                if fault and faults.would_hit(fault, call.action, run, world):
                    ran, fault = faults.run_with_fault(fault, run, world), None
                else:
                    ran = run(world)
                tried.append(self._ran(task, call, ran.outcome))
                world = ran.world or world
        return score(*self._judged(task, self.answer_key(task), tried), self.facts(task, world))

    def judged(self, task: Task, trial: Trial) -> tuple[AnswerKey, list[ScoredCall]]:
        """What is right in this trial, and the calls that it tried."""
        tried = [self._attempted(task, attempt) for attempt in trial.attempts if attempt.tried]
        return self._judged(task, self.answer_key(task), tried)

    def _judged(
        self, task: Task, key: AnswerKey, calls: Sequence[Made]
    ) -> tuple[AnswerKey, list[ScoredCall]]:
        """With free text, the right facts are those after the reference with the calls' own texts."""
        if not (slots := self._slots(task)):
            return key, [made.call for made in calls]
        # Of two calls that fit, the world may keep the first or the last.
        places = range(len(calls))
        first, last = (text_slots.pairing(slots, calls, order) for order in (places, reversed(places)))
        accepted = []
        for paired in [first] if first == last else [first, last]:
            missing = list(text_slots.spoiled(slots, calls, paired))
            for way, reference in zip(key.accepted, _ways(task), strict=True):
                worded = list(reference)
                for slot, index in paired.items():
                    arguments = slots[slot].with_texts_of(calls[index], worded[slot].arguments)
                    worded[slot] = worded[slot].but(arguments=arguments)
                facts = self.facts(task, self._play(task, worded)[1])
                accepted.append(way._replace(facts=Counter([*facts, *missing])))
        return key._replace(accepted=tuple(accepted)), text_slots.signed(slots, calls)

    def _slots(self, task: Task) -> tuple[Slot, ...]:
        """One for each call of a reference that allows free text, and none for any other reference."""
        has_free_text = any(call.texts for call in task.reference)
        return self._slots_by_json(task.model_dump_json()) if has_free_text else ()

    def _slots_from_json(self, text: str) -> tuple[Slot, ...]:
        task = Task.model_validate_json(text, context=STORED)
        actions, ways = self.actions(task), [self._play(task, way)[0] for way in _ways(task)]
        slots = []
        for index, call in enumerate(task.reference):
            outcomes = [outcome for _, outcome in (played[index] for played in ways)]
            accepted = tuple(outcome.arguments for outcome in outcomes if outcome.status == "ok")
            slots.append(Slot(call.action, actions[call.action].required, call.texts, accepted))
        return tuple(slots)

    def score_calls(self, task: Task, calls: Iterable[Call]) -> Scores:
        if task.open:
            raise Refused(f"Task {task.id} is open, so it has no scores.")
        return self._score(task, self.answer_key(task), calls)

    def answer_key(self, task: Task) -> AnswerKey:
        return self._key_by_json(task.model_dump_json())

    def facts(self, task: Task, world: WorldState) -> tuple[str, ...]:
        return tuple(sorted(self.gateway.world(task.service, world).facts()))

    def _answer_key_from_json(self, text: str) -> AnswerKey:
        """Plays every accepted way of doing the task. Raises FaultyTask if the service refuses one."""
        task = Task.model_validate_json(text, context=STORED)
        accepted, slots = [], self._slots(task)
        for calls in _ways(task):
            played, world = self._play(task, calls)
            for index, (_, outcome) in enumerate(played):
                if outcome.status != "ok":
                    raise FaultyTask(f"the service refuses this call: {outcome.message}", "reference", index)
            ran = text_slots.signed(slots, [self._ran(task, call, outcome) for call, outcome in played])
            accepted.append(Accepted(tuple(ran), Counter(self.facts(task, world))))
        # Running a look-up normalises its arguments, whether or not it succeeds this early.
        look_ups = [self._ran(task, call, outcome) for call, outcome in self._play(task, task.look_ups)[0]]
        key = AnswerKey(tuple(accepted), frozenset(text_slots.signed(slots, look_ups)))
        return key._replace(needed=tuple(self._needed(task, key)), sources=tuple(self._sources(task)))

    def _needed(self, task: Task, key: AnswerKey) -> Iterator[str]:
        """The reference's actions without which the outcome is wrong."""
        for at, call in enumerate(task.reference):
            others = task.reference[:at] + task.reference[at + 1 :]
            if not self._score(task, key, others).acc_e:
                yield call.action

    def _sources(self, task: Task) -> Iterator[tuple[str, str]]:
        """Each look-up that supplies a value, with the action that uses it.

        A value that neither request nor brief gives comes from the first look-up whose result holds it.
        """
        results: list[tuple[str, str]] = []
        for call, outcome in self._play(task, task.reference)[0]:
            for value in (str(argument).casefold() for argument in outcome.arguments.values()):
                source = next((action for action, text in results if value in text), None)
                if source and value not in f"{task.request} {task.brief or ''}".casefold():
                    yield source, call.action
            if call.action not in self.writing(task):
                results.append((call.action, outcome.text.casefold()))

    def _score(self, task: Task, key: AnswerKey, calls: Iterable[Call]) -> Scores:
        played, world = self._play(task, calls)
        ran = [self._ran(task, call, outcome) for call, outcome in played]
        return score(*self._judged(task, key, ran), self.facts(task, world))

    def _play(
        self, task: Task, calls: Iterable[Call], world: WorldState | None = None
    ) -> tuple[Sequence[tuple[Call, Outcome]], WorldState]:
        played, world = [], world or task.starting_world
        for call in calls:
            ran = self.run(task, call, world)
            played.append((call, ran.outcome))
            world = ran.world or world
        return played, world

    def _attempted(self, task: Task, attempt: Attempt) -> Made:
        call, outcome = attempt.prediction.call, attempt.outcome
        ran = self._ran(task, call, outcome) if call and outcome else _INVALID
        return ran._replace(call=ran.call._replace(undone=attempt.fate == "undone"))

    def _ran(self, task: Task, call: Call, outcome: Outcome) -> Made:
        if outcome.status == "invalid":
            return _INVALID
        action = self.actions(task)[call.action]
        values = (json.dumps(outcome.arguments[name], sort_keys=True) for name in action.required)
        subject, days = action.coverage(outcome.arguments, task.today)
        scored = ScoredCall(
            (call.action, *values), outcome.status == "ok", action.writes, subject=subject, days=days
        )
        return Made(scored, outcome.arguments)


def _ways(task: Task) -> Iterator[tuple[Call, ...]]:
    """The reference, with every combination of its alternatives."""
    return itertools.product(*(call.accepted for call in task.reference))


def _calls(attempts: Iterable[Attempt]) -> list[Call]:
    """The calls that were put to the service."""
    return [attempt.prediction.call for attempt in attempts if attempt.prediction.call and attempt.outcome]
