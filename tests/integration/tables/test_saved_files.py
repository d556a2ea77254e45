"""Every place that takes a table gives the same result, however Excel saved it."""

import json

import pytest

from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from tests.support.model_server import says
from tests.support.spreadsheets import SAVED_AS
from tests.support.studies import launch, on_prolific, preset, prolific_id, short_study

pytestmark = pytest.mark.only_on("sqlite")
TEXT = "Zoë\u2019s café, “€5”"
STUDY = "title: T\nconsent: Agree\nquestions: bank.xlsx\npages: [{kind: questions}]"
BANK = [["question", "answer"], [TEXT, "2.5"]]


@pytest.fixture(params=SAVED_AS)
def saved(request):
    return SAVED_AS[request.param]


def test_a_bank_is_checked(planlab, saved, tmp_path):
    (file := tmp_path / "bank").write_bytes(saved(BANK))
    done = planlab("bank", "check", file)
    assert (json.loads(done.stdout), done.stderr) == ({"id": "q1", "question": TEXT, "answers": ["2.5"]}, "")


def test_a_study_file_names_a_bank(installation, planlab, saved, tmp_path):
    (tmp_path / "bank.xlsx").write_bytes(saved(BANK))
    (file := tmp_path / "study.yaml").write_text(STUDY)
    assert planlab("study", "create", file, "--slug", "test").stderr == ""
    assert [question.question for question in draft_of(installation, "test").questions] == [TEXT]


@pytest.mark.slow
def test_a_bank_and_wording_are_uploaded(installation, admin, saved):
    create_study(installation, preset(), "test")
    admin.visit("design/bank").press("save", file=saved(BANK))
    admin.visit("design/questionnaire/expertise/wording").press(
        "save", file=saved([["2", "Other"], ["1", TEXT]])
    )
    draft = draft_of(installation, "test")
    assert [question.question for question in draft.questions] == [TEXT]
    assert [item.text for item in draft.questionnaires[0].items] == [TEXT, "Other"]


def test_requests_are_planned(planlab, model, saved, tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    model.queue(says("1. Go"))
    (file := tmp_path / "requests").write_bytes(saved([["id", "user_request"], ["1", TEXT]]))
    done = planlab("evaluate", "--out", tmp_path / "out", "--requests", file, "--models=m")
    assert TEXT in model.prompts[0] and "Left unread: id." in done.stderr


@pytest.mark.slow
def test_prolifics_export_is_compared(installation, admin, arrive, exported, saved):
    launch(installation, on_prolific(short_study("currency")))
    arrive(1)
    rows = [["Participant id", "Status", "Age", "Country"], [prolific_id(1), "APPROVED", "31", TEXT]]
    admin.visit("pay").press("compare", file=saved(rows))
    assert [(row["recruiter.age"], row["recruiter.country"]) for row in exported("participants")] == [
        ("31", TEXT)
    ]


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_json_that_windows_wrote_is_scored_and_checked(planlab, tmp_path, encoding):
    (file := tmp_path / "given").write_text('{"plan": "1. Café\\n2. Go"}', encoding)
    assert json.loads(planlab("plans", "check", file).stdout)["primary_steps"] == 2
    file.write_text('[{"action": "café", "arguments": {}}]', encoding)
    assert json.loads(planlab("score", "alarm", file).stdout)["acc_e"] == 0
