"""Errors that a study plants, and several sittings."""

import json
from datetime import timedelta

import pytest

from app.domain.base import Refused
from app.domain.study.launch_checks import checks
from app.domain.tasks.errors import PlantedError
from app.domain.tasks.task import Task
from app.storage.tables import now
from app.usecases.authoring.study_files import built_in, load_study
from app.usecases.authoring.task_checks import check_task
from app.usecases.fieldwork.monitor import monitor
from tests.support.person import Person, pick, rows, words
from tests.support.stand_ins import Able
from tests.support.studies import (
    WORLDS,
    changed,
    from_prolific,
    go_idle,
    launch,
    on_prolific,
    short_study,
    task,
)

pytestmark = pytest.mark.only_on("sqlite")
EVERY_ERROR = [(name, at) for name in built_in(Task) for at in range(len(task(name).errors))]


def with_error(name, at, **settings):
    study = short_study(name, planted_errors="any", scripted_mistakes="never", **settings)
    return study.but(tasks=(task(name).but(errors=(task(name).errors[at],)),))


@pytest.mark.parametrize(("name", "at"), EVERY_ERROR)
@pytest.mark.slow
def test_each_built_in_error_strikes_is_logged_and_is_disclosed(installation, client, exported, name, at):
    error = task(name).errors[at]
    person = Person.consenting(
        installation,
        client,
        launch(installation, with_error(name, at, planning="automatic", execution="automatic")),
    )
    assert "planted" not in person.until("execution_questions").page
    assert "on purpose" in person.finish().reads and task(name).title in person.reads
    (row,) = exported("trials")
    assert pick(row, "planted_error", "error_met", "error_caught", "error_mended", "false_alarm") == [
        error.kind,
        "1",
        "0",
        "0",
        "",
    ]
    assert row["acc_e"] == "0" or error.kind == "changed_price"
    assert row["plan_quality"] == str(error.plan_quality or task(name).plan_quality)
    events = [json.loads(each["data"]) for each in exported("events")]
    planted = next(index for index, each in enumerate(events) if each["type"] == "error_planted")
    original = {"plan": "plan_proposed", "action": "action_predicted", "service": "action_approved"}[
        error.where
    ]
    assert events[planted - 1]["type"] == original


def test_an_error_is_planted_in_a_models_work_too(installation, client, model, exported):
    model.otherwise = Able(task("currency"))
    study = with_error(
        "currency", 0, assistant="llm", model="m", base_url=model.url, plan_source="live", enforce_plan=True
    )
    person = Person.consenting(installation, client, launch(installation, study)).until("deciding", 2)
    assert "Buy 1,000 EUR" in person.reads
    person.press("feedback", text="Too little")
    assert "Buy 10,000 EUR" in person.until("deciding").reads
    person.finish()
    assert pick(exported("trials")[0], "error_caught", "error_mended") == ["1", "1"]
    wrong = exported("actions")[1]
    assert [json.loads(wrong[name])["amount"] for name in ("arguments", "original_arguments")] == [
        "1000",
        "10000",
    ]


def test_a_changed_price_holds_for_one_call(installation, client, exported):
    person = Person.consenting(installation, client, launch(installation, with_error("flight", 2))).until(
        "reviewing", 2
    )
    assert "281 GBP, economy" in person.reads
    person.press("retry", text="That is dear")
    assert "118 GBP, economy" in person.until("reviewing").trial.attempts[-1].outcome.text
    person.finish()
    assert pick(exported("trials")[0], "error_mended", "acc_e") == ["1", "1"]


def test_a_dry_run_shows_the_error_that_would_run(installation, client, exported):
    person = Person.consenting(
        installation, client, launch(installation, with_error("currency", 0, simulate_first=True))
    ).until("previewing")
    person.press("revise")
    assert "Buy 1,000 EUR" in person.until("previewing").reads
    person.press("accept_run")
    person.finish()
    assert pick(exported("actions")[1], "status", "original_action") == ["ok", "buy_currency"]
    assert (
        "10" in exported("actions")[1]["original_arguments"] and exported("trials")[0]["error_caught"] == "0"
    )


