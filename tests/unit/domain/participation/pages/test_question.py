"""The page on which someone follows a plan, a step at a time, to answer a question."""

import pytest

from tests.support.solo import Participant
from tests.support.studies import changed, one_question


@pytest.fixture
def person():
    return Participant(one_question()).press("start")


def test_nothing_is_checked_before_the_start():
    assert Participant(one_question()).refusal("check", answer="Tolsay")


@pytest.mark.parametrize("preference", ["prefer:a", "prefer:b"])
@pytest.mark.parametrize(
    ("runs", "given"),
    [
        ({"a": (1, 1), "b": (0, 5)}, "b"),
        ({"a": (0, 5), "b": (1, 1)}, "a"),
        ({"a": (1, 3), "b": (1, 2)}, "b"),
    ],
)
def test_the_plan_with_the_fewest_runs_is_given_whatever_was_preferred(preference, runs, given):
    person = Participant(one_question(compare=True), runs=runs).press(preference).press("start")
    assert person.logged("attempt_started", "plan") == [given]


def test_steps_come_one_at_a_time(person):
    assert person.press("reveal").press("reveal").logged("step_shown", "step") == [2, 3]


def test_every_button_saves_the_results_that_have_changed(person):
    person.press("reveal", result_1="first")
    person.press("search", result_1="first", result_2="second", query="greywater")
    person.press("calculate", result_1="changed", result_2="second", expression="6 * 7")
    assert person.logged("result_written", "step", "text") == [(1, "first"), (2, "second"), (1, "changed")]


def test_a_sum_that_cannot_be_done_is_logged_with_the_reason(person):
    (error,) = person.press("calculate", expression="9^9^9").logged("calculated", "error")
    assert error == "too_large"


def test_a_blank_answer_is_refused(person):
    assert person.refusal("check", answer=" ")


def test_a_wrong_answer_leaves_the_question_open(person):
    person.press("check", answer="Brennay")
    assert person.logged("answer_judged", "correct") == [False]
    assert "attempt_ended" not in person.events


def test_a_right_answer_ends_it(person):
    person.press("check", answer="the isle of TOLSAY")
    assert person.logged("attempt_ended", "outcome") == ["correct"]


@pytest.mark.parametrize(
    ("answer", "right"), [("4.2 metres", False), ("-42 metres", False), ("minus 4,2", True)]
)
def test_a_numbers_sign_and_decimal_point_count(answer, right):
    study = one_question()
    study = changed(study, questions=[study.questions[0].but(answers=("-4.2 metres",))])
    person = Participant(study).press("start").press("check", answer=answer)
    assert person.logged("answer_judged", "correct") == [right]


def test_without_the_setting_plans_cannot_be_swapped(person):
    assert person.refusal("swap")


@pytest.fixture
def swapper():
    """They have swapped plans after 40 of their 60 seconds."""
    person = Participant(one_question("tank", swap_plans=True, question_seconds=60))
    return person.press("start").wait(seconds=40).press("swap")


def test_a_swap_gives_the_other_plan(swapper):
    assert sorted(swapper.logged("attempt_started", "plan")) == ["a", "b"]


def test_no_plan_is_given_twice(swapper):
    assert swapper.refusal("swap")


def test_the_time_limit_holds_through_a_swap(swapper):
    swapper.wait(seconds=20).press("save")
    assert swapper.logged("attempt_ended", "outcome", "seconds") == [("swapped", 40), ("timed_out", 20)]


def test_after_the_limit_a_result_is_kept_and_no_answer_is_judged(swapper):
    swapper.wait(seconds=20).press("check", answer="30", result_1="late")
    assert swapper.logged("result_written", "text") == ["late"]
    assert "answer_judged" not in swapper.events
