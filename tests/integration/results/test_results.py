"""The Results page, whose report is made outside the server."""

import subprocess
import sys
import zipfile
from io import BytesIO

import pytest

from app.storage.queries.jobs import ANALYSIS
from app.usecases.authoring.studies import create_study
from app.usecases.jobs.runner import last_job
from tests.support.admin import Admin
from tests.support.made_up import Analysed
from tests.support.person import Person, words
from tests.support.studies import ROOT, short_study
from tests.support.waiting import wait_for


def analyse(installation, admin, **form):
    assert "The analysis is running" in admin.visit("results").press("run", **form).reads
    wait_for(lambda: last_job(installation, "test", ANALYSIS).outcome, seconds=120)
    return admin.visit("results")


@pytest.mark.slow
def test_the_results_page_has_the_commands_report_until_someone_is_erased(
    installation, app, client, begin, admin, planlab, tmp_path
):
    begin("balance", "alarm").finish()
    admin.visit("design/rules").save({"alpha": "0.05"})
    assert "in no version yet" in admin.visit("results").reads
    assert "in no version yet" not in admin.visit("launch").press("open").visit("results").reads
    Person.consenting(installation, client, "test").finish()
    analyst = analyse(installation, Admin(app, "analyst", "analyst"))
    planlab("export", "test", "--out", tmp_path / "export")
    printed = planlab("analyze", tmp_path / "export", "--out", tmp_path / "report").stdout
    assert "Scripted assistant: it ran 4 of 4 trials" in printed
    assert "Versions 1 and 2 of the study are pooled" in printed
    assert words(Analysed(tmp_path / "report").page.partition("</h1>")[2]) in analyst.reads
    assert "a row is bold if it is below .05" in analyst.reads
    files = zipfile.ZipFile(BytesIO(analyst.client.get("/admin/studies/test/results.zip").data))
    assert files.read("results.csv") == (tmp_path / "report" / "results.csv").read_bytes()
    admin.visit("participants/p0001").press("erase", pseudonym="p0001")
    assert "are included" not in analyst.visit("results").reads
    analyst.visit("results.zip", 404)


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_a_failed_analysis_says_why_and_can_be_run_again(installation, admin, planlab):
    create_study(installation, short_study("balance"), "test")
    assert "Nobody has taken part yet" in admin.visit("results").reads
    planlab("simulate", "test", "--participants", 1)
    assert (
        "There is no report. Study “test” has never been open" in analyse(installation, admin, bots=[]).reads
    )
    assert "Bot data: bots are 1 of 1" in analyse(installation, admin).reads


@pytest.mark.slow
def test_the_server_does_not_load_the_libraries_of_the_analysis():
    modules = "sys, app.cli.serve, app.cli.preparing, app.cli.worker"
    code = f"import {modules}; print(set(sys.modules).intersection(['pandas', 'scipy', 'matplotlib']))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"
