"""With `revise_plan`, the participant can go back, or edit the rest of the plan, while it is carried out."""

import pytest

from tests.support.solo import Solo
from tests.support.studies import task


@pytest.fixture
def person():
    return Solo(task("alarm"), revise_plan=True, planning="automatic")


def go_back(person, number):
    return person.press(f"back:{person.numbered(number)}")


def test_going_back_restores_the_world(person):
    before_second = person.until("deciding", 2).world
    go_back(person.until("reviewing", 3), "2")
    assert person.world == before_second


def test_going_back_asks_about_that_step_again(person):
    go_back(person.until("reviewing", 3), "2")
    assert (person.stage, person.step_number) == ("deciding", 2)


def test_nobody_goes_back_to_the_step_that_they_are_at(person):
    assert person.until("reviewing", 3).refusal(f"back:{person.numbered('3')}")


def test_a_step_that_has_not_run_can_be_deleted(person):
    person.until("deciding", 2).press("revise").press(f"delete:{person.numbered('3')}")
    person.run()
    assert len(person.actions) == 2


def test_a_step_that_has_run_cannot_be_deleted(person):
    person.until("deciding", 2).press("revise")
    assert "have been carried out" in person.refusal(f"delete:{person.numbered('1')}")


def test_a_missing_step_can_be_added_after_the_last(person):
    person.until("deciding", 2).press("revise").press(f"delete:{person.numbered('3')}")
    person.until("reviewing", 2).press("revise").add("Set an alarm at 20:00 on Thursday")
    assert person.run().acc_s == 1


@pytest.mark.parametrize("button", ["revise", "back:1"])
def test_without_the_setting_the_plan_stands(button):
    assert Solo(task("alarm")).until("deciding", 2).refusal(button)
