"""The scripts of a real export: what they load, what they say, and what becomes of an edited one."""

import hashlib
import json

import pytest

from app.export.selection import Selection
from app.usecases.authoring.drafts import revise
from app.usecases.authoring.studies import open_study
from app.usecases.results.export import export_study
from tests.support.designs import choice, design, form, written
from tests.support.export_scripts import RESULTS, results_of, run_script
from tests.support.made_up import analysed
from tests.support.person import Person
from tests.support.studies import changed, launch, short_study

pytestmark = pytest.mark.only_on("sqlite")

TEXTS = ["NA", "007", "=1+1", "'tis", '说 "x", \\"\n\nnée 🙂\\']
OPTIONS = [{"value": "none", "label": "=Nichts; gar"}, {"value": "NA", "label": "Größer"}]
# Each prints the same facts, with a text as its UTF-8 bytes.
PROBES = {
    "R": """
people <- tables$participants
writeLines(sapply(people$note, function(text) paste(charToRaw(text), collapse = "")))
writeLines(c(levels(people$arm), levels(labelled$participants$arm), levels(labelled$participants$pick)))
writeLines(c(as.character(people$pick[1]), attr(people$pick, "label")))
stopifnot(is.logical(people$included), !anyNA(people$arm), is.na(people$exclusion_reason))
stopifnot(abs(difftime(people$started_at, Sys.time(), units = "hours")) < 1)
""",
    "py": """
import pandas as pd
people, shown = tables["participants"], labelled["participants"]
print(*(text.encode().hex() for text in people["note"]), sep="\\n")
print(*people["arm"].cat.categories, *shown["arm"].cat.categories, *shown["pick"].cat.categories, sep="\\n")
print(people["pick"][0], people.attrs["descriptions"]["pick"], sep="\\n")
assert people["included"].dtype == "boolean" and people["arm"].notna().all()
assert people["exclusion_reason"].isna().all()
assert (people["started_at"] - pd.Timestamp.now("UTC")).abs().max() < pd.Timedelta(hours=1)
""",
}


def listed(folder):
    return json.loads((folder / "manifest.json").read_text())["files"]


@pytest.mark.slow
def test_text_levels_and_labels_survive_loading(installation, client, tmp_path):
    arm = {"name": "arm", "levels": ["none", "NA", "007"], "labels": {"none": "Same", "NA": "Same"}}
    page = form("end", written("note"), choice("pick", options=OPTIONS))
    launch(installation, design(page, factors=[arm], title="coding: ascii \u202e “é”"))
    for text in TEXTS:
        Person.consenting(installation, client, "test").answer(note=text, pick="NA")
    folder = tmp_path / "out"
    export_study(installation, "test", folder)
    assert not list(folder.glob("analysis_testing.*"))
    expected = [text.encode().hex() for text in TEXTS]
    expected += ["none", "NA", "007", "Same (none)", "Same (NA)", "007", "=Nichts; gar", "Größer"]
    expected += ["NA", "Which pick?"]
    for language, probe in PROBES.items():
        script = folder / f"analysis.{language}"
        script.write_text(script.read_text(encoding="utf-8") + probe, encoding="utf-8")
        printed = run_script(script)
        assert printed.splitlines()[-len(expected) :] == expected
        assert "Bot data" not in printed


@pytest.mark.slow
def test_a_shared_export_of_bots_is_marked_and_says_which_test_it_cannot_repeat(
    installation, planlab, tmp_path
):
    hypotheses = [
        {"id": "H1", "outcome": "seconds", "factor": "arm"},
        {"id": "H2", "outcome": "trust_e", "factor": "arm"},
    ]
    study = short_study("alarm", "balance", factors=[{"name": "arm", "levels": ["a", "b"]}])
    launch(installation, changed(study, hypotheses=hypotheses))
    assert planlab("simulate", "test", "--participants", 8, "--seed", 1).exit_code == 0
    folder = tmp_path / "out"
    export_study(installation, "test", folder, Selection(bots=True, share=True))
    trials = listed(folder)["trials.csv"]["rows"]
    before = {file: file.read_bytes() for file in folder.iterdir()}
    for language in RESULTS:
        printed, results = results_of(folder, language)
        assert "trials.csv has no column seconds" in results["H1"]["reason"]
        assert "private" in printed and list(results) == ["H1", "H2"]
        for mark in ("Bot data: bots are 8 of 8", f"Scripted assistant: it ran {trials} of {trials}"):
            assert mark in printed and mark in results["H2"]["data"]
    assert before == {file: file.read_bytes() for file in before}


def test_an_edited_script_is_kept_and_the_others_are_replaced(installation, begin, planlab, tmp_path):
    begin("balance")
    folder = tmp_path / "out"
    export_study(installation, "test", folder)
    fresh = (folder / "analysis.R").read_bytes()
    assert listed(folder)["analysis.R"]["sha256"] == hashlib.sha256(fresh).hexdigest()
    (folder / "analysis.R").write_text("mine")
    for _ in range(2):
        notice = planlab("export", "test", "--out", folder).stderr
        assert "analysis.R has changes of your own, so it is kept. This export's is analysis-new.R" in notice
    assert (folder / "analysis.R").read_text() == "mine" and (folder / "analysis-new.R").read_bytes() == fresh
    assert {file.name for file in folder.iterdir()} - set(listed(folder)) == {"analysis.R", "manifest.json"}
    assert [file.name for file in folder.glob("*-new*")] == ["analysis-new.R"]


def test_exporting_one_table_again_leaves_the_scripts_in_place(installation, begin, tmp_path):
    begin("balance")
    folder = tmp_path / "out"
    export_study(installation, "test", folder)
    before = {file: file.read_bytes() for file in folder.glob("analysis_*")}
    export_study(installation, "test", folder, wanted=["participants.csv"])
    assert before and before == {file: file.read_bytes() for file in folder.glob("analysis_*")}
    # A table from the earlier export is not loaded beside the new one.
    assert 'load_tables(folder, ["participants"])' in (folder / "analysis.py").read_text()


def test_a_table_that_the_study_lacks_goes_only_if_an_export_wrote_it(installation, begin, tmp_path):
    begin("balance")
    folder = tmp_path / "out"
    folder.mkdir()
    for name in ("text_ratings.csv", "blocks.csv", "stimuli.csv"):
        (folder / name).write_text("earlier")
    (folder / "manifest.json").write_text('{"files": {"blocks.csv": {}}}')
    (folder / "codebook.csv").write_text("file,column\nstimuli.csv,stimulus\n")
    export_study(installation, "test", folder)
    assert {file.name for file in folder.iterdir()} - set(listed(folder)) == {
        "text_ratings.csv",
        "manifest.json",
    }


@pytest.mark.slow
def test_a_hypothesis_that_came_late_is_marked_and_an_edited_script_stops_no_report(
    installation, client, tmp_path
):
    study = design(form("end", choice("ok", "0", "1")), factors=[{"name": "arm", "levels": ["a", "b"]}])
    launch(installation, study)
    Person.consenting(installation, client, "test").answer(ok="1")
    late = [{"id": "H1", "outcome": "ok", "factor": "arm"}]
    revise(installation, "test", "admin", "Edit", lambda draft: changed(draft, hypotheses=late))
    open_study(installation, "test")
    folder = tmp_path / "out"
    export_study(installation, "test", folder)
    mark = "Added in version 2, after data collection began."
    printed, results = results_of(folder, "R")
    assert f"H1: {mark}" in printed and results["H1"]["notes"] == mark
    (folder / "analysis.py").write_text("mine")
    assert mark in analysed(folder).reads
