"""What the Results page keeps from one analysis to the next."""

from app.domain.base import Refused
from app.usecases.jobs.job import JobResult
from tests.support.waiting import wait_for


def test_a_failed_analysis_keeps_the_last_report_and_the_tick(admin, begin, planlab, monkeypatch):
    def run(outcome, **ticks):
        monkeypatch.setattr("app.usecases.jobs.runner.run_job", outcome)
        admin.visit("results").press("run", **ticks)
        wait_for(lambda: 'id="waiting"' not in admin.visit("results").page)

    def fail(*_):
        raise Refused("The disk is full.")

    begin("balance")
    planlab("simulate", "test", "--participants", 1)
    run(lambda *_: JobResult(size=0, report="<article>The first</article>"), bots="on")
    for _ in range(2):
        run(fail)
        assert admin.alert == "The analysis stopped. The disk is full. The report below is the earlier one."
        assert "The first" in admin.reads and "bots" in admin.fields
    run(lambda *_: JobResult(size=0, report="<article>The second</article>"))
    assert "The second" in admin.reads and "The first" not in admin.reads and not admin.alert
