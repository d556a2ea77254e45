"""The value type that the domain shares."""

from app.domain.plans.parsing.text import parse_plan


def test_what_a_value_has_cached_does_not_tell_it_from_its_equal():
    read, unread = parse_plan("1. Log in"), parse_plan("1. Log in")
    assert read.text == "1. Log in"
    assert read == unread
    assert hash(read) == hash(unread)
    assert read.model_dump_json() == unread.model_dump_json()


def test_a_changed_copy_is_pydantics_own_without_what_was_cached():
    step = parse_plan("1. Log in").steps[0]
    expected = step.model_copy(update={"text": "Log out", "intends": "log_out"})
    assert step.wording == "1. Log in"
    copy = step.but(text="Log out", intends="log_out")
    assert copy.__getstate__() == expected.__getstate__()
    assert (copy.wording, step.text, step.intends) == ("1. Log out", "Log in", None)
