"""A question task: what is asked, the accepted answers, and plans that a person can follow."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import Annotated

from pydantic import AfterValidator, Field

from app.domain.base import MAX_STEP_CHARACTERS, Authored, Value
from app.domain.question_tasks.answers import can_be_judged
from app.domain.values import AnyCase, OneLine, Prose, Slug

MAX_QUESTIONS = 2_000
# The bank is part of the study, whose file has a limit of its own.
MAX_BANK_BYTES = 600_000
_StepText = Annotated[OneLine, Field(max_length=MAX_STEP_CHARACTERS)]


def _one_spelling(topic: str) -> str:
    return unicodedata.normalize("NFKC", topic).lower().rstrip(". ") or topic


class Passage(Value):
    title: str = Field("", description="Its heading")
    text: Prose = Field(description="The text that is searched")


class QuestionPlan(Value):
    """A flat list of steps that should lead to a question's answer."""

    id: Annotated[Slug, AnyCase] = Field(description="Its name in the export")
    steps: tuple[_StepText, ...] = Field(
        min_length=1, max_length=20, description="The steps that should lead to the answer"
    )
    author: str = Field("", description="Who wrote it. This is exported, and participants never see it")

    @property
    def text(self) -> str:
        return "\n".join(f"{number}. {step}" for number, step in enumerate(self.steps, 1))


class Question(Authored):
    """One question of a bank.

    Its passages join those of all other questions, so that a search can find the wrong ones too.
    """

    id: Annotated[Slug, AnyCase] = Field(
        description="Its name in the export. Give it a new one if you change it, since the analysis pools"
        " by id"
    )
    topic: Annotated[OneLine, AfterValidator(_one_spelling)] = Field(
        "general", description="Its subject, such as maths"
    )
    question: Prose = Field(description="What people are asked")
    answers: tuple[OneLine, ...] = Field(min_length=1, description="The answers that count as right")
    plans: tuple[QuestionPlan, ...] = Field(
        (), max_length=8, description="The plans that people compare and follow"
    )
    passages: tuple[Passage, ...] = Field(
        (), description="Texts that a search can find. They join those of all other questions"
    )

    def check_rules(self) -> None:
        if len({plan.id for plan in self.plans}) < len(self.plans):
            raise ValueError("two plans have the same id")
        if len({plan.steps for plan in self.plans}) < len(self.plans):
            raise ValueError("two plans are the same")
        if not all(map(can_be_judged, self.answers)):
            raise ValueError("an answer needs a letter, a digit or a symbol")

    def plan(self, name: str) -> QuestionPlan:
        return next(plan for plan in self.plans if plan.id == name)


def bank_fault(questions: Sequence[Question]) -> str | None:
    """Why a study cannot have these questions together, if it cannot."""
    if len(questions) > MAX_QUESTIONS:
        return f"a study has at most {MAX_QUESTIONS:,} questions"
    size = sum(len(question.model_dump_json().encode()) for question in questions)
    if size > MAX_BANK_BYTES:
        return f"the questions take {size:,} bytes, and the limit is {MAX_BANK_BYTES:,}"
    for name, count in Counter(question.id for question in questions).items():
        if count > 1:
            return f"two questions have the id {name}"
    return None
