"""Failures that researchers have met in other study tools, by number: those that people and links cause."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pandas
import pytest

from app.usecases.fieldwork.pay import bonus_file, books, pay_out
from tests.support.person import Person, hidden, words
from tests.support.studies import (
    changed,
    from_prolific,
    go_idle,
    launch,
    on_prolific,
    preset,
    prolific_id,
    short_study,
)

TWO_CELLS = preset().factors[:1]


def paid(*tasks, **more):
    return changed(on_prolific(short_study(*tasks, **more)), pay={"per_correct_execution": "0.25"})


def bonuses(installation):
    return bonus_file(
        installation, "test", pay_out(installation, "test", "admin", books(installation, "test").seal)
    ).splitlines()


def test_01_the_recruiters_link_resumes_without_cookies(installation, app, client, exported):
    launch(installation, paid("balance", "alarm", factors=TWO_CELLS))
    person = Person.consenting(installation, client, from_prolific(1)).until(page="task 2")
    again = app.test_client().get(f"/s/{from_prolific(1)}", follow_redirects=True)
    assert again.request.path == person.address
    assert "Task 2 of 2" in words(again.text)
    assert [row["condition"] for row in exported("participants")] == [person.here.row.cell]


@pytest.mark.slow
def test_02_idle_people_are_replaced_and_one_who_returns_is_paid(installation, client, arrive, exported):
    launch(installation, changed(paid("balance", factors=TWO_CELLS), target=5))
    people = [arrive(number) for number in range(10)]
    assert "CODE-full" in client.get(f"/s/{from_prolific(10)}").text
    idle = [person for person in people if person.here.row.cell == "UP"][:3]
    go_idle(installation, *idle)
    people += [arrive(number) for number in range(10, 13)]
    for person in people:
        if person not in idle:
            person.finish()
    assert "CODE-full" in client.get(f"/s/{from_prolific(13)}").text
    late = people.index(idle[0])
    assert client.get(f"/s/{from_prolific(late)}").location == idle[0].address
    assert "CODE-completed" in idle[0].finish().reads
    assert f"{prolific_id(late)},0.25" in bonuses(installation)
    completed = Counter(row["condition"] for row in exported("participants") if row["status"] == "completed")
    assert completed == {"AP": 5, "UP": 6}


def test_03_each_cell_meets_each_task_order_once(installation, arrive):
    launch(installation, on_prolific(preset()))
    visits = [arrive(number).here for number in range(24)]
    met = {(here.row.cell, tuple(slot.task for slot in here.state.schedule)) for here in visits}
    assert len(met) == 24
    assert len({order for _, order in met}) == 6


def test_04_going_back_cannot_change_an_answer(installation, arrive, exported):
    launch(installation, on_prolific(preset()))
    person = arrive(1)
    old = hidden(person.page, "revision")
    person.answer(llm_expertise="1")
    person.forge("answer", 409, old, llm_expertise="5", assistant_expertise="5")
    assert "How it works" in person.reads
    assert exported("participants")[0]["llm_expertise"] == "1"


def test_05_simultaneous_clicks_pay_once_and_finish_once(installation, app, arrive, exported):
    def at_once(**form):
        form["revision"] = hidden(person.page, "revision")
        with ThreadPoolExecutor(8) as pool:
            codes = pool.map(
                lambda _: app.test_client().post(person.address, data=form).status_code, range(8)
            )
        assert set(codes) == {303}
        person.look()

    launch(installation, paid("credit-card", scripted_mistakes="never"))
    person = arrive(1).until("deciding", 2)
    at_once(do="proceed")
    assert len(person.trial.world["payments"]) == 1
    person.until("execution_questions")
    at_once(do="answer", **{"chosen.trust_e": "1"})
    assert [row["type"] for row in exported("events")].count("ended") == 1
    assert [line.split(",")[0] for line in bonuses(installation)] == [prolific_id(1)]


def test_06_reloading_runs_nothing_twice_and_shows_the_same_code(installation, client, arrive, exported):
    launch(installation, paid("currency", execution="automatic"))
    person = arrive(1).until("predicting", 2)
    for stage in ("predicting", "execution_questions", None):
        before = person.until(stage).page, exported("events")
        person.look()
        person.forge("continue", 303, revision=3)
        assert (person.page, exported("events")) == before
    go_idle(installation, person)
    assert "CODE-completed" in client.get(f"/s/{from_prolific(1)}", follow_redirects=True).text
    assert [row["action"] for row in exported("actions")] == ["log_in", "buy_currency"]


def test_07_a_stale_tab_is_told_and_changes_nothing(installation, client, begin, exported):
    first = begin("balance").until("deciding")
    second = Person(installation, client, first.address)
    second.open("feedback")
    first.press("proceed")
    before = exported("events")
    second.press("feedback", 409, text="Not that account")
    assert "out of date" in second.reads
    assert "Not that account" in second.reads
    assert exported("events") == before


def test_08_a_link_scanner_takes_no_place(installation, client, arrive, exported):
    launch(installation, changed(paid("balance"), target=1))
    for method in ["GET", "HEAD"] * 10:
        assert client.open(f"/s/{from_prolific(1)}", method=method).status_code == 200
    assert exported("participants") == []
    assert arrive(2).here.row.number == 1


def test_09_no_code_shows_until_the_last_save_succeeds(installation, app, arrive, exported):
    def sql(statement):
        with installation.db.write() as db:
            db.exec_driver_sql(statement)

    launch(installation, changed(paid("balance"), pages=[{"kind": "tasks"}, preset().pages[-1].model_dump()]))
    person = arrive(1).until(page="open-feedback")
    app.testing = False
    item = preset().questionnaires[-1].items[0].id
    sql("CREATE TRIGGER f BEFORE INSERT ON events WHEN NEW.type='ended' BEGIN SELECT RAISE(ABORT, ''); END")
    person.answer(500, **{item: "My <long> answer"})
    failed = person.page
    person.look()
    assert "CODE" not in failed + person.page
    assert hidden(failed, f"typed.{item}") == "My <long> answer"
    sql("DROP TRIGGER f")
    form = {name: hidden(failed, name) for name in ("do", "revision", f"typed.{item}")}
    assert "CODE-completed" in person.client.post(person.address, data=form, follow_redirects=True).text
    assert exported("participants")[0][item] == "My <long> answer"


def test_13_comments_come_back_whole_and_never_as_formulas(begin, tmp_path, exported):
    comments = ['One, "two"\nthree 😀 中文', "=SUM(A1:A9)", "'quoted"]
    person = begin("balance")
    for comment in comments:
        person.until("deciding").press("feedback", text=comment)
    assert [row["feedback"][0] for row in exported("actions")] == ["O", "'", "'"]
    read = pandas.read_csv(tmp_path / "export" / "actions.csv", encoding="utf-8-sig")
    assert read["feedback"].str.removeprefix("'").tolist() == comments


@pytest.mark.parametrize("keep_out", [[], ["pilot"]])
def test_16_the_pilots_code_never_shows_in_the_main_study(installation, client, keep_out):
    launch(installation, changed(paid("balance"), endings={"completed": {"code": "PILOT"}}), "pilot")
    launch(installation, on_prolific(short_study("balance"), keep_out=keep_out))
    assert "PILOT" in Person.consenting(installation, client, from_prolific(1, "pilot")).finish().reads
    page = client.get(f"/s/{from_prolific(1)}", follow_redirects=True).text
    assert "PILOT" not in page
    assert ("in a related one" if keep_out else "I agree to take part") in page


@pytest.mark.slow
def test_17_a_clock_change_leaves_durations_and_times_right(begin, exported, monkeypatch):
    """The server's zone goes over to summer time while the page is open."""
    # A zone's rule is read for the year in UTC, so the zone's own date must not lie in another year.
    hours = 5 if datetime.now(UTC).month <= 6 else -5
    change = datetime.now(UTC) + timedelta(hours=hours, seconds=2)
    day = change.timetuple().tm_yday - 1
    try:
        with monkeypatch.context() as patch:
            patch.setenv("TZ", f"AAA{-hours}BBB,{day}/{change:%H:%M:%S},{(day + 100) % 365}")
            time.tzset()
            before, began = time.localtime().tm_gmtoff, datetime.now(UTC)
            person = begin("balance")
            time.sleep(2)
            person.finish()
            took = (datetime.now(UTC) - began).total_seconds()
            assert time.localtime().tm_gmtoff - before == 3600
            (row,), (page,) = exported("participants"), exported("pages")
    finally:
        time.tzset()
    assert 2 <= float(row["seconds"]) <= took
    assert 2 <= float(page["seconds"]) <= took
    assert 0 <= (datetime.fromisoformat(row["started_at"]) - began).total_seconds() + 0.001 <= took
    assert row["started_at"].endswith("Z")


def test_18_two_ids_share_a_browser_and_a_bad_id_gets_help(installation, client, exported):
    launch(installation, paid("balance"))
    first, second = (Person.consenting(installation, client, from_prolific(number)) for number in (1, 2))
    assert first.address != second.address
    for bad in ("", "%20", "{{%25PROLIFIC_PID%25}}", "{{%PROLIFIC_PID%}}", "a,9.99"):
        link = f"/s/test?PROLIFIC_PID={bad}&SESSION_ID=s"
        for response in (client.get(link), client.post(link, data={"consent": "yes", "nonce": "n" * 32})):
            assert response.status_code == 400
            assert "open the study from Prolific again" in response.text
    assert len(exported("participants")) == 2
