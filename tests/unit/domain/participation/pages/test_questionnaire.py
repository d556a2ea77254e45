"""A page of items, and what follows from failing its checks."""

import pytest

from tests.support.solo import Participant
from tests.support.studies import with_checks


def facing(*checks, **fields):
    """The checks pass with a or b, and fail with c."""
    items = [{"id": f"item_{number}", "check": check} for number, check in enumerate(checks, 1)]
    return Participant(with_checks(*items, **fields))


@pytest.mark.parametrize("answer", ["", "d"])
def test_a_missing_or_impossible_answer_is_refused(answer):
    assert facing("attention").refusal("answer", item_1=answer)


@pytest.mark.parametrize("answer", ["a", "b"])
def test_any_of_the_right_answers_passes_a_check(answer):
    assert facing("screening").answer(item_1=answer).page == "task 1"


def test_a_failed_screening_check_ends_the_study():
    assert facing("screening").answer(item_1="c").ending == "screened_out"


def test_a_failed_comprehension_check_gets_a_second_try():
    person = facing("comprehension").answer(item_1="c")
    assert person.page == "checks"
    assert person.answer().page == "task 1"


def test_failing_it_twice_ends_the_study_and_frees_the_place():
    person = facing("comprehension").answer(item_1="c").answer(item_1="c")
    assert person.ending == "failed_checks"
    assert not person.holds_place


def test_an_attention_check_too_many_frees_the_place_but_lets_them_finish():
    person = facing("attention", exclusions={"max_failed_attention_checks": 0}).answer(item_1="c")
    assert not person.holds_place
    assert person.finish().ending == "completed"


def test_two_failed_attention_checks_end_the_study():
    assert facing("attention", "attention").answer(item_1="c", item_2="c").ending == "failed_checks"


def test_an_attention_check_counts_once_however_often_its_page_is_tried():
    person = facing("attention", "comprehension").answer(item_1="c", item_2="c").answer(item_1="c")
    assert person.logged("attention_failed", "item") == ["item_1"]
