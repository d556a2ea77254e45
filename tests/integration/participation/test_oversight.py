"""The designs of oversight, on participants' pages and in the export. Unit tests have their rules."""

import math

import pytest

from app.usecases.authoring.studies import create_study
from tests.support.model_server import predicts, says
from tests.support.person import pick
from tests.support.studies import preset

pytestmark = pytest.mark.only_on("sqlite")


def test_a_dry_run_marks_the_actions_that_would_change_something(begin):
    person = begin("trip", simulate_first=True).until("previewing")
    assert [card.fate for card in person.screen.cards] == ["dry"] * 3
    assert person.reads.count("Would change something") == 2


def test_a_real_run_that_goes_otherwise_is_shown(begin):
    person = begin("repair", simulate_first=True, planted_errors="service", scripted_mistakes="never")
    person.until("previewing").press("accept_run")
    assert "did not answer in time" in person.until("reviewing").reads


def test_going_back_and_revising_are_exported_and_verify(begin, exported, planlab):
    person = begin("alarm", revise_plan=True, planning="automatic").until("reviewing", 3)
    person.press(f"back:{person.step('2')}")
    person.until("deciding").press("revise")
    person.press(f"delete:{person.step('3')}")
    person.until("reviewing", 2).press("revise")
    person.press(f"add:{person.step('2')}:after", text="Set an alarm at 20:00 on Thursday")
    assert person.run().acc_s == 1
    person.finish()
    (row,) = exported("trials")
    assert pick(row, "steps_back", "revisions", "plan_quality", "plan_preserved") == ["1", "2", "5", "1"]
    assert [action["undone"] for action in exported("actions")] == list("011000")
    assert planlab("verify", "test").exit_code == 0


def test_the_editor_shows_each_blocks_action_until_it_is_changed(begin):
    person = begin("currency", preview_actions=True).until("editing")
    assert "Would become Buy 10,000 EUR" in person.reads
    assert "preview" not in person.screen.buttons
    person.split("2.2", "Sell dollars")
    assert person.reads.count("Would become") == 1
    person.press("preview")
    assert "Would become Sell 5,000 USD" in person.until("editing").reads


@pytest.fixture
def sure_and_then_unsure(begin, model):
    """The first action comes with log-probabilities. The second has none, and one sample in three agrees."""
    sure = predicts("log_in", account="24680", password="maple77")
    tokens = [{"token": " {", "logprob": -5}, {"token": "log", "logprob": math.log(0.9)}]
    sure.body["choices"][0]["logprobs"] = {"content": tokens}
    balances = [predicts("get_balance", account=account) for account in ("24680", " 24680", "1")]
    model.queue(sure, *balances, says("?"))
    return begin("balance", assistant="llm", model="m", base_url=model.url, uncertainty="logprobs", seed=7)


def test_only_an_unsure_card_is_marked(sure_and_then_unsure):
    person = sure_and_then_unsure
    assert "is unsure about this" not in person.until("deciding", 1).reads
    assert "is unsure about this" in person.until("deciding", 2).reads
    assert [card.unsure for card in person.screen.cards] == [False, True]


def test_a_card_is_not_shown_while_it_is_being_sampled(sure_and_then_unsure):
    assert len(sure_and_then_unsure.until("sampling").screen.cards) == 1


def test_the_export_has_each_cards_certainty(sure_and_then_unsure, exported):
    sure_and_then_unsure.until("deciding", 2)
    found = [pick(action, "certainty_source", "certainty", "marked") for action in exported("actions")]
    assert found == [["logprobs", "0.9", "0"], ["samples", "0.333333", "1"]]


def test_a_sample_is_the_same_request_with_another_seed(sure_and_then_unsure, model):
    sure_and_then_unsure.until("deciding", 2)
    sent = [(request.get("logprobs"), request["seed"]) for request in model.requests[1:]]
    assert sent == [(True, 7), (None, 8), (None, 9), (None, 10)]
    assert len(set(model.prompts[1:])) == 1


def test_the_export_has_a_researchers_marks(begin, exported):
    begin("currency", uncertainty="researcher").finish()
    found = [pick(action, "certainty_source", "marked") for action in exported("actions")]
    assert found == [["researcher", "0"], ["researcher", "1"]]


def test_the_checklist_is_shown_with_the_questions(begin):
    person = begin("currency", checklist="result").until("execution_questions")
    assert "Was this done? “Sell 5,000 USD for euros”" in person.reads


def test_deciding_first_shows_the_suggestion_only_beside_the_guess(begin):
    person = begin("currency", decide_first=True).until("guessing")
    assert person.screen.cards == []
    person.press("guess:buy_currency", amount="7")
    assert "Your own choice Buy 7" in person.reads


def test_the_true_outcome_is_shown_only_after_the_questions(begin):
    person = begin("currency", outcome_feedback=True).until("execution_questions")
    assert "This task was" not in person.reads
    assert "This task was not done right" in person.until("outcome").reads


@pytest.mark.parametrize(
    ("display", "has_details", "has_blocks"),
    [("tree", True, True), ("headings", False, True), ("prose", True, False)],
)
def test_the_plan_is_shown_in_three_ways(begin, display, has_details, has_blocks):
    person = begin("alarm", planning="automatic", plan_display=display)
    assert bool(person.screen.steps) == has_blocks
    assert ("Pick out the 07:30 alarm" in person.reads) == has_details
    assert ("Pick out the 07:30 alarm" in person.until("deciding").reads) == has_details


def test_the_builder_refuses_settings_that_clash_with_the_reason(installation, admin):
    create_study(installation, preset(), "test")
    admin.visit("design/oversight").save({"simulate_first": "true"}, expect=422)
    assert "someone must accept the dry run" in admin.reads
