"""A job runs in a process of its own, which reports progress and then a result or a failure."""

import errno
import os
import subprocess
import sys
import threading

import psutil
import pytest

from app.config import Config
from app.domain.base import Refused
from app.storage import tables
from app.storage.queries import audit_log, jobs
from app.usecases.authoring.studies import create_study
from app.usecases.installation import find_study, open_installation
from app.usecases.jobs import files, scratch
from app.usecases.jobs.job import JobProgress, JobResult, JobUnderWay
from app.usecases.jobs.process import run_job
from app.usecases.jobs.runner import last_job, report_of, start_job
from tests.support.sample_jobs import PARTS, Counting, Dying, Printing, Queueing, Raising, Waiting, Writing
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


def test_progress_arrives_in_order_and_then_the_result():
    reports = []
    result = run_job(Config(), Counting(3), on_message=reports.append)
    assert reports == [JobProgress(1, 3), JobProgress(2, 3), JobProgress(3, 3)]
    assert result == JobResult("Counted.")


def test_several_threads_can_report_at_once():
    reports = []
    run_job(Config(), Counting(500, threads=8), on_message=reports.append)
    assert sorted(report.done for report in reports) == list(range(1, 501))


def test_what_a_job_prints_is_no_message_and_stays_out_of_the_log(capfd):
    reports = []
    assert run_job(Config(), Printing(), on_message=reports.append) == JobResult("Printed.")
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
    assert (ended.outcome, report_of(installation, ended)) == ("Waited.", "<p>A report</p>")
    assert b"".join(files.content(installation, ended)) == b"".join(PARTS)
    assert not list(installation.db.folder.glob("scratch/*"))


@pytest.mark.slow
def test_a_failure_replaces_the_earlier_result(installation, release):
    release.touch()
    start_job(installation, Waiting("test", release))
    row_once(installation, has="outcome")
    start_job(installation, Waiting("test", release, refusal="It cannot be done."))
    ended = row_once(installation, has="outcome")
    assert (ended.outcome, ended.size, report_of(installation, ended)) == ("It cannot be done.", None, None)
    with installation.db.read() as db:
        assert len(db.execute(tables.jobs.select()).all()) == 1
        assert not db.execute(tables.job_parts.select()).all()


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


@pytest.mark.slow
@pytest.mark.parametrize(("is_withdrawn", "slug"), [(False, "renamed"), (True, "test")])
def test_a_job_changes_nothing_once_it_is_withdrawn(installation, release, is_withdrawn, slug):
    others = set(threading.enumerate())
    job_id = start_job(installation, Writing("test", release))
    [runner] = set(threading.enumerate()) - others
    row_once(installation, has="done")
    if is_withdrawn:
        with installation.db.write() as db:
            jobs.withdraw(db, job_id, "Not wanted.")
    release.touch()
    runner.join(30)
    with installation.db.read() as db:
        assert db.execute(tables.studies.select()).one().slug == slug


def running_process(installation):
    row_once(installation, has="done")
    [pid] = installation.db.folder.glob("scratch/*/pid")
    return psutil.Process(int(pid.read_text()))


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_a_job_has_the_lowest_priority_and_leaves_nothing_when_its_server_is_killed(installation, release):
    code = (
        "import sys, time, pathlib; from app.config import Config;"
        "from app.usecases.installation import Installation; from app.usecases.jobs.runner import start_job;"
        "from tests.support.sample_jobs import Waiting;"
        "start_job(Installation(Config()), Waiting('test', pathlib.Path(sys.argv[1]))); time.sleep(60)"
    )
    with subprocess.Popen([sys.executable, "-c", code, release], env=os.environ) as server:
        try:
            wait_for(lambda: last_job(installation, "test", Waiting.kind))
            process = running_process(installation)
            assert process.nice() == 19
        finally:
            server.kill()
    wait_for(lambda: not list(installation.db.folder.glob("scratch/*")), seconds=20)
    wait_for(lambda: not process.is_running() or process.status() == psutil.STATUS_ZOMBIE, seconds=20)


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_a_killed_job_fails_plainly_and_leaves_no_files(installation, release):
    start_job(installation, Waiting("test", release))
    running_process(installation).kill()
    assert row_once(installation, has="outcome").outcome == "It was stopped before it finished."
    assert not list(installation.db.folder.glob("scratch/*"))


def test_a_sweep_spares_only_the_folders_of_running_jobs(installation, release):
    with installation.db.write() as db:
        ended, running = (jobs.start(db, find_study(db, "test").id, "any", 1, "elsewhere") for _ in range(2))
        jobs.update(db, ended, outcome="It was cut short.")
    for job_id in (ended, running, 99):
        (installation.db.folder / "scratch" / f"{job_id}-x" / "export").mkdir(parents=True)
    scratch.sweep(installation)
    assert [folder.name for folder in installation.db.folder.glob("scratch/*")] == [f"{running}-x"]


@pytest.mark.slow
def test_servers_share_one_queue(installation, release, tmp_path):
    create_study(installation, short_study("balance"), "later")
    (tmp_path / "at-once").touch()
    with open_installation(Config()) as other_server:
        start_job(installation, Queueing("test", release))
        start_job(other_server, Queueing("later", tmp_path / "at-once"))
        row_once(installation, has="done")
        assert len(list(installation.db.folder.glob("scratch/*"))) == 1
        assert last_job(installation, "later", Waiting.kind).done == 0
        release.touch()
        assert wait_for(lambda: last_job(installation, "later", Waiting.kind).outcome) == "Waited."


@pytest.mark.only_on("sqlite")
def test_a_file_is_given_up_before_it_fills_the_disk(installation, release, monkeypatch):
    monkeypatch.setattr(files, "RESERVE_BYTES", 2**60)
    release.touch()
    start_job(installation, Waiting("test", release))
    ended = row_once(installation, has="outcome")
    assert "which participants need" in ended.outcome and ended.size is None
