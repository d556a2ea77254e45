"""The `planlab` commands: what they print, and how they fail."""

import json
import socket

import pytest

from app.storage.tables import events, participants
from tests.support.person import Person, rows
from tests.support.studies import task


@pytest.mark.slow
def test_a_study_is_created_opened_taken_exported_verified_and_closed(
    planlab, installation, client, tmp_path
):
    assert planlab("study", "create", "plan-then-execute", "--slug", "pilot").exit_code == 0
    assert client.get("/s/pilot").status_code == 403
    assert "Version 1" in planlab("study", "open", "pilot").stdout
    Person.consenting(installation, client, "pilot").finish()
    assert "trials.csv: 6 rows" in planlab("export", "pilot", "--out", tmp_path / "out").stdout
    assert rows(tmp_path / "out" / "participants.csv")[0]["included"] == "1"
    assert "Verified 1 participant and" in planlab("verify", "pilot").stdout
    planlab("study", "close", "pilot")
    assert planlab("study", "list").stdout == "pilot: closed, 1 started, 1 completed\n"
    assert "Version 1" in planlab("study", "open", "pilot").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("study open nothing", "There is no study “nothing”"),
        ("study create nothing.yaml --slug a", "no file and no built-in study"),
        ("study create plan-then-execute --slug A/B", "lower-case letters"),
        ("study create plan-then-execute --slug test", "already a study"),
        ("export test --out {file}/below", "Not a directory"),
        ("score chess {file}", "no built-in task"),
        ("score alarm {file}", "Invalid JSON"),
        ("plans check {file}", "line 1: Invalid JSON"),
    ],
)
def test_a_failure_is_one_message_with_its_cause(planlab, begin, tmp_path, arguments, cause):
    begin("balance")
    (tmp_path / "file").write_text("Not JSON")
    result = planlab(*(argument.format(file=tmp_path / "file") for argument in arguments.split()))
    assert result.exit_code == 1
    assert cause in result.stderr
    assert len(result.stderr.splitlines()) == 1


def test_serving_on_a_taken_port_is_refused(planlab):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Cannot listen" in planlab("serve", "--port", taken.getsockname()[1]).stderr


def test_score_runs_the_calls_of_a_file(planlab, tmp_path):
    calls = [{"action": "fly"}, *(call.model_dump() for call in task("alarm").reference)]
    (tmp_path / "calls.json").write_text(json.dumps(calls), encoding="utf-8-sig")
    scores = json.loads(planlab("score", "alarm", tmp_path / "calls.json").stdout)
    assert scores == {"acc_s": 0, "acc_e": 1, "acc_e_ordered": 1, "recall": 1, "wrong_writes": 0}


def test_plans_check_gives_a_line_for_each_plan(planlab, tmp_path):
    (tmp_path / "plans.jsonl").write_text('{"plan": "1. A\\n1.1 B\\n2. C"}\r\n\r\n{"plan": "Sorry."}\r\n')
    result = planlab("plans", "check", tmp_path / "plans.jsonl")
    good, bad = map(json.loads, result.stdout.splitlines())
    assert (result.exit_code, good["primary_steps"], bad["ok"], bad["line"]) == (0, 2, False, 3)


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (events.delete().filter_by(seq=3), "event 3 is missing"),
        (events.delete().filter_by(type="ended"), "the stored state differs"),
        (events.update().filter_by(seq=2).values(data="{}"), "cannot be read"),
        (participants.update().values(status="in_progress"), "the stored state differs"),
    ],
)
def test_verify_finds_damage(planlab, installation, begin, damage, fault):
    begin("balance").finish()
    with installation.db.write() as db:
        db.execute(damage)
    result = planlab("verify", "test")
    assert result.exit_code == 1
    assert "p0001: " in result.stderr
    assert fault in result.stderr
