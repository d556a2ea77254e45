"""An export's files, their agreement with the codebook, the filters, and sharing."""

import hashlib
import json
import re
from datetime import timedelta

import frictionless
import pytest

from app.domain.columns import Column
from app.domain.participation.pages.questionnaire import QuestionnairePage
from app.domain.tables.formatting import escape
from app.domain.trial.feature import count_column
from app.domain.trial.features.outcome_feedback import OutcomeShown
from app.export.scripts.writing import LABELS
from app.storage.tables import now
from app.usecases.authoring.study_files import load_study
from app.usecases.fieldwork.people import record_of
from app.usecases.results.export import export_study
from tests.support.person import Person, rows
from tests.support.studies import (
    WORLDS,
    changed,
    from_prolific,
    launch,
    on_prolific,
    preset,
    short_study,
    with_checks,
)


@pytest.fixture
def folder(installation, client, tmp_path):
    launch(installation, preset())
    person = Person.consenting(installation, client, "test").until(page="open-feedback")
    person.answer(
        comment_planning="=HYPERLINK(1)", comment_execution='Two "lines",\nwith ü', comment_other=""
    )
    Person.consenting(installation, client, "test").until(page="task 2")
    export_study(installation, "test", tmp_path / "out")
    return tmp_path / "out"


@pytest.mark.slow
def test_the_files_agree_with_the_codebook_and_the_manifest(folder):
    codebook = rows(folder / "codebook.csv")
    listed = json.loads((folder / "manifest.json").read_text())["files"]
    assert {*listed, "manifest.json"} == {file.name for file in folder.iterdir()}
    for name, about in listed.items():
        content = (folder / name).read_bytes()
        assert hashlib.sha256(content).hexdigest() == about["sha256"]
        if name.endswith(".csv") and name != LABELS:
            assert content.startswith(b"\xef\xbb\xbf") and len(rows(folder / name)) == about["rows"]
            described = [entry["column"] for entry in codebook if entry["file"] == name]
            assert content.decode("utf-8-sig").splitlines()[0].split(",") == described
    assert all(entry["description"] for entry in codebook)
    assert next(entry for entry in codebook if entry["column"] == "tia_07")["wording"].startswith("adapted")
    assert load_study(str(folder / "study.yaml"), WORLDS) == preset()


def faults(folder):
    return frictionless.validate(folder / "datapackage.json").flatten(["type", "message"])


@pytest.mark.slow
def test_the_export_is_a_valid_data_package_and_a_spoilt_one_is_not(folder):
    package = json.loads((folder / "datapackage.json").read_text())
    assert {resource["path"] for resource in package["resources"]} == {
        file.name for file in folder.glob("*.csv") if file.name != LABELS
    }
    assert faults(folder) == []
    people = folder / "participants.csv"
    people.write_bytes(people.read_bytes().replace(b"p0002", b"p0001"))
    assert {kind for kind, _ in faults(folder)} == {"primary-key", "foreign-key"}


@pytest.mark.slow
def test_the_data_package_has_what_version_1_of_the_specification_demands(folder):
    """R's reader goes by the letter of it, where Python's also takes its own spellings."""
    package = json.loads((folder / "datapackage.json").read_text())
    assert package["profile"] == "tabular-data-package"
    for resource in package["resources"]:
        assert (resource["profile"], resource["encoding"]) == ("tabular-data-resource", "utf-8")
        assert (resource["dialect"]["delimiter"], resource["dialect"]["doubleQuote"]) == (",", True)


@pytest.mark.slow
def test_a_data_package_of_some_tables_refers_to_no_other(installation, folder):
    export_study(installation, "test", folder, wanted=["trials.csv"])
    assert faults(folder) == []


@pytest.mark.slow
def test_every_cell_has_its_columns_type(folder):
    shapes = {
        "integer": r"-?\d+",
        "number": r"-?\d+(\.\d+)?",
        "yes/no": "[01]",
        "time": r"\d{4}-\d\d-\d\dT[\d:.]{12}Z",
        "json": r"\{.*\}",
        "text": "(?s).+",
    }
    tables = {file.name: rows(file) for file in folder.glob("*.csv")}
    for column in tables["codebook.csv"]:
        for value in filter(None, (row[column["column"]] for row in tables[column["file"]])):
            assert re.fullmatch(shapes[column["type"]], value), column


