"""One step is declared and carried out, and only then the next."""

from app.domain.participation import events as e
from app.domain.participation.route import RoutePage
from app.domain.plans.tree import renumbered
from app.domain.trial.executors import predefined
from app.domain.trial.state import PLAN_TRIES, Trial


def next_move(stop: RoutePage, trial: Trial) -> e.Event:
    if trial.remaining:
        return predefined.next_move(stop, trial)
    if not stop.plans_are_fixed:
        return e.StepsWanted()
    if steps := stop.task.fixed_plan.steps[trial.declarations :][:1]:
        return e.StepsDeclared(steps=renumbered(steps, trial.next_id), source="fixed")
    return e.ExecutionFinished()


def without_a_declaration(trial: Trial) -> e.Event | None:
    return e.ExecutionFinished(reason="unreadable") if trial.unreadable_plans >= PLAN_TRIES else None
