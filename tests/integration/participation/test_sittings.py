"""A study in several sittings."""

from datetime import timedelta

import pytest

from app.storage.tables import now
from app.usecases.fieldwork.monitor import monitor
from tests.support.person import pick
from tests.support.studies import changed, from_prolific, go_idle, launch, on_prolific, short_study


@pytest.fixture
def people(installation, arrive):
    """The study's two places are taken by people who have done the first sitting."""
    pages = [{"kind": "tasks", "count": 1}, {"kind": "break", "code": "DAY-ONE"}, {"kind": "tasks"}]
    launch(installation, changed(on_prolific(short_study("alarm", "balance")), pages=pages, target=2))
    return [arrive(number).until(page="break 1") for number in (1, 2)]


def hours_later(monkeypatch, hours):
    for module in ("take_part", "places"):
        monkeypatch.setattr(
            f"app.usecases.participation.{module}.now", lambda: now() + timedelta(hours=hours)
        )


def test_a_break_gives_its_own_code_and_no_way_on(people):
    person = people[0]
    assert "DAY-ONE" in person.reads
    assert "CODE-completed" not in person.page
    assert "next" not in person.screen.buttons
    person.forge("next", revision=person.here.row.revision)


def test_people_between_sittings_keep_their_places_until_the_window_closes(
    installation, client, people, monkeypatch
):
    go_idle(installation, *people)
    assert "CODE-full" in client.get(f"/s/{from_prolific(3)}").text
    assert monitor(installation, "test").funnel[1][1:] == (2, 2, 0)
    # They ended their sitting 24 hours ago, and have 72.
    hours_later(monkeypatch, 47.9)
    assert "CODE-full" in client.get(f"/s/{from_prolific(3)}").text
    hours_later(monkeypatch, 48.1)
    assert "I agree" in client.get(f"/s/{from_prolific(3)}").text


def test_whoever_returns_within_the_window_completes_and_whoever_is_late_does_not(
    installation, people, client, exported, monkeypatch, planlab
):
    punctual, late = people
    go_idle(installation, punctual, late)
    hours_later(monkeypatch, 21)
    assert (
        client.get(f"/s/{from_prolific(1, submission='second', study='second')}").location == punctual.address
    )
    punctual.look()
    assert "CODE-completed" in punctual.finish().reads

    hours_later(monkeypatch, 73)
    late.look()
    late.press("next")
    assert "CODE-missed_sitting" in late.reads

    sittings = [pick(row, "participant", "sitting") for row in exported("trials")]
    assert sittings == [["p0001", "1"], ["p0001", "2"], ["p0002", "1"]]
    assert planlab("verify", "test").exit_code == 0


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_a_finished_sitting_keeps_its_bonus_and_an_unfinished_one_earns_none(
    installation, arrive, exported, monkeypatch
):
    pages = [{"kind": "tasks", "count": 1}, {"kind": "break", "code": "DAY-ONE"}, {"kind": "tasks"}]
    pay = {"per_correct_execution": "0.25", "per_cell": {"all": "1"}}
    study = on_prolific(short_study("balance", "alarm", "flight", scripted_mistakes="never"))
    launch(installation, changed(study, pages=pages, pay=pay))
    person = arrive(1).until(page="break 1")
    hours_later(monkeypatch, 21)
    person.look()
    person.until(page="task 3")
    assert [row["acc_e"] for row in exported("trials")] == ["1", "1", ""]
    assert pick(exported("participants")[0], "status", "bonus_earned") == ["in_progress", "1.25"]
    person.client.post(f"{person.address}/withdraw", data={"do": "stop"})
    assert pick(exported("participants")[0], "status", "bonus_earned") == ["withdrawn", "1.25"]


def link_for_sitting(client, number, submission):
    link = from_prolific(number, submission=submission, study="second" if submission else "s")
    return client.get(f"/s/{link}", follow_redirects=True)


@pytest.mark.slow
def test_each_sittings_link_still_works_at_the_end_and_a_guess_does_not(client, people, monkeypatch):
    """The second person takes sitting 2 by their personal link, and opens Prolific's only afterwards."""
    hours_later(monkeypatch, 21)
    link_for_sitting(client, 1, "second")
    for number, person in enumerate(people, 1):
        person.look()
        person.finish()
        for submission in ("second", None, "second"):
            assert "CODE-completed" in link_for_sitting(client, number, submission).text
        assert link_for_sitting(client, number, "guess").status_code == 400


@pytest.mark.only_on("sqlite")
def test_the_next_sitting_does_not_offer_the_last_ones_code(client, people, monkeypatch):
    assert "DAY-ONE" in link_for_sitting(client, 1, None).text
    assert "DAY-ONE" not in link_for_sitting(client, 1, "too-early").text
    hours_later(monkeypatch, 21)
    people[1].look()
    assert "Begin sitting 2" in people[1].reads
    assert "DAY-ONE" not in people[1].page


@pytest.mark.only_on("sqlite")
def test_a_sitting_that_opens_at_once_still_gives_the_last_ones_code(installation, client, arrive):
    pages = [{"kind": "break", "code": "DAY-ONE", "opens_after_hours": 0}, {"kind": "tasks"}]
    launch(installation, changed(on_prolific(short_study("balance")), pages=pages))
    assert "DAY-ONE" in arrive(1).reads
    assert "DAY-ONE" not in link_for_sitting(client, 1, "second").text


@pytest.mark.parametrize("how", ["stop", "erase"])
@pytest.mark.slow
def test_leaving_at_a_break_keeps_the_code_of_the_sitting_that_is_done(client, people, how):
    link_for_sitting(client, 2, "second")
    pages = [
        client.post(f"{person.address}/withdraw", data={"do": how}, follow_redirects=True)
        for person in people
    ]
    assert "cc=DAY-ONE" in pages[0].text and "CODE-withdrawn" not in pages[0].text
    assert "cc=CODE-withdrawn" in pages[1].text and "DAY-ONE" not in pages[1].text
