"""Checkpoints, the final review and approval by values, in Chromium."""

import pytest

from tests.support.browser import Visitor, inspect
from tests.support.person import pick
from tests.support.studies import launch, short_study

pytestmark = pytest.mark.slow

WATCHING = {"planning": "automatic", "execution": "automatic", "planted_errors": "action"}


def reach(visitor, stage):
    while visitor.screen.stage != stage:
        visitor.answer_all(1)
        visitor.go_on()


def roll_back_to(visitor, words):
    row = visitor.page.locator(".review-steps li", has_text=words)
    row.get_by_role("button", name="Roll back to here").click()
    visitor.settle()


def test_an_early_error_is_rolled_back_from_the_final_review(enter, visitor, exported):
    page = enter(short_study("exam-week", **WATCHING, error_timing="early", final_review=True))
    reach(visitor, "final_review")
    changed = page.locator("[data-changes] mark")
    assert "Fri 17 Oct 2025, 14:00" in changed.all_inner_texts()
    roll_back_to(visitor, "Optician")
    visitor.box("text").fill("It should be 7 October at 14:00")
    inspect(page, "review-final")
    visitor.click("Roll back and redo")
    assert (visitor.screen.stage, page.locator("[data-rolled-back]").count()) == ("deciding", 1)
    reach(visitor, "final_review")
    assert "Tue 7 Oct 2025, 14:00" in changed.all_inner_texts()
    reach(visitor, "execution_questions")
    visitor.answer_all(1)
    visitor.press("answer")

    (trial,) = exported("trials")
    assert pick(trial, "acc_e", "acc_e_unaided", "error_caught", "error_mended") == ["1", "0", "1", "1"]
    assert pick(trial, "checkpoints", "rollbacks", "first_rollback_step", "steps_redone") == [
        "0",
        "1",
        "2",
        "7",
    ]
    assert 0 < float(trial["review_seconds"]) <= float(trial["execution_seconds"])
    actions = exported("actions")
    assert [row["step"] for row in actions if row["undone"] == "1"] == list("2345678")
    assert [row["step"] for row in actions if row["scored"] == "1"] == list("12345678")
    assert actions[1]["feedback"] == "It should be 7 October at 14:00"


def test_a_checkpoint_shows_what_changed_since_the_last_and_works_without_scripts(
    installation, url, new_page
):
    study = short_study("after-the-trip", **WATCHING, error_timing="late", checkpoints_after=[3, 7])
    visitor = Visitor(new_page(java_script_enabled=False))
    page = visitor.page
    page.goto(f"{url}/s/{launch(installation, study)}")
    visitor.agree_button.click()
    visitor.answer_all(1)
    while not page.get_by_text("What has changed since you last checked").count():
        page.locator("[data-forward], #waiting button").click()
        page.wait_for_load_state()
    shown = page.locator("[data-changes]").inner_text()
    assert "4,210" in shown
    assert "EUR" not in shown
    page.get_by_role("button", name="Roll back to here").last.click()
    page.get_by_role("button", name="Roll back and redo").click()
    page.locator("#waiting button").click()
    assert page.get_by_role("button", name="Specify action").is_enabled()


def test_a_card_says_why_it_asks(enter, visitor):
    rules = [{"detail": "amount", "above": 500}]
    page = enter(short_study("after-the-trip", planning="automatic", approval="values", approval_rules=rules))
    reach(visitor, "deciding")
    assert page.locator("[data-asks]").inner_text() == "Needs your approval: “Amount” is above 500"
    inspect(page, "review-values")
