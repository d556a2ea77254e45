"""Gives a new participant a cell and an order of tasks, so that both stay balanced."""

import math
from collections import Counter
from collections.abc import Mapping
from random import Random
from typing import NamedTuple

from app.domain.base import Value
from app.domain.study.definition import Study
from app.domain.values import Levels


class Slot(Value):
    """One of a participant's trials: its task, and the levels of the within-participant factors."""

    task: str
    levels: Levels


class Place(NamedTuple):
    """A cell, a row of the square of task orders, and a row of the square of within-participant levels."""

    cell: str
    task_order: int
    level_order: int


def latin_square(size: int) -> list[list[int]]:
    """A Williams design: every element takes every position, and follows every other, equally often."""
    first = [(index + 1) // 2 if index % 2 else -(index // 2) % size for index in range(size)]
    rows = [[(element + shift) % size for element in first] for shift in range(size)]
    return (rows + [row[::-1] for row in rows] if size % 2 and size > 1 else rows) or [[]]


def is_full(study: Study, taken: Mapping[Place, int]) -> bool:
    filled = _filled(taken)
    return all(filled[cell] >= (study.target_for(cell) or math.inf) for cell in study.cells)


def _filled(taken: Mapping[Place, int]) -> Counter[str]:
    filled: Counter[str] = Counter()
    for place, count in taken.items():
        filled[place.cell] += count
    return filled


def choose_place(study: Study, taken: Mapping[Place, int], rng: Random, cell: str | None = None) -> Place:
    """At random among the cells least filled for their target, then among that cell's least-used orders."""
    filled = _filled(taken)
    cell = cell or min(study.cells, key=lambda c: (filled[c] / (study.target_for(c) or 1), rng.random()))
    task_orders: Counter[int] = Counter()
    level_orders: Counter[int] = Counter()
    for place, count in taken.items():
        if place.cell == cell:
            task_orders[place.task_order] += count
            level_orders[place.level_order] += count
    rows = len(latin_square(len(study.tasks))) if study.task_order == "latin" else 1
    places = (
        Place(cell, row, other)
        for row in range(rows)
        for other in range(len(latin_square(len(study.within))))
    )
    return min(
        places,
        key=lambda p: (
            taken.get(p, 0),
            task_orders[p.task_order] + level_orders[p.level_order],
            rng.random(),
        ),
    )


def schedule(study: Study, place: Place, seed: int) -> tuple[Slot, ...]:
    """A participant's trials. Within-participant levels come in blocks of neighbouring tasks."""
    count = len(study.tasks)
    order = list(range(count))
    if study.task_order == "latin":
        order = latin_square(count)[place.task_order]
    elif study.task_order == "random":
        Random(f"{seed}:order").shuffle(order)
    blocks = latin_square(len(study.within))[place.level_order]
    return tuple(
        Slot(task=study.tasks[index].id, levels=study.within[blocks[position * len(blocks) // count]])
        for position, index in enumerate(order)
    )


def draw_questions(study: Study, seed: int) -> tuple[str, ...]:
    """A random sample, in random order, of the questions that have plans to tell apart."""
    if not (page := study.questions_page):
        return ()
    usable = [each.id for each in study.questions if len(each.plans) > 1]
    return tuple(Random(f"{seed}:questions").sample(usable, min(page.count or len(usable), len(usable))))
