"""Asks a model about question tasks: to write two plans, to choose between two, or to follow one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from app.assistant.llm.chat import Completion, Purpose
from app.assistant.llm.endpoint.formats import with_shape
from app.assistant.llm.model import ChatModel
from app.assistant.llm.prompts.language import with_reminder
from app.assistant.llm.reading.answers import read
from app.assistant.llm.schema import TEXT, Schema, list_of, one_of
from app.assistant.protocol import AnswerRequest, PreferenceRequest, QuestionPlansRequest
from app.domain.base import MAX_STEP_CHARACTERS, Refused
from app.domain.question_tasks.calculator import calculate
from app.domain.question_tasks.passages import Library
from app.domain.question_tasks.question import QuestionPlan
from app.domain.values import AnyCase, OneLine

MAX_STEPS_ASKED_FOR = 8
MAX_ANSWER_CHARACTERS = 200
TOOL_USES_PER_STEP = 2
_Tool = Callable[[str], str]
_Steps = Annotated[
    list[Annotated[OneLine, Field(max_length=MAX_STEP_CHARACTERS)]], Field(min_length=1, max_length=20)
]

WRITE = """\
Write two different plans that help a person to answer a question, with a calculator and a search over \
passages. They must take different routes, and not just differ in wording. Each step is one instruction with \
one result. Do not work anything out, and do not give away the answer.

Question: {question}

Reply in JSON with the steps of the first plan, and the steps of the second."""

JUDGE = """\
A person will answer a question by following a plan. Which plan would help them more to get it right, quickly?

Question: {question}

Plan A:
{a}

Plan B:
{b}

Reply in JSON with one sentence as the reason, then A or B."""

FOLLOW = """\
You answer a question by following a plan, one step at a time.

Question: {question}

{work}

{instruction}"""


class _PlansAnswer(BaseModel):
    first: _Steps
    second: _Steps


class _PreferenceAnswer(BaseModel):
    better: Annotated[Literal["a", "b"], AnyCase]


class _Move(BaseModel):
    """A use of a tool with its input, or a result."""

    use: Annotated[Literal["calculator", "search", "result"], AnyCase] = "result"
    text: str | int | float


def write_plans(model: ChatModel, request: QuestionPlansRequest) -> list[list[str]]:
    steps = list_of(TEXT, MAX_STEPS_ASKED_FOR)
    prompt = with_reminder(WRITE.format(question=request.question), request.language)
    completion = _ask(model, "plan", prompt, {"first": steps, "second": steps})
    answer = read(_PlansAnswer, completion, "two plans")
    return [answer.first, answer.second]


def choose_plan(model: ChatModel, request: PreferenceRequest) -> QuestionPlan | None:
    prompt = JUDGE.format(question=request.question, a=request.first.text, b=request.second.text)
    completion = _ask(model, "judgement", prompt, {"reason": TEXT, "better": one_of(["A", "B"])})
    try:
        answer = read(_PreferenceAnswer, completion, "a choice")
    except Refused:
        return None
    return request.first if answer.better == "a" else request.second


def follow_plan(model: ChatModel, request: AnswerRequest) -> str:
    """The model's one final answer. Like a participant, it sees each step only when it gets there."""
    tools: dict[str, _Tool] = {"calculator": calculate}
    if request.library.passages:
        tools["search"] = partial(_search, request.library)
    worksheet = _Worksheet(model, request.question, tools)
    for number, step in enumerate(request.plan.steps, 1):
        worksheet.do_step(number, step)
    return worksheet.final_answer()


@dataclass
class _Worksheet:
    """A model's work on one question. `lines` is the work so far, which each prompt repeats."""

    model: ChatModel
    question: str
    tools: dict[str, _Tool]
    lines: list[str] = field(default_factory=list)

    def do_step(self, number: int, step: str) -> None:
        self.lines.append(f"Step {number}: {step}")
        use_tool = f"use the {' or '.join(self.tools)} with its input as the text"
        give_result = "give the step's result as the text"
        for _ in range(TOOL_USES_PER_STEP):
            move = self._move(
                f"Reply in JSON for step {number}: {use_tool}, or {give_result}.", list(self.tools)
            )
            if move.use not in self.tools:
                break
            self.lines.append(f"{move.use}({move.text}) -> {self._use_tool(move)}")
        else:
            move = self._move(f"Reply in JSON for step {number}: {give_result}.")
        self.lines.append(f"Result: {move.text}")

    def final_answer(self) -> str:
        move = self._move("Reply in JSON with the final answer alone as the result's text.")
        return str(move.text)[:MAX_ANSWER_CHARACTERS]

    def _move(self, instruction: str, tools: Sequence[str] = ()) -> _Move:
        """The model's next move. An unreadable one counts as an empty result."""
        prompt = FOLLOW.format(question=self.question, work="\n".join(self.lines), instruction=instruction)
        completion = _ask(self.model, "action", prompt, {"use": one_of([*tools, "result"]), "text": TEXT})
        try:
            return read(_Move, completion, "a move")
        except Refused:
            return _Move(text="")

    def _use_tool(self, move: _Move) -> str:
        try:
            return self.tools[move.use](str(move.text))
        except Refused as refusal:
            return str(refusal)


def _search(library: Library, query: str) -> str:
    found = " ".join(f"{passage.title}: {passage.text}" for passage in library.search(query))
    return found or "Nothing."


def _ask(model: ChatModel, purpose: Purpose, prompt: str, fields: Schema) -> Completion:
    """Asks with the answer's shape stated in the prompt, whether or not a schema is sent too."""
    return model.ask(purpose, with_shape(prompt, fields), fields)
