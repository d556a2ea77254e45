"""Each kind of job gives what its command gives. The analysis is in `results/test_results.py`."""

import csv
import io
import zipfile

import pytest

from app.domain.base import Refused
from app.storage.queries import jobs
from app.usecases.authoring.studies import create_study, delete_study
from app.usecases.evaluation.from_admin import Wanted, start_evaluation
from app.usecases.fieldwork.rehearsal import rehearse
from app.usecases.jobs.files import content
from app.usecases.jobs.runner import last_job
from app.usecases.results.reports import sample_size
from tests.support.studies import short_study
from tests.support.waiting import wait_for

pytestmark = pytest.mark.only_on("sqlite")


def ended(installation, kind):
    wait_for(lambda: last_job(installation, "test", kind).outcome, seconds=180)
    return last_job(installation, "test", kind)


@pytest.mark.slow
def test_a_rehearsal_counts_its_bots_and_says_how_they_ended(installation, planlab):
    create_study(installation, short_study("balance"), "test")
    rehearse(installation, "test", "admin", 2)
    row = ended(installation, jobs.REHEARSAL)
    assert (row.done, row.total) == (2, 2)
    printed = planlab("simulate", "test", "--participants", 2, "--seed", 1).stdout
    assert row.outcome == printed.splitlines()[-1]


@pytest.mark.slow
def test_an_evaluation_counts_its_runs_and_hands_back_its_folder(installation):
    create_study(installation, short_study("balance", "alarm"), "test")
    wanted = Wanted(["alarm"], ["predefined", "chat"], repeats=2, known_good=False, afresh=False)
    start_evaluation(installation, "test", "admin", wanted)
    row = ended(installation, jobs.EVALUATION)
    assert (row.outcome, row.done, row.total) == ("Done.", 4, 4)
    files = zipfile.ZipFile(io.BytesIO(b"".join(content(installation, row))))
    assert {"study.yaml", "report.html"} <= set(files.namelist())
    runs = csv.DictReader(files.read("runs.csv").decode("utf-8-sig").splitlines())
    expected = [("alarm", mode, run) for run in "12" for mode in ("predefined", "chat")]
    assert [(run["task"], run["mode"], run["run"]) for run in runs] == expected


@pytest.mark.slow
def test_deleting_a_study_deletes_the_runs_of_its_evaluations(installation):
    create_study(installation, short_study("balance"), "test")
    wanted = Wanted(["balance"], ["predefined"], repeats=1, known_good=False, afresh=False)
    start_evaluation(installation, "test", "admin", wanted)
    ended(installation, jobs.EVALUATION)
    assert list(installation.config.planlab_data_dir.rglob("runs.csv"))
    delete_study(installation, "test", "admin", "test")
    assert not list(installation.config.planlab_data_dir.rglob("runs.csv"))


@pytest.mark.slow
def test_the_sample_size_is_the_commands(installation, planlab):
    answer = sample_size(installation, {"effect-size": "0.4", "groups": "3"})
    assert answer == planlab("power", "--effect-size", 0.4, "--groups", 3).stdout.strip()


@pytest.mark.parametrize(("name", "value"), [("alpha", "2"), ("groups", "2.5"), ("effect-size", "1e")])
def test_a_sample_size_is_refused_in_the_commands_words(installation, planlab, name, value):
    with pytest.raises(Refused) as refusal:
        sample_size(installation, {name: value})
    assert planlab("power", f"--{name}", value).stderr.endswith(f"Error: {refusal.value}\n")
