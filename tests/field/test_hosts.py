"""Crashes, bursts and full disks, on the real server."""

import itertools
import json
import os
import resource
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import pytest
from sqlalchemy import func, literal, select

from app.storage import tables
from app.usecases.operations.verify import verify_study
from app.usecases.participation.enrol import new_nonce
from app.usecases.results.export import export_study
from tests.support.crowd import check_against_log, crowd
from tests.support.disk import wait_until_gone
from tests.support.model_server import Reply, answers, predicts
from tests.support.person import Person, hidden, rows
from tests.support.server import Server
from tests.support.stand_ins import asked_for, on_offer
from tests.support.stimulus_pages import VIEW_FACTOR, page, questions, run, study_of
from tests.support.studies import changed, from_prolific, launch, on_prolific, preset, short_study
from tests.support.waiting import wait_for

pytestmark = pytest.mark.slow

KILLS = int(os.environ.get("PLANLAB_TEST_KILLS", "2"))
# Each by the error that is stored for it.
MODEL_FAULTS = {
    "The endpoint answered HTTP 500.": Reply({}, 500),
    "The endpoint answered HTTP 429.": Reply({}, 429, {"Retry-After": "1"}),
    "No answer within 1 second.": Reply({"slow": "x" * 200}, trickle=True),
}

TALKING_AND_STEPPING_IN = {
    "countdown": {"execution": "automatic", "countdown_seconds": 5, "may_stop": True, "may_take_over": True},
    "review": {
        "execution": "automatic",
        "checkpoints_every": 2,
        "final_review": True,
        "persona_prompt": "Be brief.",
    },
    "chat": {"mode": "chat", "planning": "automatic", "may_ask": True, "chat_actions": 3, "one_click": True},
    "assigned": {"assign_steps": True, "approval": "values", "approval_rules": [{"action": "log_in"}]},
    "alone": {"assistant": "none"},
}
# The factors of each, and how many bots are at work.
DESIGNS = {
    "the_papers": (preset().factors, 30),
    "talking_and_stepping_in": ([{"name": "design", "levels": TALKING_AND_STEPPING_IN}], 15),
}


@pytest.mark.parametrize("design", DESIGNS)
def test_killing_the_server_loses_and_doubles_nothing(installation, model, tmp_path, design):
    rng, (factors, size) = Random(0), DESIGNS[design]
    calls, faults = itertools.count(1), itertools.cycle(MODEL_FAULTS.values())
    actions = [
        predicts("log_in", account="54321", password="PWD2023"),
        predicts("get_balance", account="54321"),
    ]
    question = predicts("ask_user", question="Which account?")

    def reply(request):
        if next(calls) % 7 == 0:
            return next(faults)
        if asked_for(request) == "message":
            return answers(message="Hello.")
        offered = on_offer(request)
        if "log_in" not in offered:
            return predicts("tell_user", text="All done.")
        return rng.choice([*actions, question] if "ask_user" in offered else actions)

    def errors():
        with installation.db.read() as db:
            return Counter(db.scalars(select(tables.llm_calls.c.error)))

    model.otherwise = reply
    study = short_study(
        "currency",
        factors=factors,
        assistant="llm",
        model="m",
        base_url=model.url,
        timeout_seconds=1,
    )
    launch(
        installation,
        changed(study, pages=[preset().pages[0].model_dump(), {"kind": "tasks"}], outage_minutes=600),
    )
    # The server is down most of the time, so a turn may get no answer in several of its lives in a row.
    with (
        Server(tmp_path, PLANLAB_WORKERS="2") as server,
        crowd(installation, server, size, pause=0.15, patience=300) as bots,
    ):
        for _ in range(KILLS):
            time.sleep(rng.uniform(0.5, 2.5))
            server.crash_and_restart()
        # A fault that falls on a call of a killed server is never stored, so the bots go on until each is.
        wait_for(lambda: MODEL_FAULTS.keys() <= errors().keys(), seconds=240)
    with installation.db.read() as db:
        for bot in bots:
            check_against_log(db, bot)
    assert f"Verified {len(bots):,} participants" in server.run("verify", "test")
    assert errors().keys() == {None, *MODEL_FAULTS}
    assert not server.errors
    clicks = [click for bot in bots for click in bot.clicks]
    acknowledged = sum(click.acknowledged for click in clicks)
    print(f"{KILLS} kills, {len(bots)} bots, {acknowledged} of {len(clicks)} clicks acknowledged; {errors()}")


