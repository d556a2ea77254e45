"""The builder's page that simulates power. A whole simulation is in `e2e/test_admin_pages.py`."""

import pytest

from app.storage.queries import jobs
from app.usecases.authoring.studies import create_study
from app.usecases.installation import find_study
from app.usecases.jobs.runner import last_job
from tests.support.studies import changed, short_study

FACTOR = {"name": "group", "levels": ["a", "b"], "labels": {"a": "<b>bold</b>"}}


@pytest.fixture
def study(installation):
    hypotheses = [{"id": "H1", "outcome": "acc_e", "factor": "group"}]
    create_study(
        installation, changed(short_study("balance", factors=[FACTOR]), hypotheses=hypotheses), "test"
    )


def test_a_study_without_hypotheses_is_told_what_it_needs(installation, admin):
    create_study(installation, short_study("balance"), "test")
    assert "declares no hypothesis" in admin.visit("design/power").reads


def test_a_hypothesis_that_cannot_be_simulated_is_explained(admin, study):
    assert "no such hypothesis" in admin.visit("design/power?hypothesis=H9").alert


def test_a_refusal_starts_nothing_and_keeps_what_was_typed(installation, admin, study):
    assert "<b>bold" not in admin.visit("design/power").page
    admin.press("simulate", runs="1000000", baseline="0.3", expect=422)
    assert "from 50 to 5,000" in admin.error_at("runs")
    assert admin.fields["baseline"] == "0.3"
    assert last_job(installation, "test", jobs.POWER) is None


def test_a_simulation_can_be_stopped(installation, admin, study):
    with installation.db.write() as db:
        jobs.start(db, find_study(db, "test").id, jobs.POWER, 1, installation.name, subject="H1")
    assert "simulate" in admin.visit("design/power").press("stop").buttons
    assert last_job(installation, "test", jobs.POWER) is None
