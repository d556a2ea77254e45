"""Events and studies that were stored in an earlier form are read in today's."""

import json

import pytest
from sqlalchemy import select

from app.domain import upcasting
from app.domain.participation.vocabulary import EVENTS
from app.domain.study.definition import Study
from app.storage import tables
from app.usecases.authoring.drafts import draft_of, revise
from app.usecases.authoring.study_files import load_study
from app.usecases.operations.verify import verify_study
from app.usecases.results.export import export_study
from tests.support.person import Person
from tests.support.studies import changed, launch, preset, short_study

TYPES = [kind.model_fields["type"].default for kind in EVENTS]
READ_FROM_EVENTS = ("participants", "trials", "actions", "pages")


@pytest.fixture
def make_old(installation, monkeypatch):
    """Wraps every stored event twice, as if its shape had changed in each of two versions since."""

    def make_old():
        version, events = upcasting.EVENT_VERSION, tables.events
        with installation.db.write() as db:
            db.execute(events.update().values(data='{"older": {"old": ' + events.c.data + "}}"))
        monkeypatch.setattr(upcasting, "EVENT_VERSION", version + 2)
        for kind in TYPES:
            monkeypatch.setitem(upcasting.EVENT_UPCASTERS, (kind, version), lambda data: data["older"])
            monkeypatch.setitem(upcasting.EVENT_UPCASTERS, (kind, version + 1), lambda data: data["old"])

    return make_old


def test_old_events_give_the_same_export_and_stay_as_they_were_stored(
    installation, client, exported, make_old
):
    pages = [preset().pages[0].model_dump(), {"kind": "tasks"}]
    study = changed(short_study("alarm", planted_errors="plan"), pages=pages, pay={"per_good_plan": 1})
    Person.consenting(installation, client, launch(installation, study)).finish()
    before = [exported(table) for table in READ_FROM_EVENTS]
    make_old()
    assert [exported(table) for table in READ_FROM_EVENTS] == before
    assert {tuple(json.loads(row["data"])) for row in exported("events")} == {("older",)}


def test_a_log_of_old_and_new_events_can_be_recalled_and_verified(installation, begin, make_old):
    person = begin("alarm")
    person.press("edit:1", text="Another heading")
    make_old()
    person.press("undo")
    assert person.trial.plan == person.trial.initial_plan
    assert verify_study(installation, "test").faults == []


def test_an_event_that_did_not_change_needs_no_upcaster(installation, begin, monkeypatch):
    begin("alarm")
    monkeypatch.setattr(upcasting, "EVENT_VERSION", upcasting.EVENT_VERSION + 1)
    assert verify_study(installation, "test").faults == []


@pytest.mark.parametrize("command", [["verify"], ["export", "--file", "participants.csv", "--out", "out"]])
def test_an_event_from_a_newer_release_is_refused(
    installation, begin, planlab, monkeypatch, tmp_path, command
):
    monkeypatch.chdir(tmp_path)
    begin("alarm")
    with installation.db.write() as db:
        db.execute(tables.events.update().filter_by(seq=1).values(version=upcasting.EVENT_VERSION + 1))
    result = planlab(*command, "test")
    assert result.exit_code == 1
    assert "written by a newer Planlab" in result.stderr


def test_a_stored_study_gets_the_former_value_of_a_newer_setting(installation, begin, monkeypatch, tmp_path):
    def without_the_setting(text):
        data = json.loads(text)
        del data["settings"]["may_decline"]
        return json.dumps(data)

    monkeypatch.setitem(upcasting.FORMER_SETTINGS, "may_decline", False)
    launch(installation, short_study("alarm"))
    assert draft_of(installation, "test").settings.may_decline
    with installation.db.write() as db:
        for column in (tables.studies.c.draft, tables.versions.c.definition):
            text = without_the_setting(db.scalar(select(column)))
            db.execute(column.table.update().values({column: text}))
    installation._versions.clear()
    revise(installation, "test", "admin", "Edited", lambda draft: draft.but(title="Another title"))
    export_study(installation, "test", tmp_path)
    stored = [draft_of(installation, "test"), load_study(str(tmp_path / "study.yaml"), None)]
    assert [study.settings.may_decline for study in stored] == [False, False]
    assert Study.model_validate_json(text).settings.may_decline
