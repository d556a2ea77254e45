"""Question tasks: someone compares two plans, and then follows one a step at a time to answer a question."""

from collections.abc import Iterator, Mapping
from datetime import datetime, timedelta
from random import Random
from typing import Literal, NamedTuple

from pydantic import Field, PositiveInt

from app.domain.base import MAX_COMMENT_CHARACTERS, MAX_STEP_CHARACTERS, Refused, within, written
from app.domain.commands import NOT_HERE, Command, FormCommand, Next
from app.domain.events import Event, PageFinished
from app.domain.participation.page import DecideContext, Page
from app.domain.participation.pages.comparisons import ComparisonsPage
from app.domain.participation.progress import Progress
from app.domain.participation.route_page import RoutePage
from app.domain.participation.route_so_far import RouteSoFar
from app.domain.phrases import _
from app.domain.question_tasks import runs
from app.domain.question_tasks.answers import form_wanted, is_right
from app.domain.question_tasks.calculator import Incalculable, calculate
from app.domain.question_tasks.runs import Run, RunEnded, RunOutcome, RunStarted

MAX_LINE_CHARACTERS = 200


class Start(Command):
    do: Literal["start"] = "start"


class Work(FormCommand):
    """A button on the page where a plan is followed."""

    do: Literal["save", "reveal", "calculate", "search", "check", "abandon", "report", "swap"]


class QuestionView(NamedTuple):
    """It holds no accepted answer, and no plan's author."""

    text: str
    answer_form: str
    # None until they start.
    run: Run | None
    seconds_left: float
    steps_shown: tuple[str, ...]
    steps_in_all: int
    has_compared: bool
    may_search: bool
    may_swap: bool


class QuestionsPage(Page):
    label = "Questions"
    template = "question"
    state = Run
    events = runs.EVENTS
    commands = (Start, Work)
    weight = 3
    remembers_button = True
    may_be_in_block = False
    is_once_in_a_study = True

    kind: Literal["questions"] = Field(
        "questions", description="Questions from the study's bank, which people solve with the help of a plan"
    )
    count: PositiveInt | None = Field(
        None, description="How many each person gets, drawn at random. All, if empty"
    )
    compare: bool = Field(True, description="First ask which of two plans would help more")
    follow: bool = Field(True, description="Then have them follow a plan")

    def lay_out(self, route: RouteSoFar) -> Iterator[RoutePage]:
        parts: dict[str, Page] = {}
        if self.compare:
            parts["comparison"] = ComparisonsPage()
        if self.follow:
            parts["attempt"] = self
        count = len(route.progress.questions)
        for position, question in enumerate(route.progress.questions, 1):
            for part, definition in parts.items():
                name = f"question {position}: {part}"
                yield RoutePage(
                    route.study, definition, name, route.levels, position, count, question_id=question
                )

    def decide(
        self, page: RoutePage, progress: Progress, command: Command, context: DecideContext
    ) -> list[Event]:
        run = progress.state_of(Run)
        match command:
            case Start() if not run:
                deadline = context.now + timedelta(seconds=page.settings.question_seconds)
                return [_start(page, progress, context, deadline)]
            case Next() if run and run.outcome:
                return [PageFinished()]
            case Work() if run and not run.outcome:
                if context.now >= run.deadline:
                    return _time_out(run, command)
                return [*_save(run, command.typed), *_work(page, progress, run, command, context)]
        raise Refused(NOT_HERE)

    @classmethod
    def apply(cls, progress: Progress, event: Event) -> Run:
        return runs.apply(progress.state_of(Run), event)

    def heading(self, page: RoutePage) -> str:
        return _("Follow the plan")

    def view(self, page: RoutePage, progress: Progress, now: datetime) -> QuestionView:
        run = progress.state_of(Run)
        before_start = QuestionView(
            text=page.question.question,
            answer_form=form_wanted(page.question.answers, page.study.language),
            run=None,
            seconds_left=page.settings.question_seconds,
            steps_shown=(),
            steps_in_all=0,
            has_compared=self.compare,
            may_search=bool(page.study.library.passages),
            may_swap=False,
        )
        if not run:
            return before_start
        steps = page.question.plan(run.plan).steps
        return before_start._replace(
            run=run,
            seconds_left=max((run.deadline - now).total_seconds(), 0),
            steps_shown=steps[: len(run.results)],
            steps_in_all=len(steps),
            may_swap=_may_swap(page, run),
        )

    def sample_answer(self, page: RoutePage, progress: Progress, rng: Random) -> Command:
        run = progress.state_of(Run)
        if not run:
            return Start()
        if run.outcome:
            return Next()
        return Work(do=rng.choice(["check", "abandon"]), typed={"answer": page.question.answers[0]})


