"""A study as data: its factors, settings, pages, tasks and exclusion rules."""

import math
from collections.abc import Mapping
from functools import cached_property
from operator import not_
from typing import Annotated, Any, Literal, Self, cast

from pydantic import AfterValidator, Field, PositiveInt, ValidationInfo, field_validator, model_validator

from app.domain.base import STORED, Authored
from app.domain.conditions import tests_in, with_rules_read
from app.domain.faults import Location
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
from app.domain.participation.pages.sitting_break import BreakPage
from app.domain.participation.recruiting import Endings, Recruiting
from app.domain.piping import PIPE_START
from app.domain.question_tasks.passages import Library
from app.domain.question_tasks.question import Question
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.settings import Settings
from app.domain.stimuli.stimulus import Stimulus
from app.domain.study.factors import Factor, cell_name, level_combinations
from app.domain.study.hypotheses.declaration import MAX_HYPOTHESES, Hypothesis
from app.domain.study.outline import PlacedPage, placed_pages
from app.domain.study.pins import MAX_PINS, Pin
from app.domain.study.rubrics.declaration import MAX_RUBRICS, Rubric
from app.domain.study.rules import faults
from app.domain.study.spending import Spending
from app.domain.study.stimulus_pools import Pool, pools
from app.domain.study.strata import Assignment
from app.domain.tasks.scoring import Accuracy
from app.domain.tasks.services.declaration import Services
from app.domain.tasks.task import Task
from app.domain.upcasting import upcast_study
from app.domain.value_labels import Labels
from app.domain.values import AnyCase, Levels, OneLine, Prose

MAX_TASKS = 100
# The CHI 2025 study shared .05 among its four hypotheses.
ALPHA = 0.0125


