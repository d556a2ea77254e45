"""Paying a study in two sittings, each of which is a study of its own at Prolific.

Sitting 1 earns 1.25: the cell's 1.00 and a right outcome. Sitting 2 earns 0.25.
"""

import pytest

from app.usecases.fieldwork.pay import bonus_file, books
from app.usecases.operations.verify import verify_study
from app.usecases.participation.withdrawal import erase_participant, withdraw
from tests.support.studies import changed, launch, on_prolific, prolific_id, short_study


@pytest.fixture
def at_break(installation, arrive):
    pages = [
        {"kind": "tasks", "count": 1},
        {"kind": "break", "code": "DAY-ONE", "opens_after_hours": 0},
        {"kind": "tasks"},
    ]
    pay = {"per_correct_execution": "0.25", "per_cell": {"all": "1"}}
    study = short_study(
        "balance", "alarm", planning="automatic", execution="automatic", scripted_mistakes="never"
    )
    launch(installation, changed(on_prolific(study), pages=pages, pay=pay))
    return lambda number: arrive(number).until(page="break 1")


def come_back(person):
    number = person.here.row.number
    person.client.get(f"/s/test?PROLIFIC_PID={prolific_id(number)}&STUDY_ID=second&SESSION_ID=later{number}")
    person.look()
    person.press("next")
    return person


def upload(admin, statuses, submission, **more):
    lines = [f"{submission(number)},{prolific_id(number)},{status}" for number, status in statuses.items()]
    text = "\n".join(["Submission id,Participant id,Status", *lines])
    return admin.visit("pay").press("compare", file=text.encode(), **more)


def next_files(installation):
    found = books(installation, "test")
    numbers = {account.row.id: account.row.number for account in found.accounts}
    return {
        file.destination: {numbers[person]: str(amount) for person, amount in file.amounts.items()}
        for file in found.next_files
    }


@pytest.mark.slow
def test_each_sitting_is_paid_once_and_in_its_own_study(installation, admin, at_break, exported):
    completes, withdraws, waits, by_own_link = (at_break(number) for number in (1, 2, 3, 4))
    admin.visit("pay").press("pay-out")
    come_back(completes).finish()
    withdraw(installation, come_back(withdraws).here.row.token)
    by_own_link.finish()
    assert next_files(installation) == {(2, "second"): {1: "0.25", 4: "0.25"}}

    admin.visit("pay").press("cancel:1", unsent="yes")
    erase_participant(installation, "test", "admin", waits.here.row.pseudonym)
    assert next_files(installation) == {
        (1, "s"): {1: "1.25", 2: "1.25", 4: "1.25"},
        (2, "second"): {1: "0.25", 4: "0.25"},
    }
    admin.visit("pay").press("pay-out:2")
    assert bonus_file(installation, "test", 2) == f"{prolific_id(1)},0.25\n{prolific_id(4)},0.25\n"
    assert "Bonus file 2 Sitting 2, study second" in admin.reads
    admin.press("pay-out")
    assert next_files(installation) == {}
    assert [(row["bonus_earned"], row["bonus_paid"]) for row in exported("participants")] == [
        ("1.50", "1.50"),
        ("1.25", "1.25"),
        ("", "0.00"),
        ("1.50", "1.50"),
    ]
    assert verify_study(installation, "test").faults == []


@pytest.mark.slow
def test_each_export_is_compared_with_its_own_sitting(installation, admin, at_break, exported):
    come_back(at_break(1)).finish()
    at_break(2)
    upload(admin, {1: "APPROVED", 2: "APPROVED"}, "{:024}".format)
    comparison = books(installation, "test").comparison
    assert (list(comparison.uploaded), comparison.only_here, comparison.only_there) == ([1], [], [])

    upload(admin, {1: "REJECTED", 2: "APPROVED"}, "later{}".format)
    assert "p0001 2 Completed Rejected" in admin.reads
    assert "p0002 2 Between sittings Approved" in admin.reads
    assert next_files(installation) == {(1, "s"): {1: "1.25", 2: "1.25"}}
    first = exported("participants")[0]
    assert (first["recruiter.status"], first["recruiter.status_sitting_2"]) == ("approved", "rejected")


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_an_export_whose_sitting_is_in_doubt_is_not_guessed_at(installation, admin, at_break):
    at_break(1)
    assert "choose the sitting" in upload(admin, {1: "REJECTED"}, str, expect=422).error_at("file")
    assert (
        "not of sitting 2" in upload(admin, {1: "REJECTED"}, "{:024}".format, sitting="2", expect=422).reads
    )
    upload(admin, {1: "REJECTED"}, str, sitting="1")
    assert next_files(installation) == {}
