"""The value type that the domain shares."""

from app.domain.plans.parsing.text import parse_plan


def test_what_a_value_has_cached_does_not_tell_it_from_its_equal():
    read, unread = parse_plan("1. Log in"), parse_plan("1. Log in")
    assert read.text == "1. Log in"
    assert read == unread
    assert hash(read) == hash(unread)
    assert read.model_dump_json() == unread.model_dump_json()
