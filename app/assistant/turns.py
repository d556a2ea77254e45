"""Puts to an assistant what a trial awaits, with the context that its mode allows."""

from collections.abc import Sequence
from itertools import groupby

from app.assistant.llm.assistant import LlmAssistant
from app.assistant.protocol import Assistant, Brief, Turn, meaning
from app.domain.base import Refused
from app.domain.participation import events as e
from app.domain.plans.tree import Line, Plan, renumbered
from app.domain.settings import Settings
from app.domain.trial.attempts import Attempt
from app.domain.trial.enforcement import held_to, required_action
from app.domain.trial.executors import hierarchical, search
from app.domain.trial.modes import OPEN_ENDED
from app.domain.trial.search import Search
from app.domain.trial.state import Trial


def answer(assistant: Assistant, brief: Brief, trial: Trial, settings: Settings) -> e.Event:
    if trial.stage == "predicting":
        return _predicted(assistant, trial, _turn(brief, trial, trial.line, _done(trial), settings))
    if trial.stage == "proposing" and (tree := trial.search):
        turn = _turn(
            brief, trial, trial.plan.find(tree.step), _done(trial) + tree.branch(tree.frontier[0]), settings
        )
        candidates = (
            [assistant.predict(turn)] if tree.dry else assistant.candidates(turn, settings.search_width)
        )
        return e.CandidatesProposed(
            candidates=tuple(held_to(turn.required_action, each) for each in candidates)
        )
    assert isinstance(assistant, LlmAssistant)  # With no model, the rest follows from the fixed plan.
    if trial.stage == "sampling":
        return _sampled(
            assistant,
            trial,
            _turn(brief, trial.but(attempts=trial.attempts[:-1]), trial.line, _done(trial), settings),
        )
    if trial.stage == "routing":
        return _routed(assistant, brief)
    if trial.stage == "judging" and trial.search:
        return _judged(assistant, brief, trial.search)
    try:
        return _planned(assistant, brief, trial)
    except Refused as unreadable:
        return e.PlanUnreadable(reason=str(unreadable))


def _done(trial: Trial) -> list[Attempt]:
    """The attempts of earlier steps. An assistant that picks its own steps must also hear of skipped ones."""
    fates = ("kept", "stayed", "skipped") if trial.mode in OPEN_ENDED else ("kept", "stayed")
    current = trial.step if trial.stage in ("predicting", "sampling") else None
    return [each for each in trial.attempts if each.fate in fates and (each.void or each.step != current)]


def _turn(brief: Brief, trial: Trial, line: Line, done: Sequence[Attempt], settings: Settings) -> Turn:
    plan, rejected = (
        trial.plan,
        [each for each in trial.attempts if each.step == line.step.id and not each.void],
    )
    if trial.mode == "hierarchical" and settings.assistant == "llm":
        plan = Plan(steps=tuple(step for step in plan.steps if step.part_of == line.step.part_of))
        line, own = plan.find(line.step.id), {step.id for step in plan.steps}
        done = [
            *(each for each in _handed_over(trial) if each.step not in own),
            *(each for each in done if each.step in own),
        ]
    return Turn(brief, plan, line, done, rejected, required_action(trial, line.step))


def _handed_over(trial: Trial) -> list[Attempt]:
    """All that a stage learns of an earlier one is its last result."""
    stage = {step.id: step.part_of for step in trial.plan.steps}
    ran = (each for each in trial.kept if each.outcome)
    return [list(attempts)[-1] for _, attempts in groupby(ran, lambda each: stage[each.step])]


def _predicted(assistant: Assistant, trial: Trial, turn: Turn) -> e.Event:
    prediction = assistant.act_freely(turn) if trial.mode == "plan_react" else assistant.predict(turn)
    return (
        e.ActionPredicted(prediction=held_to(turn.required_action, prediction))
        if prediction
        else e.ExecutionFinished()
    )


def _sampled(assistant: LlmAssistant, trial: Trial, turn: Turn) -> e.SampleDrawn:
    """It is compared with the assistant's own suggestion, whatever the spelling of its values."""
    sample = assistant.sample(turn, len(trial.samples) + 1, trial.mode == "plan_react")
    own = trial.unplanted(trial.attempts[-1].prediction)
    actions, today = turn.brief.actions, turn.brief.today
    return e.SampleDrawn(
        prediction=sample, agrees=meaning(sample, actions, today) == meaning(own, actions, today)
    )


def _routed(assistant: LlmAssistant, brief: Brief) -> e.ModeDeclared:
    try:
        route = assistant.route(brief)
    except Refused as unreadable:
        return e.ModeDeclared(mode=assistant.settings.default_mode, source="default", reason=str(unreadable))
    return e.ModeDeclared(mode=route.mode, source="model", reason=route.reason)


def _judged(assistant: LlmAssistant, brief: Brief, tree: Search) -> e.BranchChosen:
    try:
        judgement = assistant.judge(brief, [tree.branch(end) for end in tree.whole])
    except Refused as unreadable:
        return search.unjudged(tree).but(reason=str(unreadable))
    return e.BranchChosen(end=tree.whole[judgement.best - 1], by="judge", reason=judgement.reason)


def _planned(assistant: LlmAssistant, brief: Brief, trial: Trial) -> e.Event:
    staged = trial.mode == "hierarchical"
    if trial.stage == "planning":
        return e.PlanProposed(
            plan=assistant.stages(brief) if staged else assistant.plan(brief), source="live"
        )
    if staged:
        stage = trial.plan.find(trial.remaining[0].id).text
        return hierarchical.broken_down(
            trial, assistant.break_down(brief, stage, _handed_over(trial)), "live"
        )
    step = assistant.next_step(brief, _done(trial), [step.text for step in trial.deleted])
    return (
        e.StepsDeclared(steps=renumbered([step], trial.next_id), source="live")
        if step
        else e.ExecutionFinished()
    )
