"""When an answer passes a check."""

import pytest

from app.domain.questionnaires.items import ITEM_KINDS


def check(correct, **fields):
    return ITEM_KINDS[fields["kind"]](
        id="check", text="?", check="attention", correct=correct, required=False, **fields
    )


def options(*values):
    return [{"value": value, "label": value} for value in values]


@pytest.mark.parametrize("fields", [{"kind": "text"}, {"kind": "choice", "options": options("none", "all")}])
def test_an_unanswered_check_fails_even_if_the_right_answer_is_none(fields):
    assert check("none", **fields).fails(None)
    assert not check("none", **fields).fails("none")


def test_options_that_differ_only_in_letter_case_are_different_answers():
    assert check("a", kind="choice", options=options("a", "A")).fails("A")


def test_typed_words_pass_in_any_letter_case_and_spacing():
    assert not check("light blue | azure", kind="text").fails("Light  BLUE")