def test_killing_the_server_loses_and_doubles_no_judgement(installation, tmp_path):
    # A form sends an option's number, which here is also what the log holds.
    numbers = {"options": ["1", "2", "3"], "answer": "1", "advice": "Take 2.", "advised": "2"}
    stimuli = [*questions(3, **numbers), run(), run("sound", went_right=True)]
    asked = page(confidence=True, feedback=True)
    launch(installation, study_of(stimuli, asked, factors=[VIEW_FACTOR], first_answer=True))
    with Server(tmp_path) as server, crowd(installation, server, 6, pause=0.05, patience=300) as bots:

        def has_clicked(count):
            return lambda: sum(len(bot.clicks) for bot in bots) >= count

        for kill in range(1, KILLS + 1):
            wait_for(has_clicked(25 * kill), seconds=240)
            server.crash_and_restart()
    with installation.db.read() as db:
        for bot in bots:
            check_against_log(db, bot)
    assert verify_study(installation, "test").faults == server.errors == []


def test_a_backup_taken_under_load_restores_and_verifies(installation, tmp_path, planlab, monkeypatch):
    launch(installation, short_study("currency", factors=preset().factors))
    with Server(tmp_path) as server, crowd(installation, server, 8, pause=0.02) as bots:
        while sum(len(bot.clicks) for bot in bots) < 80:
            time.sleep(0.05)
        begun = sum(bool(bot.address) for bot in bots)
        assert planlab("backup", tmp_path / "copy.sqlite3").exit_code == 0
        assert "Stop the server first" in planlab("restore", tmp_path / "copy.sqlite3").stderr
    monkeypatch.setenv("PLANLAB_DATA_DIR", str(tmp_path / "elsewhere"))
    assert planlab("restore", tmp_path / "copy.sqlite3").exit_code == 0
    assert begun <= int(planlab("verify", "test").stdout.split()[1]) <= len(bots)


def test_erasure_under_load_reaches_the_files_and_disturbs_nobody(installation, begin, tmp_path):
    person = begin("currency")
    person.press("edit:1", text="SECRET")
    with (
        Server(tmp_path) as server,
        crowd(installation, server, 8, pause=0.02) as bots,
        server.client() as client,
    ):
        while sum(len(bot.clicks) for bot in bots) < 40:
            time.sleep(0.05)
        assert client.post(f"{person.address}/withdraw", data={"do": "erase"}).status_code == 303
        wait_until_gone(installation, "SECRET")
    assert verify_study(installation, "test").faults == server.errors == []


def multiply(installation, copies):
    """Gives each finished participant look-alikes, with whole logs of their own."""
    people, events = tables.participants, tables.events
    with installation.db.write() as db:
        originals = [row._asdict() for row in db.execute(select(people))]
        for number, row in enumerate(originals * copies, len(originals) + 1):
            db.execute(
                people.insert().values(
                    row | {"id": number, "number": number, "token": str(number), "nonce": None}
                )
            )
            logged = select(literal(number), *list(events.c)[1:]).where(events.c.participant_id == row["id"])
            db.execute(events.insert().from_select(events.c.keys(), logged))
        return db.scalar(select(func.count()).select_from(events))


