from collections import Counter
from random import Random

from app.domain.study.assignment import choose_place, is_full
from app.domain.study.schedule import NO_PLACE, Place, blocks, schedule
from tests.support.designs import FRAMING, STYLE, block, design, tasks, text

FOUR = ["alarm", "flight", "repair", "trip"]


def places(study, count, strata=("",)):
    taken, rng = Counter(), Random(1)
    for _ in range(count):
        taken[choose_place(study, taken, rng, stratum=rng.choice(strata))] += 1
    return list(taken.elements())


def slots(study, place, seed=0):
    return [(slot.task, *slot.levels.values()) for slot in schedule(study, place, seed)]


def test_a_draw_from_a_latin_square_gives_every_task_every_position_equally_often():
    study = design(tasks(), tasks=FOUR, task_draw=2)
    met = Counter(pair for place in places(study, 8) for pair in enumerate(slots(study, place)))
    assert len(met) == 8 and set(met.values()) == {2}


def test_a_draw_in_fixed_order_differs_by_seed_and_keeps_that_order():
    study = design(tasks(), tasks=FOUR, task_draw=2, task_order="fixed")
    drawn = {tuple(task for (task,) in slots(study, Place("all", 0, 0), seed)) for seed in range(40)}
    assert len(drawn) == 6 and all(FOUR.index(first) < FOUR.index(second) for first, second in drawn)


def test_a_task_for_one_cell_is_balanced_there_and_absent_elsewhere():
    study = design(
        tasks(), factors=[FRAMING], tasks=["alarm", {"task": "trip", "when": {"factor.framing": "tool"}}]
    )
    assert sorted((place.cell, *slots(study, place)) for place in places(study, 4)) == [
        ("partner", ("alarm",)),
        ("partner", ("alarm",)),
        ("tool", ("alarm",), ("trip",)),
        ("tool", ("trip",), ("alarm",)),
    ]


def test_a_task_for_one_level_goes_into_its_block_and_the_others_fill_up():
    bound = [{"task": name, "when": {"factor.style": "short"}} for name in FOUR[2:]]
    study = design(block(tasks()), factors=[STYLE], tasks=[*FOUR[:2], *bound])
    for place in places(study, 8):
        expected = [("alarm", "long"), ("flight", "long"), ("repair", "short"), ("trip", "short")]
        assert sorted(slots(study, place)) == expected


def test_no_task_is_lost_where_one_level_has_more_than_its_share():
    bound = [{"task": name, "when": {"factor.style": "short"}} for name in FOUR[1:]]
    study = design(block(tasks()), factors=[STYLE], tasks=[FOUR[0], *bound])
    for place in places(study, 8):
        assert Counter(level for _, level in slots(study, place)) == {"short": 3, "long": 1}


def test_another_within_factor_varies_inside_each_block_in_every_order():
    pace = {"name": "pace", "within": True, "levels": ["slow", "fast"]}
    study = design(block(tasks()), factors=[pace, STYLE], tasks=FOUR, task_order="fixed")
    orders = {
        " ".join(f"{style}/{pace}" for _, style, pace in slots(study, place)) for place in places(study, 4)
    }
    assert orders == {
        "short/slow short/fast long/slow long/fast",
        "short/fast short/slow long/fast long/slow",
        "long/slow long/fast short/slow short/fast",
        "long/fast long/slow short/fast short/slow",
    }


def test_the_orders_of_blocks_stay_even_with_each_newcomer_and_meet_every_other_order():
    pace = {"name": "pace", "within": True, "levels": ["slow", "fast"]}
    study = design(block(tasks()), factors=[pace, STYLE], tasks=FOUR)
    for seed in range(10):
        taken, first_levels, rng = Counter(), Counter(short=0, long=0), Random(seed)
        for _ in range(16):
            place = choose_place(study, taken, rng)
            taken[place] += 1
            first_levels[blocks(study, place)[0]["style"]] += 1
            assert abs(first_levels["short"] - first_levels["long"]) <= 1
        assert len(taken) == 16


def test_a_block_for_two_factors_comes_once_for_each_combination():
    pace = {"name": "pace", "within": True, "levels": ["slow", "fast"]}
    study = design(block(text("A"), factor=["style", "pace"]), factors=[STYLE, pace])
    met = Counter(
        (position, *levels.values())
        for place in places(study, 4)
        for position, levels in enumerate(blocks(study, place))
    )
    assert len(met) == 16 and set(met.values()) == {1}


def test_cells_differ_by_at_most_one_in_every_stratum():
    counts = Counter(
        (place.stratum, place.cell) for place in places(design(text("A"), factors=[FRAMING]), 61, "aaabbc")
    )
    assert all(abs(counts[stratum, "tool"] - counts[stratum, "partner"]) <= 1 for stratum in "abc")


def test_a_full_cell_takes_nobody_for_the_sake_of_a_stratum():
    study = design(text("A"), factors=[FRAMING], target=2)
    taken = {Place("tool", 0, 0, "a"): 2, Place("partner", 0, 0, "b"): 1}
    assert choose_place(study, taken, Random(0), stratum="b").cell == "partner"


def test_a_place_is_kept_for_someone_who_is_not_assigned_yet():
    study = design(text("A"), factors=[FRAMING], target=1)
    assert not is_full(study, {Place("tool", 0, 0): 2})
    assert is_full(study, {Place("tool", 0, 0): 1, NO_PLACE: 1})
