"""Bonuses, the ledger, and the comparison with Prolific's export."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from app.domain.base import Refused
from app.domain.study.submissions import read_submissions
from app.usecases.fieldwork.pay import bonus_file, books, pay_out
from app.usecases.results.rating import rate
from tests.support.studies import changed, launch, on_prolific, prolific_id, short_study

PAY = {"per_good_plan": "0.10", "per_correct_execution": "0.05"}
CLEAN = "Submission id,Participant id,Status,Started at,Age,Fluent languages\n"
CLEAN += 's1,ann,AWAITING REVIEW,2025-01-01,30,"Dutch, Thai"\n'


@pytest.fixture
def people(installation, arrive):
    """One mends the plan, one earns nothing, and one does not finish."""
    launch(installation, changed(on_prolific(short_study("currency")), pay=PAY))
    people = [arrive(number) for number in (1, 2, 3)]
    people[0].split("2.2", "Sell dollars")
    return [people[0].finish(), people[1].finish(), people[2]]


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
    assert "unknown No record Approved" in there and "p0003 In progress Approved" in there
    rows = exported("participants")
    assert [row["recruiter.age"] for row in rows] == ["31", "'=1+1", ""]
    assert [name for name in rows[0] if name.startswith("recruiter")] == ["recruiter.status", "recruiter.age"]
    assert "not Prolific's export" in admin.press("compare", file=b"a,b", expect=422).error_at("file")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "My study\n\n" + CLEAN.replace("\n", "\r\n\r\n") + ",,,\n",
        CLEAN.replace(",", ";").replace("Dutch;", "Dutch,").replace('"', ""),
        CLEAN.replace(",", "\t")
        .replace("Dutch\t", "Dutch,")
        .replace("Participant id", " PARTICIPANT_ID")
        .replace("AWAITING R", "Awaiting r"),
        CLEAN + CLEAN.replace("AWAITING REVIEW", "RETURNED"),
    ],
)
def test_the_export_is_read_however_it_was_saved(text):
    assert read_submissions(text) == [
        (
            "ann",
            "awaiting_review",
            {"status": "awaiting_review", "age": "30", "fluent_languages": "Dutch, Thai"},
        )
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("ann", "5.6E+23"), "Line 2: .* spreadsheet"),
        (CLEAN.replace("AWAITING REVIEW", "OK"), "statuses"),
        (CLEAN.replace('"', ""), "more cells"),
    ],
)
def test_an_export_that_cannot_be_trusted_is_refused(text, cause):
    with pytest.raises(Refused, match=cause):
        read_submissions(text)
