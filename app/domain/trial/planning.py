"""The start of a trial: its mode and its first plan, where these need no model."""

from app.domain.participation import events as e
from app.domain.participation.route import RoutePage
from app.domain.plans.parsing.text import parse_plan
from app.domain.plans.tree import Plan, Step
from app.domain.trial import editor
from app.domain.trial.executors.hierarchical import fixed_stages
from app.domain.trial.state import NO_PLAN, PLAN_TRIES, Trial


def ready_mode(stop: RoutePage) -> e.ModeDeclared | None:
    if stop.settings.assistant == "llm" and stop.definition.kind != "practice":
        return None
    return e.ModeDeclared(mode=stop.settings.default_mode, source="default", reason="No model was asked.")


def ready_plan(stop: RoutePage, trial: Trial) -> e.PlanProposed | None:
    if trial.mode == "sequential":
        return e.PlanProposed(plan=NO_PLAN, source="fixed" if stop.plans_are_fixed else "live")
    if exercise := editor.split_exercise(stop, trial):
        return e.PlanProposed(plan=parse_plan(exercise.plan), source="fixed")
    if not stop.plans_are_fixed and trial.unreadable_plans < PLAN_TRIES:
        return None
    if trial.request:
        plan = Plan(steps=(Step(id=1, text=" ".join(trial.request.split())),))
    else:
        plan = fixed_stages(stop.task) if trial.mode == "hierarchical" else stop.task.fixed_plan
    return e.PlanProposed(plan=plan, source="fixed" if stop.plans_are_fixed else "fallback")
