"""The assistant that asks a model. Whatever the model answers is data; only an outage raises.

A method whose answer has no place for a mistake raises `Refused` instead, if it cannot read the reply.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from string import Template
from typing import Annotated

from pydantic import BaseModel, Field

from app.assistant.llm import prompts
from app.assistant.llm.chat import ChatRequest, Completion, Purpose
from app.assistant.llm.endpoint.formats import question
from app.assistant.llm.prompts.placeholders import about, about_turn, history
from app.assistant.llm.prompts.styles import Style, style_of
from app.assistant.llm.reading import outline
from app.assistant.llm.reading.answers import answer_in, read
from app.assistant.llm.schema import FINISHED, NO_ACTION, TEXT, Schema, call_schema, one_of, record, several
from app.assistant.protocol import Brief, Turn
from app.domain.base import MAX_STEP_CHARACTERS, Refused
from app.domain.plans.parsing.intents import with_intents
from app.domain.plans.parsing.text import parse_plan
from app.domain.plans.tree import Plan, Step
from app.domain.settings import Settings
from app.domain.tasks.task import Call
from app.domain.trial.attempts import Attempt, Prediction
from app.domain.trial.modes import EXECUTORS, Executor
from app.domain.values import AnyCase, Line
from simulated_apis.service import Action

MOST_PARTS = 12
_Sentence = Annotated[Line, Field(max_length=MAX_STEP_CHARACTERS)]


class _Predicted(BaseModel):
    call: Call


class _Candidates(BaseModel):
    calls: list[Call] = Field(min_length=1)


class Route(BaseModel):
    reason: str = ""
    mode: Annotated[Executor, AnyCase]


class _Declared(BaseModel):
    step: str = Field("", max_length=MAX_STEP_CHARACTERS)
    action: str


class _Stages(BaseModel):
    stages: list[_Sentence] = Field(min_length=1, max_length=MOST_PARTS)


class _Steps(BaseModel):
    steps: list[_Declared] = Field(min_length=1, max_length=MOST_PARTS)


class Judgement(BaseModel):
    reason: str = ""
    best: int


@dataclass(frozen=True)
class LlmAssistant:
    settings: Settings
    ask: Callable[[ChatRequest], Completion]

    @property
    def style(self) -> Style:
        return style_of(self.settings)

    def route(self, brief: Brief) -> Route:
        given = about(self.style, brief) | {
            "examples": prompts.ROUTE_EXAMPLES * self.settings.router_examples
        }
        return read(
            Route, self._reply("mode", "route_prompt", given, reason=TEXT, mode=one_of(EXECUTORS)), "a mode"
        )

    def plan(self, brief: Brief) -> Plan:
        prompt, given = prompts.plan_prompt(self.settings), about(self.style, brief)
        if prompt == "outline_prompt":
            reply = self._reply("plan", prompt, given, **outline.fields(brief.actions))
            return outline.plan_in(reply, brief.actions)
        if prompt == "intent_plan_prompt":
            return with_intents(self.labelled_plan(given), brief.actions)
        return parse_plan(answer_in(self._reply("plan", prompt, given)))

    def labelled_plan(self, given: Mapping[str, str]) -> Plan:
        """Its steps still name their actions in square brackets."""
        return parse_plan(answer_in(self._reply("plan", "intent_plan_prompt", given)))

    def stages(self, brief: Brief) -> Plan:
        reply = self._reply(
            "plan", "stages_prompt", about(self.style, brief), stages=several(TEXT, MOST_PARTS)
        )
        titles = read(_Stages, reply, "stages").stages
        return Plan(steps=tuple(Step(id=number, text=title) for number, title in enumerate(titles, 1)))

    def next_step(self, brief: Brief, done: Sequence[Attempt], deleted: Sequence[str]) -> Step | None:
        """None says that the task is done."""
        given, action = (
            about(self.style, brief) | {"history": history(self.style, done, deleted)},
            one_of([*brief.actions, FINISHED]),
        )
        declared = read(
            _Declared, self._reply("steps", "next_step_prompt", given, step=TEXT, action=action), "a step"
        )
        return None if declared.action == FINISHED else _step(declared, brief)

    def break_down(self, brief: Brief, stage: str, handed_over: Sequence[Attempt]) -> list[Step]:
        given = about(self.style, brief) | {"history": history(self.style, handed_over), "stage": stage}
        steps = several(record({"step": TEXT, "action": one_of(brief.actions)}), MOST_PARTS)
        reply = self._reply("steps", "break_down_prompt", given, steps=steps)
        return [_step(each, brief) for each in read(_Steps, reply, "steps").steps]

    def predict(self, turn: Turn) -> Prediction:
        return self._one_call("action_prompt", turn, self._non_action(turn))

    def act_freely(self, turn: Turn) -> Prediction | None:
        prediction = self._one_call("free_action_prompt", turn, FINISHED)
        return None if prediction.kind == "none" else prediction

    def candidates(self, turn: Turn, count: int) -> list[Prediction]:
        given, non_action = about_turn(self.style, turn) | {"count": str(count)}, self._non_action(turn)
        calls = several(call_schema(turn.offered, non_action), count)
        reply = self._reply("candidates", "candidates_prompt", given, calls=calls)
        try:
            offered = read(_Candidates, reply, "actions").calls[:count]
        except Refused as mistake:
            return [Prediction(kind="invalid", reason=str(mistake))]
        return [_prediction(call, turn.brief.actions, non_action) for call in offered]

    def judge(self, brief: Brief, branches: Sequence[Sequence[Attempt]]) -> Judgement:
        """It sees the request and what each branch did, and never the reference."""
        listed = "\n\n".join(
            f"Way {number}:\n{history(self.style, each)}" for number, each in enumerate(branches, 1)
        )
        numbers = list(range(1, len(branches) + 1))
        given, best = about(self.style, brief) | {"branches": listed}, {"type": "integer", "enum": numbers}
        judgement = read(
            Judgement, self._reply("judgement", "judge_prompt", given, reason=TEXT, best=best), "a choice"
        )
        if judgement.best not in numbers:
            raise Refused(f"The assistant chose way {judgement.best}, which does not exist.")
        return judgement

    def _non_action(self, turn: Turn) -> str | None:
        return NO_ACTION if self.settings.may_decline and not turn.required_action else None

    def sample(self, turn: Turn, number: int, freely: bool) -> Prediction:
        """The same question again. With one seed, the answer would be a copy."""
        seed = None if self.settings.seed is None else self.settings.seed + number
        again = replace(self, settings=self.settings.but(seed=seed, uncertainty="samples"))
        prompt, non_action = (
            ("free_action_prompt", FINISHED) if freely else ("action_prompt", self._non_action(turn))
        )
        return again._one_call(prompt, turn, non_action, "sample")

    def _one_call(
        self, prompt: str, turn: Turn, non_action: str | None, purpose: Purpose = "action"
    ) -> Prediction:
        reply = self._reply(
            purpose, prompt, about_turn(self.style, turn), call=call_schema(turn.offered, non_action)
        )
        try:
            prediction = _prediction(
                read(_Predicted, reply, "one action").call, turn.brief.actions, non_action
            )
            return prediction.but(probability=reply.probability)
        except Refused as mistake:
            return Prediction(kind="invalid", reason=str(mistake))

    def _reply(self, purpose: Purpose, prompt: str, given: Mapping[str, str], **fields: Schema) -> Completion:
        """`prompt` names a setting. With `fields`, the answer is to be a JSON object that has them."""
        template = prompts.template(self.settings, prompt)
        return self.ask(question(self.settings, purpose, Template(template).substitute(given), fields))


def _step(declared: _Declared, brief: Brief) -> Step:
    if declared.action not in brief.actions:
        raise Refused("The assistant named an action that does not exist.")
    text = " ".join(declared.step.split()) or brief.actions[declared.action].title
    return Step(id=0, text=text, intends=declared.action)


def _prediction(call: Call, actions: Mapping[str, Action], non_action: str | None) -> Prediction:
    if call.action == non_action:
        return Prediction(kind="none", reason="None of my actions fits this step.")
    if call.action not in actions:
        return Prediction(
            kind="invalid", call=call, reason="The assistant named an action that does not exist."
        )
    if misfit := actions[call.action].misfit(call.arguments):
        return Prediction(kind="invalid", call=call, reason=misfit)
    return Prediction(kind="action", call=call)
