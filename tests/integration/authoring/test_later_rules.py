"""A rule for authors holds nothing against a study that was stored before it, until that is opened anew."""

import pytest

from app.domain.base import Authored
from app.domain.trial import clashes
from app.storage.queries import studies
from app.usecases.authoring.blank import blank_study
from app.usecases.authoring.drafts import data_of, draft_of, fingerprint, revise
from app.usecases.authoring.example_worlds import built_in_tasks
from app.usecases.authoring.launch import restore_draft
from app.usecases.operations.verify import verify_study
from tests.support.person import Person
from tests.support.studies import launch, preset, short_study

RULE = "show_world is no longer allowed"


@pytest.fixture
def person(begin, monkeypatch, installation):
    """They began before the rule came, and the server has been restarted since."""
    person = begin("alarm", show_world=True)
    monkeypatch.setattr(clashes, "clashes", lambda settings: [RULE] if settings.show_world else [])
    installation._versions.clear()
    return person


def test_its_people_finish_and_it_is_verified_and_exported(installation, person, exported):
    person.finish()
    assert exported("trials")[0]["acc_e"] == "1"
    assert verify_study(installation, "test").faults == []


def test_no_part_of_it_is_checked_again(installation, client, exported, admin, monkeypatch):
    def refuse(part):
        raise ValueError(RULE)

    study = short_study("alarm", planted_errors="action")
    launch(installation, study.but(pages=(preset().pages[0], *study.pages)))
    # The builder reads these once. What comes with a release meets its rules.
    built_in_tasks()
    blank_study()
    for part in Authored.__subclasses__():
        monkeypatch.setattr(part, "check_rules", refuse)
    Person.consenting(installation, client, "test").finish()
    assert exported("trials")[0]["error_met"] == "1"
    assert verify_study(installation, "test").faults == []
    for page in ("", "participants/p0001", "pay", "versions/1", "design/task/alarm", "design/file"):
        admin.visit(page)


def test_a_stored_field_is_not_checked_again(installation, client):
    study = short_study("alarm")
    with installation.db.write() as db:
        studies.add(db, "test", study.but(settings=study.settings.but(key_variable="OLD_NAME")), 1, "", False)
    assert draft_of(installation, "test").settings.key_variable == "OLD_NAME"


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_its_export_is_analysed_unless_the_definition_was_edited(person, planlab, tmp_path):
    person.finish()
    planlab("export", "test", "--out", out := tmp_path / "export")
    assert planlab("analyze", out, "--out", tmp_path / "report").exit_code == 0
    assert planlab("proxies", "pairs", out).exit_code == 0
    (out / "study.yaml").write_text((out / "study.yaml").read_text().replace("A short study", "Edited"))
    assert RULE in planlab("analyze", out, "--out", tmp_path / "report").stderr


def test_the_same_version_can_be_resumed(person, planlab):
    planlab("study", "pause", "test")
    assert "Version 1" in planlab("study", "open", "test").stdout


def test_a_new_version_must_meet_the_rule(installation, person, planlab):
    revise(installation, "test", "admin", "Edited", lambda draft: draft.but(title="Another title"))
    assert RULE in planlab("study", "open", "test").stderr
    assert RULE in planlab("study", "check", "test").stdout


def test_a_clone_must_meet_the_rule(person, admin, planlab):
    admin.visit("/admin/new?source=clone:test").press("create", slug="clone")
    assert RULE in planlab("study", "open", "clone").stderr


def test_the_draft_can_be_mended_in_the_builder_and_set_back(installation, person, admin, planlab):
    admin.visit("design/oversight").save({"show_world": ""})
    assert "Version 2" in planlab("study", "open", "test").stdout
    restore_draft(installation, "test", "admin", 1, fingerprint(data_of(draft_of(installation, "test"))))
    assert RULE in admin.visit("launch").reads
    assert RULE in planlab("study", "open", "test").stderr
