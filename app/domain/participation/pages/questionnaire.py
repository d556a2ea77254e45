"""A page of questions. One with comprehension checks is repeated until they pass or the tries run out."""

from collections.abc import Iterator
from datetime import datetime
from operator import not_
from random import Random
from typing import Literal, NamedTuple

from pydantic import Field

from app.domain.base import Refused, Value
from app.domain.columns import Column
from app.domain.commands import NOT_HERE, Command
from app.domain.events import Event, PageFinished
from app.domain.participation.answering import (
    SubmitAnswers,
    attention_failures,
    failed_checks,
    sample_answers,
)
from app.domain.participation.events import Ended
from app.domain.participation.page import DecideContext, FollowContext, Page, RoutePage, RouteSoFar
from app.domain.participation.pages.text import TextPage
from app.domain.participation.progress import Progress
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.questionnaire import Questionnaire, read_answers, typed_answers
from app.domain.values import Answers


class Answered(Event):
    type: Literal["answered"] = "answered"
    questionnaire: str
    answers: Answers
    # The ids of the checks that these answers fail.
    failed: tuple[str, ...]
    block: int = Field(0, exclude_if=not_)
    # How the items were shown, under keys such as `age.shown`. The export reads it along with the answers.
    presentation: Answers = Field(default_factory=dict, exclude_if=not_)


class QuestionnaireState(Value):
    """The number of tries so far, and the last of them."""

    kind: Literal["questionnaire"] = "questionnaire"
    tries: int = 0
    answers: Answers = Field(default_factory=dict)
    failed: tuple[str, ...] = ()


class QuestionnaireView(NamedTuple):
    intro: str | None
    items: list[Item]
    # The last try as it was typed, and the ids of the comprehension checks that it failed.
    last_typed: dict[str, str]
    misunderstood: list[str]
    # Only a page with comprehension checks counts tries, and offers the instructions again.
    this_try: int | None
    tries: int
    instructions: list[str]


class QuestionnairePage(Page):
    label = "Questionnaire"
    template = "questionnaire"
    state = QuestionnaireState
    events = (Answered,)
    commands = (SubmitAnswers,)

    kind: Literal["questionnaire"] = "questionnaire"
    questionnaire: Questionnaire
    tries: int = Field(2, ge=1, description="Tries at its comprehension checks, before the study ends")

    def items_for(self, page: RoutePage) -> list[Item]:
        return page.asked(self.questionnaire.items)

    def lay_out(self, route: RouteSoFar) -> Iterator[RoutePage]:
        yield RoutePage(route.study, self, self.questionnaire.id, route.levels)

    def decide(
        self, page: RoutePage, progress: Progress, command: Command, context: DecideContext
    ) -> list[Event]:
        if not isinstance(command, SubmitAnswers):
            raise Refused(NOT_HERE)
        items = self.items_for(page)
        answers = read_answers(items, command.typed)
        failed = failed_checks(items, answers)
        answered = Answered(
            questionnaire=self.questionnaire.id,
            block=page.block,
            answers=answers,
            failed=tuple(item.id for item in failed),
        )
        return [answered, *attention_failures(page, progress, failed)]

    def next_event(self, page: RoutePage, progress: Progress, context: FollowContext) -> Event | None:
        items, state = self.items_for(page), _state_in(progress)
        if _failed(items, state, "screening"):
            return Ended(ending="screened_out")
        if _failed(items, state, "comprehension"):
            return Ended(ending="failed_checks") if state.tries >= self.tries else None
        return PageFinished() if state.tries or not items else None

    @classmethod
    def apply(cls, progress: Progress, event: Event) -> QuestionnaireState:
        assert isinstance(event, Answered)
        return QuestionnaireState(
            tries=_state_in(progress).tries + 1, answers=event.answers, failed=event.failed
        )

    def heading(self, page: RoutePage) -> str:
        return page.fill(self.questionnaire.title)

    def view(self, page: RoutePage, progress: Progress, now: datetime) -> QuestionnaireView:
        items, state = self.items_for(page), _state_in(progress)
        checks_comprehension = any(item.check == "comprehension" for item in items)
        return QuestionnaireView(
            intro=page.fill(self.questionnaire.intro),
            items=items,
            last_typed=typed_answers(items, state.answers),
            misunderstood=_failed(items, state, "comprehension"),
            this_try=state.tries + 1 if checks_comprehension else None,
            tries=self.tries,
            instructions=self._earlier_texts(page) if checks_comprehension else [],
        )

    def _earlier_texts(self, page: RoutePage) -> list[str]:
        texts = []
        for other in page.earlier_pages():
            if isinstance(other.definition, TextPage):
                texts += other.definition.texts_for(other)
        return texts

    def sample_answer(self, page: RoutePage, progress: Progress, rng: Random) -> Command:
        return sample_answers(self.items_for(page), rng)

    def answer_columns(self, is_optional: bool) -> list[Column[Answers]]:
        return self.questionnaire.columns()


def _state_in(progress: Progress) -> QuestionnaireState:
    return progress.state_of(QuestionnaireState) or QuestionnaireState()


def _failed(items: list[Item], state: QuestionnaireState, check: str) -> list[str]:
    return [item.id for item in items if item.check == check and item.id in state.failed]
