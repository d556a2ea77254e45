"""What a model is asked about question tasks: to write plans, to judge two, and to follow one."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from app.assistant.llm import chat
from app.assistant.llm.endpoint import formats
from app.assistant.llm.reading.answers import read
from app.assistant.llm.schema import TEXT, Schema, one_of, several
from app.domain.base import MAX_STEP_CHARACTERS, Refused
from app.domain.question_tasks.answers import is_right
from app.domain.question_tasks.calculator import calculate
from app.domain.question_tasks.passages import Library
from app.domain.question_tasks.question import Question, QuestionPlan
from app.domain.settings import Settings
from app.domain.values import AnyCase, Line

TOOL_USES_PER_STEP = 2
_Steps = Annotated[
    list[Annotated[Line, Field(max_length=MAX_STEP_CHARACTERS)]], Field(min_length=1, max_length=20)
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

{ask}"""


class _Written(BaseModel):
    first: _Steps
    second: _Steps


class _Verdict(BaseModel):
    better: Annotated[Literal["a", "b"], AnyCase]


class _Move(BaseModel):
    use: Annotated[Literal["calculator", "search", "result"], AnyCase] = "result"
    text: str | int | float


@dataclass(frozen=True)
class QuestionModel:
    """It is never told a question's answers."""

    settings: Settings
    ask: Callable[[chat.ChatRequest], chat.Completion]

    def write_plans(self, question: Question) -> list[list[str]]:
        steps = several(TEXT, 8)
        written = read(
            _Written,
            self._reply("plan", WRITE.format(question=question.question), first=steps, second=steps),
            "two plans",
        )
        return [written.first, written.second]

    def prefers(self, question: str, a: QuestionPlan, b: QuestionPlan) -> str | None:
        """The better plan's id, if the reply can be read."""
        reply = self._reply(
            "judgement", JUDGE.format(question=question, a=a.text, b=b.text), reason=TEXT, better=one_of("AB")
        )
        try:
            return (a if read(_Verdict, reply, "a choice").better == "a" else b).id
        except Refused:
            return None

    def follow(self, question: Question, plan: QuestionPlan, library: Library) -> tuple[str, bool]:
        """Its one final answer, and whether that is right. It sees each step only when it gets there."""
        tools: dict[str, Callable[[str], str]] = {"calculator": calculate}
        if library.passages:
            tools["search"] = lambda query: (
                " ".join(f"{each.title}: {each.text}" for each in library.search(query)) or "Nothing."
            )
        work: list[str] = []

        def move(ask: str, uses: list[str]) -> _Move:
            prompt = FOLLOW.format(question=question.question, work="\n".join(work), ask=ask)
            try:
                return read(
                    _Move, self._reply("action", prompt, use=one_of([*uses, "result"]), text=TEXT), "a move"
                )
            except Refused:
                return _Move(text="")

        for number, step in enumerate(plan.steps, 1):
            work.append(f"Step {number}: {step}")
            for left in reversed(range(TOOL_USES_PER_STEP + 1)):
                offer = f"use the {' or '.join(tools)} with its input as the text, or " * bool(left)
                made = move(
                    f"Reply in JSON for step {number}: {offer}give the step's result as the text.",
                    [*tools] * bool(left),
                )
                if not left or made.use not in tools:
                    work.append(f"Result: {made.text}")
                    break
                work.append(f"{made.use}({made.text}) -> {_used(tools[made.use], str(made.text))}")
        answer = str(move("Reply in JSON with the final answer alone as the result's text.", []).text)[:200]
        return answer, is_right(answer, question.answers)

    def _reply(self, purpose: chat.Purpose, prompt: str, **fields: Schema) -> chat.Completion:
        return self.ask(formats.question(self.settings, purpose, formats.with_shape(prompt, fields), fields))


def _used(tool: Callable[[str], str], text: str) -> str:
    try:
        return tool(text)
    except Refused as refusal:
        return str(refusal)
