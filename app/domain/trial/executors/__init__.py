"""Which step comes next. Each executor can work in one way only, and a look-up picks it."""

from collections.abc import Callable

from app.domain.participation import events as e
from app.domain.participation.route import RoutePage
from app.domain.trial.executors import hierarchical, plan_react, predefined, search, sequential
from app.domain.trial.state import Trial

_NEXT: dict[str, Callable[[RoutePage, Trial], e.Event]] = {
    "predefined": predefined.next_move,
    "sequential": sequential.next_move,
    "hierarchical": hierarchical.next_move,
    "search": search.next_move,
    "plan_react": plan_react.next_move,
}


def next_move(stop: RoutePage, trial: Trial) -> e.Event:
    move = _NEXT[trial.mode](stop, trial)
    if len(trial.begun) >= stop.settings.step_budget and not isinstance(move, e.ExecutionFinished):
        return e.ExecutionFinished(reason="step_budget")
    return move
