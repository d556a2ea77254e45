"""Asks a model for a mode, a plan, or further steps of a plan."""

from typing import Annotated

from pydantic import BaseModel, Field

from app.assistant.llm import prompts
from app.assistant.llm.model import ChatModel
from app.assistant.llm.prompts.placeholders import about_task, history
from app.assistant.llm.reading import outline
from app.assistant.llm.reading.answers import answer_in, read
from app.assistant.llm.schema import FINISHED, TEXT, list_of, one_of, record
from app.assistant.protocol import (
    BreakDownRequest,
    Brief,
    LabelledPlanRequest,
    ModeChoice,
    ModeRequest,
    NextStepRequest,
    PlanRequest,
    StagesRequest,
)
from app.domain.base import MAX_STEP_CHARACTERS, Refused
from app.domain.languages.codes import ENGLISH
from app.domain.plans.parsing.intents import with_intents
from app.domain.plans.parsing.text import parse_plan
from app.domain.plans.tree import Plan, Step
from app.domain.trial.modes import EXECUTORS, ExecutorName
from app.domain.values import AnyCase, OneLine

# Of the stages in a plan, and of the steps in a stage.
MAX_PARTS = 12
_Sentence = Annotated[OneLine, Field(max_length=MAX_STEP_CHARACTERS)]


class _ModeAnswer(BaseModel):
    reason: str = ""
    mode: Annotated[ExecutorName, AnyCase]


class _StagesAnswer(BaseModel):
    stages: list[_Sentence] = Field(min_length=1, max_length=MAX_PARTS)


class _StepAnswer(BaseModel):
    step: str = Field("", max_length=MAX_STEP_CHARACTERS)
    action: str


class _StepsAnswer(BaseModel):
    steps: list[_StepAnswer] = Field(min_length=1, max_length=MAX_PARTS)


def choose_mode(model: ChatModel, request: ModeRequest) -> ModeChoice:
    placeholders = about_task(model.style, request.brief)
    placeholders["examples"] = prompts.ROUTE_EXAMPLES if model.settings.router_examples else ""
    fields = {"reason": TEXT, "mode": one_of(EXECUTORS)}
    prompt = model.prompt_for_prose("route_prompt", placeholders, request.brief.language)
    completion = model.ask("mode", prompt, fields)
    answer = read(_ModeAnswer, completion, "a mode")
    return ModeChoice(answer.mode, answer.reason)


def write_plan(model: ChatModel, request: PlanRequest) -> Plan:
    actions = request.brief.actions
    setting = prompts.plan_prompt(model.settings)
    prompt = model.prompt_for_prose(setting, about_task(model.style, request.brief), request.brief.language)
    if setting == "outline_prompt":
        return outline.plan_in(model.ask("plan", prompt, outline.fields(actions)), actions)
    plan = parse_plan(answer_in(model.ask("plan", prompt)))
    if setting == "intent_plan_prompt":
        return with_intents(plan, actions)
    return plan


def write_labelled_plan(model: ChatModel, request: LabelledPlanRequest) -> Plan:
    tools = "\n".join(f"- {name}: {description}" for name, description in request.tools)
    placeholders = {
        "request": request.request,
        "today": f"{request.today:%A %Y-%m-%d}",
        "actions": tools or "Any that the request needs.",
    }
    prompt = model.prompt("intent_plan_prompt", placeholders, ENGLISH)
    return parse_plan(answer_in(model.ask("plan", prompt)))


def name_stages(model: ChatModel, request: StagesRequest) -> Plan:
    prompt = model.prompt_for_prose(
        "stages_prompt", about_task(model.style, request.brief), request.brief.language
    )
    completion = model.ask("plan", prompt, {"stages": list_of(TEXT, MAX_PARTS)})
    titles = read(_StagesAnswer, completion, "stages").stages
    return Plan(steps=tuple(Step(id=number, text=title) for number, title in enumerate(titles, 1)))


def break_down_stage(model: ChatModel, request: BreakDownRequest) -> list[Step]:
    placeholders = about_task(model.style, request.brief)
    placeholders["history"] = history(model.style, request.handed_over)
    placeholders["stage"] = request.stage
    step = record({"step": TEXT, "action": one_of(request.brief.actions)})
    fields = {"steps": list_of(step, MAX_PARTS)}
    prompt = model.prompt_for_prose("break_down_prompt", placeholders, request.brief.language)
    completion = model.ask("steps", prompt, fields)
    return [_step(answer, request.brief) for answer in read(_StepsAnswer, completion, "steps").steps]


def declare_next_step(model: ChatModel, request: NextStepRequest) -> Step | None:
    placeholders = about_task(model.style, request.brief)
    placeholders["history"] = history(model.style, request.done, request.deleted)
    fields = {"step": TEXT, "action": one_of([*request.brief.actions, FINISHED])}
    prompt = model.prompt_for_prose("next_step_prompt", placeholders, request.brief.language)
    completion = model.ask("steps", prompt, fields)
    answer = read(_StepAnswer, completion, "a step")
    if answer.action == FINISHED:
        return None
    return _step(answer, request.brief)


def _step(answer: _StepAnswer, brief: Brief) -> Step:
    """A declared step. It gets its id when it joins the plan."""
    if answer.action not in brief.actions:
        raise Refused("The assistant named an action that does not exist.")
    text = " ".join(answer.step.split()) or brief.actions[answer.action].title
    return Step(id=0, text=text, intends=answer.action)
