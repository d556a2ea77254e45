"""Which patterns an author may use, and what a stored one may cost."""

import pytest
from pydantic import ValidationError

from app.assistant.scripted import matching
from app.assistant.scripted.matching import Matcher
from app.domain.base import STORED
from app.domain.tasks.patterns import affordable, written_out_length
from app.domain.tasks.task import Script
from tests.support.solo import Solo
from tests.support.studies import task

ENDLESS = r"(?P<amount>(a|aa)+$)"
HUGE = r"(?P<amount>(?:a{1000}){1000})"
SOUND = r"buy (?P<amount>\d+)"
BAIT = "a" * 60 + "!"


@pytest.mark.parametrize("field", ["patterns", "remember"])
@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("(a|aa)+$", "several ways"),
        ("pay (a+)+b", "several ways"),
        (r"(\w+ ?)*$", "several ways"),
        (r"(\w|\d\d)+?x", "several ways"),
        ("(?=(ab|a|b){1,50}c)", "several ways"),
        ("(?:a{1000}){1000}", "more than 10,000 characters"),
        ("b(?:(?:a{1000}){1000}){0}", "more than 10,000 characters"),
        ("(?:(?:a{50000}){0,0}b)+", "more than 10,000 characters"),
        ("(?x:(?:a{1 000}){1 000})", "more than 10,000 characters"),
        ("a" * 10_000, "more than 10,000 characters"),
        ("a{99999999999}", "not a regular expression"),
        ("(" * 2000 + ")" * 2000, "not a regular expression"),
        ("(?:" * 200 + "a" + "){2}" * 200, "more than 10,000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_costly_pattern_is_refused(field, body, reason):
    with pytest.raises(ValidationError, match=reason):
        Script.model_validate({field: [f"(?P<amount>{body})"]})


@pytest.mark.parametrize(
    "body",
    [
        r"\d{1,3}(?:,\d{3})*",
        r"(?:\d+,)*\d+",
        r"\w+(?: \w+)*",
        r"(\w+ ?){1,5}",
        r"(?:mon|tue|thu)+",
        r"(?:\d{3})+",
        r"(?:\b\w+\b ?)+",
        r"(?:\w++ ?)+",
        r'"(?:[^"\\]|\\.)*"',
        r".{0,100000}",
    ],
)
def test_a_sound_pattern_is_accepted(body):
    assert Script(patterns=[f"(?P<amount>{body})"]).patterns


def test_the_limit_holds_for_a_list_as_a_whole():
    half = "(?P<amount>a{5000})"
    assert written_out_length(half) == 5000
    assert len(Script(patterns=[half, half]).patterns) == 2
    with pytest.raises(ValidationError, match="these patterns have more than 10,000"):
        Script(patterns=[half, half, SOUND])


def test_a_stored_pattern_that_is_too_large_is_never_compiled():
    assert list(affordable([HUGE, SOUND, ENDLESS])) == [SOUND, ENDLESS]
    assert [match[0] for match in Matcher((HUGE, SOUND)).matches("a" * 10**6 + "buy 5")] == ["buy 5"]


def test_a_pattern_that_runs_out_of_time_is_dropped_for_the_turn_and_the_others_go_on():
    matcher = Matcher((ENDLESS, SOUND))
    assert [match[0] for match in matcher.matches("aaa")] == ["aaa"]
    assert [match[0] for match in matcher.matches(f"buy 5 {BAIT}")] == ["buy 5"]
    assert matcher.matches("aaaa") == []


def test_many_slow_patterns_share_one_budget(monkeypatch):
    tried, within = [], matching._within
    monkeypatch.setattr(matching, "_within", lambda *given: tried.append(given) or within(*given))
    assert Matcher((ENDLESS,) * 400).matches(BAIT) == []
    assert 1 <= len(tried) <= 20


def test_a_stored_task_with_such_patterns_still_reads_feedback():
    usual = task("currency")
    stored = usual.script.model_dump() | {"patterns": [ENDLESS, HUGE, *usual.script.patterns]}
    person = Solo(usual.but(script=Script.model_validate(stored, context=STORED))).until("deciding", 2)
    person.press("feedback", text=f"{BAIT} Buy 9,000 EUR")
    assert person.card.prediction.call.arguments["amount"] == "9,000"
