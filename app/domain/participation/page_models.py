"""The kinds of page, as a study file describes them."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PositiveInt

from app.domain.base import Authored, Value
from app.domain.columns import Column
from app.domain.participation.recruiting import Ending
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.settings import SomeSettings
from app.domain.tasks.task import PlanText, Task
from app.domain.values import Answers, Line, Prose


class BasePage(Value):
    def columns(self) -> list[Column[Answers]]:
        """Its columns in participants.csv."""
        return []


class Section(Value):
    text: Prose = Field(description="Markdown")
    when: SomeSettings = Field(default_factory=dict, description="Show only under these settings")


class TextPage(BasePage):
    kind: Literal["text"] = "text"
    title: Line
    sections: tuple[Section, ...] = Field(min_length=1)


class QuestionnairePage(BasePage):
    kind: Literal["questionnaire"] = "questionnaire"
    questionnaire: Questionnaire
    tries: int = Field(2, ge=1, description="Tries at its comprehension checks, before the study ends")

    def columns(self) -> list[Column[Answers]]:
        return self.questionnaire.columns()


class SplitExercise(Value):
    plan: PlanText = Field(description="A plan with two actions in one primary step")
    hint: Prose


class PracticePage(BasePage):
    kind: Literal["practice"] = "practice"
    task: Task
    split_exercise: SplitExercise | None = Field(None, description="For participants who edit plans")


class TasksPage(BasePage):
    kind: Literal["tasks"] = "tasks"
    count: PositiveInt | None = Field(
        None, description="How many of the tasks come here. All the rest, if empty"
    )


class BreakPage(Ending, Authored, BasePage):
    """Ends a sitting. Like an ending, it can give a code and a way back to the recruiter."""

    kind: Literal["break"] = "break"
    text: Prose = Field("Thank you. That is all for today.", description="Markdown")
    opens_after_hours: float = Field(
        20, ge=0, le=10_000, description="From the end of this sitting until the next can begin"
    )
    closes_after_hours: float = Field(72, gt=0, le=10_000, description="And until it no longer can")

    def check_rules(self) -> None:
        if self.closes_after_hours <= self.opens_after_hours:
            raise ValueError("the window must close after it opens")


class ComparisonsPage(BasePage):
    """A comparison for each of the study's tasks that has other plans."""

    kind: Literal["comparisons"] = "comparisons"


class QuestionsPage(BasePage):
    kind: Literal["questions"] = "questions"
    count: PositiveInt | None = Field(
        None, description="How many each person gets, drawn at random. All, if empty"
    )
    compare: bool = Field(True, description="First ask which of two plans would help more")
    follow: bool = Field(True, description="Then have them follow a plan")


def _lower_kind(page: object) -> object:
    if isinstance(page, dict) and isinstance(page.get("kind"), str):
        return page | {"kind": page["kind"].strip().lower()}
    return page


Page = Annotated[
    TextPage | QuestionnairePage | PracticePage | TasksPage | ComparisonsPage | QuestionsPage | BreakPage,
    Field(discriminator="kind"),
    BeforeValidator(_lower_kind),
]
