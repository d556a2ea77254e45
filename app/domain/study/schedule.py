"""What a participant's place and seed give them: their blocks, their tasks, and their order of pages."""

import math
from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING, NamedTuple

from app.domain.participation.events import Slot, StimuliDrawn
from app.domain.participation.facts import Facts
from app.domain.participation.pages.containers import GroupPage
from app.domain.participation.progress import Progress
from app.domain.participation.route import route
from app.domain.participation.route_page import RoutePage
from app.domain.participation.route_so_far import order_key
from app.domain.study.stimulus_draw import Person, draw_stimuli
from app.domain.tasks.task import Task
from app.domain.values import Levels

if TYPE_CHECKING:
    from app.domain.study.definition import Study


class Place(NamedTuple):
    """A cell, a row of the square of task orders, and a row of the square of within-participant levels."""

    cell: str
    task_order: int
    level_order: int
    stratum: str = ""


# Where someone stands who is to be assigned later.
NO_PLACE = Place("", 0, 0)


def latin_square(size: int) -> list[list[int]]:
    """A Williams design: every element takes every position, and follows every other, equally often."""
    if size == 0:
        return [[]]
    # The first row is 0, 1, size - 1, 2, size - 2, and so on.
    first = [(index + 1) // 2 if index % 2 else -(index // 2) % size for index in range(size)]
    rows = [[(element + shift) % size for element in first] for shift in range(size)]
    if size % 2 and size > 1:
        # An odd size is balanced only together with its mirror image.
        rows += [row[::-1] for row in rows]
    return rows


def task_orders(study: "Study", cell: str) -> int:
    """How many orders of the tasks are counterbalanced in this cell. The stimuli rotate along with them."""
    rows = len(latin_square(len(tasks_in(study, cell)))) if study.task_order == "latin" else 1
    return math.lcm(rows, rotations(study))


def rotations(study: "Study") -> int:
    """In how many ways the stimuli are dealt to the within-participant levels."""
    return len(study.within) if study.stimulus_pools else 1


def block_orders(study: "Study") -> int:
    """How many orders of the blocks are counterbalanced. Without blocks there is one."""
    return len(latin_square(len(study.block_levels)))


def level_orders(study: "Study") -> int:
    """Every order of the blocks goes with every order of the levels that vary inside them."""
    return block_orders(study) * len(latin_square(len(study.levels_in_a_block)))


def blocks(study: "Study", place: Place) -> tuple[Levels, ...]:
    """The levels of each of a participant's blocks. A study without blocks has none."""
    if not study.block_factors:
        return ()
    square = latin_square(len(study.block_levels))
    return tuple(study.block_levels[index] for index in square[place.level_order % len(square)])


def _level_sequence(study: "Study", place: Place) -> list[Levels]:
    """Each combination of within-participant levels, in the order in which the participant meets them."""
    row = place.level_order // block_orders(study)
    inside = [study.levels_in_a_block[index] for index in latin_square(len(study.levels_in_a_block))[row]]
    return [block | levels for block in blocks(study, place) or [{}] for levels in inside]


def tasks_in(study: "Study", cell: str) -> list[Task]:
    """The tasks that someone in this cell may get."""
    return [task for task in study.tasks if _homes(study, cell, task, study.within)]


def _homes(study: "Study", cell: str, task: Task, sequence: Sequence[Levels]) -> list[int]:
    """The indexes of the levels under which a task's rule may hold."""
    if not task.when:
        return list(range(len(sequence)))
    verdicts = (Facts(study, study.grid[cell] | levels, task.id).allow(task.when) for levels in sequence)
    return [index for index, verdict in enumerate(verdicts) if verdict is not False]


def schedule(study: "Study", place: Place, seed: int) -> tuple[Slot, ...]:
    """A participant's trials. Within-participant levels come in stretches of neighbouring tasks."""
    tasks, sequence = _in_drawn_order(study, place, seed), _level_sequence(study, place)
    homes = [_homes(study, place.cell, task, sequence) for task in tasks]
    stretch_of = _shared_out(homes, len(sequence), min(study.task_count, len(tasks)))
    rank = {
        task.id: index for index, task in enumerate(study.tasks if study.task_order == "fixed" else tasks)
    }
    ordered = sorted(stretch_of, key=lambda index: (stretch_of[index], rank[tasks[index].id]))
    return tuple(Slot(task=tasks[index].id, levels=sequence[stretch_of[index]]) for index in ordered)


def _in_drawn_order(study: "Study", place: Place, seed: int) -> list[Task]:
    """The cell's tasks. Where only some are drawn, they are the first."""
    tasks = tasks_in(study, place.cell)
    if study.task_order == "latin":
        square = latin_square(len(tasks))
        return [tasks[index] for index in square[place.task_order % len(square)]]
    if study.task_order == "random" or study.task_draw:
        Random(f"{seed}:order").shuffle(tasks)
    if study.task_order == "fixed" and study.task_draw and not any(task.when for task in tasks):
        drawn = tasks[: study.task_draw]
        return [task for task in study.tasks if task in drawn]
    return tasks


def _shared_out(homes: Sequence[Sequence[int]], stretches: int, count: int) -> dict[int, int]:
    """The stretch of each of `count` tasks, by its index. The shares are as even as their homes allow."""
    room = Counter(position * stretches // count for position in range(count))
    stretch_of: dict[int, int] = {}

    def fits(task: int, tried: set[int]) -> bool:
        """Puts a task into a home with room, if need be by moving another on."""
        for home in homes[task]:
            if room[home] > 0:
                room[home] -= 1
                stretch_of[task] = home
                return True
        for home in homes[task]:
            if home not in tried:
                tried.add(home)
                others = [other for other, stretch in stretch_of.items() if stretch == home]
                if any(fits(other, tried) for other in reversed(others)):
                    stretch_of[task] = home
                    return True
        return False

    left_over = [task for task in range(len(homes)) if len(stretch_of) == count or not fits(task, set())]
    for task in left_over[: count - len(stretch_of)]:
        sizes = Counter(stretch_of.values())
        stretch_of[task] = min(homes[task], key=lambda home: sizes[home])
    return stretch_of


def page_orders(study: "Study", seed: int) -> dict[str, tuple[int, ...]]:
    """The pages that a participant gets of each group that is shuffled or drawn from."""
    orders = {}
    for placed in study.outline:
        if isinstance(placed.page, GroupPage) and placed.page.is_random:
            for block in range(1, len(study.block_levels) + 1) if placed.is_in_block else [0]:
                key = order_key(placed.location, block)
                orders[key] = placed.page.order(Random(f"{seed}:pages:{key}"))
    return orders


def draw_questions(study: "Study", seed: int) -> tuple[str, ...]:
    """A random sample, in random order, of the questions that have plans to tell apart."""
    if not (page := study.questions_page):
        return ()
    usable = [question.id for question in study.questions if len(question.plans) > 1]
    count = min(page.count or len(usable), len(usable))
    return tuple(Random(f"{seed}:questions").sample(usable, count))


def stimuli(study: "Study", place: Place, seed: int) -> StimuliDrawn:
    return draw_stimuli(study, person_at(study, place, seed)) if study.stimulus_pools else {}


def person_at(study: "Study", place: Place, seed: int) -> Person:
    rotation = place.task_order % rotations(study)
    return Person(study.cells[place.cell], blocks(study, place), page_orders(study, seed), rotation, seed)


def someones_route(study: "Study") -> list[RoutePage]:
    """The route of someone with the most tasks, without its vacant places, for checks to look at."""
    place = Place(max(study.cells, key=lambda cell: len(tasks_in(study, cell))), 0, 0)
    someone = Progress(
        levels=study.cells[place.cell],
        schedule=schedule(study, place, 0),
        blocks=blocks(study, place),
        stimuli=stimuli(study, place, 0),
    )
    return [page for page in route(study, someone) if not page.is_vacant]
