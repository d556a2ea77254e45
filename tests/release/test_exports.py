"""A new export of a release's data says what the release's own export said."""

import json
from collections import Counter

import pytest
import yaml

from app.export.selection import Selection
from app.usecases.results.export import export_study
from tests.release.corrections import CORRECTIONS
from tests.release.releases import slugs
from tests.support.person import rows

# The columns that name a row. Rows with the same name are numbered, from the second on.
ROW_NAMES = {
    "participants.csv": ("participant",),
    "trials.csv": ("participant", "task"),
    "actions.csv": ("participant", "task", "step"),
    "comparisons.csv": ("participant", "question"),
    "attempts.csv": ("participant", "question"),
    "pages.csv": ("participant", "page"),
    "ratings.csv": ("plan_id", "rater"),
    "events.csv": ("participant", "seq"),
    "llm_calls.csv": ("participant", "id"),
    "codebook.csv": ("file", "column"),
}
ABSENT = "(absent)"


def named_rows(file):
    named, seen = {}, Counter()
    for row in rows(file):
        name = " ".join(row[column] for column in ROW_NAMES[file.name] if column in row)
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name} #{seen[name]}"] = row
    return named


def table_differences(old_file, new_file):
    old, new = named_rows(old_file), named_rows(new_file)
    if old_file.name == "codebook.csv":
        # It gains rows with new columns, and may explain the old ones better.
        old = {name: {"type": row["type"]} for name, row in old.items()}
        new = {name: new[name] for name in old if name in new}
    for name in old | new:
        if name in old and name in new:
            cells = ((column, value, new[name].get(column, ABSENT)) for column, value in old[name].items())
            yield from ((name, column, was, now) for column, was, now in cells if was != now)
        else:
            yield name, "(row)", *("(present)" if name in side else ABSENT for side in (old, new))


def field_differences(old, new, at=""):
    """New fields are allowed."""
    if isinstance(old, dict) and isinstance(new, dict):
        for name, value in old.items():
            yield from field_differences(value, new.get(name, ABSENT), f"{at}.{name}")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from field_differences(*pair, f"{at}[{index}]")
    elif old != new:
        yield "", at, str(old), str(new)


def definition(file):
    return yaml.load(file.read_bytes(), yaml.CSafeLoader)


def manifest(file):
    """Without what changes with every export, or with every new column."""
    data = json.loads(file.read_bytes())
    return data | {"exported_at": None, "files": dict.fromkeys(data["files"])}


def differences(old_folder, new_folder):
    for old in sorted(old_folder.iterdir()):
        new, found = new_folder / old.name, ()
        if not new.exists():
            found = [("", "(file)", "(present)", ABSENT)]
        elif old.suffix == ".csv":
            found = table_differences(old, new)
        elif old.suffix == ".yaml":
            found = field_differences(definition(old), definition(new))
        elif old.name == "manifest.json":
            found = field_differences(manifest(old), manifest(new))
        yield from ((old_folder.name, old.name, *difference) for difference in found)


def listed(heading, cells):
    """Cells in the form that corrections.py takes."""
    if not cells:
        return ""
    lines = "".join(f"        {cell!r},\n" for cell in sorted(cells))
    return f"\n{heading}:\n{lines}"


def test_a_new_export_differs_in_the_corrected_cells_alone(installation, kept, tmp_path):
    exports = {slug: (slug, Selection(bots=True)) for slug in slugs(kept.name)}
    exports["paid-shared"] = "paid", Selection(share=True)
    found, corrected = set(), set(CORRECTIONS.get(kept.name, ()))
    for name, (slug, selection) in exports.items():
        export_study(installation, slug, tmp_path / name, selection)
        found.update(differences(kept / "exports" / name, tmp_path / name))
    if found != corrected:
        pytest.fail(
            listed("These cells differ, and are no listed corrections", found - corrected)
            + listed("These listed corrections did not happen", corrected - found),
            pytrace=False,
        )


def test_the_codebook_still_lists_every_value_that_it_did(installation, kept, tmp_path):
    export_study(installation, "paid", tmp_path / "paid", Selection(bots=True))
    old, new = (named_rows(folder / "paid" / "codebook.csv") for folder in (kept / "exports", tmp_path))
    lists = {name: row["allowed_values"].split("; ") for name, row in old.items() if row["allowed_values"]}
    assert "enrolled" in lists["events.csv type"]
    for name, values in lists.items():
        assert set(values) <= set(new[name]["allowed_values"].split("; ")), name


def test_the_comparison_finds_changed_cells_and_lost_rows_and_columns(tmp_path):
    files = {
        "old": "participant,task,acc_e,recall\np1,alarm,1,1\np1,trip,1,1\n",
        "new": "participant,task,acc_e,added\np1,alarm,0,x\n",
    }
    for name, text in files.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "trials.csv").write_text(text)
    assert [difference[2:] for difference in differences(tmp_path / "old", tmp_path / "new")] == [
        ("p1 alarm", "acc_e", "1", "0"),
        ("p1 alarm", "recall", "1", ABSENT),
        ("p1 trip", "(row)", "(present)", ABSENT),
    ]


def analyse(planlab, folder, out):
    result = planlab("analyze", folder, "--out", out)
    assert result.exit_code == 0, f"{folder.name}: {result.stderr}"
    assert rows(out / "results.csv")


@pytest.mark.slow
def test_an_old_export_is_still_analysed(planlab, kept, tmp_path):
    analyse(planlab, kept / "exports" / "paid", tmp_path)
    assert "An earlier Planlab wrote this export" in (tmp_path / "report.html").read_text()


@pytest.mark.slow
def test_every_old_export_is_still_analysed(planlab, kept, tmp_path):
    for folder in (kept / "exports").iterdir():
        if any(row["included"] == "1" for row in rows(folder / "participants.csv")):
            analyse(planlab, folder, tmp_path / folder.name)
