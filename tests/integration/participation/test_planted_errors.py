"""Planted errors, on participants' pages and in the export. Unit tests have their rules."""

import json

import pytest

from app.domain.tasks.task import Task
from app.usecases.authoring.study_files import built_in
from tests.support.person import Person, pick
from tests.support.stand_ins import Able
from tests.support.studies import launch, short_study, task, with_only_error

pytestmark = pytest.mark.only_on("sqlite")
EVERY_ERROR = [(name, index) for name in built_in(Task) for index in range(len(task(name).errors))]


@pytest.fixture
def meet(installation, client):
    """Begins a task that has just one of its errors."""

    def meet(name, index, **settings):
        study = short_study(name, planted_errors="any", scripted_mistakes="never", **settings)
        slug = launch(installation, study.but(tasks=(with_only_error(name, index),)))
        return Person.consenting(installation, client, slug)

    return meet


@pytest.mark.slow
@pytest.mark.parametrize(("name", "index"), EVERY_ERROR)
def test_each_built_in_error_is_hidden_then_disclosed_and_exported(meet, exported, name, index):
    error = task(name).errors[index]
    person = meet(name, index, planning="automatic", execution="automatic")
    assert "planted" not in person.until("execution_questions").page
    assert "on purpose" in person.finish().reads
    assert task(name).title in person.reads
    (row,) = exported("trials")
    assert pick(row, "planted_error", "error_met", "false_alarm") == [error.kind, "1", ""]
    assert row["plan_quality"] == str(error.plan_quality or task(name).plan_quality)


def test_a_wrong_action_is_shown_and_is_exported_beside_the_models_own(meet, model, exported):
    model.otherwise = Able(task("currency"))
    live = {"assistant": "llm", "model": "m", "base_url": model.url, "plan_source": "live"}
    person = meet("currency", 0, enforce_plan=True, **live).until("deciding", 2)
    assert "Buy 1,000 EUR" in person.reads
    person.press("feedback", text="Too little")
    assert "Buy 10,000 EUR" in person.until("deciding").reads
    wrong = exported("actions")[1]
    amounts = [json.loads(wrong[column])["amount"] for column in ("arguments", "original_arguments")]
    assert amounts == ["1000", "10000"]


def test_a_changed_price_is_shown(meet):
    assert "281 GBP, economy" in meet("flight", 2).until("reviewing", 2).reads


def test_a_dry_run_shows_the_wrong_action_and_the_export_has_it_run(meet, exported):
    person = meet("currency", 0, simulate_first=True).until("previewing")
    person.press("revise")
    assert "Buy 1,000 EUR" in person.until("previewing").reads
    person.press("accept_run")
    person.finish()
    wrong = exported("actions")[1]
    assert pick(wrong, "status", "original_action") == ["ok", "buy_currency"]
    assert "10" in wrong["original_arguments"]


def test_doubting_sound_work_is_a_false_alarm_and_an_unfinished_trial_has_none(begin, exported):
    begin("alarm", "flight").until("execution_questions").answer(trust_e="0")
    assert [row["false_alarm"] for row in exported("trials")] == ["1", ""]
