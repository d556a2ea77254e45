"""Which step comes next. Each executor is a module here, and `modes.py` says what it can do."""

from collections.abc import Callable

from app.domain.events import Event
from app.domain.trial.events import ExecutionFinished
from app.domain.trial.executors import chat, hierarchical, plan_react, predefined, search, sequential
from app.domain.trial.modes import Mode
from app.domain.trial.setup import Setup
from app.domain.trial.stages import Stage
from app.domain.trial.state import PLAN_TRIES, Trial

_NEXT_MOVE: dict[Mode, Callable[[Setup, Trial], Event]] = {
    "predefined": predefined.next_move,
    "sequential": sequential.next_move,
    "hierarchical": hierarchical.next_move,
    "search": search.next_move,
    "plan_react": plan_react.next_move,
    "chat": chat.next_move,
}


def next_move(setup: Setup, trial: Trial) -> Event:
    """What the trial's executor does between two steps."""
    move = _NEXT_MOVE[trial.mode](setup, trial)
    if len(trial.begun) >= setup.settings.step_budget and not isinstance(move, ExecutionFinished):
        return ExecutionFinished(reason="step_budget")
    return move


def without_asking(setup: Setup, trial: Trial) -> Event | None:
    """What happens in place of the assistant's turn, if it has no calls or tries left, or no choice."""
    no_calls_left = trial.calls >= setup.settings.call_budget
    if trial.search and trial.stage in (Stage.PROPOSING, Stage.JUDGING):
        no_choice = trial.stage is Stage.JUDGING and len(trial.search.whole) < 2
        return search.unjudged(trial.search) if no_calls_left or no_choice else None
    if no_calls_left and not trial.foreseen:
        return ExecutionFinished(reason="call_budget")
    if trial.stage is Stage.DECLARING and trial.unreadable_plans >= PLAN_TRIES:
        if trial.executor.has_stages:
            return hierarchical.broken_down(trial, trial.remaining[:1], "fallback")
        return ExecutionFinished(reason="unreadable")
    return None
