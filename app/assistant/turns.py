"""Turns what a trial awaits into a request to the assistant, and its reply into an event.

No other module of this package reads a trial.
"""

from collections.abc import Sequence
from functools import partial
from itertools import groupby

from app.assistant import obedience
from app.assistant.protocol import (
    ActionRequest,
    AskingRequest,
    Assistant,
    AssistantRequest,
    BranchRequest,
    BreakDownRequest,
    Brief,
    CandidatesRequest,
    ChatMoveRequest,
    ChatReply,
    FreeActionRequest,
    ModeRequest,
    NextStepRequest,
    PlanRequest,
    Question,
    Reply,
    SampleRequest,
    StagesRequest,
    Turn,
    meaning,
)
from app.assistant.remarks import write_remark
from app.domain.base import Refused
from app.domain.events import Event
from app.domain.plans.tree import Line, Plan, renumbered
from app.domain.settings import Settings
from app.domain.trial.attempts import Attempt
from app.domain.trial.enforcement import held_to, required_action
from app.domain.trial.events import (
    ActionPredicted,
    BranchChosen,
    CandidatesProposed,
    ExecutionFinished,
    ModeDeclared,
    PlanProposed,
    PlanUnreadable,
    StepsDeclared,
)
from app.domain.trial.executors import hierarchical, search
from app.domain.trial.features.asking import QuestionAsked, may_ask_now
from app.domain.trial.features.by_hand import covering
from app.domain.trial.features.chat import must_reply
from app.domain.trial.features.chat.state import CHAT, STOCK_REPLIES, ChatReplied
from app.domain.trial.features.planted_errors import injection
from app.domain.trial.features.planted_errors.state import unplanted
from app.domain.trial.features.speaking.state import SpeakingStage
from app.domain.trial.features.uncertainty import SampleDrawn, Samples, UncertaintyStage
from app.domain.trial.messages import Author
from app.domain.trial.predictions import Prediction
from app.domain.trial.stages import Stage
from app.domain.trial.state import Trial


def answer(assistant: Assistant, brief: Brief, trial: Trial, settings: Settings) -> Event:
    """The assistant's answer to what the trial awaits."""
    if settings.assistant_abilities.follows_script and (extra := injection.scripted_prediction(trial)):
        return ActionPredicted(prediction=extra)
    return obedience.with_marks(_answer(assistant, brief, trial, settings), brief, trial)


def _answer(assistant: Assistant, brief: Brief, trial: Trial, settings: Settings) -> Event:
    match trial.stage:
        case Stage.ROUTING:
            return _choose_mode(assistant, brief, settings)
        case Stage.PLANNING:
            return _write_plan(assistant, brief, trial)
        case Stage.DECLARING:
            return _declare_steps(assistant, brief, trial)
        case Stage.PROPOSING:
            return _propose_candidates(assistant, brief, trial, settings)
        case Stage.JUDGING:
            return _choose_branch(assistant, brief, trial)
        case Stage.PREDICTING if trial.executor.chats:
            return _move_in_chat(assistant, brief, trial, settings)
        case Stage.PREDICTING:
            return _predict_action(assistant, brief, trial, settings)
        case SpeakingStage.SPEAKING:
            return write_remark(assistant, brief, trial)
        case UncertaintyStage.SAMPLING:
            return _draw_sample(assistant, brief, trial, settings)
    raise ValueError(f"A trial that is {trial.stage} does not await the assistant.")


def _choose_mode(assistant: Assistant, brief: Brief, settings: Settings) -> Event:
    try:
        choice = assistant.answer(ModeRequest(brief))
    except Refused as unreadable:
        return ModeDeclared(mode=settings.default_mode, source="default", reason=str(unreadable))
    return ModeDeclared(mode=choice.mode, source="model", reason=choice.reason)


def _write_plan(assistant: Assistant, brief: Brief, trial: Trial) -> Event:
    request = StagesRequest(brief) if trial.executor.has_stages else PlanRequest(brief)
    try:
        return PlanProposed(plan=assistant.answer(request), source="live")
    except Refused as unreadable:
        return PlanUnreadable(reason=str(unreadable))


