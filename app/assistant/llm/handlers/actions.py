"""Asks a model for actions, and for the best of a search's branches.

An unusable action is no error here. It becomes an invalid prediction, which is shown and scored.
"""

from collections.abc import Mapping

from pydantic import BaseModel, Field

from app.assistant.llm.chat import Purpose
from app.assistant.llm.model import ChatModel
from app.assistant.llm.prompts.asking import with_leave_to_ask
from app.assistant.llm.prompts.placeholders import about_task, about_turn, history
from app.assistant.llm.reading.answers import Fault, NoAnswer, as_message, read
from app.assistant.llm.schema import ASK, FINISHED, NO_ACTION, TEXT, call_schema, list_of
from app.assistant.protocol import (
    ActionRequest,
    AskingRequest,
    BranchChoice,
    BranchRequest,
    CandidatesRequest,
    FreeActionRequest,
    Question,
    SampleRequest,
    Turn,
)
from app.domain.base import Refused
from app.domain.tasks.task import Call
from app.domain.trial.messages import MAX_MESSAGE_CHARACTERS
from app.domain.trial.predictions import Prediction, Reason
from app.domain.trial.said import stored
from simulated_apis.display import parts_of
from simulated_apis.service import Action

FOR_ONE_CALL: dict[Fault, Reason] = {
    "declined": "declined",
    "cut_off": "cut_off",
    "empty": "empty",
    "too_long": "action_too_long",
    "unreadable": "action_unreadable",
}
_FOR_CANDIDATES: dict[Fault, Reason] = {
    **FOR_ONE_CALL,
    "too_long": "actions_too_long",
    "unreadable": "actions_unreadable",
}


class CallAnswer(BaseModel):
    call: Call


class _CallsAnswer(BaseModel):
    calls: list[Call] = Field(min_length=1)


class _BranchAnswer(BaseModel):
    reason: str = ""
    best: int


def predict_action(model: ChatModel, request: ActionRequest) -> Prediction:
    return _ask_for_one_call(model, "action", request)


def predict_free_action(model: ChatModel, request: FreeActionRequest) -> Prediction | None:
    return _unless_finished(_ask_for_one_call(model, "action", request))


def act_or_ask(
    model: ChatModel, request: AskingRequest[object]
) -> Question | Prediction | list[Prediction] | None:
    """A question, or else the usual reply. Among candidates, a question counts only in the first place."""
    match request.usual:
        case ActionRequest() as usual:
            return question_or(_ask_for_one_call(model, "action", usual, may_ask=True))
        case FreeActionRequest() as usual:
            reply = question_or(_ask_for_one_call(model, "action", usual, may_ask=True))
            return reply if isinstance(reply, Question) else _unless_finished(reply)
        case CandidatesRequest() as usual:
            best, *others = map(question_or, propose_candidates(model, usual, may_ask=True))
            if isinstance(best, Question):
                return best
            return [best, *(other for other in others if isinstance(other, Prediction))]
    raise TypeError(f"No question can take the place of a {type(request.usual).__name__}.")


def draw_sample(model: ChatModel, request: SampleRequest) -> Prediction:
    """A sample is held against an action, so it is never offered a question."""
    return _ask_for_one_call(model.for_sample(request.number), "sample", request.repeats)


def propose_candidates(
    model: ChatModel, request: CandidatesRequest, may_ask: bool = False
) -> list[Prediction]:
    turn = request.turn
    non_action = _way_to_decline(model, turn)
    placeholders = about_turn(model.style, turn)
    placeholders["count"] = str(request.count)
    fields = {"calls": list_of(call_schema(turn.offered, non_action, may_ask), request.count)}
    prompt = model.prompt("candidates_prompt", placeholders, turn.brief.language)
    if may_ask:
        prompt = with_leave_to_ask(prompt, turn.brief.language)
    completion = model.ask("candidates", prompt, fields)
    try:
        calls = read(_CallsAnswer, completion, "actions").calls
    except NoAnswer as unreadable:
        return [Prediction(kind="invalid", code=_FOR_CANDIDATES[unreadable.fault])]
    return [as_prediction(call, turn.brief.actions, non_action) for call in calls[: request.count]]


def choose_branch(model: ChatModel, request: BranchRequest) -> BranchChoice:
    numbered = dict(enumerate(request.branches, 1))
    placeholders = about_task(model.style, request.brief)
    placeholders["branches"] = "\n\n".join(
        f"Way {number}:\n{history(model.style, branch)}" for number, branch in numbered.items()
    )
    fields = {"reason": TEXT, "best": {"type": "integer", "enum": list(numbered)}}
    prompt = model.prompt_for_prose("judge_prompt", placeholders, request.brief.language)
    completion = model.ask("judgement", prompt, fields)
    answer = read(_BranchAnswer, completion, "a choice")
    if answer.best not in numbered:
        raise Refused(f"The assistant chose way {answer.best}, which does not exist.")
    return BranchChoice(answer.best - 1, answer.reason)


def _ask_for_one_call(
    model: ChatModel, purpose: Purpose, request: ActionRequest | FreeActionRequest, may_ask: bool = False
) -> Prediction:
    turn = request.turn
    if isinstance(request, ActionRequest):
        setting, non_action = "action_prompt", _way_to_decline(model, turn)
    else:
        setting, non_action = "free_action_prompt", FINISHED
    prompt = model.prompt(setting, about_turn(model.style, turn), turn.brief.language)
    if may_ask:
        prompt = with_leave_to_ask(prompt, turn.brief.language)
    completion = model.ask(purpose, prompt, {"call": call_schema(turn.offered, non_action, may_ask)})
    try:
        call = read(CallAnswer, completion, "one action").call
    except NoAnswer as unreadable:
        return Prediction(kind="invalid", code=FOR_ONE_CALL[unreadable.fault])
    return as_prediction(call, turn.brief.actions, non_action).but(probability=completion.probability)


def _unless_finished(prediction: Prediction) -> Prediction | None:
    return None if prediction.kind == "none" else prediction


def question_or(prediction: Prediction) -> Question | Prediction:
    """The question that a prediction's call holds, if it is the call for asking."""
    call = prediction.call
    if prediction.code != "unknown_action" or not call or call.action != ASK:
        return prediction
    text = as_message(call.arguments.get("question"))
    if not text:
        return Prediction(kind="invalid", code="empty")
    if len(text) > MAX_MESSAGE_CHARACTERS:
        return Prediction(kind="invalid", code="action_too_long")
    return Question(text)


def _way_to_decline(model: ChatModel, turn: Turn) -> str | None:
    """The name by which the model may say that no action fits, if it may."""
    if model.settings.may_decline and not turn.required_action:
        return NO_ACTION
    return None


def as_prediction(call: Call, actions: Mapping[str, Action], non_action: str | None) -> Prediction:
    if call.action == non_action:
        return Prediction(kind="none", code="no_action_fits")
    if call.action not in actions:
        return Prediction(kind="invalid", call=call, code="unknown_action")
    if misfit := actions[call.action].misfit(call.arguments):
        return Prediction(kind="invalid", call=call, said=stored(parts_of(misfit)))
    return Prediction(kind="action", call=call)
