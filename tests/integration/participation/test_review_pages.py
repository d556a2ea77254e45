"""Reviews on the participant's pages, and the preset `checkpoints`."""

import pytest

from app.usecases.authoring.launch import review
from tests.support.person import Person, pick
from tests.support.studies import changed, launch, preset, short_study

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]

REVIEWING = {"planning": "automatic", "execution": "automatic", "final_review": True}


def test_the_changes_are_in_the_studys_language(installation, client):
    study = changed(short_study("after-the-trip", **REVIEWING), language="de")
    person = Person.consenting(installation, client, launch(installation, study)).until("final_review")
    changes = person.page.partition("data-changes")[2].partition("review-steps")[0]
    assert "Was sich seit Beginn geändert hat" in changes
    assert "Schulden" in changes


def test_a_detail_that_came_or_went_is_marked_so(begin):
    person = begin("customs-fee", **REVIEWING).until("final_review")
    assert "Customs fee 486 USD Removed" in person.reads
    assert "Arrives Fri 3 Oct 2025 New" in person.reads


def test_a_comment_that_is_too_long_comes_back_and_nothing_is_rolled_back(begin):
    person = begin("alarm", **REVIEWING).until("final_review")
    button = f"roll_back:{person.step('2')}"
    person.open(button)
    person.press(button, expect=422, text="<b>" * 1400)
    assert "&lt;b&gt;" * 1400 in person.page
    assert person.trial.stage == "final_review"


def test_at_the_limit_only_confirming_is_offered(begin):
    person = begin("alarm", **REVIEWING, max_rollbacks=1).until("final_review")
    person.press(f"roll_back:{person.step('3')}")
    person.until("final_review")
    assert not person.screen.openers
    assert "You have no roll-backs left" in person.reads


def test_the_review_lists_the_actions_of_someone_without_an_assistant(begin):
    person = begin("alarm", assistant="none", final_review=True)
    person.press("specify:create_alarm", time="9:15", days="Sunday")
    person.press("end_task")
    assert "Your action Set an alarm for 09:15 on Sunday" in person.reads
    person.press("roll_back:0:0")
    assert person.trial.stage == "acting"


def test_everyone_in_the_preset_meets_both_errors_under_both_reviews(installation, planlab, exported):
    launch(installation, preset("checkpoints"))
    warnings = {check.title for check in review(installation, "test").checks if check.level == "warning"}
    assert "The scripted assistant is in use" in warnings
    assert not [title for title in warnings if "error" in title or "checkpoint" in title]
    assert planlab("simulate", "test", "--participants", 1).exit_code == 0
    assert planlab("verify", "test").exit_code == 0
    trials = exported("trials", bots=True)
    assert sorted(pick(row, "review", "error", "error_met") for row in trials) == [
        [way, timing, "1"] for way in ("checkpoints", "end") for timing in ("early", "late")
    ]
    assert all((row["checkpoints"] != "0") == (row["review"] == "checkpoints") for row in trials)
