"""A study as data: its factors, settings, pages, tasks and exclusion rules."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import Field, PositiveInt, ValidationInfo, model_validator

from app.domain.base import STORED, Authored, Value, spelled
from app.domain.participation.page_models import Page, QuestionsPage
from app.domain.participation.recruiting import Endings, Recruiting
from app.domain.question_tasks.passages import Library
from app.domain.question_tasks.question import Question, bank_fault
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.settings import Settings, SomeSettings
from app.domain.study.costs import Pay, Spending
from app.domain.tasks.task import Task
from app.domain.trial.combinations import clashes
from app.domain.upcasting import upcast_study
from app.domain.values import AnyCase, ColumnName, Levels, Line, Prose

MAX_COMBINATIONS = 256
MAX_TASKS = 100
# The CHI 2025 study shared .05 among its four hypotheses.
ALPHA = 0.0125

LevelName = Annotated[
    str, spelled("[A-Za-z0-9][A-Za-z0-9_.]{0,39}", "use up to 40 letters, digits, dots and underscores")
]


class Factor(Value):
    name: ColumnName = Field(description="Its column in the export")
    within: bool = Field(False, title="Within participants", description="Vary it across each person's tasks")
    levels: dict[LevelName, SomeSettings] = Field(min_length=2)


class Exclusions(Value):
    max_failed_attention_checks: int | None = Field(None, ge=0, description="Exclude whoever fails more")
    max_low_quality_plans: int | None = Field(None, ge=0, description="Exclude whoever leaves more")
    low_quality: int = Field(1, ge=1, le=4, description="The highest plan quality that counts as low")


def combinations(factors: Sequence[Factor]) -> list[Levels]:
    names = [factor.name for factor in factors]
    return [dict(zip(names, row, strict=True)) for row in itertools.product(*(f.levels for f in factors))]


class Study(Authored):
    format: int = Field(1, ge=1, le=1)
    title: Line = Field(description="Participants see this")
    consent: Prose = Field(description="Markdown")
    debrief: Prose | None = Field(None, description="Markdown. It follows the ending of anyone who took part")
    factors: tuple[Factor, ...] = ()
    target: PositiveInt | None = Field(
        None, description="The people wanted in each cell. Once all have theirs, the study is full"
    )
    targets: dict[str, PositiveInt] = Field(default_factory=dict, description="For cells that differ from it")
    left_out: tuple[str, ...] = Field((), description="Cells that nobody is assigned to")
    idle_minutes: float = Field(
        30, gt=0, le=100_000, description="After so long without a click, someone's place is given away"
    )
    settings: Settings = Settings()
    pages: tuple[Page, ...] = Field(min_length=1)
    tasks: tuple[Task, ...] = Field((), max_length=MAX_TASKS)
    task_order: Annotated[Literal["latin", "random", "fixed"], AnyCase] = Field(
        "latin", description="“latin” is a balanced Latin square"
    )
    questions: tuple[Question, ...] = ()
    plan_questions: Questionnaire = Questionnaire(id="plan", title="About the plan")
    execution_questions: Questionnaire = Questionnaire(id="execution", title="About the result")
    accuracy: Annotated[Literal["acc_e", "acc_e_ordered"], AnyCase] = Field(
        "acc_e", description="The measure of execution accuracy that calibrated trust is judged against"
    )
    exclusions: Exclusions = Exclusions()
    alpha: float = Field(
        ALPHA, gt=0, lt=1, title="Significance level", description="The alpha of every test in the report"
    )
    end_after_attention_failures: PositiveInt | None = Field(
        2, description="Prolific allows a rejection only after two"
    )
    record_focus: bool = Field(
        False, description="Record when people switch to another window, and for how long"
    )
    record_paste: bool = Field(False, description="Record how much text people paste, but not what")
    outage_minutes: float = Field(
        2,
        ge=0,
        le=600,
        description="After so long without the model, someone may stop with a technical failure",
    )
    recruiting: Recruiting = Recruiting()
    endings: Endings = Endings.model_validate({})
    pay: Pay = Pay()
    spending: Spending = Spending()

    @model_validator(mode="before")
    @classmethod
    def _upcast(cls, data: Any, info: ValidationInfo) -> Any:
        return upcast_study(data) if info.context == STORED else data

    def check_rules(self) -> None:
        if fault := next(self._faults(), None):
            raise ValueError(fault)

    def _faults(self) -> Iterator[str]:
        if math.prod(len(factor.levels) for factor in self.factors) > MAX_COMBINATIONS:
            yield f"factors: the levels combine in more than {MAX_COMBINATIONS} ways"
        for one, other in itertools.combinations(self.factors, 2):
            if shared := set().union(*one.levels.values()) & set().union(*other.levels.values()):
                yield f"factors: {one.name} and {other.name} both set {min(shared)}"
        if len({factor.name for factor in self.factors}) < len(self.factors):
            yield "factors: two factors have the same name"
        if unknown := {*self.targets, *self.left_out, *self.pay.per_cell} - set(self.grid):
            yield f"there is no cell {min(unknown)}; the cells are {', '.join(self.grid)}"
        if not self.cells:
            yield "left_out: at least one cell must stay in"
        if len({self.target_for(cell) is None for cell in self.cells}) > 1:
            yield "targets: give every cell a target, or none"
        counts = [page.count for page in self.pages if page.kind == "tasks"]
        if None in counts[:-1] or (self.tasks and not counts):
            yield (
                "pages: a study with tasks needs a page of kind tasks, and of several all but the last need a"
                " count"
            )
        if any(counts) and sum(each or 1 for each in counts) > len(self.tasks):
            yield "pages: the counts of tasks add up to more than there are"
        if counts and all(counts) and sum(filter(None, counts)) < len(self.tasks):
            yield "pages: the counts leave some tasks out; leave the last count empty"
        if self.pages[-1].kind == "break":
            yield "pages: a break needs a page after it"
        if fault := bank_fault(self.questions):
            yield f"questions: {fault}"
        for kind in ("questions", "comparisons"):
            if sum(page.kind == kind for page in self.pages) > 1:
                yield f"pages: only one page can be of kind {kind}"
        if len({each.id for each in self.all_questionnaires}) < len(self.all_questionnaires):
            yield "pages: two questionnaires have the same id"
        if any(page.kind == "practice" and page.task.open for page in self.pages):
            yield "pages: a practice task needs a fixed plan, so it cannot be open"
        if len(self.task) < len(self.all_tasks):
            yield "tasks: two tasks have the same id"
        if len(self.within) > max(len(self.tasks), 1):
            yield "factors: there are fewer tasks than within-participant levels"
        for settings in self.all_settings:
            yield from (f"settings: {reason}" for reason in clashes(settings))
            trials = {*(task.id for task in self.tasks), *map(str, range(1, len(self.tasks) + 1))}
            if unknown := set(filter(None, settings.error_trials.split(", "))) - trials:
                yield f"settings: error_trials names {min(unknown)}, which is no task and no position"
            if settings.assistant != "llm" and any(task.open for task in self.tasks):
                yield "tasks: an open task needs assistant llm in every cell"
        for item in (*self.plan_questions.items, *self.execution_questions.items):
            if item.check in ("comprehension", "screening"):
                yield f"item {item.id}: a {item.check} check belongs on a questionnaire page"

    @cached_property
    def grid(self) -> dict[str, Levels]:
        """Every cell, those left out included."""
        between = combinations([factor for factor in self.factors if not factor.within])
        return {"-".join(levels.values()) or "all": levels for levels in between}

    @cached_property
    def cells(self) -> dict[str, Levels]:
        return {name: levels for name, levels in self.grid.items() if name not in self.left_out}

    def target_for(self, cell: str) -> int | None:
        return self.targets.get(cell, self.target)

    @property
    def design(self) -> list[tuple[str, bool, set[str]]]:
        """What may not change once there are participants, since counts span versions."""
        return [(factor.name, factor.within, set(factor.levels)) for factor in self.factors]

    @cached_property
    def within(self) -> list[Levels]:
        return combinations([factor for factor in self.factors if factor.within])

    @cached_property
    def all_tasks(self) -> list[Task]:
        return [*self.tasks, *(page.task for page in self.pages if page.kind == "practice")]

    @cached_property
    def task(self) -> dict[str, Task]:
        return {task.id: task for task in self.all_tasks}

    @cached_property
    def question(self) -> dict[str, Question]:
        return {each.id: each for each in self.questions}

    @cached_property
    def library(self) -> Library:
        return Library(passage for each in self.questions for passage in each.passages)

    @property
    def questions_page(self) -> QuestionsPage | None:
        return next((page for page in self.pages if page.kind == "questions"), None)

    @property
    def all_settings(self) -> list[Settings]:
        return [self.settings_for(cell | other) for cell in self.cells.values() for other in self.within]

    @property
    def questionnaires(self) -> list[Questionnaire]:
        return [page.questionnaire for page in self.pages if page.kind == "questionnaire"]

    @cached_property
    def with_scales(self) -> list[Questionnaire]:
        return [each for each in self.questionnaires if each.scales]

    @cached_property
    def comprehension_checks(self) -> set[str]:
        return {
            item.id for each in self.questionnaires for item in each.items if item.check == "comprehension"
        }

    @property
    def all_questionnaires(self) -> list[Questionnaire]:
        return [self.plan_questions, self.execution_questions, *self.questionnaires]

    def settings_for(self, levels: Mapping[str, str]) -> Settings:
        chosen = [factor.levels[levels[factor.name]] for factor in self.factors if factor.name in levels]
        return self.settings.but(**{name: value for level in chosen for name, value in level.items()})