@pytest.mark.slow
def test_someone_who_stopped_half_way_is_exported_as_far_as_they_got(folder):
    done, stopped = rows(folder / "participants.csv")
    assert (done["comment_planning"], done["comment_execution"]) == ("'=HYPERLINK(1)", 'Two "lines",\nwith ü')
    assert [stopped[name] for name in ("status", "included", "last_page", "tlx_mental")] == [
        "in_progress",
        "0",
        "task 2",
        "",
    ]
    first, second = rows(folder / "trials.csv")[6:]
    assert (first["finished"], second["finished"], second["acc_e"], second["ct_e"]) == ("1", "0", "", "")


def test_no_file_holds_a_participants_token(installation, begin, tmp_path):
    token = begin("balance").finish().here.row.token
    export_study(installation, "test", tmp_path / "out")
    assert not [file for file in (tmp_path / "out").iterdir() if token.encode() in file.read_bytes()]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@me", " =1", "\t1", "'quoted", "''"])
def test_what_a_spreadsheet_would_run_gets_one_apostrophe(text):
    assert escape(text) == f"'{text}"


@pytest.mark.parametrize("text", ["-7", "-0.5", "a=b", "it's"])
def test_numbers_and_plain_text_stay_as_they_are(text):
    assert escape(text) == text


@pytest.mark.slow
def test_filters_keep_the_same_people_in_every_file(installation, client, admin, planlab, tmp_path):
    launch(installation, short_study("balance", factors=preset().factors[:1]))
    done = Person.consenting(installation, client, "test").finish()
    Person.consenting(installation, client, "test")
    admin.visit("design/consent").save({"title": "Another title"}).visit("launch").press("open")
    Person.consenting(installation, client, "test").finish()
    today = now().date()

    def exported(*filters):
        assert planlab("export", "test", "--out", tmp_path, *filters).exit_code == 0
        people, events = (
            {row["participant"] for row in rows(tmp_path / f"{name}.csv")}
            for name in ("participants", "events")
        )
        assert people == events >= {row["participant"] for row in rows(tmp_path / "trials.csv")}
        return "".join(sorted(pseudonym[-1] for pseudonym in people))

    assert exported("--status", "completed") == "13" and exported("--version", 2) == "3"
    assert exported("--version", 1, "--cell", done.here.row.cell) == "1"
    assert exported("--since", today - timedelta(1), "--until", today + timedelta(1)) == "123"
    assert exported("--until", today - timedelta(2)) == exported("--since", today + timedelta(1)) == ""
    assert "Choose from: AP, UP" in planlab("export", "test", "--out", tmp_path, "--cell", "XX").stderr


def test_an_export_for_sharing_holds_nothing_typed_no_time_and_no_code(
    installation, arrive, planlab, tmp_path
):
    study = changed(short_study("balance"), pages=[{"kind": "tasks"}, preset().pages[-1]])
    launch(installation, on_prolific(study))
    person = arrive(1).until("editing")
    person.split("1.2", "SECRET heading")
    person.until("deciding").press("feedback", text="SECRET feedback")
    person.until(page="open-feedback").answer(comment_planning="SECRET comment")
    private = re.compile(rf"SECRET \w+|CODE-completed|{now().year}-\d\d-\d\dT\d\d")

    def found(*options):
        planlab("export", "test", "--out", tmp_path / "out", *options)
        files = [file for file in (tmp_path / "out").iterdir() if file.name != "manifest.json"]
        return {
            text[:-9] if text[0].isdigit() else text
            for file in files
            for text in private.findall(file.read_text("utf-8"))
        }

    assert found() == {
        "SECRET heading",
        "SECRET feedback",
        "SECRET comment",
        "CODE-completed",
        str(now().year),
    }
    assert found("--share") == set() and faults(tmp_path / "out") == []
    [trial] = rows(tmp_path / "out" / "trials.csv")
    assert (trial["edits"], trial["feedbacks"]) == ("1", "1") and "seconds" not in trial


def test_a_kind_of_page_fills_its_columns_from_its_own_events(installation, client, exported, monkeypatch):
    tries = Column("tries", "integer", "Tries at the page", len)
    monkeypatch.setattr(QuestionnairePage, "columns", lambda page: [tries])
    launch(installation, with_checks({"id": "understood", "check": "comprehension"}))
    person = Person.consenting(installation, client, from_prolific(1))
    person.answer(understood="c")
    person.finish()
    assert [(row["tries"], row["understood"]) for row in exported("participants")] == [("2", "a")]


def test_a_designs_columns_see_its_events_after_the_last_questions(installation, begin):
    begin("alarm", outcome_feedback=True).finish()
    with record_of(installation, "test", "p0001") as record:
        [trial] = record.trials
    assert trial.finished
    assert count_column("told", "Outcomes shown", OutcomeShown).get(trial.history) == 1
