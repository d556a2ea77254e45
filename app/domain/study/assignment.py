"""Gives a new participant a cell and an order of tasks, so that both stay balanced."""

import math
from collections import Counter
from collections.abc import Mapping
from itertools import product
from random import Random

from app.domain.participation.events import Assigned, Enrolled
from app.domain.participation.progress import Progress
from app.domain.participation.route import route
from app.domain.participation.route_page import RoutePage
from app.domain.study.consent import consent_version
from app.domain.study.definition import Study
from app.domain.study.schedule import (
    NO_PLACE,
    Place,
    block_orders,
    blocks,
    draw_questions,
    level_orders,
    page_orders,
    rotations,
    schedule,
    stimuli,
    task_orders,
)


def is_full(study: Study, taken: Mapping[Place, int]) -> bool:
    """Whether every place is taken, or kept for someone who is not assigned yet. That needs targets."""
    filled = _count_by_cell(taken)
    free = sum(max((study.target_for(cell) or math.inf) - filled[cell], 0) for cell in study.cells)
    return free <= filled[NO_PLACE.cell]


def choose_place(
    study: Study, taken: Mapping[Place, int], rng: Random, cell: str | None = None, stratum: str = ""
) -> Place:
    """A newcomer's place: in one of the cells least filled for their target, with a least-used order."""
    cell = cell or _emptiest_cell(study, taken, rng, stratum)
    by_task_order: Counter[int] = Counter()
    by_level_order: Counter[int] = Counter()
    by_block_order: Counter[int] = Counter()
    by_both: Counter[tuple[int, int]] = Counter()
    by_rotation: Counter[int] = Counter()
    block_rows, deals = block_orders(study), rotations(study)
    for place, count in taken.items():
        if place.cell == cell:
            by_task_order[place.task_order] += count
            by_level_order[place.level_order] += count
            by_block_order[place.level_order % block_rows] += count
            by_rotation[place.task_order % deals] += count
            by_both[place.task_order, place.level_order] += count

    def use(orders: tuple[int, int]) -> tuple[int, int, int, int, float]:
        """The order of the blocks and the deal of the stimuli come first, to be even in a short study too."""
        of_each = by_task_order[orders[0]] + by_level_order[orders[1]]
        of_blocks, of_deal = by_block_order[orders[1] % block_rows], by_rotation[orders[0] % deals]
        return of_blocks, of_deal, by_both[orders], of_each, rng.random()

    all_orders = product(range(task_orders(study, cell)), range(level_orders(study)))
    return Place(cell, *min(all_orders, key=use), stratum)


def _emptiest_cell(study: Study, taken: Mapping[Place, int], rng: Random, stratum: str) -> str:
    """Of the cells with room, one with the fewest of this stratum, and then with the fewest of all."""
    filled = _count_by_cell(taken)
    alike = _count_by_cell({place: count for place, count in taken.items() if place.stratum == stratum})

    def fullness(cell: str) -> tuple[bool, float, float, float]:
        target = study.target_for(cell)
        has_reached_target = target is not None and filled[cell] >= target
        return has_reached_target, alike[cell] / (target or 1), filled[cell] / (target or 1), rng.random()

    return min(study.cells, key=fullness)


def _count_by_cell(taken: Mapping[Place, int]) -> Counter[str]:
    filled: Counter[str] = Counter()
    for place, count in taken.items():
        filled[place.cell] += count
    return filled


def enrolment(study: Study, place: Place, seed: int, persona: str | None = None) -> Enrolled:
    """The first event of someone's log. With `NO_PLACE`, they are assigned later."""
    enrolled = Enrolled(
        consent=consent_version(study),
        persona=persona,
        levels={},
        schedule=(),
        questions=draw_questions(study, seed),
        seed=seed,
        page_orders=page_orders(study, seed),
        remembers=study.items_needed_again,
        assigned_later=place == NO_PLACE,
    )
    if place == NO_PLACE:
        return enrolled
    assigned = assignment(study, place, seed)
    return enrolled.but(
        levels=assigned.levels, schedule=assigned.schedule, blocks=assigned.blocks, stimuli=assigned.stimuli
    )


def assignment(study: Study, place: Place, seed: int) -> Assigned:
    return Assigned(
        levels=study.cells[place.cell],
        schedule=schedule(study, place, seed),
        blocks=blocks(study, place),
        stratum=place.stratum,
        stimuli=stimuli(study, place, seed),
    )


def page_names(study: Study) -> list[str]:
    """What the places on a route are called. They are the same for everyone, whatever page stands there."""
    return [page.spot for page in usual_route(study)]


def usual_route(study: Study) -> list[RoutePage]:
    """A route with everyone's length, and with its breaks where everyone has them."""
    return route(study, Progress(questions=draw_questions(study, 0)))
