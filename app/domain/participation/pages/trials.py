"""The pages that hold a trial: practice, and the study's tasks.

The trial's own rules are in `domain/trial`. This adds the questions about its plan and its result.
"""

from collections.abc import Iterator, Mapping
from datetime import datetime
from functools import lru_cache
from itertools import islice
from random import Random
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, PositiveInt

from app.domain.commands import Command
from app.domain.conditions import with_rules_read
from app.domain.events import Event, ImpossibleEvent
from app.domain.participation.answering import (
    SubmitAnswers,
    attention_failures,
    sample_answers,
    submitted,
)
from app.domain.participation.asking import Asking
from app.domain.participation.page import DecideContext, FollowContext, Page
from app.domain.participation.progress import Progress
from app.domain.participation.route_page import RoutePage
from app.domain.participation.route_so_far import RouteSoFar
from app.domain.questionnaires.items.choice import ChoiceItem
from app.domain.questionnaires.items.entries import Option
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.presentation import shown_name
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.tasks.task import Task
from app.domain.trial import machine
from app.domain.trial.events import TrialAnswered, TrialStarted
from app.domain.trial.feature import AddedQuestion, Log, Subject
from app.domain.trial.features import active_features
from app.domain.trial.setup import Setup, SplitExercise
from app.domain.trial.stages import AT_QUESTIONS, Stage
from app.domain.trial.state import Trial
from app.domain.values import Answers


class TrialPage(Page):
    """What practice and the study's tasks share."""

    template = "trial"
    state = machine.WholeTrial
    events = machine.EVENTS
    commands = (SubmitAnswers, *machine.COMMANDS)
    weight = 3

    def decide(
        self, page: RoutePage, progress: Progress, command: Command, context: DecideContext
    ) -> list[Event]:
        trial = _trial_in(progress)
        if trial.stage in AT_QUESTIONS and isinstance(command, SubmitAnswers):
            return _answer(page, progress, trial, command.typed)
        return machine.decide(setup_of(page, context.now), trial, command, Log(progress.seq, context.recall))

    def next_event(self, page: RoutePage, progress: Progress, context: FollowContext) -> Event | None:
        if trial := progress.state_of(machine.WholeTrial):
            return machine.follow(setup_of(page, context.now), trial)
        return machine.first_event(setup_of(page), progress.seed, context.writing_actions(page.task))

    @classmethod
    def apply(cls, progress: Progress, event: Event) -> Trial:
        if isinstance(event, TrialStarted):
            return machine.start(event)
        if trial := progress.state_of(machine.WholeTrial):
            return machine.apply(trial, event)
        raise ImpossibleEvent(event)

    def heading(self, page: RoutePage) -> str:
        return page.task.title

    def asking(self, page: RoutePage, progress: Progress) -> Asking | None:
        """The questions that the trial asks now, if it is at its questions."""
        trial = _trial_in(progress)
        return _asking(page, trial, progress.seed) if trial.stage in AT_QUESTIONS else None

    def view(self, page: RoutePage, progress: Progress, now: datetime) -> Asking | None:
        return self.asking(page, progress)

    def sample_answer(self, page: RoutePage, progress: Progress, rng: Random) -> Command:
        trial = _trial_in(progress)
        if trial.stage in AT_QUESTIONS:
            return sample_answers(_asking(page, trial, progress.seed), rng)
        return machine.sample_answer(setup_of(page), trial)


class PracticePage(TrialPage):
    label = "Practice task"
    leads_in = True

    kind: Literal["practice"] = Field(
        "practice", description="A task with hints, on its fixed plan, to learn the controls"
    )
    task: Annotated[Task, AfterValidator(with_rules_read)] = Field(description="The task to practise on")
    split_exercise: SplitExercise | None = Field(None, description="For participants who edit plans")

    def lay_out(self, route: RouteSoFar) -> Iterator[RoutePage]:
        yield RoutePage(route.study, self, "practice", route.levels[:1], task_id=self.task.id)


