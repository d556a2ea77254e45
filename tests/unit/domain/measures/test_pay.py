"""Worked cases of the bonus."""

from decimal import Decimal

import pytest

from app.domain.measures.pay import Pay, earning_sittings, still_owed
from app.domain.measures.rating import Quality
from app.domain.participation.events import STATUSES

PAY = Pay(per_good_plan="0.10", per_correct_execution="0.05", per_correct_answer="0.25", per_cell={"UP": "1"})


@pytest.mark.parametrize(
    ("cell", "plan_qualities", "right_outcomes", "solved_questions", "bonus"),
    [
        pytest.param("AP", [], [], 0, "0.00", id="nothing done"),
        pytest.param("AP", [5, 5], [False, False], 0, "0.20", id="good plans"),
        pytest.param("AP", [4, 1], [True, True], 0, "0.10", id="right outcomes from flawed plans"),
        pytest.param("AP", [None], [None], 0, "0.00", id="unrated and unscored"),
        pytest.param("AP", [], [], 3, "0.75", id="solved questions"),
        pytest.param("UP", [], [], 0, "1.00", id="the cell's amount"),
        pytest.param("UP", [5, 2, None], [True, False, True], 1, "1.45", id="all together"),
    ],
)
def test_the_bonus(cell, plan_qualities, right_outcomes, solved_questions, bonus):
    assert str(PAY.bonus(cell, plan_qualities, right_outcomes, solved_questions)) == bonus


def test_a_finished_sitting_earns_whatever_follows_it():
    by_breaks_reached = {
        status: [earning_sittings(status, breaks) for breaks in (0, 2)] for status in STATUSES
    }
    assert by_breaks_reached == {
        "completed": [1, 3],
        "technical_failure": [1, 3],
        "between_sittings": [0, 2],
        "missed_sitting": [0, 2],
        "in_progress": [0, 2],
        "screened_out": [0, 2],
        "failed_checks": [0, 2],
        "withdrawn": [0, 2],
        "erased": [0, 0],
    }


@pytest.mark.parametrize(
    ("earned", "paid", "owed"),
    [
        pytest.param([15], {}, [15], id="nothing paid"),
        pytest.param([15], {1: 5}, [10], id="a rating came later"),
        pytest.param([5], {1: 15}, [0], id="a rating fell"),
        pytest.param([], {1: 15}, [], id="erased"),
        pytest.param([15, 20], {1: 15}, [0, 20], id="the first sitting is paid"),
        pytest.param([15, 20], {2: 20}, [15, 0], id="the first sitting's file was cancelled"),
        pytest.param([5, 20], {1: 15}, [0, 10], id="what fell is set against the next sitting"),
        pytest.param([15, 20, 10], {None: 25}, [0, 10, 10], id="a file that had no sitting"),
        pytest.param([15, 20], {None: 15, 2: 20}, [0, 0], id="both kinds of file"),
    ],
)
def test_what_is_still_owed(earned, paid, owed):
    assert still_owed(list(map(Decimal, earned)), paid) == owed


@pytest.mark.parametrize(("pay", "awaiting"), [(PAY, 2), (Pay(per_correct_execution="0.05"), 0)])
def test_unrated_plans_are_awaited_only_where_good_plans_pay(pay, awaiting):
    qualities = [Quality(None, "pending"), Quality(None, "disputed"), Quality(2, "agreed"), None]
    assert pay.plans_awaiting_rating(qualities) == awaiting
