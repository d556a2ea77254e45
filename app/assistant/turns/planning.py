"""The turns in which the assistant chooses a mode, writes a plan, or declares steps."""

from app.assistant.protocol import (
    Assistant,
    BreakDownRequest,
    Brief,
    ModeRequest,
    NextStepRequest,
    PlanRequest,
    StagesRequest,
)
from app.assistant.turns.told import handed_over, standing
from app.domain.base import Refused
from app.domain.events import Event
from app.domain.plans.tree import renumbered
from app.domain.settings import Settings
from app.domain.trial.events import (
    ExecutionFinished,
    ModeDeclared,
    PlanProposed,
    PlanUnreadable,
    StepsDeclared,
)
from app.domain.trial.executors import hierarchical
from app.domain.trial.state import Trial


def choose_mode(assistant: Assistant, brief: Brief, settings: Settings) -> Event:
    try:
        choice = assistant.answer(ModeRequest(brief))
    except Refused as unreadable:
        return ModeDeclared(mode=settings.default_mode, source="default", reason=str(unreadable))
    return ModeDeclared(mode=choice.mode, source="model", reason=choice.reason)


def write_plan(assistant: Assistant, brief: Brief, trial: Trial) -> Event:
    request = StagesRequest(brief) if trial.executor.has_stages else PlanRequest(brief)
    try:
        return PlanProposed(plan=assistant.answer(request), source="live")
    except Refused as unreadable:
        return PlanUnreadable(reason=str(unreadable))


def declare_steps(assistant: Assistant, brief: Brief, trial: Trial) -> Event:
    try:
        if trial.executor.has_stages:
            return _break_down_group(assistant, brief, trial)
        return _declare_next_step(assistant, brief, trial)
    except Refused as unreadable:
        return PlanUnreadable(reason=str(unreadable))


def _break_down_group(assistant: Assistant, brief: Brief, trial: Trial) -> Event:
    group = trial.plan.find(trial.remaining[0].id).text
    steps = assistant.answer(BreakDownRequest(brief, group, handed_over(trial)))
    return hierarchical.broken_down(trial, steps, "live")


def _declare_next_step(assistant: Assistant, brief: Brief, trial: Trial) -> Event:
    deleted = [step.text for step in trial.deleted]
    step = assistant.answer(NextStepRequest(brief, standing(trial), deleted))
    if step is None:
        return ExecutionFinished()
    return StepsDeclared(steps=renumbered([step], trial.next_id), source="live")
