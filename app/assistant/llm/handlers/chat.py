"""Asks a model for its next move in a chat: an action, or the words that end its turn."""

from dataclasses import replace

from app.assistant.llm.chat import Completion, Purpose
from app.assistant.llm.handlers.actions import FOR_ONE_CALL, CallAnswer, as_prediction, question_or
from app.assistant.llm.model import ChatModel
from app.assistant.llm.prompts.asking import with_leave_to_ask
from app.assistant.llm.prompts.chat import (
    AFTER_SUCCESS,
    ASKING_ACTION,
    MUST_REPLY,
    TELL_USER,
    chat_so_far,
    with_persona,
)
from app.assistant.llm.prompts.language import with_reminder
from app.assistant.llm.prompts.persona import persona_of
from app.assistant.llm.prompts.placeholders import about_task
from app.assistant.llm.reading.answers import NoAnswer, answer_in, as_message, read
from app.assistant.llm.schema import TEXT, Schema, call_schema, one_of, record
from app.assistant.protocol import ChatMoveRequest, ChatReply, Question
from app.domain.languages.codes import ENGLISH
from app.domain.trial.messages import MAX_MESSAGE_CHARACTERS
from app.domain.trial.predictions import Prediction

_TELLING: Schema = record({"action": one_of([TELL_USER]), "arguments": record({"text": TEXT})})
_NO_ANSWER = ChatReply(code="no_answer")


def make_move(model: ChatModel, request: ChatMoveRequest) -> Prediction | Question | ChatReply:
    if request.sample:
        model = model.for_sample(request.sample)
    purpose: Purpose = "sample" if request.sample else "action"
    completion = model.ask(purpose, _prompt(model, request), {"call": _schema(request)})
    try:
        call = read(CallAnswer, completion, "one action").call
    except NoAnswer as unreadable:
        if unreadable.fault == "unreadable" and _is_prose(completion):
            return _reply(answer_in(completion))
        if request.must_reply:
            return _NO_ANSWER
        return Prediction(kind="invalid", code=FOR_ONE_CALL[unreadable.fault])
    if call.action == TELL_USER:
        return _reply(call.arguments.get("text"))
    if request.must_reply:
        return ChatReply(code="more_to_do")
    prediction = as_prediction(call, request.turn.brief.actions, None).but(probability=completion.probability)
    return question_or(prediction) if request.may_ask else prediction


def _prompt(model: ChatModel, request: ChatMoveRequest) -> str:
    brief = request.turn.brief
    # The messages go among the actions, and not into a list of their own.
    placeholders = about_task(model.style, replace(brief, messages=()))
    placeholders["chat"] = chat_so_far(brief.messages, request.attempts, model.style.describe)
    if request.may_ask:
        placeholders["actions"] += ASKING_ACTION
    prompt = model.prompt("chat_prompt", placeholders, brief.language)
    prompt = with_persona(prompt, persona_of(model.settings, brief, request.turn.plan, request.turn.done))
    if request.may_ask:
        prompt = with_leave_to_ask(prompt, ENGLISH)
    if request.must_reply:
        prompt += MUST_REPLY
    elif _has_just_succeeded(request):
        prompt += AFTER_SUCCESS
    return with_reminder(prompt, brief.language)


def _has_just_succeeded(request: ChatMoveRequest) -> bool:
    """Whether the last thing in the chat is an action that worked and stands."""
    written = [message for message in request.turn.brief.messages if message.sender == "participant"]
    since = request.attempts[written[-1].after :]
    if not since or since[-1].fate != "kept":
        return False
    return since[-1].outcome is not None and since[-1].outcome.status == "ok"


def _schema(request: ChatMoveRequest) -> Schema:
    if request.must_reply:
        return {"anyOf": [_TELLING]}
    calls = call_schema(request.turn.brief.actions, None, request.may_ask)
    return {"anyOf": [*calls["anyOf"], _TELLING]}


def _is_prose(completion: Completion) -> bool:
    """Whether it simply wrote to the user, as a model may that no schema holds to JSON."""
    return "{" not in answer_in(completion)


def _reply(text: object) -> ChatReply:
    words = as_message(text)
    if len(words) > MAX_MESSAGE_CHARACTERS:
        words = words[: MAX_MESSAGE_CHARACTERS - 1] + "…"
    return ChatReply(words) if words else _NO_ANSWER
