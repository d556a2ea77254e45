"""Which sitting a new submission is filed under, and what its link opens."""

import pytest

from app.domain.participation.recruiting import Arrival
from app.storage import tables
from app.storage.queries import submissions
from app.usecases.fieldwork.pay import books
from app.usecases.fieldwork.reconcile import reconcile
from app.usecases.participation.withdrawal import erase_by_token, withdraw
from tests.support.studies import (
    changed,
    from_prolific,
    go_idle,
    launch,
    on_prolific,
    prolific_id,
    short_study,
)

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def three_sittings(installation):
    """They earn 1.25, 0.25 and 0.25."""
    task = {"kind": "tasks", "count": 1}
    one, two = ({"kind": "break", "code": code, "opens_after_hours": 0} for code in ("DAY-ONE", "DAY-TWO"))
    study = short_study(
        "balance", "alarm", "flight", planning="automatic", execution="automatic", scripted_mistakes="never"
    )
    pay = {"per_correct_execution": "0.25", "per_cell": {"all": "1"}}
    launch(installation, changed(on_prolific(study), pages=[task, one, task, two, task], pay=pay))


def follow(person, study, submission=None):
    number = person.here.row.number
    link = from_prolific(number, submission=submission or f"{study}{number}", study=study)
    return person.client.get(f"/s/{link}", follow_redirects=True)


def studies_of(installation, person):
    with installation.db.read() as db:
        return {
            sitting: each.recruiter_study for sitting, each in submissions.of(db, person.here.row.id).items()
        }


def destinations(installation):
    return [file.destination for file in books(installation, "test").next_files]


def test_a_late_submission_is_for_the_sitting_that_lacks_one(installation, arrive):
    person = arrive(1).until(page="break 2")
    assert "DAY-TWO" in follow(person, "second").text
    reconcile(
        installation,
        "test",
        "admin",
        f"Submission id,Participant id,Status\nsecond1,{prolific_id(1)},REJECTED",
    )
    assert destinations(installation) == [(1, "s")]
    assert "DAY-TWO" not in follow(person, "third").text
    assert studies_of(installation, person) == {1: "s", 2: "second", 3: "third"}


@pytest.mark.only_on("sqlite")
def test_the_study_that_others_came_from_tells_the_sitting(installation, arrive):
    follow(arrive(1).until(page="break 1"), "second")
    skips, late = (arrive(number).until(page="break 2") for number in (2, 3))
    follow(skips, "third")
    assert studies_of(installation, skips) == {1: "s", 3: "third"}
    go_idle(installation, late)
    follow(late, "second")
    assert studies_of(installation, late) == {1: "s", 2: "second"}


@pytest.mark.only_on("sqlite")
def test_once_the_time_to_hand_in_is_over_a_new_study_is_the_next_sittings(installation, arrive):
    person = arrive(1).until(page="break 2")
    go_idle(installation, person)
    follow(person, "third")
    assert studies_of(installation, person) == {1: "s", 3: "third"}


@pytest.mark.only_on("sqlite")
def test_one_latecomer_does_not_put_others_in_a_sitting_they_have_not_reached(installation, arrive):
    late = arrive(1).until(page="break 2")
    go_idle(installation, late)
    follow(late, "second")
    person = arrive(2).until(page="break 1")
    follow(person, "second")
    assert "DAY-TWO" in follow(person.until(page="break 2"), "second").text
    follow(person, "third")
    assert studies_of(installation, person) == {1: "s", 2: "second", 3: "third"}


@pytest.mark.only_on("sqlite")
def test_a_new_submission_in_the_first_sittings_study_is_not_the_second_sittings(installation, arrive):
    person = arrive(1).until(page="break 1")
    assert "DAY-ONE" in follow(person, "s", "again").text
    arrive(2).until(page="break 2")
    assert destinations(installation) == [(1, "s"), (2, None)]


@pytest.mark.parametrize("first", [{1: "s"}, {}], ids=["today", "first release"])
@pytest.mark.only_on("sqlite")
def test_a_newcomer_from_a_later_sittings_study_misleads_nobody(installation, arrive, first):
    person, stray = arrive(1).until(page="break 1"), arrive(2)
    with installation.db.write() as db:
        if not first:
            db.execute(tables.submissions.delete())
        submissions.note(db, stray.here.row.id, 1, Arrival(prolific_id(2), "preview", "second"))
    follow(person, "second")
    assert studies_of(installation, person) == first | {2: "second"}


@pytest.mark.parametrize("ending", ["completed", "withdrawn"])
@pytest.mark.only_on("sqlite")
def test_after_the_ending_an_id_alone_gets_the_code_and_not_the_record(installation, arrive, ending):
    person = arrive(1).until(page="task 3")
    token = person.here.row.token
    if ending == "completed":
        person.finish()
    else:
        withdraw(installation, token)
    link = from_prolific(1, submission="second1", study="second")
    agreed = person.client.post(f"/s/{link}", data={"consent": "yes", "nonce": "n" * 32})
    for reply in (agreed, follow(person, "second"), follow(person, "second")):
        assert f"CODE-{ending}" in reply.text
        assert token not in reply.text and not reply.history
    assert follow(person, "second", "guess").status_code == 400


def test_each_of_their_links_gives_an_erased_person_their_code(installation, arrive, client):
    person = arrive(1).until(page="break 1")
    follow(person, "second")
    erase_by_token(installation, person.finish().here.row.token)
    assert "CODE-completed" in client.get(f"/s/{from_prolific(1)}", follow_redirects=True).text
    assert "CODE-completed" in follow(person, "second").text
    assert "CODE-repeated" in follow(person, "second", "new").text


@pytest.mark.only_on("sqlite")
def test_bots_do_not_wait_at_a_break(installation, planlab):
    pages = [{"kind": "break", "opens_after_hours": 20}, {"kind": "tasks"}]
    launch(installation, changed(short_study("balance"), pages=pages), "waits")
    result = planlab("simulate", "waits", "--participants", "1")
    assert result.exit_code == 0 and "completed" in result.output
