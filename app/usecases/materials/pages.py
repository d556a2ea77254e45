"""Lists every page that anyone in some cells could meet, in the order of the study file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from app.domain.base import Refused
from app.domain.faults import Location
from app.domain.participation.pages.comparisons import ComparisonsPage
from app.domain.participation.pages.questions import QuestionsPage
from app.domain.participation.pages.sitting_break import BreakPage
from app.domain.participation.pages.stimuli import StimuliPage
from app.domain.participation.pages.trials import PracticePage, TasksPage, TrialPage
from app.domain.participation.progress import Progress
from app.domain.participation.route import route
from app.domain.participation.route_page import RoutePage
from app.domain.study.definition import Study
from app.domain.study.outline import PlacedPage
from app.domain.study.schedule import Place, schedule, tasks_in
from app.domain.values import Levels
from app.usecases.materials.printed_page import PrintedPage
from app.usecases.materials.secrecy import with_exit_hidden

# In one file. Each counts once for every cell and every within-participant level that has it.
MOST_TASKS = 400
MOST_OTHER_PAGES = 5_000
HOW_TO_SHORTEN = "Print some cells at a time, or only the first few tasks, stimuli and questions."


@dataclass(frozen=True)
class Excerpt:
    """Which part of a study is printed. By default, all of it."""

    cells: tuple[str, ...] = ()
    # So many of each page's tasks, stimuli or questions.
    first: int | None = None

    def cells_of(self, study: Study) -> list[str]:
        if unknown := [cell for cell in self.cells if cell not in study.cells]:
            some = ", ".join(islice(study.cells, 16))
            raise Refused(f"There is no cell “{unknown[0][:200]}”. The cells include {some}.")
        return [cell for cell in study.cells if cell in self.cells or not self.cells]


def pages_to_print(study: Study, excerpt: Excerpt) -> list[tuple[str, PrintedPage]]:
    """Each page with its cell. It refuses as soon as there are too many."""
    cells = [_Cell(study, name, excerpt.first) for name in excerpt.cells_of(study)]
    found: list[tuple[str, PrintedPage]] = []
    tasks = 0
    for placed in study.outline:
        for cell in cells:
            for page in cell.pages_at(placed):
                found.append((cell.name, page))
                tasks += isinstance(page.definition, TrialPage)
                if tasks > MOST_TASKS or len(found) - tasks > MOST_OTHER_PAGES:
                    raise Refused(
                        f"One file of materials holds {MOST_TASKS} tasks and {MOST_OTHER_PAGES:,} other"
                        f" pages, counted once in each condition, and this has more. {HOW_TO_SHORTEN}"
                    )
    return found


@dataclass(frozen=True)
class _Cell:
    study: Study
    name: str
    first: int | None

    @cached_property
    def _on_route(self) -> dict[Location, list[RoutePage]]:
        """A route with every page of every group. It leaves out the stimuli, which may be thousands."""
        study = self.study
        someone = Progress(
            levels=study.cells[self.name],
            schedule=schedule(study, Place(self.name, 0, 0), seed=0),
            blocks=tuple(study.block_levels) if study.block_factors else (),
        )
        found: dict[Location, list[RoutePage]] = {}
        for page in route(study.but(stimuli=()), someone):
            found.setdefault(page.location, []).append(page)
        return found

    @cached_property
    def _conditions(self) -> list[Levels]:
        return [self.study.cells[self.name] | within for within in self.study.within]

    def pages_at(self, placed: PlacedPage) -> Iterator[PrintedPage]:
        if placed.page.inner_pages:
            return
        blank = PrintedPage(
            self.study,
            placed.page,
            placed.name,
            tuple(self._conditions),
            location=placed.location,
            rules=tuple(placed.rules),
        )
        yield from (page for page in self._candidates(blank) if all(map(page.applies, page.rules)))

    def _candidates(self, blank: PrintedPage) -> Iterator[PrintedPage]:
        match blank.definition:
            case TasksPage():
                return self._tasks(blank)
            case StimuliPage() as definition:
                return self._stimuli(replace(blank, definition=definition.but(shuffle_options=False)))
            case QuestionsPage() as definition:
                return self._questions(blank, definition)
            case ComparisonsPage():
                return self._comparisons(blank)
            case BreakPage() as definition:
                return self._single(replace(blank, definition=with_exit_hidden(definition)))
        return self._single(replace(blank, definition=blank.definition.without_exits()))

    def _single(self, blank: PrintedPage) -> Iterator[PrintedPage]:
        """Once in each block, and under each level of the task that it may stand beside."""
        for laid in self._on_route[blank.location]:
            page = replace(
                blank, position=laid.position, task_id=laid.task_id, route=laid.route, number=laid.number
            )
            of_block = self.study.block_levels[laid.block - 1] if laid.block else {}
            conditions = [levels for levels in self._conditions if of_block.items() <= levels.items()]
            page = replace(page, block=laid.block, levels=tuple(conditions))
            if laid.takes_its_tasks_levels or isinstance(blank.definition, PracticePage):
                yield from _under_each_level(page)
            else:
                yield page

    def _tasks(self, blank: PrintedPage) -> Iterator[PrintedPage]:
        """Any task can come at any page of tasks, so the first such page that this cell meets has all."""
        earlier = (one for one in self.study.outline if isinstance(one.page, TasksPage))
        for placed in earlier:
            if placed.location == blank.location:
                break
            if not placed.rules:
                return
        tasks = tasks_in(self.study, self.name)
        count = min(self.study.task_count, len(tasks))
        for index, task in enumerate(tasks[: self.first]):
            rules = (*blank.rules, task.when) if task.when else blank.rules
            page = replace(blank, task_id=task.id, position=index % count + 1, count=count, rules=rules)
            yield from _under_each_level(page)

    def _stimuli(self, blank: PrintedPage) -> Iterator[PrintedPage]:
        pool = self.study.stimulus_pools[blank.location]
        for index, stimulus in enumerate(pool.stimuli[: self.first] if pool.places else ()):
            position = index % pool.places + 1
            yield from _under_each_level(
                replace(blank, stimulus_id=stimulus.id, position=position, count=pool.places)
            )

    def _questions(self, blank: PrintedPage, definition: QuestionsPage) -> Iterator[PrintedPage]:
        usable = [question for question in self.study.questions if len(question.plans) > 1]
        count = min(definition.count or len(usable), len(usable))
        for index, question in enumerate(usable[: self.first]):
            page = replace(blank, question_id=question.id, position=index % count + 1, count=count)
            if definition.compare:
                yield replace(page, definition=ComparisonsPage())
            if definition.follow:
                yield page

    def _comparisons(self, blank: PrintedPage) -> Iterator[PrintedPage]:
        tasks = [task for task in tasks_in(self.study, self.name) if task.rival_plans]
        for position, task in enumerate(tasks[: self.first], 1):
            yield replace(blank, task_id=task.id, position=position, count=len(tasks))


def _under_each_level(page: PrintedPage) -> Sequence[PrintedPage]:
    return [replace(page, levels=(levels,)) for levels in page.levels]
