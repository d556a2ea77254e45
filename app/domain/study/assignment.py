"""Gives a new participant a cell and an order of tasks, so that both stay balanced."""

import math
from collections import Counter
from collections.abc import Mapping
from itertools import product
from random import Random
from typing import NamedTuple

from app.domain.participation.events import Slot
from app.domain.participation.page import RoutePage
from app.domain.participation.progress import Progress
from app.domain.participation.route import route
from app.domain.study.definition import Study


class Place(NamedTuple):
    """A cell, a row of the square of task orders, and a row of the square of within-participant levels."""

    cell: str
    task_order: int
    level_order: int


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


def is_full(study: Study, taken: Mapping[Place, int]) -> bool:
    """Whether every cell has reached its target. One without a target never does."""
    filled = _count_by_cell(taken)
    return all(filled[cell] >= (study.target_for(cell) or math.inf) for cell in study.cells)


def choose_place(study: Study, taken: Mapping[Place, int], rng: Random, cell: str | None = None) -> Place:
    """A newcomer's place: in one of the cells least filled for their target, with a least-used order."""
    cell = cell or _emptiest_cell(study, taken, rng)
    task_orders: Counter[int] = Counter()
    level_orders: Counter[int] = Counter()
    for place, count in taken.items():
        if place.cell == cell:
            task_orders[place.task_order] += count
            level_orders[place.level_order] += count

    def use(place: Place) -> tuple[int, int, float]:
        of_its_orders = task_orders[place.task_order] + level_orders[place.level_order]
        return taken.get(place, 0), of_its_orders, rng.random()

    return min(_places_in(study, cell), key=use)


def _emptiest_cell(study: Study, taken: Mapping[Place, int], rng: Random) -> str:
    filled = _count_by_cell(taken)
    return min(study.cells, key=lambda cell: (filled[cell] / (study.target_for(cell) or 1), rng.random()))


def _count_by_cell(taken: Mapping[Place, int]) -> Counter[str]:
    filled: Counter[str] = Counter()
    for place, count in taken.items():
        filled[place.cell] += count
    return filled


def _places_in(study: Study, cell: str) -> list[Place]:
    task_orders = len(latin_square(len(study.tasks))) if study.task_order == "latin" else 1
    level_orders = len(latin_square(len(study.within)))
    return [Place(cell, *orders) for orders in product(range(task_orders), range(level_orders))]


def schedule(study: Study, place: Place, seed: int) -> tuple[Slot, ...]:
    """A participant's trials. Within-participant levels come in blocks of neighbouring tasks."""
    count = len(study.tasks)
    order = list(range(count))
    if study.task_order == "latin":
        order = latin_square(count)[place.task_order]
    elif study.task_order == "random":
        Random(f"{seed}:order").shuffle(order)
    blocks = latin_square(len(study.within))[place.level_order]
    slots = []
    for position, index in enumerate(order):
        block = blocks[position * len(blocks) // count]
        slots.append(Slot(task=study.tasks[index].id, levels=study.within[block]))
    return tuple(slots)


def draw_questions(study: Study, seed: int) -> tuple[str, ...]:
    """A random sample, in random order, of the questions that have plans to tell apart."""
    if not (page := study.questions_page):
        return ()
    usable = [question.id for question in study.questions if len(question.plans) > 1]
    count = min(page.count or len(usable), len(usable))
    return tuple(Random(f"{seed}:questions").sample(usable, count))


def page_names(study: Study) -> list[str]:
    """The names of a route's pages. They are the same for everyone, since a trial's page has its position."""
    return [page.name for page in usual_route(study)]


def usual_route(study: Study) -> list[RoutePage]:
    """A route with the kinds of page that everyone's has, in the same places."""
    anyone = Progress(
        schedule=tuple(Slot(task=task.id, levels={}) for task in study.tasks),
        questions=draw_questions(study, 0),
    )
    return route(study, anyone)
