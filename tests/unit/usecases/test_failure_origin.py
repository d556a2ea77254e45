"""Whether a wrong outcome is laid to the plan or to its execution."""

import pytest

from app.domain.tasks.errors import PlantedError
from tests.support.solo import Solo
from tests.support.studies import task


def origin(person):
    acc_e, found = person.measures("acc_e", "failure_origin")
    assert acc_e == 0
    return found


@pytest.mark.parametrize("mode", ["predefined", "search", "plan_react"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("At 20:00", "At 9 pm"),
        ("Set the evening alarm", "Set the evening alarm for 21:00"),
        ("On Thursday only", "On Friday only"),
        ("From Monday", "On Monday, Tuesday, Wednesday, Thursday, Friday and Saturday"),
        ("Cancel the morning", "List my alarms"),
    ],
)
def test_a_step_edited_to_something_wrong_is_the_plans_failure(mode, old, new):
    person = Solo(task("alarm"), mode=mode)
    assert origin(person.press("edit", step=person.step(old), text=new)) == "plan"


@pytest.mark.parametrize("words", ["At 20:00", "On Thursday only"])
def test_so_is_a_detail_that_was_deleted(words):
    person = Solo(task("alarm"))
    assert origin(person.press("delete", step=person.step(words))) == "plan"


def test_so_is_a_changed_filter_of_a_search():
    person = Solo(task("flight"))
    person.press("edit", step=person.step("in the morning"), text="Tomorrow, in the afternoon")
    assert origin(person) == "plan"


@pytest.mark.parametrize("mode", ["sequential", "plan_react"])
def test_ending_early_is_the_executions_failure(mode):
    assert origin(Solo(task("alarm"), mode=mode).until("reviewing").press("end_task")) == "execution"


def test_so_is_a_step_that_was_deleted_added_or_moved():
    deleted, added, moved = (Solo(task("alarm")) for _ in range(3))
    deleted.press("delete", step=deleted.step("Cancel"))
    added.add("Set an alarm at 07:30 on Sunday")
    moved.press("move", step=moved.step("Cancel"), place="before", target=moved.step("Set the morning"))
    assert [origin(each) for each in (deleted, added, moved)] == ["plan"] * 3


@pytest.mark.parametrize("name", ["alarm", "credit-card", "flight", "trip", "repair"])
def test_a_planted_error_is_laid_to_where_it_was_planted(name):
    for error in task(name).errors:
        if error.kind != "changed_price":
            person = Solo(task(name).but(errors=(error,)), planted_errors="any")
            assert origin(person) == ("plan" if error.where == "plan" else "execution"), error


def test_a_harmless_edit_does_not_take_the_blame_for_a_wrong_action():
    error = PlantedError(kind="wrong_value", action="cancel_alarm", arguments={"days": "Friday"})
    person = Solo(task("alarm").but(errors=(error,)), planted_errors="any")
    assert (
        origin(person.press("edit", step=person.step("Cancel"), text="Cancel it on Thursday")) == "execution"
    )


def test_nor_does_a_step_added_to_make_up_for_one():
    own = task("flight")
    person = Solo(own.but(errors=own.errors[:1]), planted_errors="action", revise_plan=True)
    assert person.reach(lambda: person.stage == "reviewing" and person.card.prediction.planted)
    assert origin(person.press("revise").add("Book flight KL23313")) == "execution"


def test_a_wrong_choice_among_results_is_the_executions_failure():
    assert origin(Solo(task("trip"), scripted_mistakes="always")) == "execution"


def test_a_plan_that_lacks_the_look_up_for_a_value_is_to_blame():
    assert origin(Solo(task("credit-card"), enforce_plan=True)) == "plan"
    assert origin(Solo(task("credit-card"), scripted_mistakes="always")) == "plan"


def test_a_fixed_plan_with_a_wrong_detail_is_to_blame():
    assert origin(Solo(task("early-swim"))) == "plan"
