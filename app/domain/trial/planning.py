"""The start of a trial: its request, and its mode and first plan where these need no model."""

from app.domain.base import MAX_STEP_CHARACTERS, Refused, written
from app.domain.commands import NOT_HERE, Command
from app.domain.events import Event
from app.domain.plans.parsing.text import parse_plan
from app.domain.plans.tree import Plan, Step
from app.domain.trial import commands as c
from app.domain.trial import editor
from app.domain.trial import events as e
from app.domain.trial.executors.hierarchical import fixed_stages
from app.domain.trial.setup import Setup
from app.domain.trial.stages import Stage
from app.domain.trial.state import NO_PLAN, PLAN_TRIES, Trial


def decide(setup: Setup, trial: Trial, command: Command) -> list[Event]:
    match trial.stage, command:
        case Stage.ASKING, c.Request(text=text):
            return [e.RequestWritten(request=written(text, MAX_STEP_CHARACTERS, "text"))]
        case Stage.PLAN_QUESTIONS, c.Press(do="reopen_plan") if setup.settings.planning == "user":
            return [e.PlanReopened()]
    raise Refused(NOT_HERE)


def ready_mode(setup: Setup) -> e.ModeDeclared | None:
    """A routed trial's executor, unless the assistant is to choose it."""
    if setup.settings.assistant_abilities.chooses and not setup.is_practice:
        return None
    return e.ModeDeclared(mode=setup.settings.default_mode, source="default", reason="No model was asked.")


def ready_plan(setup: Setup, trial: Trial) -> e.PlanProposed | None:
    """The first plan, unless the assistant is to write it."""
    if trial.executor.declares_each_step:
        return e.PlanProposed(plan=NO_PLAN, source="fixed" if setup.plans_are_fixed else "live")
    if exercise := editor.split_exercise(setup, trial):
        return e.PlanProposed(plan=parse_plan(exercise.plan), source="fixed")
    if setup.plans_are_fixed:
        return e.PlanProposed(plan=_plan_without_model(setup, trial), source="fixed")
    if trial.unreadable_plans >= PLAN_TRIES:
        return e.PlanProposed(plan=_plan_without_model(setup, trial), source="fallback")
    return None


def _plan_without_model(setup: Setup, trial: Trial) -> Plan:
    if trial.request:
        return Plan(steps=(Step(id=1, text=" ".join(trial.request.split())),))
    if trial.executor.has_stages:
        return fixed_stages(setup.task)
    return setup.task.fixed_plan
