"""Bonuses, the ledger, and the comparison with Prolific's export."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func

from app.domain.base import Refused
from app.export.records import Record
from app.storage import tables
from app.storage.maintenance import copying, schema
from app.storage.queries import jobs
from app.usecases.fieldwork import earnings
from app.usecases.fieldwork.pay import bonus_file, books, pay_out
from app.usecases.fieldwork.reconcile import reconcile
from app.usecases.installation import find_study
from app.usecases.operations.verify import verify_study
from app.usecases.participation.withdrawal import erase_participant
from app.usecases.results.rating import rate
from tests.support.studies import changed, launch, on_prolific, prolific_id, short_study
from tests.support.waiting import wait_for

PAY = {"per_good_plan": "0.10", "per_correct_execution": "0.05"}
THANKS = {"kind": "text", "title": "Thanks", "sections": [{"text": "That is all."}]}


@pytest.fixture
def people(installation, arrive):
    """One mends the plan, one earns nothing, and one does not finish."""
    launch(installation, changed(on_prolific(short_study("currency")), pay=PAY))
    people = [arrive(number) for number in (1, 2, 3)]
    people[0].split("2.2", "Sell dollars")
    return [people[0].finish(), people[1].finish(), people[2]]


@pytest.mark.slow
def test_later_ratings_give_only_the_difference(installation, admin, people, exported):
    def pay():
        return admin.visit("pay").press("pay-out").reads

    def pay_though_nothing_is_owed():
        assert "pay-out" not in admin.visit("pay").buttons
        return admin.forge(to="pay/bonuses").reads

    digest = exported("trials")[0]["plan_id"].removeprefix("plan-")
    assert "Plans without a rating 1" in pay()
    assert bonus_file(installation, "test", 1) == f"{prolific_id(1)},0.05\n"
    assert "Nobody is owed" in pay_though_nothing_is_owed()
    rate(installation, "test", "admin", digest, 5)
    pay()
    assert admin.client.get("/admin/studies/test/pay/bonuses/2").data == f"{prolific_id(1)},0.10\n".encode()
    rate(installation, "test", "admin", digest, 4)
    assert "Nobody is owed" in pay_though_nothing_is_owed()
    assert [(row["bonus_earned"], row["bonus_paid"]) for row in exported("participants")] == [
        ("0.05", "0.15"),
        ("0.00", "0.00"),
        ("", "0.00"),
    ]


def test_simultaneous_clicks_make_one_bonus_file(installation, people):
    seal = books(installation, "test").seal
    with ThreadPoolExecutor(6) as pool:
        tries = [pool.submit(pay_out, installation, "test", "admin", seal) for _ in range(6)]
    refusals = [click for click in tries if isinstance(click.exception(), Refused)]
    assert len(refusals) == 5
    assert len(books(installation, "test").payouts) == 1


def test_a_file_that_was_never_sent_is_cancelled_and_owed_again(installation, admin, people):
    admin.visit("pay").press("pay-out").press("cancel:1")
    assert not books(installation, "test").owed
    admin.press("cancel:1", unsent="yes").visit("pay/bonuses/1", 404)
    assert list(map(str, books(installation, "test").owed.values())) == ["0.05"]


def test_prolifics_export_shows_who_is_complete_on_one_side_and_adds_demographics(admin, people, exported):
    lines = [
        f"s,{prolific_id(1)},TIMED-OUT,31,C1",
        f"s,{prolific_id(2)},APPROVED,=1+1,C1",
        f"s,{prolific_id(3)},APPROVED,CONSENT_REVOKED,",
        "s,unknown,APPROVED,50,",
        "s,gone,RETURNED,,",
    ]
    admin.visit("pay").press(
        "compare",
        file="\n".join(["Submission id,Participant id,Status,Age,Completion code", *lines]).encode(),
    )
    here, there = (
        admin.reads.split("Complete here, but not")[1]
        .split("Bonuses")[0]
        .split("Complete at Prolific, but not here")
    )
    assert "p0001 Completed Timed out" in here and "p0002" not in here + there and "gone" not in there
    assert "unknown No record Approved" in there and "p0003 Not finished Approved" in there
    rows = exported("participants")
    assert [row["recruiter.age"] for row in rows] == ["31", "'=1+1", ""]
    assert [name for name in rows[0] if name.startswith("recruiter")] == ["recruiter.status", "recruiter.age"]
    assert "not Prolific's export" in admin.press("compare", file=b"a,b", expect=422).error_at("file")


def upload(admin, *lines, header="Participant id,Status", **more):
    return admin.visit("pay").press("compare", file="\n".join([header, *lines]).encode(), **more)


def demographics(row):
    return {name.removeprefix("recruiter."): value for name, value in row.items() if "recruiter." in name}


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_the_comparison_stays_and_follows_what_happens_here(admin, people):
    upload(admin, *(f"{prolific_id(number)},APPROVED" for number in (1, 2, 3)), "stranger,PROCESSING")
    admin.press("pay-out")
    assert "p0003 Not finished Approved" in admin.reads
    assert "stranger No record Processing" in admin.reads
    people[2].finish()
    assert "Approved" not in admin.visit("pay").reads


@pytest.mark.slow
def test_a_later_export_adds_to_the_demographics_unless_consent_is_revoked(admin, people, exported):
    one, two = prolific_id(1), prolific_id(2)
    upload(
        admin, f"{one},ACTIVE,31,Chile", f"{two},ACTIVE,40,Peru", header="Participant id,Status,Age,Country"
    )
    upload(
        admin,
        f"{one},APPROVED,DATA_EXPIRED",
        f"{two},RETURNED,CONSENT_REVOKED",
        header="Participant id,Status,Age",
    )
    assert list(map(demographics, exported("participants")[:2])) == [
        {"status": "approved", "age": "31", "country": "Chile"},
        {"status": "returned", "age": "", "country": ""},
    ]


@pytest.fixture
def paid_three(installation, arrive):
    """Three people, each of whom has earned 1.00."""
    launch(installation, changed(on_prolific(short_study()), pages=[THANKS], pay={"per_cell": {"all": 1}}))
    return [arrive(number).finish() for number in (1, 2, 3)]


def lines_for(*numbers):
    return "".join(f"{prolific_id(number)},1.00\n" for number in numbers)


def test_the_rejected_and_the_left_out_are_in_no_file_until_they_are_put_back(
    installation, admin, paid_three
):
    upload(admin, f"{prolific_id(1)},REJECTED", f"{prolific_id(2)},APPROVED", f"{prolific_id(3)},TIMED-OUT")
    admin.press("leave-out:p0002").press("pay-out")
    assert bonus_file(installation, "test", 1) == lines_for(3)
    assert "Left out 2.00 GBP" in admin.reads
    assert f"p0001 {prolific_id(1)} Rejected at Prolific 1.00" in admin.reads
    admin.press("pay-anyway:p0001").press("undo:p0002").press("pay-out")
    assert bonus_file(installation, "test", 2) == lines_for(1, 2)
    assert "pay-out" not in admin.buttons


@pytest.mark.slow
def test_a_rejection_that_is_reversed_is_owed_again(installation, admin, paid_three):
    upload(admin, f"{prolific_id(1)},REJECTED").press("pay-out")
    upload(admin, f"{prolific_id(1)},APPROVED").press("pay-out")
    assert [bonus_file(installation, "test", number) for number in (1, 2)] == [lines_for(2, 3), lines_for(1)]


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_no_file_is_made_from_a_page_that_predates_a_rejection(installation, admin, paid_three):
    admin.visit("pay")
    reconcile(installation, "test", "other", f"Participant id,Status\n{prolific_id(1)},REJECTED")
    assert "have changed" in admin.press("pay-out").message


def test_after_an_erasure_the_ledger_says_what_the_file_holds(installation, admin, paid_three, exported):
    admin.visit("pay").press("pay-out")
    erase_participant(installation, "test", "admin", "p0002")
    assert bonus_file(installation, "test", 1) == lines_for(1, 3)
    assert "admin 2 2.00" in admin.visit("pay").reads
    assert "also had 1.00 GBP for 1 person whose data has since been erased" in admin.reads
    assert [row["bonus_paid"] for row in exported("participants")] == ["1.00"] * 3
    admin.press("cancel:1", unsent="yes").press("pay-out")
    assert bonus_file(installation, "test", 2) == lines_for(1, 3)


def test_an_erased_persons_id_never_comes_back(installation, admin, paid_three, planlab):
    lines = [f"{prolific_id(number)},APPROVED" for number in (1, 2, 9)]
    upload(admin, *lines).press("leave-out:p0002")
    erase_participant(installation, "test", "admin", "p0002")
    assert prolific_id(9) in admin.visit("pay").page
    assert "since their data is erased: 1" in upload(admin, *lines).message
    assert prolific_id(2) not in admin.page and "p0002" not in admin.page
    with installation.db.read() as db:
        personal = (tables.listings, tables.submissions, tables.earnings, tables.pay_choices)
        assert [len(db.execute(table.select()).all()) for table in personal] == [2, 2, 2, 0]
    assert "is erased" in planlab("erase", "test", prolific_id(9)).stderr
    assert prolific_id(9) not in admin.visit("pay").page
    assert "since their data is erased: 2" in upload(admin, *lines).message
    assert prolific_id(9) not in admin.page


def test_an_id_without_a_record_outlasts_the_other_parts_of_an_export(installation, paid_three):
    def strangers_after(*lines):
        reconcile(installation, "test", "admin", "\n".join(["Participant id,Status", *lines]))
        return sorted(row.person for row in books(installation, "test").comparison.only_there)

    one, two = (f"{prolific_id(number)},APPROVED" for number in (1, 2))
    assert strangers_after("of-another-study,APPROVED") == ["of-another-study"]
    assert strangers_after(one, "ann,APPROVED") == ["ann"]
    assert strangers_after(two, "bob,APPROVED", "cy,APPROVED") == ["ann", "bob", "cy"]
    assert strangers_after("cy,RETURNED") == ["ann", "bob"]
    assert strangers_after(one) == ["bob"]


def test_people_from_before_the_upgrade_are_not_put_in_the_newcomers_study(installation, admin, paid_three):
    with installation.db.write() as db:
        db.execute(tables.submissions.delete().filter_by(participant_id=paid_three[0].here.row.id))
    assert [file.destination for file in books(installation, "test").next_files] == [(1, None), (1, "s")]
    assert "1 person. Their study is not known" in admin.visit("pay").reads
    admin.press("pay-out")
    assert bonus_file(installation, "test", 1) == lines_for(1)


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_long_lists_come_in_pages_and_can_be_searched(admin, paid_three, monkeypatch):
    monkeypatch.setattr("app.web.admin.fieldwork.pay_lists.PER_PAGE", 2)

    def listed():
        return [button[-1] for button in admin.buttons if button.startswith("leave-out")]

    assert "Page 1 of 2, 3 in all" in admin.visit("pay").reads and listed() == ["1", "2"]
    assert 'pay?owed=2#owed"' in admin.page
    assert admin.visit("pay?owed=2") and listed() == ["3"]
    assert admin.visit(f"pay?owed=99&find={prolific_id(2).upper()}") and listed() == ["2"]


def test_pay_reads_a_log_once_and_again_only_under_new_code(
    installation, admin, people, monkeypatch, planlab
):
    def logs_read():
        read = []
        summarise = Record.earnings.func
        with monkeypatch.context() as patch:
            patch.setattr(
                Record,
                "earnings",
                property(lambda record: read.append(record.row.number) or summarise(record)),
            )
            admin.visit("pay")
        return read

    assert [logs_read(), logs_read()] == [[1, 2], []]
    people[2].finish()
    assert logs_read() == [3]
    assert verify_study(installation, "test").faults == []
    with installation.db.write() as db:
        stored = tables.earnings.c.summary
        db.execute(tables.earnings.update().values(summary=func.replace(stored, "[true]", "[false]")))
    assert verify_study(installation, "test").faults == ["p0001: the stored earnings differ from the log"]
    monkeypatch.setattr(earnings, "_STAMP", "corrected")
    assert logs_read() == [1, 2, 3]
    assert "Owed 0.05" in admin.reads


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_many_new_people_are_worked_out_by_a_job(installation, admin, paid_three, monkeypatch):
    monkeypatch.setattr(earnings, "MOST_IN_A_REQUEST", 2)
    monkeypatch.setattr(Record, "earnings", None)  # The server must read no log.
    with installation.db.write() as db:
        failed = jobs.start(db, find_study(db, "test").id, earnings.EarningsJob.kind, 1, installation.name)
        jobs.update(db, failed, outcome="The server stopped.")
    assert "The server stopped." in admin.visit("pay").alert
    assert "being worked out" in admin.press("work-out").reads
    wait_for(lambda: "pay-out" in admin.visit("pay").buttons, seconds=120)
    admin.press("pay-out")
    assert bonus_file(installation, "test", 1) == lines_for(1, 2, 3)


@pytest.mark.slow
def test_an_upgrade_drops_the_times_and_ids_that_earlier_uploads_stored(tmp_path):
    stored = {
        "age": "31",
        "started_datetime": "2021-01-02 10:00:00.1",
        "finished": "10:32:11",
        "languages": f"Thai\ns,{prolific_id(2)}",
    }
    with copying.opened(tmp_path / "old.sqlite") as db:
        schema.upgrade(db, "0005")
        db.execute(
            tables.recruits.insert().values(
                participant_id=1, study_id=1, hash="h", demographics=json.dumps(stored)
            )
        )
        schema.upgrade(db)
        assert db.execute(tables.recruits.select()).one().demographics == '{"age": "31"}'
