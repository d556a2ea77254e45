"""Two plans for one question or task, side by side in random order."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from random import Random
from typing import Literal, NamedTuple, Self, get_args

from pydantic import Field

from app.domain.base import Refused, Value
from app.domain.commands import NOT_HERE, Command
from app.domain.events import Event, ImpossibleEvent, Narration, PageFinished
from app.domain.participation.page import DecideContext, FollowContext, Page
from app.domain.participation.progress import Progress
from app.domain.participation.route_page import RoutePage
from app.domain.participation.route_so_far import RouteSoFar
from app.domain.phrases import _
from app.domain.plans.parsing.text import parse_plan
from app.domain.plans.tree import Plan, Step

Side = Literal["a", "b", "tie"]


class Prefer(Command):
    button_fields = ("choice",)

    do: Literal["prefer"] = "prefer"
    choice: Side

    @classmethod
    def from_form(cls, verb: str, parts: Sequence[str], typed: Mapping[str, str]) -> Self:
        return cls.model_validate({"choice": "".join(parts)})


class PlansShown(Event):
    type: Literal["plans_shown"] = "plans_shown"
    about: Literal["question", "task"]
    id: str
    position: int
    left: str
    right: str


class PlanPreferred(Event):
    type: Literal["plan_preferred"] = "plan_preferred"
    choice: Side
    plan: str | None

    def narrate(self) -> Narration:
        if self.plan:
            return Narration(f"Preferred plan {self.choice.upper()}", f"Its id is {self.plan}.")
        return Narration("Called it a tie")


class ComparisonState(Value):
    """The ids of the two plans."""

    kind: Literal["comparison"] = "comparison"
    left: str
    right: str


class ComparisonView(NamedTuple):
    """It holds no plan's id or author."""

    # “Question” or “Request”.
    noun: str
    # Such as “Question 2 of 5”.
    place: str
    text: str
    plans: dict[str, Plan]


class ComparisonsPage(Page):
    """A comparison for each of the study's tasks that has other plans."""

    label = "Comparisons of the tasks' plans"
    template = "comparison"
    state = ComparisonState
    events = (PlansShown, PlanPreferred)
    commands = (Prefer,)
    may_be_in_block = False
    is_once_in_a_study = True

    kind: Literal["comparisons"] = Field(
        "comparisons", description="People choose between two plans, for each task that has other plans"
    )

    def lay_out(self, route: RouteSoFar) -> Iterator[RoutePage]:
        tasks = [slot.task for slot in route.progress.schedule if route.study.task[slot.task].rival_plans]
        for position, task in enumerate(tasks, 1):
            name = f"comparison {position}"
            yield RoutePage(route.study, self, name, route.levels, position, len(tasks), task_id=task)

    def most_pages(self, route: RouteSoFar) -> int:
        return len([task for task in route.study.tasks if task.rival_plans])

    def decide(
        self, page: RoutePage, progress: Progress, command: Command, context: DecideContext
    ) -> list[Event]:
        pair = progress.state_of(ComparisonState)
        if not (pair and isinstance(command, Prefer)):
            raise Refused(NOT_HERE)
        preferred = {"a": pair.left, "b": pair.right, "tie": None}[command.choice]
        return [PlanPreferred(choice=command.choice, plan=preferred), PageFinished()]

    def next_event(self, page: RoutePage, progress: Progress, context: FollowContext) -> Event | None:
        if progress.state_of(ComparisonState):
            return None
        subject = page.question_id or page.task_id
        left, right = Random(f"{progress.seed}:pair:{subject}").sample(_plan_ids(page), 2)
        about: Literal["question", "task"] = "question" if page.question_id else "task"
        return PlansShown(about=about, id=subject, position=page.position, left=left, right=right)

    @classmethod
    def apply(cls, progress: Progress, event: Event) -> ComparisonState:
        if isinstance(event, PlansShown):
            return ComparisonState(left=event.left, right=event.right)
        if pair := progress.state_of(ComparisonState):
            return pair
        raise ImpossibleEvent(event)

    def heading(self, page: RoutePage) -> str:
        return _("Which plan would help more?")

    def view(self, page: RoutePage, progress: Progress, now: datetime) -> ComparisonView:
        pair = progress.state_of(ComparisonState)
        assert pair
        plans = {"A": _plan(page, pair.left), "B": _plan(page, pair.right)}
        if page.question_id:
            place = _("Question {number} of {total}", number=page.position, total=page.count)
            return ComparisonView(_("Question"), place, page.question.question, plans)
        place = _("Request {number} of {total}", number=page.position, total=page.count)
        return ComparisonView(_("Request"), place, page.task.request, plans)

    def sample_answer(self, page: RoutePage, progress: Progress, rng: Random) -> Command:
        return Prefer(choice=rng.choice(get_args(Side)))


def _plan_ids(page: RoutePage) -> list[str]:
    if page.question_id:
        return [plan.id for plan in page.question.plans]
    return list(page.task.rival_plans)


def _plan(page: RoutePage, plan_id: str) -> Plan:
    if page.question_id:
        texts = page.question.plan(plan_id).steps
        return Plan(steps=tuple(Step(id=index, text=text) for index, text in enumerate(texts)))
    return parse_plan(page.task.rival_plans[plan_id])