def test_sixty_consents_at_once_during_an_export_and_a_slow_model_call(
    installation, model, tmp_path, arrive, exported
):
    hold = threading.Event()
    model.queue(Reply(predicts("list_alarms").body, hold=hold))
    launch(installation, on_prolific(preset()))
    launch(
        installation,
        on_prolific(short_study("alarm", assistant="llm", model="m", base_url=model.url)),
        "slow",
    )
    waiting = arrive(1, "slow").until("predicting")
    with Server(tmp_path) as server, server.client() as client, ThreadPoolExecutor(62) as pool:
        turn = pool.submit(
            client.post,
            waiting.address,
            data={"do": "continue", "revision": hidden(waiting.page, "revision")},
        )
        assert model.asked.wait(20)
        # The export's first file is a pipe, so it stays inside its snapshot until that is read.
        (tmp_path / "out").mkdir()
        os.mkfifo(pipe := tmp_path / "out" / "trials.csv")
        export = pool.submit(export_study, installation, "slow", tmp_path / "out")
        while not (tmp_path / "out" / "participants.csv").exists():
            time.sleep(0.01)
        try:
            consents = list(
                pool.map(
                    lambda n: client.post(
                        f"/s/{from_prolific(n)}", data={"consent": "yes", "nonce": new_nonce()}
                    ),
                    range(60),
                )
            )
            assert not turn.done()
            assert not export.done()
        finally:
            hold.set()
            with pipe.open("rb") as opened:
                pipe.unlink()
                pipe.touch()
                opened.read()
        assert {response.status_code for response in (*consents, turn.result())} == {303}
        assert export.result()["trials.csv"] == 1
    assert list(Counter(row["condition"] for row in exported("participants")).values()) == [15] * 4
    assert not server.errors


def test_an_export_of_300_matches_and_an_interrupted_one_cannot_pass_for_whole(
    installation, client, tmp_path
):
    launch(installation, preset())
    for _ in range(2):
        Person.consenting(installation, client, "test").finish()
    events, out, server = multiply(installation, 149), tmp_path / "out", Server(tmp_path)
    export_study(installation, "test", out)
    listed = json.loads((out / "manifest.json").read_text())["files"]
    for name, count in (("participants.csv", 300), ("trials.csv", 1800), ("events.csv", events)):
        assert len(rows(out / name)) == listed[name]["rows"] == count
    whole = (out / "events.csv").stat().st_size
    with subprocess.Popen([server.program, "export", "test", "--out", out], env=server.environment) as second:
        while (out / "events.csv").stat().st_size == whole and second.poll() is None:
            time.sleep(0.005)
        second.kill()
    assert (out / "events.csv").stat().st_size < whole
    assert not (out / "manifest.json").exists()


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Limiting another process's files needs Linux.")
def test_a_full_disk_gives_an_error_page_and_no_false_acknowledgement(installation, begin, tmp_path):
    """The server's files may not grow, which makes its writes fail as on a full disk."""
    person = begin("balance")

    def edit(number):
        form = {"do": "edit:1", "typed.text": f"Edit {number}", "revision": person.here.row.revision}
        return client.post(person.address, data=form)

    def limit(size):
        for child in (
            Path(f"/proc/{server.process.pid}/task/{server.process.pid}/children").read_text().split()
        ):
            resource.prlimit(int(child), resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    with Server(tmp_path) as server, server.client() as client:
        limit(Path(f"{installation.db.file}-wal").stat().st_size + 100_000)
        number, failed = next(
            (n, response) for n in range(1, 200) if (response := edit(n)).status_code != 303
        )
        assert failed.status_code == 500
        assert hidden(failed.text, "typed.text") == f"Edit {number}"
        assert number > 1
        assert f"Edit {number - 1}<" in client.get(person.address).text
        limit(resource.RLIM_INFINITY)
        assert edit(number).status_code == 303
    assert person.here.row.revision == number + 1
    assert "Verified 1" in server.run("verify", "test")
    (line,) = server.errors
    assert json.loads(line)["route"] == "/p/<token>"
    assert json.loads(line)["cause"] == "disk I/O error"
    assert person.here.row.token not in server.log.read_text()
    assert "Edit" not in line
