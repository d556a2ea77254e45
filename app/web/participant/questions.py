"""What the pages of a question task may see. It holds no accepted answer, and no plan's id or author."""

from datetime import datetime

from app.domain.participation.pages import comparisons as comparison
from app.domain.participation.pages import questions as attempt
from app.domain.plans.parsing.text import parse_plan
from app.domain.plans.tree import Plan, Step
from app.domain.question_tasks.answers import form_wanted
from app.usecases.participation.driver import Driver
from app.web.fields import TYPED, Control, Field
from app.web.participant.forms import Form


class ComparisonPage:
    screen = "participant/questions/comparison.html"

    def __init__(self, here: Driver) -> None:
        stop, pair = here.page, here.state.pair
        assert pair
        self.title, self.position, self.count = "Which plan would help more?", stop.position, stop.of
        self.noun = "Question" if stop.question_id else "Request"
        self.text = stop.question.question if stop.question_id else stop.task.request

        def plan(name: str) -> Plan:
            if not stop.question_id:
                return parse_plan(comparison.plans(stop)[name])
            return Plan(
                steps=tuple(Step(id=at, text=text) for at, text in enumerate(stop.question.plan(name).steps))
            )

        self.plans = {"A": plan(pair.left), "B": plan(pair.right)}


class AttemptPage:
    screen = "participant/questions/attempt.html"
    noun, title = "Question", "Follow the plan"

    def __init__(self, here: Driver, form: Form, now: datetime) -> None:
        stop, run = here.page, here.state.following
        self._form, self.run = form, run
        self.position, self.count, self.text = stop.position, stop.of, stop.question.question
        self.seconds = max((run.deadline - now).total_seconds(), 0) if run else stop.settings.question_seconds
        steps = stop.question.plan(run.plans[-1]).steps if run else ()
        self.steps, self.total = steps[: len(run.results) if run else 0], len(steps)
        self.may_swap = bool(run and attempt.may_swap(stop, run))
        self.compared, self.pressed = (
            stop.definition.kind == "questions" and stop.definition.compare,
            form.opened,
        )
        self.searches = bool(stop.study.library.passages)
        self.form_wanted = form_wanted(stop.question.answers)

    def field(
        self, name: str, label: str, stored: str = "", control: Control = "line", help: str = ""
    ) -> Field:
        value, error = self._form.values.get(name, stored), self._form.errors.get(name, "")
        return Field(TYPED + name, label, control, value, error, help)


def question_page(here: Driver, form: Form, now: datetime) -> ComparisonPage | AttemptPage:
    return ComparisonPage(here) if here.page.kind == "comparison" else AttemptPage(here, form, now)
