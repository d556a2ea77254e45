"""Edits that reach beyond their own field say so, can be taken back, and leave a study that works."""

import pytest

from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from tests.support.pages import follow
from tests.support.person import Person
from tests.support.studies import changed, on_prolific, preset, short_study

pytestmark = pytest.mark.only_on("sqlite")

WAY = "factors.0.levels.0.value:way"


@pytest.fixture
def start(installation):
    def start(study):
        create_study(installation, study, "test")
        return lambda: draft_of(installation, "test")

    return start


def test_leaving_prolific_says_before_and_after_what_goes(admin, start):
    start(on_prolific(short_study("alarm"), signed=True, workspace_id="a" * 24, study_ids=["b" * 24]))
    admin.visit("design/recruiting").edit("refresh", {"recruiting.platform": "open"})
    assert "Saving turns signed links off" in admin.reads
    admin.save()
    assert "no longer checked for a signature" in admin.message
    assert f"“{'a' * 24}” and “{'b' * 24}”" in admin.message


def test_renaming_a_trust_item_says_that_calibrated_trust_goes(admin, start):
    study = short_study("alarm")
    start(study)
    form = f"design/questionnaire/{study.plan_questions.id}"
    assert "Calibrated" not in admin.visit(form).save({"items.0.text": "Do you trust it?"}).message
    admin.visit(form).save({"items.0.id": "believes"})
    assert "Calibrated trust in the plan (ct_p) is no longer measured" in admin.message
    assert "ct_e" not in admin.message


@pytest.mark.parametrize(
    ("own", "other", "old"),
    [
        ({"execution": "user", "approval": "risky", "simulate_first": True}, "watch", "approve_risky"),
        ({"planning": "user", "move_and_undo": True}, "chat", "edit_plan"),
        ({"may_stop": True}, "alone", "watch"),
    ],
)
def test_a_levels_old_way_comes_back_with_its_settings(admin, start, own, other, old):
    factor = {"name": "control", "levels": {"own": own, "usual": {}}}
    study = short_study("alarm", factors=[factor], planning="automatic", execution="automatic")
    draft = start(study)
    admin.visit("design/factors").edit("refresh", {WAY: other}).press("refresh")
    assert "This ended “" in admin.reads
    admin.edit("refresh", {WAY: old})
    assert draft().factors[0].levels["own"] == own
    admin.save()
    assert draft() == study


def test_a_split_exercise_needs_something_to_split(admin, draft):
    number = next(placed.number for placed in draft().outline if placed.page.kind == "practice")
    admin.visit(f"design/page/{number}").save({"split_exercise.0.plan": "1. Log in\n2. Look"}, 422)
    assert "nothing to split" in admin.error_at("f.split_exercise.0.plan")


def test_the_last_tasks_take_their_questions_along_and_leave_a_study_that_runs(
    installation, client, admin, start, exported
):
    study = changed(
        short_study(
            "alarm", assistant="llm", pinned_answers=True, model="m", base_url="http://127.0.0.1:9/v1"
        ),
        pages=[
            {"kind": "tasks"},
            {"kind": "text", "title": "Thanks", "sections": [{"text": "That is all."}]},
        ],
        execution_questions=preset().execution_questions.model_dump(),
        pins=[{"id": "abc", "task": "alarm", "text": "Done"}],
    )
    draft = start(study)
    assert "the questions in every task" in follow(admin.visit("design"), "remove", "1").reads
    admin.press("remove:1")
    assert not any(asked.items for asked in draft().trial_questionnaires)
    assert (draft().pins, "Pinned answers" in admin.reads) == (study.pins, True)

    assert "never asked" not in admin.visit("launch").reads
    admin.press("open")
    Person.consenting(installation, client, "test").finish()
    assert [row["included"] for row in exported("participants")] == ["1"]
