"""Answers a trial that awaits the world."""

from functools import partial

from app.assistant.protocol import meaning
from app.domain.events import Event
from app.domain.tasks.task import Call, Task
from app.domain.trial.attempts import Attempt, Outcome
from app.domain.trial.events import ActionRan, CandidatesTried
from app.domain.trial.executors import search
from app.domain.trial.features.by_hand.state import interrupted_suggestion
from app.domain.trial.features.gated_approval import ApprovalStage
from app.domain.trial.features.grading import Graded, GradingStage
from app.domain.trial.features.planted_errors import faults, injection
from app.domain.trial.setup import Setup
from app.domain.trial.stages import Stage
from app.domain.trial.state import Trial
from app.usecases.simulation import readings, scorer
from app.usecases.simulation.grading import grade
from app.usecases.simulation.worlds import Worlds


def serve(worlds: Worlds, setup: Setup, trial: Trial) -> Event:
    """The event for which a trial awaits the world."""
    match trial.stage:
        case Stage.RUNNING:
            return _run_newest(worlds, setup.task, trial)
        case GradingStage.GRADING:
            return Graded(grade=grade(worlds, setup.task, trial))
        case Stage.TRYING:
            return _try_candidates(worlds, setup, trial)
        case Stage.SCORING:
            return scorer.scored(worlds, setup.task, trial)
        case ApprovalStage.CHECKING_VALUES:
            return readings.checked(worlds, setup, trial)
    raise ValueError(f"A trial that is {trial.stage} does not await the world.")


def _run_newest(worlds: Worlds, task: Task, trial: Trial) -> Event:
    call = trial.newest.prediction.call
    assert call
    event = faults.run_or_plant(trial, call.action, partial(worlds.run, task, call))
    if isinstance(event, ActionRan) and _is_as_suggested(worlds, task, trial):
        return event.but(as_suggested=True)
    return event


def _is_as_suggested(worlds: Worlds, task: Task, trial: Trial) -> bool:
    """Whether the participant specified the very call that the assistant had suggested."""
    if trial.newest.source != "participant":
        return False
    suggested = interrupted_suggestion(trial) if trial.newest.by_hand else trial.attempts[-2]
    if not suggested:
        return False
    meant = partial(meaning, actions=worlds.actions(task), today=task.today)
    return meant(suggested.prediction) == meant(trial.newest.prediction)


def _try_candidates(worlds: Worlds, setup: Setup, trial: Trial) -> CandidatesTried:
    tree = trial.search
    assert tree
    copy = worlds.after(setup.task, trial.world, tree.branch(tree.frontier[0]))
    attempts = []

    def run(call: Call) -> Outcome:
        on_a_world = partial(worlds.run, setup.task, call)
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
