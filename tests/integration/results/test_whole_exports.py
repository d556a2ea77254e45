"""An export is whole, or the analysis refuses it."""

import gc
import hashlib
import json
import re

import pytest

from app.domain.base import Refused
from app.export import files
from app.usecases.participation.withdrawal import erase_participant
from app.usecases.results.export import export_study
from tests.support.made_up import analysed
from tests.support.person import Person
from tests.support.studies import changed, launch, preset, short_study

pytestmark = pytest.mark.slow


@pytest.fixture
def folder(installation, begin, client, tmp_path):
    begin("balance").finish()
    Person.consenting(installation, client, "test").finish()
    export_study(installation, "test", tmp_path / "out")
    return tmp_path / "out"


def interrupt(*_):
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    "during",
    ["files.write_tables", "tables.participants.seconds_in_study", "files.write_json", "files.finish"],
)
def test_ctrl_c_leaves_a_folder_that_is_refused_until_it_is_exported_again(
    planlab, folder, monkeypatch, caplog, during
):
    with monkeypatch.context() as patched:
        patched.setattr(f"app.export.{during}", interrupt)
        assert planlab("export", "test", "--out", folder).stderr.strip() == "Aborted!"
    gc.collect()
    assert not [record for record in caplog.records if record.exc_info]
    result = planlab("analyze", folder, "--out", folder / "report")
    assert result.exit_code == 1 and "is incomplete: it was interrupted" in result.stderr
    planlab("export", "test", "--out", folder)
    assert not (folder / "UNFINISHED.txt").exists() and (folder / "manifest.json").exists()


def test_ctrl_c_that_a_library_turns_into_its_own_error_gives_no_traceback(planlab, folder, monkeypatch):
    def fail(*_):
        raise ImportError("initialization failed") from KeyboardInterrupt()

    monkeypatch.setattr(files, "begin", fail)
    assert planlab("export", "test", "--out", folder).stderr.strip() == "Aborted!"


def test_an_export_without_its_manifest_is_refused_but_a_copy_of_its_tables_is_not(folder):
    (folder / "manifest.json").unlink()
    with pytest.raises(Refused, match=r"has no manifest\.json, so it is incomplete"):
        analysed(folder)
    for file in list(folder.iterdir()):
        if file.name not in ("participants.csv", "trials.csv", "study.yaml"):
            file.unlink()
    assert "2 participants and 2 trials are included" in analysed(folder).reads


def test_tables_left_from_an_earlier_export_are_kept_but_never_analysed_with_a_later_one(
    installation, folder
):
    (folder / "notes.csv").write_text("mine")
    (folder / "study-version-7.yaml").write_text("earlier")
    earlier = (folder / "attempts.csv").read_bytes()
    export_study(installation, "test", folder, wanted=["participants.csv", "trials.csv"])
    assert (folder / "notes.csv").read_text() == "mine"
    assert (folder / "attempts.csv").read_bytes() == earlier
    assert not (folder / "study-version-7.yaml").exists()
    with pytest.raises(Refused, match="may be left from an earlier export"):
        analysed(folder)


def test_an_export_that_was_edited_is_analysed_with_a_notice(folder):
    people, trials = folder / "participants.csv", folder / "trials.csv"
    people.write_bytes(people.read_bytes().replace(b"completed,1", b"completed,0", 1))
    trials.write_bytes(re.sub(rb"(?s)p0001.*(?=p0002)", b"", trials.read_bytes()))
    reads = analysed(folder).reads
    assert "participants.csv has been changed or saved again since it was exported." in reads
    assert "trials.csv has 1 row, but was exported with 2." in reads
    assert "1 participant and 1 trial are included" in reads


def test_an_exported_study_need_not_meet_todays_rules_but_an_edited_one_must(folder):
    study, manifest = folder / "study.yaml", json.loads((folder / "manifest.json").read_text())
    study.write_bytes(study.read_bytes().replace(b"left_out: []", b"left_out: [gone]"))
    with pytest.raises(Refused, match="there is no cell gone"):
        analysed(folder)
    manifest["files"]["study.yaml"]["sha256"] = hashlib.sha256(study.read_bytes()).hexdigest()
    (folder / "manifest.json").write_text(json.dumps(manifest))
    assert "2 participants and 2 trials are included" in analysed(folder).reads


def test_someone_who_was_erased_is_not_put_back(installation, client, tmp_path):
    launch(installation, changed(short_study("balance"), factors=preset().factors[:1]))
    for _ in range(2):
        Person.consenting(installation, client, "test").finish()
    erase_participant(installation, "test", "someone", "p0001")
    export_study(installation, "test", tmp_path / "out")
    found = analysed(tmp_path / "out")
    assert "Of 2 participants, we included 1" in found.reads and "put back" not in found.reads
    assert not any(analysis.endswith("_no_exclusions") for analysis, *_ in found.numbers)