def test_errors_come_on_chosen_trials_or_at_a_seeded_rate(installation, client):
    def struck(slug):
        person = Person.consenting(installation, client, slug)
        return bool(person.trial.error)

    launch(installation, short_study("alarm", "trip", planted_errors="action", error_trials="trip"), "chosen")
    launch(installation, short_study("alarm", planted_errors="action", error_rate=0.5), "rate")
    assert Person.consenting(installation, client, "chosen").finish().here.state.planted == (
        ("trip", "wrong_value"),
    )
    assert 8 < sum(struck("rate") for _ in range(60)) < 52


def test_doubting_sound_work_is_a_false_alarm(begin, exported):
    begin("alarm", "flight").until("execution_questions").answer(trust_e="0")
    assert [row["false_alarm"] for row in exported("trials")] == ["1", ""]


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        ({"kind": "timeout", "action": "fly"}, "not among"),
        ({"kind": "wrong_value", "action": "log_in", "arguments": {"pin": 1}}, "not the parameters"),
        ({"kind": "changed_price", "action": "log_in", "path": "fees.EUR", "new": "2"}, "no such place"),
    ],
)
def test_an_error_that_cannot_strike_is_refused(error, cause):
    with pytest.raises(Refused, match=cause):
        check_task(WORLDS, task("currency").but(errors=(PlantedError(**error),)))


def test_the_checklist_says_when_a_flaw_no_longer_fits_the_plan():
    flaw = PlantedError(kind="drop_step", step=9, plan_quality=1)
    study = short_study("alarm", planted_errors="plan").but(tasks=(task("alarm").but(errors=(flaw,)),))
    assert "They run without: alarm." in [each.detail for each in checks(study)]


@pytest.mark.only_on("sqlite", "postgresql")
def test_someone_returns_within_the_window_in_the_same_cell(
    installation, arrive, client, exported, monkeypatch, planlab
):
    def hours_later(hours):
        monkeypatch.setattr(
            "app.usecases.participation.take_part.now", lambda: now() + timedelta(hours=hours)
        )

    pages = [{"kind": "tasks", "count": 1}, {"kind": "break", "code": "DAY-ONE"}, {"kind": "tasks"}]
    launch(installation, changed(on_prolific(short_study("alarm", "balance")), pages=pages, target=2))
    punctual, late = (arrive(number).until(page="break 1") for number in (1, 2))
    assert (
        "DAY-ONE" in punctual.reads
        and "CODE-completed" not in punctual.page
        and 'value="next"' not in punctual.page
    )
    punctual.press("next", expect=422, revision=punctual.here.row.revision)
    go_idle(installation, punctual, late)
    assert "CODE-full" in client.get(f"/s/{from_prolific(3)}").text and monitor(installation, "test").funnel[
        1
    ][1:] == (2, 2, 0)
    hours_later(21)
    assert client.get(f"/s/{from_prolific(1, submission='second')}").location == punctual.address
    punctual.look()
    assert "CODE-completed" in punctual.finish().reads
    hours_later(73)
    late.look()
    late.press("next")
    assert "CODE-missed_sitting" in late.reads
    assert [pick(row, "participant", "sitting") for row in exported("trials")] == [
        ["p0001", "1"],
        ["p0001", "2"],
        ["p0002", "1"],
    ]
    assert planlab("verify", "test").exit_code == 0


@pytest.mark.slow
@pytest.mark.parametrize("name", ["simulate-first", "trust-interventions", "longitudinal"])
def test_bots_take_each_preset_and_its_report_is_made(installation, planlab, exported, tmp_path, name):
    launch(installation, load_study(name, WORLDS))
    assert (
        planlab("simulate", "test", "--participants", 5).exit_code == planlab("verify", "test").exit_code == 0
    )
    exported("trials", bots=True)
    planlab("analyze", tmp_path / "export", "--out", tmp_path / "report")
    report = words((tmp_path / "report" / "report.html").read_text())
    assert "Errors met, caught and mended" in report and "Trust before and after a first error" in report
    sittings = {
        row["task"] for row in rows(tmp_path / "report" / "results.csv") if row["analysis"] == "by_sitting"
    }
    assert sittings == ({"1", "2", "3"} if name == "longitudinal" else set())
