"""A page of questions. One with comprehension checks is repeated until they pass or the tries run out."""

from collections.abc import Iterator
from datetime import datetime
from operator import not_
from random import Random
from typing import Literal, NamedTuple

from pydantic import Field

from app.domain.base import Refused, Same, Value
from app.domain.columns import Column
from app.domain.commands import NOT_HERE, Command
from app.domain.events import Event, PageFinished
from app.domain.participation.answering import (
    SubmitAnswers,
    attention_failures,
    presentation,
    sample_answers,
    submitted,
)
from app.domain.participation.asking import Asking, parents_in
from app.domain.participation.events import Ended
from app.domain.participation.page import DecideContext, FollowContext
from app.domain.participation.pages.text import TextPage
from app.domain.participation.progress import Progress
from app.domain.participation.route_page import RoutePage
from app.domain.participation.route_so_far import RouteSoFar
from app.domain.participation.timing import Countdown, TimedPage, TimeRanOut
from app.domain.questionnaires.presentation import shown_name
from app.domain.questionnaires.questionnaire import Questionnaire, typed_answers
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


class AnsweringBegan(Event):
    """Only on a page with a least or a most time. Each try has a clock of its own."""

    type: Literal["answering_began"] = "answering_began"
    began_at: datetime


class QuestionnaireState(Value):
    """The number of tries so far, the last of them, and when the current one began."""

    kind: Literal["questionnaire"] = "questionnaire"
    tries: int = 0
    answers: Answers = Field(default_factory=dict)
    failed: tuple[str, ...] = ()
    began_at: datetime | None = None


class QuestionnaireView(NamedTuple):
    intro: str | None
    asking: Asking
    # The last try as it was typed, and the ids of the comprehension checks that it failed.
    last_typed: dict[str, str]
    misunderstood: list[str]
    # Only a page with comprehension checks counts tries, and offers the instructions again.
    this_try: int | None
    tries: int
    instructions: list[str]
    countdown: Countdown | None


class QuestionnairePage(TimedPage):
    label = "Questionnaire"
    template = "questionnaire"
    state = QuestionnaireState
    events = (Answered, AnsweringBegan, TimeRanOut)
    commands = (SubmitAnswers,)

    kind: Literal["questionnaire"] = Field("questionnaire", description="A page of items to answer")
    questionnaire: Questionnaire = Field(description="The questionnaire that the page shows")
    tries: int = Field(2, ge=1, description="Tries at its comprehension checks, before the study ends")

    def asking(self, page: RoutePage, progress: Progress) -> Asking:
        return Asking(page, self.questionnaire, progress.seed)

    def lay_out(self, route: RouteSoFar) -> Iterator[RoutePage]:
        yield RoutePage(route.study, self, self.questionnaire.id, route.levels)

    def decide(
        self, page: RoutePage, progress: Progress, command: Command, context: DecideContext
    ) -> list[Event]:
        if not isinstance(command, SubmitAnswers):
            raise Refused(NOT_HERE)
        state = _state_in(progress)
        timed_out = self.has_run_out(state.began_at, context, waits=not state.tries)
        may_be_missed = self._may_be_missed(_is_optional(page))
        given = submitted(self.asking(page, progress), command.typed, may_be_missed, timed_out)
        timing: Answers = {self._timed_out_name: int(timed_out)} if self.max_seconds else {}
        answered = Answered(
            questionnaire=self.questionnaire.id,
            block=page.block,
            answers=given.answers,
            failed=given.failed_ids,
            presentation=given.presentation | timing,
        )
        events = [answered, *attention_failures(page, progress, given.failed)]
        return [TimeRanOut(), *events] if timed_out else events

    def _may_be_missed(self, is_optional: bool) -> bool:
        """Whether an item without a rule can go unseen, as a follow-up can when the time runs out."""
        return is_optional or bool(self.max_seconds and parents_in(Same(self.questionnaire)))

    @property
    def _timed_out_name(self) -> str:
        return f"{self.questionnaire.id}.timed_out"

    def next_event(self, page: RoutePage, progress: Progress, context: FollowContext) -> Event | None:
        state = _state_in(progress)
        if self._failed(state, "screening"):
            return Ended(ending="screened_out")
        if state.tries and not self._failed(state, "comprehension"):
            return PageFinished()
        if state.tries >= self.tries:
            return Ended(ending="failed_checks")
        asking = self.asking(page, progress)
        if not asking.items({}):
            # The page is passed over, and the log says that none of its items was shown.
            none_shown = presentation(asking, [], is_optional=True)
            name = self.questionnaire.id
            return Answered(
                questionnaire=name, block=page.block, answers={}, failed=(), presentation=none_shown
            )
        if self.is_timed and not state.began_at:
            return AnsweringBegan(began_at=context.now)
        return None

    def _failed(self, state: QuestionnaireState, check: str) -> list[str]:
        return [
            item.id for item in self.questionnaire.items if item.check == check and item.id in state.failed
        ]

    @classmethod
    def state_after(cls, progress: Progress, event: Event) -> Value:
        state = _state_in(progress)
        if isinstance(event, AnsweringBegan):
            return state.but(began_at=event.began_at)
        assert isinstance(event, Answered)
        return QuestionnaireState(tries=state.tries + 1, answers=event.answers, failed=event.failed)

    def heading(self, page: RoutePage) -> str:
        return page.fill(self.questionnaire.title)

    def view(self, page: RoutePage, progress: Progress, now: datetime) -> QuestionnaireView:
        asking, state = self.asking(page, progress), _state_in(progress)
        checks_comprehension = any(
            item.id in asking.parents or page.asked([item])
            for item in self.questionnaire.items
            if item.check == "comprehension"
        )
        return QuestionnaireView(
            intro=page.fill(self.questionnaire.intro),
            asking=asking,
            last_typed=typed_answers(self.questionnaire.items, state.answers, asking.language),
            misunderstood=self._failed(state, "comprehension"),
            this_try=state.tries + 1 if checks_comprehension else None,
            tries=self.tries,
            instructions=self._earlier_texts(page) if checks_comprehension else [],
            countdown=self.countdown(state.began_at, now, waits=not state.tries),
        )

    def _earlier_texts(self, page: RoutePage) -> list[str]:
        """A text that could be read only for so long is not shown again."""
        texts = []
        for other in page.earlier_pages():
            if isinstance(other.definition, TextPage) and not other.definition.max_seconds:
                texts += other.definition.texts_for(other)
        return texts

    def sample_answer(self, page: RoutePage, progress: Progress, rng: Random) -> Command:
        return sample_answers(self.asking(page, progress), rng)

    def answer_columns(self, is_optional: bool) -> list[Column[Answers]]:
        columns = self.questionnaire.columns(self._may_be_missed(is_optional))
        if self.max_seconds:
            name = self._timed_out_name
            description = f"The page's {self.max_seconds} seconds were over when its answers came"
            columns.append(Column(name, "yes/no", description, lambda answers: answers.get(name)))
        return columns

    def not_shown(self) -> Answers:
        return {shown_name(item.id): 0 for item in self.questionnaire.items}


def _is_optional(page: RoutePage) -> bool:
    return any(placed.is_optional for placed in page.study.outline if placed.location == page.location)


def _state_in(progress: Progress) -> QuestionnaireState:
    return progress.state_of(QuestionnaireState) or QuestionnaireState()
