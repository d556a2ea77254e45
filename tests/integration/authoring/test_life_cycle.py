"""Versions, pausing and deleting."""

from sqlalchemy import func, select

from app.storage.tables import metadata
from app.usecases.authoring.demos import open_demos
from app.usecases.authoring.drafts import draft_of, revise
from app.usecases.fieldwork.people import decide
from app.usecases.results.rating import next_plan, rate
from tests.support.admin import Admin
from tests.support.model_server import says
from tests.support.person import Person
from tests.support.studies import launch, preset, short_study

PLANNING = {"name": "planning", "levels": {"AP": {"planning": "automatic"}, "UP": {"planning": "user"}}}


def test_a_change_makes_a_new_version_and_people_in_progress_keep_theirs(
    installation, client, admin, begin, exported
):
    first = begin("balance")
    admin.visit("design/task/balance").save({"request": "How rich am I?"})
    assert "How rich" not in Person.consenting(installation, client, "test").reads
    assert "Tasks / balance / Request" in admin.visit("launch").reads
    assert "<ins>How rich am I?</ins>" in admin.page
    assert "Version 2 is open" in admin.press("open").reads
    assert "How rich" in Person.consenting(installation, client, "test").reads
    assert "How rich" not in first.until("deciding").reads
    assert "How rich" in admin.visit("versions/2").reads
    assert [row["study_version"] for row in exported("participants")] == ["1", "1", "2"]


def test_only_the_draft_that_was_reviewed_is_opened_or_discarded(installation, app, admin, begin):
    begin("balance")
    admin.visit("design/consent").save({"title": "Reviewed"}).visit("launch")
    Admin(app).visit("design/consent").save({"title": "Unseen"})
    assert "changed since you looked" in admin.press("discard").reads
    Admin(app).visit("design/consent").save({"title": "Also unseen"})
    assert "changed since you looked" in admin.press("open", expect=400).reads
    admin.visit("launch").press("discard")
    assert draft_of(installation, "test").title == "A short study"


def test_pausing_keeps_newcomers_out_and_resuming_publishes_nothing(installation, client, admin, begin):
    person = begin("balance")
    admin.visit("design/consent").save({"consent": "Half written"}).visit("").press("paused")
    assert "try again later" in client.get("/s/test").text
    person.finish()
    admin.press("open")
    assert "Do you agree?" in client.get("/s/test").text


def test_the_design_is_fixed_once_anyone_has_taken_part(installation, client, admin):
    launch(installation, short_study("balance", factors=[PLANNING]))
    admin.visit("design/factors").save({"factors.0.levels.0.key": "auto"}).visit("launch").press("open")
    Person.consenting(installation, client, "test")
    admin.visit("design/factors").save({"factors.0.levels.0.key": "other"})
    assert "clone the study" in admin.visit("launch").forge(to="open", expect=400).reads


def test_deleting_takes_a_closed_study_and_its_slug_and_spares_the_others(
    installation, client, admin, begin, model, exported
):
    Person.consenting(installation, client, launch(installation, short_study("alarm"), "other")).finish()

    def sizes():
        with installation.db.read() as db:
            return {
                name: db.scalar(select(func.count()).select_from(table))
                for name, table in metadata.tables.items()
                if name != "changes"
            }

    before = sizes()
    model.otherwise = lambda _: says("No.")
    begin("balance", assistant="llm", model="small", base_url=model.url).finish()
    rate(installation, "test", "admin", next_plan(installation, "test", "admin"), 5)
    decide(installation, "test", "admin", "p0001", False, "A test run")
    assert "Close it first" in admin.visit("delete").press("delete", slug="test", expect=422).reads
    admin.visit("").press("closed").visit("delete").press("delete", slug="", expect=422).press(
        "delete", slug="test"
    )
    assert sizes() == before
    assert len(exported("trials", "other")) == 1
    assert "Deleted the study" in admin.visit("/admin/changes?study=test").reads


def test_a_restart_does_not_publish_an_edited_demo(installation, client):
    open_demos(installation)
    revise(installation, "demo", "admin", "Edited", lambda study: study.but(consent="Half written"))
    assert open_demos(installation) == ["demo"]
    assert "Half written" not in client.get("/s/demo").text


def test_a_restart_does_not_resume_a_paused_demo(installation, planlab):
    open_demos(installation)
    planlab("study", "pause", "demo")
    assert open_demos(installation) == []


def test_a_study_is_updated_from_a_file(installation, planlab, tmp_path):
    launch(installation, preset())
    (tmp_path / "new.yaml").write_text("based_on: plan-then-execute\ntitle: Another")
    planlab("study", "update", "test", tmp_path / "new.yaml")
    assert "Version 2" in planlab("study", "open", "test").stdout
