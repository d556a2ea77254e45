"""A study as data: its factors, settings, pages, tasks and exclusion rules."""

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Annotated, Any, Literal, Self, cast

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt, ValidationInfo, model_validator

from app.domain.base import STORED, Authored, spelled
from app.domain.conditions import tests_in, tidied
from app.domain.faults import FaultAt, Location
from app.domain.languages import LanguageCode, OwnPhrases
from app.domain.measures.exclusion import Exclusions
from app.domain.measures.pay import Pay
from app.domain.media import Colour, Media, MediaName
from app.domain.participation.facts import split_key
from app.domain.participation.mentions import Mention, mentions
from app.domain.participation.pages import AnyPage
from app.domain.participation.pages.containers import BlockPage
from app.domain.participation.pages.questionnaire import QuestionnairePage
from app.domain.participation.pages.questions import QuestionsPage
from app.domain.participation.recruiting import Endings, Recruiting
from app.domain.piping import PIPE_START
from app.domain.question_tasks.passages import Library
from app.domain.question_tasks.question import Question, bank_fault
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.settings import Settings, SomeSettings
from app.domain.study.mention_rules import mention_faults
from app.domain.study.outline import PlacedPage, placed_pages
from app.domain.study.page_rules import page_faults
from app.domain.study.spending import Spending
from app.domain.study.strata import Assignment
from app.domain.tasks.scoring import Accuracy
from app.domain.tasks.task import Task
from app.domain.trial.clashes import clashes, clashes_with_tasks
from app.domain.upcasting import upcast_study
from app.domain.values import AnyCase, ColumnName, Levels, OneLine, Prose

MAX_COMBINATIONS = 256
MAX_TASKS = 100
# The CHI 2025 study shared .05 among its four hypotheses.
ALPHA = 0.0125

_EmptyIfMissing = BeforeValidator(lambda text: "" if text is None else text)
LevelName = Annotated[
    str,
    spelled(
        r"[^\W_]([\w .'+%-]{0,38}[\w.+%])?",
        "use up to 40 letters, digits, spaces, dots, hyphens and underscores, with a letter or digit first",
    ),
]


def _as_mapping(levels: object) -> object:
    """Levels that change no setting may be given as a list, or with nothing after their name."""
    if isinstance(levels, dict):
        return {name: settings or {} for name, settings in levels.items()}
    if not isinstance(levels, list):
        return levels
    for index, name in enumerate(levels):
        if not isinstance(name, str | int | float):
            raise FaultAt((index,), "in a list a level is only its name; for settings, write `name: {...}`")
        if name in levels[:index]:
            raise FaultAt((index,), "this level is given twice")
    return {str(name): {} for name in levels}


class Factor(Authored):
    """Something that a study varies. A level changes some settings, or is a label for rules and pipes."""

    name: ColumnName = Field(description="Its column in the export")
    within: bool = Field(
        False, title="Within participants", description="Vary it across each person's blocks or tasks"
    )
    levels: Annotated[dict[LevelName, SomeSettings], Field(min_length=2), BeforeValidator(_as_mapping)]
    # By a text's name, its wording for each level.
    texts: dict[ColumnName, dict[str, Annotated[str, _EmptyIfMissing]]] = Field(default_factory=dict)
    phrases: dict[str, OwnPhrases] = Field(default_factory=dict, description="For single levels")

    def check_rules(self) -> None:
        by_level: dict[Location, Iterable[str]] = {("texts", name): text for name, text in self.texts.items()}
        for location, levels in {**by_level, ("phrases",): self.phrases}.items():
            for level in levels:
                if level not in self.levels:
                    reason = f"there is no such level; the levels are {', '.join(self.levels)}"
                    raise FaultAt((*location, level), reason)
        for name, text in self.texts.items():
            if lacking := [level for level in self.levels if level not in text]:
                raise FaultAt(("texts", name), f'level {lacking[0]} has no text; write "" for an empty one')

    @property
    def setting_names(self) -> set[str]:
        """The settings that any of its levels changes."""
        return set().union(*self.levels.values())


def _level_combinations(factors: Sequence[Factor]) -> list[Levels]:
    """Every way to choose one level of each factor. With no factors there is one way."""
    names = [factor.name for factor in factors]
    choices = itertools.product(*(factor.levels for factor in factors))
    return [dict(zip(names, levels, strict=True)) for levels in choices]


