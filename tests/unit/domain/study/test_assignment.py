"""Cells, task orders and levels stay balanced."""

from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from app.domain.study.assignment import choose_place
from app.domain.study.schedule import latin_square, schedule
from tests.support.studies import preset, short_study


def assign(study, count, seed=1):
    taken, rng, places = Counter(), Random(seed), []
    for _ in range(count):
        places.append(choose_place(study, taken, rng))
        taken[places[-1]] += 1
    return places


@pytest.mark.parametrize("size", range(2, 9))
def test_the_square_balances_positions_and_neighbours(size):
    square = latin_square(size)
    positions = Counter(pair for row in square for pair in enumerate(row))
    neighbours = Counter(pair for row in square for pair in pairwise(row))
    assert len(positions) == size * size
    assert len(set(positions.values())) == 1
    assert len(neighbours) == size * (size - 1)
    assert len(set(neighbours.values())) == 1


def test_every_four_people_fill_the_four_cells_in_varying_order():
    cells = [place.cell for place in assign(preset(), 48)]
    blocks = {tuple(cells[start : start + 4]) for start in range(0, 48, 4)}
    assert all(sorted(block) == ["AP-AE", "AP-UE", "UP-AE", "UP-UE"] for block in blocks)
    assert len(blocks) > 4


def test_each_task_takes_each_position_equally_often_in_each_cell():
    met = Counter(
        (place.cell, position, slot.task)
        for place in assign(preset(), 48)
        for position, slot in enumerate(schedule(preset(), place, seed=0))
    )
    assert len(met) == 4 * 6 * 6
    assert set(met.values()) == {2}


def test_a_within_factor_is_counterbalanced_over_tasks_and_positions():
    levels = {"off": {"show_world": False}, "on": {"show_world": True}}
    factors = [{"name": "panel", "within": True, "levels": levels}]
    study = short_study("alarm", "trip", "flight", "repair", factors=factors).but(task_order="latin")
    schedules = [schedule(study, place, seed=0) for place in assign(study, 8)]
    met = Counter((i, slot.task, slot.levels["panel"]) for slots in schedules for i, slot in enumerate(slots))
    assert all(Counter(slot.levels["panel"] for slot in slots) == {"off": 2, "on": 2} for slots in schedules)
    assert len(met) == 4 * 4 * 2
