"""Erasure: what goes, what stays, and that the bytes leave the files."""

import threading
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from app.storage.maintenance import pacing, scrubber
from app.usecases.fieldwork.monitor import monitor
from app.usecases.fieldwork.pay import bonus_file, books, pay_out
from app.usecases.fieldwork.people import decide
from app.usecases.fieldwork.reconcile import reconcile
from app.usecases.operations.verify import verify_study
from app.usecases.participation.withdrawal import erase_participant
from app.usecases.results.rating import next_plan, propose_next, rate, summary
from tests.support.disk import on_disk, wait_until_gone
from tests.support.model_server import Reply, predicts
from tests.support.person import Person
from tests.support.studies import changed, from_prolific, launch, on_prolific, prolific_id, short_study
from tests.support.waiting import wait_for


def with_model(model):
    model.otherwise = lambda _: predicts("get_balance", account="24680")
    return on_prolific(short_study("balance", assistant="llm", model="m", base_url=model.url))


def test_erasure_leaves_only_the_cell_the_page_the_amount_and_a_hash(
    installation, client, arrive, model, planlab, exported
):
    launch(installation, changed(with_model(model), pay={"per_cell": {"all": "1.5"}}))
    person, other = arrive(1), arrive(2)
    for participant, word in ((person, "SECRET"), (other, "KEPT")):
        participant.press("edit:1", text=f"{word} plan")
        participant.until("deciding").press("feedback", text=f"{word} comment")
        participant.finish()
    while propose_next(installation, "test"):
        rate(installation, "test", "admin", next_plan(installation, "test", "admin"), 3)
    decide(installation, "test", "admin", "p0001", False, "SECRET reason")
    export = f"Participant id,Status,Job\n{prolific_id(1)},APPROVED,SECRET job"
    reconcile(installation, "test", "admin", export)
    pay_out(installation, "test", "admin", books(installation, "test").seal)
    assert on_disk(installation, "SECRET")
    assert on_disk(installation, prolific_id(1))

    assert "Erased p0001" in planlab("erase", "test", prolific_id(1)).stdout
    reconcile(installation, "test", "admin", export)
    assert not on_disk(installation, "SECRET")
    assert not on_disk(installation, prolific_id(1))
    assert on_disk(installation, "KEPT comment")
    assert {name: value for name, value in exported("participants")[0].items() if value} == {
        "participant": "p0001", "bot": "0", "condition": "all", "status": "erased", "included": "0",
        "exclusion_reason": "not_completed", "study_version": "1", "last_page": "task 1",
        "bonus_paid": "1.50",
    }  # fmt: skip
    assert {
        row["participant"] for table in ("events", "llm_calls", "trials", "pages") for row in exported(table)
    } == {"p0002"}
    assert summary(installation, "test").by_basis.total() == 2
    assert bonus_file(installation, "test", 1) == f"{prolific_id(2)},1.50\n"
    assert monitor(installation, "test").funnel == [("task 1", 2, 0, 1)]
    assert verify_study(installation, "test").faults == []
    assert "CODE-repeated" in client.get(f"/s/{from_prolific(1, submission='new')}").text
    assert "has been erased" in client.get(person.address).text


def test_a_model_reply_that_comes_after_erasure_is_dropped(installation, client, arrive, model, exported):
    launch(installation, with_model(model))
    person, hold = arrive(1).until("predicting"), threading.Event()
    model.queue(Reply(predicts("get_balance", account="SECRET").body, hold=hold))
    with ThreadPoolExecutor(1) as pool:
        turn = pool.submit(person.press, "continue")
        assert model.asked.wait(20)
        client.post(f"{person.address}/withdraw", data={"do": "erase"})
        hold.set()
        turn.result()
    assert "has been erased" in person.reads
    assert exported("events") == exported("llm_calls") == []
    assert not on_disk(installation, "SECRET")


@pytest.mark.only_on("sqlite")
@pytest.mark.slow
def test_text_that_sqlite_has_moved_about_leaves_no_copy(installation, client):
    launch(installation, short_study("balance"))
    people, rng = [Person.consenting(installation, client, "test") for _ in range(12)], Random(1)
    for turn in range(150):
        index = rng.randrange(12)
        people[index].press("edit:1", text=f"MARK{index}X{turn} " * rng.choice([1, 5, 40, 120]))
    for index in range(12):
        erase_participant(installation, "test", "admin", f"p{index + 1:04}")
        wait_until_gone(installation, f"MARK{index}X")


@pytest.mark.only_on("sqlite")
def test_erasure_during_an_export_reaches_the_files_afterwards(installation, admin, begin, monkeypatch):
    monkeypatch.setattr(pacing, "READER_POLL_SECONDS", 0.05)
    begin("balance").press("edit:1", text="SECRET")
    assert admin.visit("participants/p0001").press("erase", expect=422).error_at("pseudonym")
    with installation.db.read() as snapshot:
        snapshot.exec_driver_sql("SELECT count(*) FROM events").all()
        assert "Their data is erased" in admin.press("erase", pseudonym="p0001").reads
        assert on_disk(installation, "SECRET")
        assert wait_for(installation.db.scrub_obstacle) == scrubber.READER_IN_THE_WAY
    wait_for(lambda: not installation.db.scrub_owed_since())
    assert not on_disk(installation, "SECRET")
    assert installation.db.scrub_obstacle() is None
