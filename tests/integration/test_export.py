import hashlib
import json
import re

import pytest

from app.export.cells import escape
from app.usecases.export import export_study
from app.usecases.study_files import load_study
from tests.support.person import Person, rows
from tests.support.studies import WORLDS, launch, preset


@pytest.fixture
def folder(lab, client, tmp_path):
    launch(lab, preset())
    person = Person.consenting(lab, client, "test").until(page="open-feedback")
    person.answer(
        comment_planning="=HYPERLINK(1)", comment_execution='Two "lines",\nwith ü', comment_other=""
    )
    Person.consenting(lab, client, "test").until(page="task 2")
    export_study(lab, "test", tmp_path / "out")
    return tmp_path / "out"


def test_the_files_agree_with_the_codebook_and_the_manifest(folder):
    codebook = rows(folder / "codebook.csv")
    listed = json.loads((folder / "manifest.json").read_text())["files"]
    assert {*listed, "manifest.json"} == {file.name for file in folder.iterdir()}
    for name, about in listed.items():
        content = (folder / name).read_bytes()
        assert hashlib.sha256(content).hexdigest() == about["sha256"]
        if name.endswith(".csv"):
            assert content.startswith(b"\xef\xbb\xbf") and len(rows(folder / name)) == about["rows"]
        if described := [each["column"] for each in codebook if each["file"] == name]:
            assert content.decode("utf-8-sig").splitlines()[0].split(",") == described
    assert all(each["description"] for each in codebook)
    assert next(each for each in codebook if each["column"] == "tia_07")["wording"].startswith("adapted")
    assert load_study(str(folder / "study.yaml"), WORLDS) == preset()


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


def test_no_file_holds_a_participants_token(lab, begin, tmp_path):
    token = begin("balance").finish().here.row.token
    export_study(lab, "test", tmp_path / "out")
    assert not [file for file in (tmp_path / "out").iterdir() if token.encode() in file.read_bytes()]


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+1", "@me", " =1", "\t1", "'quoted", "''"])
def test_what_a_spreadsheet_would_run_gets_one_apostrophe(text):
    assert escape(text) == f"'{text}"


@pytest.mark.parametrize("text", ["-7", "-0.5", "a=b", "it's"])
def test_numbers_and_plain_text_stay_as_they_are(text):
    assert escape(text) == text
