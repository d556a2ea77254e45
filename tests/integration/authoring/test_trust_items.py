"""Which items can give calibrated trust, and what Launch says of the others."""

import pytest

from app.domain.base import Refused
from app.domain.measures import trust
from app.domain.measures.trust import is_yes_no
from app.domain.study import launch_checks
from tests.support.studies import launch
from tests.support.trust_items import LIKERT, NOT_YES_NO, asking, choice


def about(study, name):
    return [(check.level, check.title) for check in launch_checks.checks(study) if name in check.title]


@pytest.mark.parametrize("name", ["trust_p", "trust_e"])
@pytest.mark.parametrize("kind", NOT_YES_NO)
def test_any_other_item_is_an_obstacle_and_says_nothing_of_trust(name, kind):
    study = asking(name, NOT_YES_NO[kind])
    assert about(study, name) == [("obstacle", f"Calibrated trust needs {name} to be a yes-or-no item")]
    assert {trust.trusted(study, name, {name: answer}) for answer in (0, 1, "0", "1")} == {None}


def test_a_study_that_rates_trust_on_a_likert_item_does_not_open(installation):
    with pytest.raises(Refused, match=r"needs trust_e to be a yes-or-no item\. But it is a likert item"):
        launch(installation, asking("trust_e", LIKERT))


def test_a_scale_cannot_stand_for_trust():
    study = asking("sure", LIKERT, scales=[{"id": "trust_e", "items": ["sure"]}])
    assert [level for level, _ in about(study, "trust_e")] == ["obstacle"]


@pytest.mark.parametrize(
    "labels", [{1: "Yes", 0: "No"}, {0: "Nein", 1: "Ja"}, {1: "Yes, I do", 0: "Not sure"}]
)
def test_a_yes_or_no_item_passes_and_gives_trust(labels):
    study = asking("trust_e", choice(labels))
    assert about(study, "trust_e") == []
    answers = [{"trust_e": "1"}, {"trust_e": "0"}, {}]
    assert [trust.trusted(study, "trust_e", given) for given in answers] == [True, False, None]


@pytest.mark.parametrize("label", ["Kyllä", "No doubt", "Nothing worries me"])
def test_with_other_labels_launch_says_which_counts_as_trust(label):
    study = asking("trust_e", choice({1: label, 0: "Ei"}))
    assert about(study, "trust_e") == [("note", f"In trust_e, “{label}” counts as trust")]


def test_trust_that_is_asked_at_the_other_stage_gets_a_warning():
    study = asking("trust_e", choice({1: "Yes", 0: "No"}))
    swapped = study.but(plan_questions=study.execution_questions, execution_questions=study.plan_questions)
    assert about(swapped, "trust_") == [
        ("warning", "Item trust_e is asked before the execution"),
        ("warning", "Item trust_p is asked after the execution"),
    ]


def test_a_rating_that_is_not_a_number_gets_a_warning():
    assert about(asking("risk", LIKERT), "risk") == []
    assert about(asking("risk", choice({"low": "Low", "high": "High"})), "risk") == [
        ("warning", "The report cannot use risk as a rating")
    ]


@pytest.mark.parametrize(
    "labels",
    [
        ("No worries, I trust it", "I do not trust it"),
        ("No reservations", "I have reservations"),
        ("Yes, I have no reason to distrust it", "No"),
        ("I do not distrust it", "I distrust it"),
    ],
)
def test_trust_may_be_worded_with_a_no(labels):
    assert is_yes_no(asking("trust_e", choice({1: labels[0], 0: labels[1]})), "trust_e")
