"""Worked cases of a right outcome, and of calibrated trust."""

import pytest

from app.domain.measures.trust import is_calibrated, is_right_outcome
from app.domain.tasks.scoring import Scores
from tests.support.solo import Solo
from tests.support.studies import task


@pytest.mark.parametrize(
    ("trusted", "deserved", "calibrated"),
    [
        (True, True, True),
        (False, False, True),
        (True, False, False),
        (False, True, False),
        (None, True, None),
        (False, None, None),
        (None, None, None),
    ],
)
def test_calibrated_trust(trusted, deserved, calibrated):
    assert is_calibrated(trusted, deserved) is calibrated


@pytest.mark.parametrize(("accuracy", "right"), [("acc_e", True), ("acc_e_ordered", False)])
def test_an_outcome_is_judged_by_the_studys_measure_of_accuracy(accuracy, right):
    out_of_order = Scores(acc_s=0, acc_e=1, acc_e_ordered=0, recall=1, wrong_writes=0)
    assert is_right_outcome(out_of_order, accuracy) is right


def test_an_unscored_outcome_is_neither_right_nor_wrong():
    assert is_right_outcome(None, "acc_e") is None


# The alarm's plan is sound. The other two are flawed, but only the currency's fails.
@pytest.mark.parametrize(
    ("name", "trust_p", "trust_e", "ct_p", "ct_e"),
    [
        ("alarm", "1", "1", True, True),
        ("alarm", "0", "0", False, False),
        ("repair", "1", "1", False, True),
        ("repair", "0", "0", True, False),
        ("currency", "1", "0", False, True),
        ("currency", "0", "1", True, False),
    ],
)
def test_trust_in_the_plan_goes_by_its_quality_and_trust_in_the_result_by_the_outcome(
    name, trust_p, trust_e, ct_p, ct_e
):
    person = Solo(task(name)).until("plan_questions").answer(trust_p=trust_p)
    record = person.until("execution_questions").answer(trust_e=trust_e).record
    assert (record.ct_p, record.ct_e) == (ct_p, ct_e)


def test_trust_in_an_edited_plan_is_not_judged_until_the_plan_is_rated():
    record = Solo(task("alarm")).add("List my alarms").finish().record
    assert (record.initial_plan_quality, record.quality, record.ct_p) == (5, (None, "pending"), None)