class TasksPage(TrialPage):
    label = "The tasks"
    holds_a_task = True
    may_be_shuffled = False

    kind: Literal["tasks"] = Field("tasks", description="The place where the study's tasks come")
    count: PositiveInt | None = Field(
        None, description="How many of the tasks come here. All the rest, if empty"
    )

    def lay_out(self, route: RouteSoFar) -> Iterator[RoutePage]:
        """As many pages as anyone gets. Those for which this participant has no task are vacant."""
        study = route.study
        earlier = sum(page.definition.holds_a_task and page.block == route.block for page in route.pages)
        for index in islice(range(earlier, study.most_tasks_in_a_row), self.count):
            spot = f"task {index + 1}"
            if index >= len(route.slots):
                yield RoutePage(study, self, spot, route.levels, is_vacant=True)
                continue
            slot = route.slots[index]
            rule = study.task[slot.task].when
            levels = (route.levels[index],)
            yield RoutePage(study, self, spot, levels, task_id=slot.task, rules=(rule,) if rule else ())


def setup_of(page: RoutePage, now: datetime | None = None) -> Setup:
    """What the rules of this page's trial may know of the study."""
    exercise = page.definition.split_exercise if isinstance(page.definition, PracticePage) else None
    if exercise and page.study.has_pipes:
        exercise = exercise.but(hint=page.fill(exercise.hint))
    return Setup(page.task, page.settings, page.levels[0], page.position, page.study.accuracy, exercise, now)


def questions(page: RoutePage, trial: Trial) -> Questionnaire:
    """The title, the intro and the first items of what this trial asks now, before any is answered."""
    asking = _asking(page, trial, seed=0)
    title, intro = page.fill((asking.questionnaire.title, asking.questionnaire.intro))
    items = (*asking.added, *page.asked(asking.questionnaire.items))
    return asking.questionnaire.but(title=title, intro=intro, items=items)


def _asking(page: RoutePage, trial: Trial, seed: int) -> Asking:
    """The questions that this trial asks now: first those of its designs of oversight, then the study's."""
    about: Subject = "plan" if trial.stage is Stage.PLAN_QUESTIONS else "result"
    questionnaire = page.study.plan_questions if about == "plan" else page.study.execution_questions
    setup = setup_of(page)
    added = [
        _as_item(question)
        for feature in active_features(page.settings)
        for question in feature.added_questions(setup, trial, about)
    ]
    return Asking(page, questionnaire, seed, [*added, *_checks_missed(page, trial)])


def _stopped_before_plan_questions(trial: Trial) -> bool:
    return trial.finish == "participant" and not trial.execution_began


def _checks_missed(page: RoutePage, trial: Trial) -> list[Item]:
    """Stop is no way around an attention check, so those among the plan questions then come at the end."""
    if not _stopped_before_plan_questions(trial):
        return []
    return [check for item in page.asked(page.study.plan_questions.items) if (check := item.attention_check)]


@lru_cache(maxsize=1024)
def _as_item(question: AddedQuestion) -> Item:
    options = tuple(Option(value=value, label=label).but(label=label) for value, label in question.options)
    item = ChoiceItem(id="question", text=question.text, options=options)
    # Its id is one that no study may use, and validation would make plain text of its phrases.
    return item.but(id=question.id, text=question.text, options=options)


def _trial_in(progress: Progress) -> Trial:
    trial = progress.state_of(machine.WholeTrial)
    assert trial
    return trial


def _plan_questions_missed(page: RoutePage, trial: Trial) -> Answers:
    """A trial that began without a plan, or was stopped in planning, has asked nothing about one."""
    if trial.initial_plan.steps and not _stopped_before_plan_questions(trial):
        return {}
    asked = {item.id for item in _checks_missed(page, trial)}
    items = page.study.plan_questions.items
    return {shown_name(item.id): int(item.id in asked) for item in items if item.is_conditional}


def _answer(page: RoutePage, progress: Progress, trial: Trial, typed: Mapping[str, str]) -> list[Event]:
    """Attention checks do not count in practice."""
    given = submitted(_asking(page, trial, progress.seed), typed)
    answered = TrialAnswered(
        about="plan" if trial.stage is Stage.PLAN_QUESTIONS else "execution",
        answers=given.answers,
        failed=given.failed_ids,
        presentation=given.presentation | _plan_questions_missed(page, trial),
    )
    if trial.is_practice:
        return [answered]
    return [answered, *attention_failures(page, progress, given.failed)]