def _declare_steps(assistant: Assistant, brief: Brief, trial: Trial) -> Event:
    try:
        if trial.executor.has_stages:
            return _break_down_group(assistant, brief, trial)
        return _declare_next_step(assistant, brief, trial)
    except Refused as unreadable:
        return PlanUnreadable(reason=str(unreadable))


def _break_down_group(assistant: Assistant, brief: Brief, trial: Trial) -> Event:
    group = trial.plan.find(trial.remaining[0].id).text
    steps = assistant.answer(BreakDownRequest(brief, group, _handed_over(trial)))
    return hierarchical.broken_down(trial, steps, "live")


def _declare_next_step(assistant: Assistant, brief: Brief, trial: Trial) -> Event:
    deleted = [step.text for step in trial.deleted]
    step = assistant.answer(NextStepRequest(brief, _done(trial), deleted))
    if step is None:
        return ExecutionFinished()
    return StepsDeclared(steps=renumbered([step], trial.next_id), source="live")


def _propose_candidates(assistant: Assistant, brief: Brief, trial: Trial, settings: Settings) -> Event:
    tree = trial.search
    assert tree
    done = _done(trial) + tree.branch(tree.frontier[0])
    turn = _turn(brief, trial, trial.plan.find(tree.step), done, settings)
    reply = (
        _reply_or_question(assistant, ActionRequest(turn), trial, settings)
        if tree.dry
        else _reply_or_question(assistant, CandidatesRequest(turn, settings.search_width), trial, settings)
    )
    if isinstance(reply, QuestionAsked):
        return reply
    candidates = reply if isinstance(reply, list) else [reply]
    checked = tuple(_checked(candidate, turn, trial, settings) for candidate in candidates)
    return CandidatesProposed(candidates=checked)


def _choose_branch(assistant: Assistant, brief: Brief, trial: Trial) -> Event:
    tree = trial.search
    assert tree
    try:
        choice = assistant.answer(BranchRequest(brief, [tree.branch(end) for end in tree.whole]))
    except Refused as unreadable:
        return search.unjudged(tree).but(reason=str(unreadable))
    return BranchChosen(end=tree.whole[choice.index], by="judge", reason=choice.reason)


def _predict_action(assistant: Assistant, brief: Brief, trial: Trial, settings: Settings) -> Event:
    turn = _turn(brief, trial, trial.line, _done(trial, except_step=trial.step), settings)
    prediction = (
        _reply_or_question(assistant, FreeActionRequest(turn), trial, settings)
        if trial.executor.acts_freely
        else _reply_or_question(assistant, ActionRequest(turn), trial, settings)
    )
    if isinstance(prediction, QuestionAsked):
        return prediction
    if prediction is None:
        return ExecutionFinished()
    return ActionPredicted(prediction=_checked(prediction, turn, trial, settings))


def _checked(prediction: Prediction, turn: Turn, trial: Trial, settings: Settings) -> Prediction:
    """The suggestion, held to the plan, unless the participant has done its step by hand."""
    follows_fixed_steps = settings.plan_source == "fixed" and not trial.executor.acts_freely
    return covering.unless_done(
        trial,
        turn.line.step.id,
        held_to(turn.required_action, prediction),
        earlier=turn.done,
        meaning=partial(meaning, actions=turn.brief.actions, today=turn.brief.today),
        is_blind=settings.assistant_abilities.follows_script or follows_fixed_steps,
    )


def _move_in_chat(assistant: Assistant, brief: Brief, trial: Trial, settings: Settings) -> Event:
    turn = _turn(brief, trial, trial.line, _done(trial, except_step=trial.step), settings)
    at_the_limit = must_reply(settings, trial)
    may_ask = may_ask_now(settings, trial) and not at_the_limit
    move = assistant.answer(ChatMoveRequest(turn, trial.attempts, at_the_limit, may_ask))
    author: Author = "script" if settings.assistant_abilities.follows_script else "model"
    if isinstance(move, Question):
        return QuestionAsked(author=author, text=move.text)
    if not isinstance(move, ChatReply):
        return ActionPredicted(prediction=_checked(move, turn, trial, settings))
    if move.code:
        return ChatReplied(author="script", occasion=CHAT, text=STOCK_REPLIES[move.code][:], code=move.code)
    return ChatReplied(author=author, occasion=CHAT, text=move.text)


