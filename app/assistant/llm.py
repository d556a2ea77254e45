"""The assistant that asks a model. Whatever the model answers is data; only an outage raises."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from pydantic import BaseModel
from pydantic_core import from_json

from app.assistant import prompts
from app.assistant.chat import Completion, Question
from app.assistant.protocol import Brief, Turn
from app.assistant.schema import NO_ACTION, prediction_format
from app.domain.base import Refused
from app.domain.outcome import Prediction
from app.domain.plan import Plan
from app.domain.plan_text import parse_plan
from app.domain.settings import Settings
from app.domain.task import Call
from simulated_apis.service import Action

MAX_PREDICTION_CHARACTERS = 20_000


class _Predicted(BaseModel):
    call: Call


@dataclass(frozen=True)
class LlmAssistant:
    settings: Settings
    ask: Callable[[Question], Completion]

    def plan(self, brief: Brief) -> Plan:
        """Raises `Refused` if the reply holds no whole plan."""
        prompt = prompts.plan_prompt(self.settings.plan_prompt or prompts.PLAN_PROMPT, brief)
        return parse_plan(answer_in(self.ask(Question("plan", prompt, self.settings.model_parameters))))

    def predict(self, turn: Turn) -> Prediction:
        prompt = prompts.action_prompt(self.settings.action_prompt or prompts.ACTION_PROMPT, turn)
        actions, may_decline = turn.brief.actions, self.settings.may_decline
        shape = {"response_format": prediction_format(actions, may_decline)}
        completion = self.ask(Question("action", prompt, self.settings.model_parameters | shape))
        try:
            return _prediction(answer_in(completion), actions, may_decline)
        except Refused as mistake:
            return Prediction(kind="invalid", reason=str(mistake))


def answer_in(completion: Completion) -> str:
    if completion.refused:
        raise Refused("The assistant declined to answer.")
    if completion.cut_off:
        raise Refused("The assistant's answer broke off before its end.")
    if not completion.text.strip():
        raise Refused("The assistant gave no usable answer.")
    return completion.text


def json_in(text: str) -> str:
    """Servers that ignore the schema let a model wrap its JSON in thoughts or a code fence."""
    answer = text.rpartition("</think>")[2]
    return answer[answer.find("{") : answer.rfind("}") + 1]


def _prediction(text: str, actions: Mapping[str, Action], may_decline: bool) -> Prediction:
    body = json_in(text)
    if len(body) > MAX_PREDICTION_CHARACTERS:
        raise Refused("The assistant's answer was too long to be an action.")
    try:
        call = _Predicted.model_validate(from_json(body, allow_inf_nan=False)).call
    except ValueError:
        raise Refused("The assistant's answer could not be read as one action.") from None
    if call.action == NO_ACTION and may_decline:
        return Prediction(kind="none", reason="None of my actions fits this step.")
    if call.action not in actions:
        return Prediction(
            kind="invalid", call=call, reason="The assistant named an action that does not exist."
        )
    if misfit := actions[call.action].misfit(call.arguments):
        return Prediction(kind="invalid", call=call, reason=misfit)
    return Prediction(kind="action", call=call)