class Study(Authored):
    """All that a study file says. A version is one of these, stored and hashed."""

    format: int = Field(1, ge=1, le=1, description="The version of the file's format. Leave it out")
    title: OneLine = Field(description="The study's name, as participants see it")
    consent: Prose = Field(description="What people read and agree to before they begin. Markdown")
    debrief: Prose | None = Field(None, description="It follows the ending of anyone who took part. Markdown")
    language: LanguageCode = Field(
        "en", description="The language of all that Planlab itself shows to participants, as a code like de"
    )
    phrases: OwnPhrases = Field(
        default_factory=dict,
        description="Your own words for any of Planlab's phrases, each under its English wording",
    )
    logo: MediaName | None = Field(None, description="A picture for the top of every page")
    accent: Colour | None = Field(
        None, title="Accent colour", description="The colour of buttons and links, like #00695c"
    )
    media: Media = Field(
        default_factory=dict,
        description="By its name, the stored file of each picture, sound or video. Planlab fills this in",
    )
    factors: tuple[Factor, ...] = Field(
        (),
        description="What the study varies. The factors that vary between participants combine into its"
        " cells",
    )
    target: PositiveInt | None = Field(
        None, description="The people wanted in each cell. Once all have theirs, the study is full"
    )
    targets: dict[str, PositiveInt] = Field(
        default_factory=dict,
        description="By a cell's name, the people wanted there, where that differs from the target",
    )
    left_out: tuple[str, ...] = Field((), description="The names of cells that nobody is assigned to")
    assignment: Assignment = Field(
        Assignment(), description="When people get their cell, and by which answers the cells are balanced"
    )
    idle_minutes: float = Field(
        30,
        gt=0,
        le=100_000,
        title="Minutes until an idle place is given away",
        description="After so long without a click, someone else can take a participant's place",
    )
    settings: Settings = Field(
        Settings(), description="The settings that hold in every cell, unless a factor's level changes them"
    )
    pages: tuple[AnyPage, ...] = Field(
        min_length=1, description="What participants meet after consent, in this order"
    )
    services: Services = Field(
        (), exclude_if=not_, description="Simulated services of your own, made from tables"
    )
    tasks: tuple[Annotated[Task, AfterValidator(with_rules_read)], ...] = Field(
        (),
        max_length=MAX_TASKS,
        description="The tasks that people do with the assistant. A page of the kind tasks says where"
        " they come",
    )
    task_order: Annotated[
        Literal["latin", "random", "fixed"],
        AnyCase,
        Labels(latin="Counterbalanced (Latin square)", random="Random for each person", fixed="As listed"),
    ] = Field(
        "latin",
        title="Order of the tasks",
        description="A balanced Latin square puts each task in each position equally often",
    )
    task_draw: PositiveInt | None = Field(
        None, title="Tasks per person", description="Each person gets so many of the tasks. All, if empty"
    )
    questions: tuple[Question, ...] = Field(
        (), description="The bank of questions for pages of the kind questions"
    )
    stimuli: tuple[Stimulus, ...] = Field(
        (),
        exclude_if=not_,
        description="Questions with advice, and recorded runs, for pages of the kind stimuli",
    )
    plan_questions: Questionnaire = Field(
        Questionnaire(id="plan", title="About the plan"),
        description="Asked in each task, about its plan. An item named trust_p gives calibrated trust",
    )
    execution_questions: Questionnaire = Field(
        Questionnaire(id="execution", title="About the result"),
        description="Asked in each task, about its result. An item named trust_e gives calibrated trust",
    )
    accuracy: Annotated[
        Accuracy,
        AnyCase,
        Labels(
            acc_e="The end result is right",
            acc_e_ordered="The right actions ran in the right order, and no others",
        ),
    ] = Field(
        "acc_e",
        title="What counts as a right outcome",
        description="Calibrated trust and bonuses are judged against this",
    )
    exclusions: Exclusions = Field(
        Exclusions(),
        description="Who is left out of the analysis. This sets the column included in the export",
    )
    alpha: float = Field(
        ALPHA, gt=0, lt=1, title="Significance level", description="The alpha of every test in the report"
    )
    rubrics: tuple[Rubric, ...] = Field(
        (),
        max_length=MAX_RUBRICS,
        exclude_if=not_,
        description="Which free texts raters judge, and on which levels or codes",
    )
    hypotheses: tuple[Hypothesis, ...] = Field(
        (), max_length=MAX_HYPOTHESES, exclude_if=not_, description="What the report tests"
    )
    correction: Annotated[
        Literal["holm", "none"], AnyCase, Labels(holm="Holm's correction", none="No correction")
    ] = Field(
        "holm",
        exclude_if=lambda correction: correction == "holm",
        title="Correction for several hypotheses",
        description="No correction suits an alpha that is already shared among them",
    )
    compare_with: Annotated[Literal["he-2025"], Labels(**{"he-2025": "He and others (2025)"})] | None = Field(
        None, description="The paper with whose method the report compares this study's", exclude_if=not_
    )
    end_after_attention_failures: PositiveInt | None = Field(
        2,
        title="Failed attention checks that end the study",
        description="Prolific allows a rejection only after two. If empty, nobody is sent away",
    )
    record_focus: bool = Field(
        False,
        title="Record switches to other windows",
        description="When participants leave the study's window, and for how long",
    )
    record_paste: bool = Field(
        False, title="Record pasting", description="How much text participants paste, but not what"
    )
    outage_minutes: float = Field(
        2,
        ge=0,
        le=600,
        title="Minutes to wait for a model that is down",
        description="After so long, a participant may stop with a technical failure",
    )
    recruiting: Recruiting = Field(
        Recruiting(), description="Where participants come from, and who may enter"
    )
    endings: Endings = Field(
        Endings.model_validate({}),
        description="What the last page says, for each way in which a participation can end",
    )
    pay: Pay = Field(Pay(), description="The rates of bonuses. The recruiter handles base pay")
    spending: Spending = Field(Spending(), description="Caps on the study's use of the model")
    pins: tuple[Pin, ...] = Field(
        (),
        max_length=MAX_PINS,
        exclude_if=not_,
        description="The model's replies that were recorded in advance. Pinning fills this in",
    )

    @model_validator(mode="before")
    @classmethod
    def _upcast(cls, data: Any, info: ValidationInfo) -> Any:
        return upcast_study(data) if info.context == STORED else data

    @field_validator("tasks")
    @classmethod
    def _with_their_services(cls, tasks: tuple[Task, ...], info: ValidationInfo) -> tuple[Task, ...]:
        return tuple(task.among(info.data.get("services", ())) for task in tasks)

    def check_rules(self) -> None:
        if fault := next(faults(self), None):
            raise fault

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
        return {cell_name(levels.values()): levels for levels in level_combinations(self.between_factors)}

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
        return level_combinations([factor for factor in self.factors if factor.within])

    @cached_property
    def block_factors(self) -> tuple[str, ...]:
        """The names of the factors for whose levels the blocks repeat."""
        blocks = (placed.page for placed in self.outline if isinstance(placed.page, BlockPage))
        return next((block.factor for block in blocks), ())

    @cached_property
    def block_levels(self) -> list[Levels]:
        """The levels of each block. Without blocks, there is one entry with none."""
        return level_combinations([factor for factor in self.factors if factor.name in self.block_factors])

    @cached_property
    def levels_in_a_block(self) -> list[Levels]:
        """The combinations of the other within-participant factors' levels."""
        others = [
            factor for factor in self.factors if factor.within and factor.name not in self.block_factors
        ]
        return level_combinations(others)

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
        return self.settings.but(**changes).in_effect

    @cached_property
    def has_unassisted_trials(self) -> bool:
        """Whether anyone does a task with no assistant."""
        return any(settings.assistant_abilities.is_absent for settings in self.all_settings)

    @cached_property
    def pins_answers(self) -> bool:
        """Whether anyone gets pinned answers."""
        return any(settings.pins_answers for settings in self.all_settings)

    @cached_property
    def pin(self) -> dict[str, Pin]:
        """Each pinned reply by its question's id."""
        return {pin.id: pin for pin in self.pins}

    @property
    def all_levels(self) -> list[Levels]:
        """Each combination of all factors' levels that anyone could get."""
        return [cell | within for cell in self.cells.values() for within in self.within]

    @property
    def all_settings(self) -> list[Settings]:
        """The settings of every trial that anyone could get."""
        return [self.settings_for(levels) for levels in self.all_levels]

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
        return [page.task.among(self.services) for page in self.all_pages if page.kind == "practice"]

    @cached_property
    def task(self) -> dict[str, Task]:
        """Each task by its id, practice included."""
        return {task.id: task for task in self.all_tasks}

    @cached_property
    def question(self) -> dict[str, Question]:
        """Each question of the bank by its id."""
        return {question.id: question for question in self.questions}

    @cached_property
    def stimulus(self) -> dict[str, Stimulus]:
        """Each stimulus by its id."""
        return {stimulus.id: stimulus for stimulus in self.stimuli}

    @property
    def has_only_stimuli(self) -> bool:
        """Whether people judge stimuli, and meet no task or plan."""
        return bool(self.stimulus_pools) and not self.all_tasks and not self.questions

    @cached_property
    def stimulus_pools(self) -> dict[Location, Pool]:
        """Each page of kind stimuli with the stimuli that it draws from, by where it stands."""
        return pools(self.outline, self.stimuli, len(self.block_levels))

    @cached_property
    def library(self) -> Library:
        """The passages of all questions, which is what a participant searches."""
        return Library(passage for question in self.questions for passage in question.passages)

    @property
    def breaks(self) -> list[BreakPage]:
        """The pages that end a sitting."""
        return [page for page in self.all_pages if isinstance(page, BreakPage)]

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
    def stimulus_questionnaires(self) -> list[Questionnaire]:
        """The questionnaires that are asked with stimuli. Several pages may ask the same one."""
        asked = (pool.page.questionnaire for pool in self.stimulus_pools.values())
        return list({questionnaire.id: questionnaire for questionnaire in asked if questionnaire}.values())

    @property
    def all_questionnaires(self) -> list[Questionnaire]:
        on_pages = [*self.questionnaires, *self.block_questionnaires, *self.stimulus_questionnaires]
        return [*self.trial_questionnaires, *on_pages]

    @cached_property
    def item(self) -> dict[str, Item]:
        """Each item by its id, for rules and pipes. They may not name an id that two items have."""
        return {item.id: item for questionnaire in self.all_questionnaires for item in questionnaire.items}

    @cached_property
    def page_asking(self) -> dict[str, PlacedPage]:
        """By an item's id, the page that asks it. A trial's questions have none."""
        return {
            item.id: placed
            for placed in self.outline
            if isinstance(placed.page, QuestionnairePage)
            for item in placed.page.questionnaire.items
        }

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
