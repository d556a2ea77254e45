"""A job runs in a process of its own, which reports progress and then a result or a failure."""

import errno

import pytest

from app.config import Config
from app.domain.base import Refused
from app.storage.queries import audit_log, jobs
from app.usecases.authoring.studies import create_study
from app.usecases.installation import find_study
from app.usecases.jobs.job import JobProgress, JobResult
from app.usecases.jobs.runner import JobUnderWay, last_job, run_job, start_job
from tests.support.sample_jobs import Counting, Dying, Printing, Raising, Waiting
from tests.support.studies import ROOT, short_study
from tests.support.waiting import wait_for


@pytest.fixture(autouse=True)
def importable_sample_jobs(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))


@pytest.fixture
def release(installation, tmp_path):
    """The file that lets a waiting job of the study `test` end."""
    create_study(installation, short_study("balance"), "test")
    return tmp_path / "release"


def row_once(installation, has):
    wait_for(lambda: getattr(last_job(installation, "test", Waiting.kind), has))
    return last_job(installation, "test", Waiting.kind)


def test_progress_arrives_in_order_and_then_a_large_result():
    reports = []
    result = run_job(Config(), Counting(3), on_progress=reports.append)
    assert reports == [JobProgress(1, 3), JobProgress(2, 3), JobProgress(3, 3)]
    assert result == JobResult("Counted.", bytes(range(256)) * 4096)


def test_several_threads_can_report_at_once():
    reports = []
    run_job(Config(), Counting(500, threads=8), on_progress=reports.append)
    assert sorted(report.done for report in reports) == list(range(1, 501))


def test_what_a_job_prints_is_no_message_and_stays_out_of_the_log(capfd):
    reports = []
    assert run_job(Config(), Printing(), on_progress=reports.append) == JobResult("Printed.")
    assert reports == []
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("job", "reason"),
    [
        (
            Raising(Refused("Two things are wrong:\nthis, and that.")),
            "Two things are wrong:\nthis, and that.",
        ),
        (Raising(OSError(errno.ENOSPC, "No space left", "runs.csv")), "runs.csv: No space left"),
        (Raising(KeyError("cell")), "KeyError: 'cell'"),
        (Dying(), "It was stopped before it finished."),
    ],
)
def test_a_failure_is_refused_with_its_cause(job, reason):
    with pytest.raises(Refused) as refusal:
        run_job(Config(), job)
    assert str(refusal.value) == reason


def test_the_row_has_the_progress_and_then_the_result(installation, release):
    start_job(installation, Waiting("test", release))
    running = row_once(installation, has="done")
    assert (running.done, running.total, running.outcome) == (1, 3, None)
    release.touch()
    ended = row_once(installation, has="outcome")
    assert (ended.outcome, ended.result) == ("Waited.", b"an archive")


def test_a_failure_replaces_the_earlier_result(installation, release):
    release.touch()
    start_job(installation, Waiting("test", release))
    row_once(installation, has="outcome")
    start_job(installation, Waiting("test", release, refusal="It cannot be done."))
    ended = row_once(installation, has="outcome")
    assert (ended.outcome, ended.result) == ("It cannot be done.", None)


def test_a_second_job_of_a_kind_is_refused_and_leaves_no_entry_in_the_audit_log(installation, release):
    start_job(installation, Waiting("test", release), "ada")
    with pytest.raises(JobUnderWay, match="waiting already"):
        start_job(installation, Waiting("test", release), "bob")
    release.touch()
    row_once(installation, has="outcome")
    with installation.db.read() as db:
        [entry] = audit_log.latest(db, 1, "test")
    assert (entry.who, entry.what) == ("ada", "Started to wait")


def test_a_job_of_another_kind_is_no_obstacle(installation, release):
    with installation.db.write() as db:
        jobs.start(db, find_study(db, "test").id, jobs.ANALYSIS, 1, installation.name)
    release.touch()
    start_job(installation, Waiting("test", release))
    assert row_once(installation, has="outcome").outcome == "Waited."
