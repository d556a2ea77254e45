"""A bank of questions in the builder, and plans that a model writes for it."""

import json

import pytest

from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from tests.support.model_server import answers, says
from tests.support.studies import preset

pytestmark = pytest.mark.only_on("sqlite")
BANK = b"question;answer\r\nWhy?;Because\r\n"


@pytest.fixture
def builder(installation, admin):
    create_study(installation, preset("plan-helpfulness"), "test")
    return admin.visit("design/bank")


def test_a_bank_with_a_bad_line_is_not_imported_at_all(installation, builder):
    assert "Line 3" in builder.press("save", file=BANK + b"And this?;", expect=422).error_at("file")
    assert len(draft_of(installation, "test").questions) == 20


def test_a_bank_replaces_the_drafts_questions(builder):
    builder.press("save", file=BANK)
    assert "The draft has 1 question " in builder.reads
    assert "q1 has fewer than two plans" in builder.visit("launch").reads


def test_the_builder_names_what_a_bank_leaves_unread(builder):
    builder.press("save", file=b"question,answer,hint\nWhy?,Because,Think")
    assert "Saved to the draft" in builder.reads
    assert "Left unread: hint." in builder.reads


def test_a_model_writes_plans_and_never_sees_the_answer(planlab, model, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    bank, written = tmp_path / "gsm.jsonl", tmp_path / "new.jsonl"
    bank.write_text("\n".join(json.dumps({"question": text, "answer": "So.\n#### 4711"}) for text in "AB"))
    model.queue(says("No."), answers(first=["Add"], second=["Count", "Check"]))
    model.otherwise = lambda _: answers(first=["Same"], second=["Same"])
    done = planlab("bank", "plans", bank, "--out", written, "--models=m", "--concurrency=1")
    assert "different plans for: q2" in done.stderr
    assert "4711" not in "".join(model.prompts)
    first, _ = map(json.loads, planlab("bank", "check", written).stdout.splitlines())
    assert first["answers"] == ["4711"]
    assert {plan["author"] for plan in first["plans"]} == {"model-written: m"}


def test_a_model_writes_plans_in_the_language_that_is_asked_for(planlab, model, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    (tmp_path / "bank.csv").write_bytes(BANK)
    command = ("bank", "plans", tmp_path / "bank.csv", "--out", tmp_path / "new.jsonl", "--models=m")
    assert "de for German" in planlab(*command, "--language=German").stderr
    model.queue(answers(first=["Zählen"], second=["Fragen"]))
    assert planlab(*command, "--language=de").exit_code == 0
    assert model.prompts[0].endswith("Write your sentences in German.")
