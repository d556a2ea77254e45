"""The untouched paths of a study: each task in each cell, as it goes for someone who accepts everything."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from app.assistant.faults import fault_in
from app.domain.base import Refused
from app.domain.events import Event, PageFinished
from app.domain.participation.facts import Facts
from app.domain.participation.pages.trials import PracticePage, TasksPage, setup_of
from app.domain.participation.route_page import RoutePage
from app.domain.participation.state import State
from app.domain.study.definition import Study
from app.domain.study.labels import cell_label
from app.domain.study.pins import Pin, why_always_live
from app.domain.tasks.errors import PlantedError
from app.domain.tasks.scoring import Reasons, explain
from app.domain.trial import machine
from app.domain.trial.attempts import Attempt
from app.domain.trial.events import ActionPredicted, CandidatesTried, Reply, TrialAnswered, TrialScored
from app.domain.trial.feature import Log
from app.domain.trial.features.outcome_feedback import OutcomeStage
from app.domain.trial.features.planted_errors.choosing import ErrorSettings, eligible
from app.domain.trial.stages import AT_QUESTIONS, Awaits, Stage
from app.domain.trial.state import Trial
from app.storage.tables import now
from app.usecases.participation.driver import Driver
from app.usecases.participation.pinned_questions import Question, reply_from, shared_question
from app.usecases.simulation import scorer, serving
from app.usecases.simulation.worlds import Worlds

MAX_WAYS = 2_000
_MUST_EDIT = "People have to edit the plan, as in a split exercise."


class Way(NamedTuple):
    """A task with all that decides its course, and the labels of the cells that can meet it so."""

    page: RoutePage
    error: PlantedError | None
    cells: list[str]


@dataclass(frozen=True)
class Asker(Driver):
    """A trial that awaits the assistant, outside any participant's route."""

    own_page: RoutePage

    @cached_property
    def page(self) -> RoutePage:
        return self.own_page


@dataclass
class Exchange:
    """A question on a path, and its reply."""

    asker: Asker
    question: Question
    pin: Pin
    event: Reply
    # What became of the suggestions in it, with any error that was planted.
    attempts: list[Attempt] = field(default_factory=list)


@dataclass
class Path:
    way: Way
    exchanges: list[Exchange] = field(default_factory=list)
    # The trial where the path ends.
    trial: Trial | None = None
    # What its final world holds, once that is scored.
    facts: tuple[str, ...] = ()
    # It ends at a question that has no reply yet.
    is_cut_short: bool = False
    # Why every answer is live from its end on, if that is so.
    live_because: str | None = None
    # It came to a screen on which people decide something.
    has_choices: bool = False

    @property
    def task_id(self) -> str:
        return self.way.page.task_id

    @property
    def faults(self) -> list[str]:
        """What is wrong with each of its unusable replies."""
        return [fault for exchange in self.exchanges if (fault := fault_in(exchange.event))]


Replier = Callable[[Asker, Question], Pin | None]


def ways(study: Study, task_id: str | None = None) -> list[Way]:
    """The different ways in which people with pinned answers can meet the study's tasks, or one of them."""
    found: dict[object, Way] = {}
    for page in _pages(study):
        if task_id not in (None, page.task_id):
            continue
        task = page.task
        course = (task.id, page.settings.model_dump_json(), task.request, task.plan, repr(task.messages))
        cell = cell_label(study.factors, page.levels[0])
        for error in _errors(page):
            found.setdefault((course, repr(error)), Way(page, error, [])).cells.append(cell)
        if len(found) > MAX_WAYS:
            raise Refused(f"The tasks, cells and planted errors make more than {MAX_WAYS:,} paths to record.")
    return list(found.values())


def paths(worlds: Worlds, study: Study, replies: Mapping[str, Pin], task_id: str | None = None) -> list[Path]:
    """The paths, as far as these replies lead. Cells that get the same replies share one."""
    merged: dict[object, Path] = {}
    for way in ways(study, task_id):
        path = walk(worlds, way, lambda _, question: replies.get(question.id))
        asked = tuple(exchange.question.id for exchange in path.exchanges)
        same = merged.setdefault(
            (path.task_id, repr(way.error), asked, path.is_cut_short, path.live_because), path
        )
        if same is not path:
            same.way.cells.extend(way.cells)
            same.has_choices |= path.has_choices
    return list(merged.values())