def _may_swap(page: RoutePage, run: Run) -> bool:
    return page.settings.swap_plans and len(run.plans) < len(page.question.plans)


def _start(page: RoutePage, progress: Progress, context: DecideContext, deadline: datetime) -> RunStarted:
    """Gives the plan with the fewest completed runs, then the fewest begun, whichever they preferred."""
    question, earlier = page.question, progress.state_of(Run)
    untried = [plan.id for plan in question.plans if not earlier or plan.id not in earlier.plans]
    counts, rng = context.runs(question.id), Random(f"{progress.seed}:plan:{question.id}")
    plan = min(untried, key=lambda plan_id: (counts.get(plan_id, (0, 0)), rng.random()))
    return RunStarted(
        question=question.id, position=page.position, plan=plan, at=context.now, deadline=deadline
    )


def _save(run: Run, typed: Mapping[str, str]) -> Iterator[Event]:
    """An event for each step whose result they have changed."""
    for step, saved in enumerate(run.results, 1):
        box = f"result_{step}"
        text = within(typed.get(box, saved), MAX_STEP_CHARACTERS, box)
        if text != saved:
            yield runs.ResultWritten(step=step, text=text)


def _time_out(run: Run, command: Work) -> list[Event]:
    """What they had typed is kept, as far as it fits, but nothing is judged any more."""
    typed = {box: text[:MAX_STEP_CHARACTERS] for box, text in command.typed.items()}
    return [*_save(run, typed), _end(run, "timed_out", run.deadline)]


def _work(
    page: RoutePage, progress: Progress, run: Run, command: Work, context: DecideContext
) -> list[Event]:
    def line(box: str) -> str:
        return written(command.typed.get(box, ""), MAX_LINE_CHARACTERS, box)

    match command.do:
        case "save":
            return []
        case "reveal" if len(run.results) < len(page.question.plan(run.plan).steps):
            return [runs.StepShown(step=len(run.results) + 1)]
        case "calculate":
            return [_calculate(line("expression"), page.study.language)]
        case "search" if page.study.library.passages:
            query = line("query")
            return [runs.Searched(query=query, hits=page.study.library.search(query))]
        case "check":
            answer = line("answer")
            if is_right(answer, page.question.answers, page.study.language):
                return [runs.AnswerJudged(answer=answer, correct=True), _end(run, "correct", context.now)]
            return [runs.AnswerJudged(answer=answer, correct=False)]
        case "abandon":
            return [_end(run, "gave_up", context.now)]
        case "report":
            comment = written(command.typed.get("problem", ""), MAX_COMMENT_CHARACTERS, "problem")
            return [_end(run, "reported", context.now).but(comment=comment)]
        case "swap" if _may_swap(page, run):
            return [_end(run, "swapped", context.now), _start(page, progress, context, run.deadline)]
    raise Refused(NOT_HERE)


def _calculate(expression: str, language: str) -> runs.Calculated:
    try:
        return runs.Calculated(expression=expression, value=calculate(expression, language))
    except Incalculable as incalculable:
        return runs.Calculated(expression=expression, error=incalculable.fault)


def _end(run: Run, outcome: RunOutcome, at: datetime) -> RunEnded:
    # Another server's clock may be a little behind.
    seconds = max((at - run.started_at).total_seconds(), 0)
    return RunEnded(question=run.question, plan=run.plan, outcome=outcome, seconds=seconds)
