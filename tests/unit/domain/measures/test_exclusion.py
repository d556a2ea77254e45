"""Worked cases of exclusion from the analysis."""

import pytest

from app.domain.measures.exclusion import Exclusions

RULES = Exclusions(max_failed_attention_checks=1, max_low_quality_plans=1, low_quality=2)


@pytest.mark.parametrize(
    ("status", "failed_checks", "plan_qualities", "reason"),
    [
        pytest.param("completed", 0, [5, 5], None, id="faultless"),
        pytest.param("completed", 1, [1, 5], None, id="at both limits"),
        pytest.param("completed", 2, [5, 5], "attention_checks", id="inattentive"),
        pytest.param("completed", 0, [1, 2], "low_quality_plans", id="two low plans"),
        pytest.param("completed", 0, [3, 3], None, id="just above low"),
        pytest.param("completed", 0, [1, None], None, id="an unrated plan is not low"),
        pytest.param("completed", 2, [1, 1], "attention_checks", id="attention comes before plans"),
        pytest.param("in_progress", 2, [1, 1], "not_completed", id="completion comes first"),
        pytest.param("technical_failure", 0, [5], "not_completed", id="paid, and yet excluded"),
    ],
)
def test_the_rules(status, failed_checks, plan_qualities, reason):
    assert RULES.reason(status, failed_checks, plan_qualities) == reason


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        (Exclusions(), None),
        (Exclusions(max_failed_attention_checks=0), "attention_checks"),
        (Exclusions(max_low_quality_plans=0), "low_quality_plans"),
    ],
)
def test_an_empty_limit_allows_any_number_and_a_limit_of_0_none(rules, reason):
    assert rules.reason("completed", 1, [1]) == reason


def test_a_researcher_can_include_someone_against_the_rules():
    assert RULES.reason("in_progress", 2, [1, 1], included_by_researcher=True) is None


def test_a_researcher_can_exclude_someone_against_the_rules():
    assert RULES.reason("completed", 0, [5], included_by_researcher=False) == "researcher"