def walk(worlds: Worlds, way: Way, reply_to: Replier) -> Path:
    """Runs the trial's own machine, accepting all that the assistant offers."""
    page, path = way.page, Path(way)
    as_written = page.study.task[page.task_id], page.study.settings_for(page.levels[0])
    path.live_because = why_always_live(*as_written)
    if path.live_because:
        return path
    setup = setup_of(page, now())
    started = machine.first_event(setup, 0, worlds.writing(page.task)).but(error=way.error)
    log: list[Event] = [started]
    trial = machine.start(started)
    while events := _next_events(worlds, path, trial, log, reply_to):
        if isinstance(events[-1], PageFinished):
            break
        for event in events:
            log.append(event)
            trial = machine.apply(trial, event)
            if isinstance(event, CandidatesTried) and path.exchanges:
                path.exchanges[-1].attempts = [node.attempt for node in event.nodes]
            if isinstance(event, TrialScored):
                path.facts = event.facts
        if trial.touched:
            path.live_because = _MUST_EDIT
            break
    for exchange in path.exchanges:
        if isinstance(exchange.event, ActionPredicted):
            exchange.attempts = [trial.attempts[len(exchange.asker.trial.attempts)]]
    path.trial = trial
    return path


def why_wrong(worlds: Worlds, path: Path) -> Reasons | None:
    """How a path differs from the task's answer key, if its outcome is wrong."""
    page, trial = path.way.page, path.trial
    if not (trial and trial.scores) or trial.scores.is_right_by(page.study.accuracy):
        return None
    return explain(*scorer.judged(worlds, page.task, trial), path.facts)


def _next_events(
    worlds: Worlds, path: Path, trial: Trial, log: list[Event], reply_to: Replier
) -> list[Event]:
    """What happens next, or nothing where the path ends."""
    page = path.way.page
    setup = setup_of(page, now())
    if following := machine.follow(setup, trial):
        return [following]
    if trial.awaits is Awaits.WORLD:
        return [serving.serve(worlds, setup, trial)]
    if trial.awaits is Awaits.ASSISTANT:
        return _assistants_turn(
            Asker(worlds, page.study, State().but(page_state=trial), page), path, reply_to
        )
    if trial.stage in AT_QUESTIONS:
        is_about_plan = trial.stage is Stage.PLAN_QUESTIONS
        return [TrialAnswered(about="plan" if is_about_plan else "execution", answers={}, failed=())]
    path.has_choices |= trial.stage is not OutcomeStage.OUTCOME
    try:
        command = machine.sample_answer(setup, trial)
        return machine.decide(setup, trial, command, Log(len(log), lambda seq: log[seq - 1]))
    except Refused:
        path.live_because = _MUST_EDIT
        return []


def _assistants_turn(asker: Asker, path: Path, reply_to: Replier) -> list[Event]:
    if foreseen := asker.answer_without_model():
        return [foreseen]
    question = shared_question(asker)
    assert question
    pin = reply_to(asker, question)
    if not pin:
        path.is_cut_short = True
        return []
    event = reply_from(asker, pin).but(llm_call=len(path.exchanges) + 1)
    path.exchanges.append(Exchange(asker, question, pin, event))
    return [event]


def _pages(study: Study) -> Iterator[RoutePage]:
    """Each task's page, under each combination of levels that has pinned answers and may get the task."""
    pinned = [levels for levels in study.all_levels if study.settings_for(levels).pins_answers]
    for placed in study.outline:
        if isinstance(placed.page, PracticePage):
            page = RoutePage(study, placed.page, "practice", (), task_id=placed.page.task.id)
            for levels in pinned:
                if all(Facts(study, levels, page.task_id).allow(rule) is not False for rule in placed.rules):
                    yield replace(page, levels=(levels,))
    for task in study.tasks:
        for levels in pinned:
            if Facts(study, levels, task.id).allow(task.when) is not False:
                yield RoutePage(study, TasksPage(), "task", (levels,), position=1, task_id=task.id)


def _errors(page: RoutePage) -> list[PlantedError | None]:
    """Each error that a trial on this page can draw, and None if it can go without."""
    own = page.settings.of(ErrorSettings)
    is_sure = not own.chosen_trials or page.task_id in own.chosen_trials
    is_possible = is_sure or any(name.isdigit() for name in own.chosen_trials)
    errors = eligible(page.task, page.settings) if page.position and is_possible and own.error_rate else []
    if errors and is_sure and own.error_rate == 1:
        return [*errors]
    return [None, *errors]
