"""Whether what ran is what the plan declared."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.domain.tasks.fidelity import compare, lacks_an_action


def names(text):
    return [None if letter == "?" else letter for letter in text]


@pytest.mark.parametrize(
    ("intended", "executed", "skipped", "added", "reordered"),
    [
        ("abc", "abc", "", "", ""),
        ("abc", "ac", "b", "", ""),
        ("abc", "abbc", "", "b", ""),
        ("abc", "cab", "", "", "c"),
        ("abcd", "dabx", "c", "x", "d"),
        ("abc", "", "abc", "", ""),
        ("a?c", "axc", "", "", ""),
        ("a?c", "ac", "", "", ""),
        ("?a", "a", "", "", ""),
        ("a?c", "axyc", "", "y", ""),
    ],
)
def test_what_ran_is_aligned_with_what_was_declared(intended, executed, skipped, added, reordered):
    found = compare(names(intended), executed)
    assert (found.skipped, found.added, found.reordered) == (tuple(skipped), tuple(added), tuple(reordered))


def test_where_nothing_was_declared_there_is_no_verdict():
    assert compare([None, None], "ab") is compare([], "ab") is None


@given(st.text("abc", min_size=1, max_size=7), st.text("abc", max_size=7))
def test_a_plan_is_preserved_just_when_it_ran_as_declared(intended, executed):
    found = compare(intended, executed)
    assert found.preserved == (intended == executed)
    assert Counter(intended) - Counter(found.skipped) + Counter(found.added) == Counter(executed)


@pytest.mark.parametrize(
    ("intended", "origin"), [("ab", "execution"), ("a", "plan"), ("a?", "execution"), ("ac", "plan")]
)
def test_a_plan_that_lacks_a_needed_action_is_to_blame(intended, origin):
    assert lacks_an_action(names(intended), "ab") == (origin == "plan")
