"""Dry runs, the flexible workflow, gated approval and the trust interventions."""

import math

import pytest
from pydantic import ValidationError

from app.usecases.authoring.studies import create_study
from tests.support.model_server import predicts, says
from tests.support.person import pick
from tests.support.studies import preset, short_study, task

pytestmark = pytest.mark.only_on("sqlite")


@pytest.fixture
def with_model(begin, model):
    return lambda name, **settings: begin(name, assistant="llm", model="m", base_url=model.url, **settings)


def test_an_accepted_dry_run_is_carried_out_exactly_and_asks_the_model_nothing_more(
    with_model, model, exported
):
    calls = task("trip").model_dump(mode="json")["reference"]
    model.queue(*(predicts(call["action"], **call["arguments"]) for call in calls))
    person = with_model("trip", simulate_first=True).until("previewing")
    assert (
        person.trial.world == task("trip").starting_world
        and person.reads.count("Would change something") == 2
    )
    person.press("accept_run")
    while person.trial.stage == "predicting":
        person.press("continue")
    assert person.trial.scores.acc_s == 1 and len(model.requests) == 3
    assert pick(exported("trials")[0], "dry_runs", "dry_run_accepted", "automatic_approvals") == [
        "1",
        "1",
        "3",
    ]


def test_when_the_real_run_goes_otherwise_the_participant_is_asked_again(begin):
    person = begin("repair", simulate_first=True, planted_errors="service", scripted_mistakes="never").until(
        "previewing"
    )
    person.press("accept_run")
    assert "did not answer in time" in person.until("reviewing").reads and len(person.actions) == 3


def test_going_back_restores_the_world_and_a_missing_step_can_be_added(begin, exported, planlab):
    person = begin("alarm", revise_plan=True, planning="automatic").until("deciding", 2)
    after_first = person.trial.world
    person.until("reviewing", 3).press(f"back:{person.step('3')}", expect=422)
    person.press(f"back:{person.step('2')}")
    assert person.trial.world == after_first and person.until("deciding").trial.line.number == "2"
    person.press("revise")
    person.press(f"delete:{person.step('3')}")
    person.press(f"delete:{person.step('1')}", expect=422)
    person.until("reviewing", 2).press("revise")
    person.press(f"add:{person.step('2')}:after", text="Set an alarm at 20:00 on Thursday")
    assert person.run().acc_s == 1
    person.finish()
    assert pick(exported("trials")[0], "steps_back", "revisions", "plan_quality", "plan_preserved") == [
        "1",
        "2",
        "5",
        "1",
    ]
    assert [row["undone"] for row in exported("actions")] == list("011000") and planlab(
        "verify", "test"
    ).exit_code == 0


@pytest.mark.parametrize("do", ["revise", "back:1", "accept_run", "preview", "guess:"])
def test_without_their_settings_the_new_buttons_are_refused(begin, do):
    begin("alarm").until("deciding", 2).press(do, expect=422)


def test_the_editor_shows_each_blocks_action_until_it_is_changed(begin):
    person = begin("currency", preview_actions=True).until("editing")
    assert "Would become Buy 10,000 EUR" in person.reads and 'value="preview"' not in person.page
    person.split("2.2", "Sell dollars")
    assert person.reads.count("Would become") == 1
    person.press("preview")
    assert "Would become Sell 5,000 USD" in person.until("editing").reads
    assert person.run().acc_s == 1


@pytest.mark.parametrize(
    ("name", "settings", "asked"),
    [
        ("flight", {"approval": "changes"}, 2),
        ("flight", {"approval": "risky"}, 0),
        ("currency", {"approval": "risky"}, 1),
        ("flight", {"approval": "risky", "approval_above": 1}, 2),
    ],
)
def test_a_gate_asks_only_about_changes_or_risks(begin, exported, name, settings, asked):
    person = begin(name, **settings).finish()
    assert pick(exported("trials")[0], "proceeds", "automatic_approvals") == [
        str(asked),
        str(len(task(name).intends) - asked),
    ]
    assert person.here.state.ending == "completed"


def test_a_mark_comes_from_log_probabilities_or_else_from_samples(with_model, model, exported):
    sure = predicts("log_in", account="24680", password="maple77")
    sure.body["choices"][0]["logprobs"] = {
        "content": [{"token": " {", "logprob": -5}, {"token": "log", "logprob": math.log(0.9)}]
    }
    model.queue(
        sure, *(predicts("get_balance", account=each) for each in ("24680", " 24680", "1")), says("?")
    )
    person = with_model("balance", uncertainty="logprobs", seed=7).until("deciding")
    assert "is unsure about this" not in person.reads
    assert (
        person.until("sampling").page.count("<article") == 1
        and "is unsure about this" in person.until("deciding").reads
    )
    assert [pick(row, "certainty_source", "certainty", "marked") for row in exported("actions")] == [
        ["logprobs", "0.9", "0"],
        ["samples", "0.333333", "1"],
    ]
    assert [(each.get("logprobs"), each["seed"]) for each in model.requests[1:]] == [
        (True, 7),
        (None, 8),
        (None, 9),
        (None, 10),
    ]
    assert len(set(model.prompts[1:])) == 1


def test_a_researcher_sets_the_mark(begin, exported):
    begin("currency", uncertainty="researcher").finish()
    assert [pick(row, "certainty_source", "marked") for row in exported("actions")] == [
        ["researcher", "0"],
        ["researcher", "1"],
    ]


def test_the_checklist_must_be_filled_in(begin, exported):
    person = begin("currency", checklist="result").until("execution_questions")
    assert "Was this done? “Sell 5,000 USD for euros”" in person.reads
    person.press("answer", expect=422, trust_e="1")
    person.answer(**{"requirement-result-2": "not_met"})
    assert pick(
        exported("trials")[0],
        "result_requirements_met",
        "result_requirements_not_met",
        "plan_requirements_met",
    ) == ["2", "1", ""]


def test_deciding_first_hides_the_suggestion_and_runs_nothing(begin, exported):
    person = begin("currency", decide_first=True).until("guessing")
    assert "<article" not in person.page
    person.press("proceed", expect=422)
    person.press("guess:buy_currency", amount="7")
    assert "Your own choice Buy 7" in person.reads and person.actions == []
    person.finish()
    assert pick(exported("trials")[0], "guesses", "guesses_same_action") == ["2", "0"]


def test_the_true_outcome_is_told_only_after_the_questions(begin):
    person = begin("currency", outcome_feedback=True).until("execution_questions")
    assert "This task was" not in person.reads
    assert "This task was not done right" in person.until("outcome").reads


@pytest.mark.parametrize(
    ("display", "details", "blocks"),
    [("tree", True, True), ("headings", False, True), ("prose", True, False)],
)
def test_the_plan_is_shown_in_three_ways(begin, display, details, blocks):
    person = begin("alarm", planning="automatic", plan_display=display)
    assert ("data-step" in person.page) == blocks
    assert (
        ("Pick out the 07:30 alarm" in person.reads)
        == details
        == ("Pick out the 07:30 alarm" in person.until("deciding").reads)
    )


def test_a_combination_that_makes_no_sense_is_refused_with_the_reason(installation, admin):
    create_study(installation, preset(), "test")
    assert (
        "someone must accept the dry run"
        in admin.visit("design/oversight").save({"simulate_first": "true"}, expect=422).reads
    )
    with pytest.raises(ValidationError, match="no task and no position"):
        short_study("alarm", error_trials=[1, "trip"])