def _with_rule_read(task: Task, info: ValidationInfo) -> Task:
    return task.but(when=tidied(task.when, info.context, ("when",))) if task.when else task


class Study(Authored):
    """All that a study file says. A version is one of these, stored and hashed."""

    format: int = Field(1, ge=1, le=1)
    title: OneLine = Field(description="Participants see this")
    consent: Prose = Field(description="Markdown")
    debrief: Prose | None = Field(None, description="Markdown. It follows the ending of anyone who took part")
    language: LanguageCode = Field("en", description="Of all that Planlab itself shows to participants")
    phrases: OwnPhrases = Field(default_factory=dict)
    logo: MediaName | None = Field(None, description="A picture for the top of every page")
    accent: Colour | None = Field(None, title="Accent colour")
    media: Media = Field(default_factory=dict)
    factors: tuple[Factor, ...] = ()
    target: PositiveInt | None = Field(
        None, description="The people wanted in each cell. Once all have theirs, the study is full"
    )
    targets: dict[str, PositiveInt] = Field(default_factory=dict, description="For cells that differ from it")
    left_out: tuple[str, ...] = Field((), description="Cells that nobody is assigned to")
    assignment: Assignment = Assignment()
    idle_minutes: float = Field(
        30, gt=0, le=100_000, description="After so long without a click, someone's place is given away"
    )
    settings: Settings = Settings()
    pages: tuple[AnyPage, ...] = Field(min_length=1)
    tasks: tuple[Annotated[Task, AfterValidator(_with_rule_read)], ...] = Field((), max_length=MAX_TASKS)
    task_order: Annotated[Literal["latin", "random", "fixed"], AnyCase] = Field(
        "latin", description="“latin” is a balanced Latin square"
    )
    task_draw: PositiveInt | None = Field(
        None, title="Tasks per person", description="Each person gets so many of the tasks. All, if empty"
    )
    questions: tuple[Question, ...] = ()
    plan_questions: Questionnaire = Questionnaire(id="plan", title="About the plan")
    execution_questions: Questionnaire = Questionnaire(id="execution", title="About the result")
    accuracy: Annotated[Accuracy, AnyCase] = Field(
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
        if fault := next(_faults(self), None):
            raise FaultAt((), fault) if isinstance(fault, str) else fault

    @cached_property
    def factor(self) -> dict[str, Factor]:
        """Each factor by its name."""
        return {factor.name: factor for factor in self.factors}

    @cached_property
    def between_factors(self) -> list[Factor]:
        return [factor for factor in self.factors if not factor.within]

    def factor_behind(self, key: str) -> str | None:
        """The factor that decides a rule's key, be that `factor.NAME` or a setting that it changes."""
        source, name, _ = split_key(key)
        if source == "factor":
            return name
        return next((factor.name for factor in self.factors if key in factor.setting_names), None)

    @cached_property
    def grid(self) -> dict[str, Levels]:
        """Every cell by its name, those left out included."""
        return {cell_name(levels.values()): levels for levels in _level_combinations(self.between_factors)}

    @cached_property
    def cells(self) -> dict[str, Levels]:
        """The cells that people are assigned to."""
        return {name: levels for name, levels in self.grid.items() if name not in self.left_out}

    def target_for(self, cell: str) -> int | None:
        return self.targets.get(cell, self.target)

    @property
    def design(self) -> list[tuple[str, bool, set[str]]]:
        """What may not change once there are participants, since counts span versions."""
        return [(factor.name, factor.within, set(factor.levels)) for factor in self.factors]

    @cached_property
    def within(self) -> list[Levels]:
        """The combinations of levels that vary across one person's tasks."""
        return _level_combinations([factor for factor in self.factors if factor.within])

    @cached_property
    def block_factors(self) -> tuple[str, ...]:
        """The names of the factors for whose levels the blocks repeat."""
        blocks = (placed.page for placed in self.outline if isinstance(placed.page, BlockPage))
        return next((block.factor for block in blocks), ())

    @cached_property
    def block_levels(self) -> list[Levels]:
        """The levels of each block. Without blocks, there is one entry with none."""
        return _level_combinations([factor for factor in self.factors if factor.name in self.block_factors])

    @cached_property
    def levels_in_a_block(self) -> list[Levels]:
        """The combinations of the other within-participant factors' levels."""
        others = [
            factor for factor in self.factors if factor.within and factor.name not in self.block_factors
        ]
        return _level_combinations(others)

    @cached_property
    def pages_before_assignment(self) -> int:
        """How many of `pages` people go through before they are assigned."""
        stratifying = {by.item for by in self.assignment.stratify_by}
        count = 0
        for placed in self.outline:
            if isinstance(placed.page, QuestionnairePage) and not placed.is_in_block:
                asked = placed.page.questionnaire
                if asked.id == self.assignment.after or any(item.id in stratifying for item in asked.items):
                    count = int(placed.location[1]) + 1
        return count

    def settings_for(self, levels: Mapping[str, str]) -> Settings:
        """The study's settings, with the changes that these levels make."""
        changes: dict[str, Any] = {}
        for factor in self.factors:
            if factor.name in levels:
                changes |= factor.levels[levels[factor.name]]
        return self.settings.but(**changes)

    @property
    def all_settings(self) -> list[Settings]:
        """The settings of every trial that anyone could get."""
        return [self.settings_for(cell | within) for cell in self.cells.values() for within in self.within]

    @cached_property
    def outline(self) -> list[PlacedPage]:
        return list(placed_pages(self.pages))

    @cached_property
    def all_pages(self) -> list[AnyPage]:
        """The pages that people are shown, taken out of the blocks and groups that hold them."""
        return [cast("AnyPage", placed.page) for placed in self.outline if not placed.page.inner_pages]

    @cached_property
    def mentions(self) -> list[Mention]:
        """All that its rules and pipes name."""
        return list(mentions(self))

    @cached_property
    def has_pipes(self) -> bool:
        """Whether any text needs filling in. One with an escaped pipe does too."""
        return bool(PIPE_START.search(self.model_dump_json()))

    @property
    def items_needed_again(self) -> tuple[str, ...]:
        named = {mention.item for mention in self.mentions if mention.item}
        return tuple(sorted(named | {by.item for by in self.assignment.stratify_by}))

    @property
    def task_count(self) -> int:
        """How many tasks a participant gets, unless rules leave fewer."""
        return self.task_draw or len(self.tasks)

    @cached_property
    def most_tasks_in_a_row(self) -> int:
        """The most tasks that anyone has in one block, or in all where the tasks are in no block."""
        if not any(placed.page.holds_a_task and placed.is_in_block for placed in self.outline):
            return self.task_count
        tested = {self.factor_behind(test.key) for task in self.tasks for test in tests_in(task.when)}
        if any(factor.within and factor.name in tested for factor in self.factors):
            return self.task_count
        return math.ceil(self.task_count / len(self.block_levels))

    @cached_property
    def all_tasks(self) -> list[Task]:
        """The scored tasks, and then those for practice."""
        return [*self.tasks, *self.practice_tasks]

    @property
    def practice_tasks(self) -> list[Task]:
        return [page.task for page in self.all_pages if page.kind == "practice"]

    @cached_property
    def task(self) -> dict[str, Task]:
        """Each task by its id, practice included."""
        return {task.id: task for task in self.all_tasks}

    @cached_property
    def question(self) -> dict[str, Question]:
        """Each question of the bank by its id."""
        return {question.id: question for question in self.questions}

    @cached_property
    def library(self) -> Library:
        """The passages of all questions, which is what a participant searches."""
        return Library(passage for question in self.questions for passage in question.passages)

    @property
    def questions_page(self) -> QuestionsPage | None:
        return next((page for page in self.all_pages if page.kind == "questions"), None)

    @property
    def questionnaires(self) -> list[Questionnaire]:
        """The questionnaires that have a page of their own, outside any block."""
        return self._questionnaires_on_pages(in_block=False)

    @property
    def block_questionnaires(self) -> list[Questionnaire]:
        """The questionnaires that every block asks."""
        return self._questionnaires_on_pages(in_block=True)

    def _questionnaires_on_pages(self, in_block: bool) -> list[Questionnaire]:
        pages = (placed.page for placed in self.outline if placed.is_in_block == in_block)
        return [page.questionnaire for page in pages if isinstance(page, QuestionnairePage)]

    @property
    def trial_questionnaires(self) -> list[Questionnaire]:
        """The questionnaires that every trial asks."""
        return [self.plan_questions, self.execution_questions]

    @property
    def all_questionnaires(self) -> list[Questionnaire]:
        return [*self.trial_questionnaires, *self.questionnaires, *self.block_questionnaires]

    @cached_property
    def item(self) -> dict[str, Item]:
        """Each item by its id, for rules and pipes. They may not name an id that two items have."""
        return {item.id: item for questionnaire in self.all_questionnaires for item in questionnaire.items}

    def without_exits(self) -> Self:
        """The study without its completion codes and exit addresses, with which anyone could claim pay.

        The ids that tie it to its studies at Prolific go too.
        """
        return self.but(
            endings=self.endings.without_exits(),
            pages=tuple(page.without_exits() for page in self.pages),
            recruiting=self.recruiting.without_prolific_ids(),
        )

    @cached_property
    def comprehension_checks(self) -> set[str]:
        """The ids of the items that check comprehension."""
        items = (item for questionnaire in self.all_questionnaires for item in questionnaire.items)
        return {item.id for item in items if item.check == "comprehension"}


def cell_name(levels: Iterable[str]) -> str:
    return "-".join(levels) or "all"


def cell_names(levels_by_factor: Iterable[Iterable[str]]) -> set[str]:
    """The cells that factors with these levels would have, as far as a study can have so many."""
    combinations = itertools.islice(itertools.product(*levels_by_factor), MAX_COMBINATIONS)
    return {cell_name(levels) for levels in combinations}


def _faults(study: Study) -> Iterator[str | FaultAt]:
    """The rules that a study breaks. Take only the first, since a later check may rely on an earlier one."""
    yield from _factor_faults(study)
    yield from _cell_faults(study)
    yield from page_faults(study)
    yield from _content_faults(study)
    yield from mention_faults(study)
    for settings in study.all_settings:
        yield from _settings_faults(study, settings)
    for questionnaire in study.trial_questionnaires:
        for item in questionnaire.items:
            if item.check in ("comprehension", "screening"):
                yield f"item {item.id}: a {item.check} check belongs on a questionnaire page"


def _factor_faults(study: Study) -> Iterator[str]:
    if math.prod(len(factor.levels) for factor in study.factors) > MAX_COMBINATIONS:
        yield f"factors: the levels combine in more than {MAX_COMBINATIONS} ways"
    for one, other in itertools.combinations(study.factors, 2):
        if shared := one.setting_names & other.setting_names:
            yield f"factors: {one.name} and {other.name} both set {min(shared)}"
    if _has_repeats([factor.name for factor in study.factors]):
        yield "factors: two factors have the same name"


def _cell_faults(study: Study) -> Iterator[str]:
    if len(study.grid) < math.prod(len(factor.levels) for factor in study.between_factors):
        yield "factors: two cells would have the same name; rename a level that has a hyphen"
    named_cells = {*study.targets, *study.left_out, *study.pay.per_cell}
    if unknown := named_cells - set(study.grid):
        yield f"there is no cell {min(unknown)}; the cells are {', '.join(study.grid)}"
    if not study.cells:
        yield "left_out: at least one cell must stay in"
    has_target = [study.target_for(cell) is not None for cell in study.cells]
    if any(has_target) and not all(has_target):
        yield "targets: give every cell a target, or none"


def _content_faults(study: Study) -> Iterator[str]:
    page_kinds: list[str] = [page.kind for page in study.all_pages]
    if page_kinds[-1] == "break":
        yield "pages: a break needs a page after it"
    if fault := bank_fault(study.questions):
        yield f"questions: {fault}"
    for kind in ("questions", "comparisons"):
        if page_kinds.count(kind) > 1:
            yield f"pages: only one page can be of kind {kind}"
    if _has_repeats([questionnaire.id for questionnaire in study.all_questionnaires]):
        yield "pages: two questionnaires have the same id"
    if any(task.open for task in study.practice_tasks):
        yield "pages: a practice task needs a fixed plan, so it cannot be open"
    if _has_repeats([task.id for task in study.all_tasks]):
        yield "tasks: two tasks have the same id"
    if study.tasks and len(study.within) > study.task_count:
        yield "factors: there are fewer tasks than within-participant levels"


def _settings_faults(study: Study, settings: Settings) -> Iterator[str]:
    for reason in (*clashes(settings), *clashes_with_tasks(settings, study.tasks)):
        yield f"settings: {reason}"
    if not settings.assistant_abilities.writes_plans and any(task.open for task in study.tasks):
        yield "tasks: an open task needs assistant llm in every cell"


def _has_repeats(names: Sequence[str]) -> bool:
    return len(set(names)) < len(names)
