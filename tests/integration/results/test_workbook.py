"""The export as one Excel workbook."""

import json
from datetime import datetime
from io import BytesIO

import pytest
from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from app.table_files import workbook_writing
from app.table_files.workbook_writing import CUT_MARK, workbook_file
from app.usecases.participation.withdrawal import erase_participant
from tests.support.designs import design, form, number, written
from tests.support.person import Person, rows
from tests.support.studies import launch

pytestmark = pytest.mark.only_on("sqlite")
ANSWERS = [("=1+1", "-2.5"), ("007", "12345678901234567890")]


@pytest.fixture
def answered(installation, client):
    launch(installation, design(form("end", written("note"), number("amount"))))
    for note, amount in ANSWERS:
        Person.consenting(installation, client, "test").answer(note=note, amount=amount)


def table(book, name):
    header, *body = book[name].iter_rows()
    return [{heading.value: cell for heading, cell in zip(header, row, strict=True)} for row in body]


def all_text(book):
    return " ".join(str(value) for sheet in book for row in sheet.values for value in row)


@pytest.mark.slow
def test_each_table_has_a_sheet_of_typed_cells(answered, planlab, tmp_path):
    folder = tmp_path / "out"
    assert planlab("export", "test", "--out", folder, "--xlsx").exit_code == 0
    book = load_workbook(folder / "export.xlsx")
    listed = json.loads((folder / "manifest.json").read_text())["files"]
    counts = {
        name.removesuffix(".csv"): one["rows"] for name, one in listed.items() if one["rows"] is not None
    }
    assert book.sheetnames[0] == "about" and "export.xlsx" in listed
    assert {sheet.title: sheet.max_row - 1 for sheet in book.worksheets[1:]} == counts
    assert {sheet.freeze_panes for sheet in book} == {"A2"}
    first, second = table(book, "participants")
    assert (first["note"].value, first["note"].data_type, second["note"].value) == ("=1+1", "s", "007")
    written_people = rows(folder / "participants.csv")
    assert (first["amount"].value, first["included"].value) == (-2.5, 1)
    assert second["amount"].value == written_people[1]["amount"]
    assert first["started_at"].value == datetime.fromisoformat(written_people[0]["started_at"][:-1])
    assert "Bot data" not in all_text(book)

    planlab("export", "test", "--out", folder, "--share")
    assert not (folder / "export.xlsx").exists()


@pytest.mark.slow
def test_a_download_follows_erasure_and_sharing(answered, installation, admin):
    def downloaded(query=""):
        reply = admin.client.get(f"/admin/studies/test/data/export.xlsx{query}")
        assert "filename=test-export.xlsx" in reply.headers["Content-Disposition"]
        return all_text(load_workbook(BytesIO(reply.data)))

    erase_participant(installation, "test", "someone", "p0002")
    whole, shared = downloaded(), downloaded("?share=1")
    assert "=1+1" in whole and "1234567890123456" not in whole
    assert "=1+1" not in shared and "For sharing" in shared


@pytest.mark.slow
def test_bots_and_the_scripted_assistant_are_marked_first(begin, planlab, tmp_path):
    begin("balance")
    planlab("simulate", "test", "--participants", 2, "--seed", 1)
    planlab("export", "test", "--out", tmp_path / "out", "--xlsx", "--include-bots")
    about = list(load_workbook(tmp_path / "out" / "export.xlsx")["about"].values)
    assert [row[0] for row in about[1:3]] == ["Bot data", "Scripted assistant"]


@pytest.mark.slow
def test_excels_limits_lose_nothing_unsaid(answered, planlab, tmp_path, monkeypatch):
    monkeypatch.setattr(workbook_writing, "MAX_ROWS", 101)
    monkeypatch.setattr(workbook_writing, "MAX_CHARACTERS", 200)
    folder = tmp_path / "out"
    notices = planlab("export", "test", "--out", folder, "--xlsx").stderr
    book = load_workbook(folder / "export.xlsx")
    parts = [sheet.max_row - 1 for sheet in book if sheet.title.startswith("codebook")]
    assert parts[0] == 100 and sum(parts) == len(rows(folder / "codebook.csv"))
    for note in ("codebook.csv has more rows than a sheet", "has text that is too long for a cell"):
        assert note in notices and note in all_text([book["about"]])

    monkeypatch.setattr(workbook_writing, "MAX_COLUMNS", 5)
    refused = planlab("export", "test", "--out", folder, "--xlsx")
    assert refused.exit_code == 1 and "Export the CSV files without the workbook" in refused.stderr
    assert (folder / "manifest.json").exists()


def test_any_text_stays_as_it_is_or_is_marked_as_cut(tmp_path):
    whole = ["#N/A", " a\r\n\tb ", "\x01\x1b\uffff", "_x0041_", "_x005F_x0041_", "_x0041\x01", "x" * 32_767]
    too_long = ["x" * 32_768, "🙂" * 16_384, "\x01" * 40_000]
    with workbook_file(tmp_path / "texts.xlsx") as book:
        sheet = book.add_sheet("texts", ["text"], [10])
        for text in whole + too_long:
            sheet.write_row([text])
    cells = [row["text"] for row in table(load_workbook(tmp_path / "texts.xlsx"), "texts")]
    texts = [unescape(cell.value) for cell in cells]
    assert {cell.data_type for cell in cells} == {"s"} and texts[: len(whole)] == whole
    assert sheet.cut_cells == len(too_long)
    for text, given in zip(texts[len(whole) :], too_long, strict=True):
        assert text.endswith(CUT_MARK) and given.startswith(text.removesuffix(CUT_MARK))
        assert 4000 < len(text.encode("utf-16-le")) // 2 <= 32_767
