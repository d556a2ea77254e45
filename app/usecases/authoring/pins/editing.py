"""A reply as a researcher edits it: a plan as numbered lines, a message as its words, the rest as fields."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from app.assistant.faults import fault_in, predictions_in
from app.assistant.llm.prompts.chat import TELL_USER
from app.assistant.llm.reading.json_text import json_in
from app.domain.base import Refused, written
from app.domain.plans.tree import Plan
from app.domain.study.pins import Pin
from app.domain.tasks.remarks import MAX_REMARK_CHARACTERS
from app.domain.trial.events import PlanProposed
from app.domain.trial.features.chat.state import ChatReplied
from app.domain.trial.features.speaking.state import Remarked
from app.domain.trial.messages import MAX_MESSAGE_CHARACTERS
from app.storage.queries import kept_replies
from app.usecases.authoring.documents import read_document
from app.usecases.authoring.drafts import fingerprint
from app.usecases.authoring.pins.paths import Exchange
from app.usecases.authoring.pins.replies import Replies
from app.usecases.authoring.yaml_writing import dump_yaml
from app.usecases.participation.pinned_questions import reply_from
from simulated_apis.service import Action

MAX_EDIT_CHARACTERS = 20_000
FIELD = "text"


class Editable(NamedTuple):
    form: Literal["plan", "words", "call", "fields"]
    text: str


def editable(exchange: Exchange) -> Editable:
    event, purpose = exchange.event, exchange.question.request.purpose
    if purpose == "plan" and not exchange.asker.trial.executor.has_stages:
        return Editable("plan", _lines(event.plan) if isinstance(event, PlanProposed) else exchange.pin.text)
    if isinstance(event, Remarked | ChatReplied):
        return Editable("words", event.text)
    if purpose not in ("action", "sample"):
        return Editable("fields", as_fields(exchange.pin))
    calls = [prediction.call for prediction in predictions_in(event) if prediction.call]
    call = calls[0].model_dump(mode="json") if calls else _json_in(exchange.pin.text).get("call")
    return Editable("call", dump_yaml(call or {"action": "", "arguments": {}}))


def as_fields(pin: Pin) -> str:
    """A reply with a line for each field of its JSON, or as it is if it has none."""
    answer = _json_in(pin.text)
    return dump_yaml(answer) if answer else pin.text


def edit_reply(replies: Replies, exchange: Exchange, typed: str, seen: str) -> bool:
    """Records what was typed in place of a reply, unless it cannot be read. Gives whether anything changed.

    `seen` is the fingerprint of the reply's text as the editor last saw it.
    """
    replies.require_rest()
    if seen != fingerprint(exchange.pin.text):
        raise Refused("Someone has changed this reply meanwhile. Saving again puts yours in its place.")
    pin = edited(exchange, typed)
    if typed.strip() == editable(exchange).text.strip() and not fault_in(exchange.event):
        return False
    with replies.installation.db.write("one row") as db:
        kept_replies.record(db, replies.study_id, pin)
    return True


def edited(exchange: Exchange, typed: str) -> Pin:
    """The pin that gives what was typed. Raises `Refused` if participants would get no usable reply."""
    text = _as_reply(exchange, editable(exchange).form, written(typed, MAX_EDIT_CHARACTERS, FIELD))
    pin = exchange.pin.but(text=text, edited=True, refused=False, cut_off=False)
    if fault := _fault_of_edit(exchange, pin):
        raise Refused.at(FIELD, fault)
    return pin


def _fault_of_edit(exchange: Exchange, pin: Pin) -> str | None:
    event = reply_from(exchange.asker, pin)
    page = exchange.asker.page
    actions = exchange.asker.worlds.actions(page.task)
    for prediction in predictions_in(event):
        if prediction.call and prediction.call.action not in actions:
            return f"The task has no action “{prediction.call.action}”. It has: {', '.join(actions)}."
    if (
        isinstance(event, PlanProposed)
        and editable(exchange).form == "plan"
        and page.settings.declares_actions
    ):
        for line in event.plan.primaries:
            if not line.step.intends:
                return f"Step {line.number} needs the name of one of the task's actions, in square brackets."
    return fault_in(event)


def _as_reply(exchange: Exchange, form: str, typed: str) -> str:
    """What was typed, as a model would have written it."""
    if form == "plan":
        return typed
    answer: dict[str, Any]
    if isinstance(exchange.event, Remarked):
        answer = {"message": written(typed, MAX_REMARK_CHARACTERS, FIELD)}
    elif form == "words":
        words = written(typed, MAX_MESSAGE_CHARACTERS, FIELD)
        answer = {"call": {"action": TELL_USER, "arguments": {"text": words}}}
    else:
        answer = _fields_in(typed)
        actions = exchange.asker.worlds.actions(exchange.asker.page.task)
        if form == "call":
            answer = {"call": _with_types(answer.get("call", answer), actions)}
        elif isinstance(answer.get("calls"), list):
            answer["calls"] = [_with_types(call, actions) for call in answer["calls"]]
    return json.dumps(answer, ensure_ascii=False)


def _fields_in(typed: str) -> dict[str, Any]:
    if ":" not in typed:
        raise Refused.at(FIELD, "Write each field on a line of its own, as name: value.")
    try:
        return dict(read_document("The reply", typed).data)
    except Refused as unreadable:
        raise Refused.at(FIELD, str(unreadable)) from None


def _with_types(call: Any, actions: Mapping[str, Action]) -> Any:
    """A call with numbers and truth values where its action takes them. The fields are all read as text."""
    if not (isinstance(call, dict) and isinstance(call.get("arguments"), dict)):
        return call
    action = actions.get(str(call.get("action")))
    arguments = dict(call["arguments"])
    for name, schema in action.schema["properties"].items() if action else ():
        types = {option.get("type") for option in schema.get("anyOf", [schema])}
        if isinstance(arguments.get(name), str) and types & {"integer", "number", "boolean"}:
            with suppress(ValueError, RecursionError):
                value = json.loads(arguments[name])
                arguments[name] = value if isinstance(value, int | float) else arguments[name]
    return call | {"arguments": arguments}


def _lines(plan: Plan) -> str:
    """The plan as it is numbered for participants, with each step's action in square brackets."""
    blocks = []
    for primary in plan.primaries:
        heading, *rest = primary.text.split("\n")
        label = f" [{primary.step.intends}]" if primary.step.intends else ""
        blocks += [heading + label, *rest]
    return "\n".join(blocks)


def _json_in(text: str) -> dict[str, Any]:
    """The first JSON object in a reply, if it has one."""
    for found in json_in(text):
        with suppress(ValueError, RecursionError):
            if isinstance(value := json.loads(found), dict):
                return value
    return {}
