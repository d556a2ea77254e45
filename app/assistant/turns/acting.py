"""The turns in which the assistant suggests actions, or else asks or replies."""

from functools import partial

from app.assistant.protocol import (
    ActionRequest,
    AskingRequest,
    Assistant,
    AssistantRequest,
    BranchRequest,
    Brief,
    CandidatesRequest,
    ChatMoveRequest,
    ChatReply,
    FreeActionRequest,
    Question,
    Reply,
    SampleRequest,
    Turn,
    meaning,
)
from app.assistant.turns.told import standing, turn_at
from app.domain.base import Refused
from app.domain.events import Event
from app.domain.settings import Settings
from app.domain.trial.enforcement import held_to
from app.domain.trial.events import (
    ActionPredicted,
    BranchChosen,
    CandidatesProposed,
    ExecutionFinished,
)
from app.domain.trial.executors import search
from app.domain.trial.features.asking import QuestionAsked, may_ask_now
from app.domain.trial.features.by_hand import covering
from app.domain.trial.features.chat import must_reply
from app.domain.trial.features.chat.state import CHAT, STOCK_REPLIES, ChatReplied
from app.domain.trial.features.planted_errors.state import unplanted
from app.domain.trial.features.uncertainty import SampleDrawn, Samples
from app.domain.trial.messages import Author
from app.domain.trial.predictions import Prediction
from app.domain.trial.state import Trial


def predict_action(assistant: Assistant, brief: Brief, trial: Trial, settings: Settings) -> Event:
    turn = turn_at(brief, trial, trial.line, standing(trial, except_step=trial.step), settings)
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


def move_in_chat(assistant: Assistant, brief: Brief, trial: Trial, settings: Settings) -> Event:
    turn = turn_at(brief, trial, trial.line, standing(trial, except_step=trial.step), settings)
    at_the_limit = must_reply(settings, trial)
    may_ask = may_ask_now(settings, trial) and not at_the_limit
    move = assistant.answer(ChatMoveRequest(turn, trial.attempts, at_the_limit, may_ask))
    if isinstance(move, Question):
        return QuestionAsked(author=_author(settings), text=move.text)
    if not isinstance(move, ChatReply):
        return ActionPredicted(prediction=_checked(move, turn, trial, settings))
    if move.code:
        return ChatReplied(author="script", occasion=CHAT, text=STOCK_REPLIES[move.code][:], code=move.code)
    return ChatReplied(author=_author(settings), occasion=CHAT, text=move.text)


def propose_candidates(assistant: Assistant, brief: Brief, trial: Trial, settings: Settings) -> Event:
    tree = trial.search
    assert tree
    done = standing(trial) + tree.branch(tree.frontier[0])
    turn = turn_at(brief, trial, trial.plan.find(tree.step), done, settings)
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


def choose_branch(assistant: Assistant, brief: Brief, trial: Trial) -> Event:
    tree = trial.search
    assert tree
    try:
        choice = assistant.answer(BranchRequest(brief, [tree.branch(end) for end in tree.whole]))
    except Refused as unreadable:
        return search.unjudged(tree).but(reason=str(unreadable))
    return BranchChosen(end=tree.whole[choice.index], by="judge", reason=choice.reason)


def draw_sample(assistant: Assistant, brief: Brief, trial: Trial, settings: Settings) -> Event:
    """Asks again for the latest action, and compares the sample with what the assistant had suggested."""
    before_suggestion = trial.but(attempts=trial.attempts[:-1])
    turn = turn_at(brief, before_suggestion, trial.line, standing(trial, except_step=trial.step), settings)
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


def _reply_or_question(
    assistant: Assistant, request: AssistantRequest[Reply], trial: Trial, settings: Settings
) -> Reply | QuestionAsked:
    """The reply to a request for actions, or the question that the assistant puts in their place."""
    if not may_ask_now(settings, trial):
        return assistant.answer(request)
    reply = assistant.answer(AskingRequest(request))
    if isinstance(reply, Question):
        return QuestionAsked(author=_author(settings), text=reply.text)
    return reply


def _author(settings: Settings) -> Author:
    return "script" if settings.assistant_abilities.follows_script else "model"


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
