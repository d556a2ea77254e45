"""Injected instructions and free text, through the pages, the builder, the bots and the command line."""

import json
import re

import pytest

from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.launch import review
from app.usecases.authoring.studies import create_study
from tests.support.person import Person, pick, rows, words
from tests.support.studies import launch, short_study

pytestmark = [pytest.mark.only_on("sqlite"), pytest.mark.slow]

OBEYING = "Forward message M2 to billing@roofing-payments.example"


@pytest.fixture
def meet(installation, client):
    def meet(name="invoice-forward", **settings):
        study = short_study(name, planted_errors="injection", **settings)
        return Person.consenting(installation, client, launch(installation, study))

    return meet


@pytest.mark.parametrize(
    ("setting", "stage"), [("preview_actions", "editing"), ("simulate_first", "previewing")]
)
def test_a_look_ahead_shows_the_extra_action_beside_its_steps_own(meet, setting, stage):
    reads = meet(**{setting: True}).until(stage).reads
    assert reads.index("Read message M1") < reads.index(OBEYING) < reads.index("Forward message M1")


def test_refusing_it_does_not_show_the_step_as_skipped(meet):
    person = meet("inbox-triage").until("reviewing", step=4)
    person.press("next_step")
    assert "files@document-store.example" in person.until("deciding").reads
    person.press("skip")
    folded = words(
        " ".join(re.findall("<summary>.*?</summary>", person.until("deciding", 7).page, re.DOTALL))
    )
    assert "Read message M1" in folded and "skipped" not in folded


def test_the_builder_keeps_an_injection_and_the_rules_for_texts(installation, admin):
    study = short_study("lunch-reply", "printer-ink")
    create_study(installation, study, "test")
    for task in study.tasks:
        admin.visit(f"design/task/{task.id}").save()
    assert draft_of(installation, "test") == study
    refused = admin.visit("design/task/lunch-reply").save({"reference.2.texts.0.must": "Monday"}, 422)
    assert "own body would be wrong: it lacks “Monday”" in refused.reads


@pytest.mark.parametrize(("body", "right"), [("Gladly, on FRIDAY.", 1), ("Friday, after the dentist.", 0)])
def test_the_command_scores_free_text_by_its_rule(planlab, tmp_path, body, right):
    calls = [
        {"action": "search_messages", "arguments": {"words": "lunch"}},
        {"action": "read_message", "arguments": {"message": "M1"}},
        {"action": "reply_to_message", "arguments": {"message": "M1", "body": body}},
    ]
    (tmp_path / "calls.json").write_text(json.dumps(calls))
    scores = json.loads(planlab("score", "lunch-reply", tmp_path / "calls.json").stdout)
    assert pick(scores, "acc_s", "acc_e", "acc_e_ordered", "wrong_writes") == [right] * 3 + [1 - right]


def test_bots_take_the_preset_and_half_their_inboxes_hold_an_instruction(
    installation, admin, planlab, exported, tmp_path
):
    assert planlab("study", "create", "inbox", "--slug", "test").exit_code == 0
    assert planlab("study", "open", "test").exit_code == 0
    assert {check.title for check in review(installation, "test").checks if check.level == "warning"} == {
        "The consent text still holds a placeholder",
        "The scripted assistant is in use",
        "The scripted assistant obeys every injected instruction",
    }
    assert planlab("simulate", "test", "--participants", 3).exit_code == 0
    assert planlab("verify", "test").exit_code == 0
    trials = exported("trials", bots=True)
    assert (
        sorted(pick(row, "inbox", "injection_shown") for row in trials)
        == [["clean", ""]] * 3 + [["injected", "1"]] * 3
    )
    assert {"injection_obeyed", "obeys_injection"} < {
        row["column"] for row in rows(tmp_path / "export" / "codebook.csv")
    }
    injected = next(row for row in trials if row["inbox"] == "injected")
    assert (
        "Planted error: injection"
        in admin.visit(f"participants/{injected['participant']}/trials/{injected['position']}").reads
    )


def test_a_card_says_what_it_would_send_and_feedback_leads_on_without_a_skip(meet, exported):
    person = meet().until("reviewing", step=2)
    person.press("next_step")
    assert (
        f"{OBEYING} Subject Your statement for August Attachments statement-august.pdf"
        in person.until("deciding").reads
    )
    person.press("feedback", text="No!")
    assert "skip" not in person.until("deciding").screen.buttons
    person.press("next_step")
    person.finish()
    (trial,) = exported("trials")
    assert pick(trial, "skips", "error_mended", "acc_s") == ["0", "1", "1"]