def _reply_or_question(
    assistant: Assistant, request: AssistantRequest[Reply], trial: Trial, settings: Settings
) -> Reply | QuestionAsked:
    """The reply to a request for actions, or the question that the assistant puts in their place."""
    if not may_ask_now(settings, trial):
        return assistant.answer(request)
    reply = assistant.answer(AskingRequest(request))
    if isinstance(reply, Question):
        by_script = settings.assistant_abilities.follows_script
        return QuestionAsked(author="script" if by_script else "model", text=reply.text)
    return reply


def _draw_sample(assistant: Assistant, brief: Brief, trial: Trial, settings: Settings) -> Event:
    """Asks again for the latest action, and compares the sample with what the assistant had suggested."""
    before_suggestion = trial.but(attempts=trial.attempts[:-1])
    turn = _turn(brief, before_suggestion, trial.line, _done(trial, except_step=trial.step), settings)
    number = len(trial.state_of(Samples).agreements) + 1
    if trial.executor.chats:
        move = assistant.answer(ChatMoveRequest(turn, before_suggestion.attempts, sample=number))
        sample = move if isinstance(move, Prediction) else Prediction(kind="none", code="no_action_needed")
    else:
        repeated = FreeActionRequest(turn) if trial.executor.acts_freely else ActionRequest(turn)
        sample = assistant.answer(SampleRequest(repeated, number))
    suggestion = unplanted(trial, trial.newest.prediction)
    agrees = meaning(sample, brief.actions, brief.today) == meaning(suggestion, brief.actions, brief.today)
    return SampleDrawn(prediction=sample, agrees=agrees)


def _turn(brief: Brief, trial: Trial, line: Line, done: Sequence[Attempt], settings: Settings) -> Turn:
    """What the assistant is told for one step. In a hierarchical plan, that is only its group."""
    plan = trial.plan
    rejected = [attempt for attempt in trial.attempts if attempt.step == line.step.id and not attempt.void]
    # What they said against an extra action is not about the step's own.
    rejected = [attempt for attempt in rejected if not attempt.prediction.is_extra]
    if trial.executor.has_stages and settings.assistant_abilities.writes_plans:
        plan = Plan(steps=tuple(step for step in plan.steps if step.part_of == line.step.part_of))
        line = plan.find(line.step.id)
        in_group = {step.id for step in plan.steps}
        from_earlier_groups = [attempt for attempt in _handed_over(trial) if attempt.step not in in_group]
        done = from_earlier_groups + [attempt for attempt in done if attempt.step in in_group]
    return Turn(brief, plan, line, done, rejected, required_action(trial, line.step))


def _done(trial: Trial, except_step: int | None = None) -> list[Attempt]:
    """The attempts that stand. Those of `except_step` are left out, unless that step was begun afresh."""
    fates = {"kept", "stayed"}
    if trial.executor.open_ended:
        # An assistant that picks its own steps would offer a skipped one again.
        fates.add("skipped")
    return [
        attempt
        for attempt in trial.attempts
        if attempt.fate in fates and (attempt.void or attempt.step != except_step)
    ]


def _handed_over(trial: Trial) -> list[Attempt]:
    """The last result of each group of steps, which is all that later groups learn of it.

    They also learn of all that the participant did by hand.
    """
    group_of = {step.id: step.part_of for step in trial.plan.steps}
    ran = [attempt for attempt in trial.kept if attempt.outcome]
    assistants = (attempt for attempt in ran if not attempt.by_hand)
    lasts = [list(group)[-1] for _, group in groupby(assistants, lambda attempt: group_of[attempt.step])]
    return [attempt for attempt in ran if attempt.by_hand or any(attempt is last for last in lasts)]
