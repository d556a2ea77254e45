"""Tables as analysts save them again, and as they spoil them."""

import csv
import io
import re

import pandas as pd
import pytest

from app.analysis.loading import read_data
from app.analysis.reading.manifest import differences
from app.analysis.reading.sheets import sheets_in
from app.domain.base import Refused
from tests.support.made_up import made_up, save
from tests.support.spreadsheets import SAVED_AS
from tests.support.studies import preset


def written(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def commas(rows):
    return [[text.replace(".", ",") for text in row] for row in rows]


SAVED_AGAIN = {
    "byte-order mark and CRLF": lambda rows: "\ufeff" + written(rows),
    "semicolons and decimal commas": lambda rows: written(commas(rows), delimiter=";"),
    "quoted decimal commas": lambda rows: written(commas(rows)),
    "tabs": lambda rows: written(rows, delimiter="\t"),
    "a line that names the separator": lambda rows: "sep=;\n" + written(rows, delimiter=";"),
    "other headers": lambda rows: written([[f" {x.title().replace('_', ' ')} " for x in rows[0]], *rows[1:]]),
    "capitals": lambda rows: written(rows).upper(),
    "empty rows": lambda rows: written([[], rows[0], [""] * 9, *rows[1:], [], [""] * len(rows[0])]),
    "a title": lambda rows: written([["Study 1; final, cleaned"], [], *rows]),
    "extra columns": lambda rows: written([["", *row, "note" if row is rows[0] else "a\nb"] for row in rows]),
    "sorted otherwise": lambda rows: written([row[::-1] for row in [rows[0], *rows[:0:-1]]]),
}


@pytest.fixture
def frames():
    return made_up(preset(), 8)


def read(folder):
    return read_data(folder, {1: preset()})


@pytest.mark.parametrize("way", SAVED_AGAIN)
def test_a_table_saved_again_is_read_as_the_clean_one(tmp_path, frames, way):
    clean = read(save(tmp_path, *frames))
    for file in tmp_path.glob("*.csv"):
        file.write_bytes(SAVED_AGAIN[way](list(csv.reader(file.read_text().splitlines()))).encode())
    again = read(tmp_path)
    pd.testing.assert_frame_equal(again.people, clean.people, check_like=True)
    pd.testing.assert_frame_equal(again.trials, clean.trials, check_like=True)


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_table_that_excel_saved_is_read_as_the_clean_one(tmp_path, frames, way):
    people, trials = frames
    clean = read(save(tmp_path, people.replace("bot0000", "zoë"), trials.replace("bot0000", "zoë")))
    for file in list(tmp_path.glob("*.csv")):
        rows = list(csv.reader(file.read_text("utf-8").splitlines()))
        file.unlink()
        file.with_suffix(".xlsx" if way == "workbook" else ".csv").write_bytes(SAVED_AS[way](rows))
    again = read(tmp_path)
    pd.testing.assert_frame_equal(again.people, clean.people)
    pd.testing.assert_frame_equal(again.trials, clean.trials)


def test_a_workbook_beside_its_csv_file_is_not_read_and_the_report_says_so(tmp_path):
    for name in ("trials.csv", "trials.xlsx", "other.xlsx", "~$other.xlsx"):
        (tmp_path / name).touch()
    assert [file.name for file in sheets_in(tmp_path)] == ["other.xlsx", "trials.csv"]
    assert list(differences(tmp_path, {})) == ["trials.xlsx is not read, since trials.csv is there too."]


@pytest.mark.parametrize(
    ("table", "column", "value", "message"),
    [
        (0, "tlx_mental", "8", "participants.csv: Line 4: tlx_mental “8” is not a whole number from -7 to 7"),
        (0, "tia_07", "2.5", "Line 4: tia_07 “2.5” is not a whole number from 1 to 5"),
        (0, "participant", "BOT0000", "Line 4: participant bot0000 is already on line 2"),
        (0, "participant", "", "Line 4: participant is empty"),
        (0, "condition", "XX", "Line 4: condition “XX” is not one of AP-AE"),
        (0, "planning", "AP", "Line 4: planning is AP, but by condition it is UP"),
        (0, "included", "", "Line 4: included is empty"),
        (0, "status", "completed.", "Line 4: status “completed.” is not one of in_progress"),
        (1, "plan_quality_basis", "pendng", "Line 4: plan_quality_basis “pendng” is not one of declared"),
        (1, "trust_p", "2", "trials.csv: Line 4: trust_p “2” is not 1 or 0"),
        (1, "recall", "05-Jan", "Line 4: recall “05-Jan” is not a number from 0 to 1"),
        (1, "seconds", "inf", "Line 4: seconds “inf” is not a number"),
        (1, "seconds", "1,234", "Line 4: seconds “1,234” could be a fraction or thousands"),
        (1, "task", "currency", "Line 4: participant bot0000, task currency is already on line 2"),
        (1, "participant", "someone", "Line 4: participant someone is not in participants.csv"),
    ],
)
def test_a_faulty_value_is_reported_with_its_line(tmp_path, frames, table, column, value, message):
    frames = [frame.astype(str) for frame in frames]
    frames[table].loc[2, column] = value
    with pytest.raises(Refused, match=re.escape(message)):
        read(save(tmp_path, *frames))


def test_what_is_absent_is_derived_from_the_raw_answers(tmp_path, frames):
    people, trials = frames
    data = read(
        save(tmp_path, people.drop(columns=["included", "condition"]), trials.drop(columns="planning"))
    )
    first = people.iloc[0]
    raw = trials.set_index(["participant", "task"]).sort_index()
    assert len(data.included.people) == 8
    assert list(data.trials["planning"]) == list(raw["planning"])
    assert data.people["tia_trust"].iloc[0] == (first["tia_09"] + first["tia_14"]) / 2
    assert data.people["tia_propensity"].iloc[0] == pytest.approx(
        (6 - first["tia_05"] + first["tia_12"] + first["tia_18"]) / 3
    )
    assert list(data.trials["ct_p"]) == list(raw["trust_p"] == (raw["plan_quality"] == 5))
    assert list(data.trials["ct_e"]) == list(raw["trust_e"] == raw["acc_e"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("trials.csv", None, "The analysis needs participants.csv and trials.csv"),
        ("trials.csv", b"", "No line names the column “participant”"),
        ("trials.csv", b"participant,acc_e\n", "there is no column “task”"),
        ("trials.csv", b'participant,task\nbot0000,"alarm\nbot0001,trip\n', "Line 2"),
        ("study.yaml", b"title: [", "study.yaml"),
        ("manifest.json", b"[]", "is not the manifest of an export"),
    ],
)
def test_a_faulty_folder_gives_one_message_and_no_report(planlab, tmp_path, frames, name, content, message):
    save(tmp_path, *frames)
    if content is None:
        (tmp_path / name).unlink()
    else:
        (tmp_path / name).write_bytes(content)
    result = planlab("analyze", tmp_path, "--out", tmp_path / "report")
    assert result.exit_code == 1
    assert message in result.stderr
    assert not (tmp_path / "report").exists()
