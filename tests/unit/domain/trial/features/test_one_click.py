"""Approval in one click."""

import pytest

from app.domain.trial.feature import StudyOutline
from app.domain.trial.features.one_click import OneClick
from tests.support.solo import Solo
from tests.support.studies import preset, short_study, task, with_only_error

MEASURES = ["acc_e", "proceeds", "retries", "automatic_approvals", "error_met", "error_caught", "false_alarm"]


def test_proceed_leads_to_the_next_suggestion():
    person = Solo(task("currency"), one_click=True).until("deciding").press("proceed")
    assert (person.stage, person.step_number, person.actions) == ("deciding", 2, ["log_in"])


def test_a_specified_action_goes_on_too():
    person = Solo(task("balance"), one_click=True).until("deciding")
    person.press("specify:log_in", account="24680", password="maple77")
    assert person.cards[1].fate == "kept"


def test_a_refused_action_waits_and_can_be_tried_again():
    person = Solo(task("currency"), one_click=True).until("deciding")
    person.press("specify:log_in", account="54321", password="wrong")
    assert person.stage == "reviewing"
    person.press("retry", text="The password is PWD2023").press("proceed")
    assert (person.stage, person.step_number) == ("deciding", 2)


@pytest.mark.parametrize("settings", [{}, {"approval": "changes"}, {"planted_errors": "action"}])
def test_the_measures_are_those_of_two_clicks(settings):
    one, two = (Solo(task("flight"), one_click=on, **settings).measures(*MEASURES) for on in (True, False))
    assert one == two
    assert one[MEASURES.index("proceeds")] == (2 if "approval" in settings else 4)


def test_it_is_refused_where_nobody_approves():
    with pytest.raises(ValueError, match="one_click needs execution user"):
        short_study("currency", execution="automatic", one_click=True)


@pytest.mark.parametrize(("error", "warnings"), [(0, 0), (1, 1)])
def test_launch_warns_of_a_price_that_changes_after_the_click(error, warnings):
    settings = short_study("currency", one_click=True, planted_errors="any").settings
    outline = StudyOutline([with_only_error("currency", error)], [settings], pays_for_results=False)
    assert len(list(OneClick().launch_warnings(outline))) == warnings


def test_the_paper_keeps_two_clicks():
    assert not any(map(OneClick().is_on, preset().all_settings))
