"""What the Evaluate page keeps from one evaluation to the next."""

import pytest

from app.usecases.authoring.drafts import revise
from tests.support.model_server import Reply
from tests.support.studies import launch, short_study
from tests.support.waiting import wait_for


def run(admin, **ticks):
    admin.visit("evaluation").press("run", **ticks)
    wait_for(lambda: 'id="waiting"' not in admin.visit("evaluation").page, 120)


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_failed_evaluations_keep_the_last_report_and_the_ticks(installation, admin, model):
    study = short_study("team-dinner", "balance")
    launch(installation, study)
    run(admin, tasks=["team-dinner"], modes=["search"], repeats="2")
    assert "team-dinner" in admin.page.partition("<article")[2]
    report = admin.page.partition("<article")[2]
    archive = admin.client.get("/admin/studies/test/evaluation.zip").data

    model.queue(*[Reply({}, 401)] * 20)
    refused = study.but(settings=study.settings.but(assistant="llm", model="small", base_url=model.url))
    revise(installation, "test", "admin", "Edited the draft", lambda _: refused)
    for ticks in ({}, {"afresh": "true"}):
        run(admin, **ticks)
        assert "The evaluation stopped" in admin.alert and "401" in admin.alert
        assert admin.page.partition("<article")[2] == report
        assert admin.client.get("/admin/studies/test/evaluation.zip").data == archive
        kept = [admin.fields.getlist(name) for name in ("tasks", "modes", "repeats", "afresh")]
        assert kept == [["team-dinner"], ["search"], ["2"], []]
