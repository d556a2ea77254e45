"""Reading Prolific's export."""

import pytest

from app.domain.base import Refused
from app.domain.study.submissions import MAX_ROWS, Submission, is_complete, read_submissions

CLEAN = "Submission id,Participant id,Status,Started at,Age,Fluent languages\n"
CLEAN += 's1,ann,AWAITING REVIEW,2025-01-01,30,"Dutch, Thai"\n'
UNCLOSED = CLEAN.replace('Thai"', "Thai")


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
        CLEAN.replace("AWAITING REVIEW", "ACTIVE") + CLEAN,
    ],
)
def test_the_export_is_read_however_it_was_saved(text):
    demographics = {"status": "awaiting_review", "age": "30", "fluent_languages": "Dutch, Thai"}
    assert read_submissions(text) == [Submission("ann", "s1", "awaiting_review", demographics)]


def test_exports_that_were_pasted_together_keep_their_own_columns():
    _, second = read_submissions(CLEAN + "Status,Country,Participant id\nAPPROVED,Peru,bob")
    assert second == Submission("bob", "", "approved", {"status": "approved", "country": "Peru"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN.replace("ann", "5.6E+23"), "Line 2: .* spreadsheet"),
        (CLEAN.replace("AWAITING REVIEW", "OK"), "statuses"),
        (CLEAN + "s2,bob,30", "Line 3: .* statuses"),
        (CLEAN.replace('"', ""), "more cells"),
        (UNCLOSED, "Line 2.* quote"),
        (UNCLOSED + "s2,bob,APPROVED,2025-01-01,40,Urdu", "Line 2.* quote"),
        (UNCLOSED + 's2,bob,APPROVED,2025-01-01,40,"Urdu, Thai"', "Line 2.* quote"),
        (UNCLOSED + 's2,bob,TIMED-OUT,2025-01-01,40,Urdu"', "Line 2.* quote"),
        ("Participant id,Status," + ",".join(f"c{n}" for n in range(20_000)), "more than 500 columns"),
        ("Participant id,Status\n" + "a,ACTIVE\n" * MAX_ROWS, "more than 20,000 lines"),
    ],
    ids=lambda value: value[-25:],
)
def test_an_export_that_cannot_be_trusted_is_refused(text, cause):
    with pytest.raises(Refused, match=cause):
        read_submissions(text)


def test_an_answer_may_have_several_lines():
    (ann,) = read_submissions(CLEAN.replace("Dutch, Thai", "Dutch,\nThai"))
    assert ann.demographics["fluent_languages"] == "Dutch,\nThai"


def test_a_status_in_passing_or_a_new_one_does_not_refuse_the_file():
    found = read_submissions("Participant id,Status\nann,PROCESSING\nbob,ON HOLD")
    assert [(each.status, is_complete(each.status)) for each in found] == [
        ("processing", True),
        ("on_hold", False),
    ]


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("started_datetime", "27:09.2"),
        ("completed_date_time", "44198.43"),
        ("reviewed_at_datetime", ""),
        ("Start time", "10:00"),
        ("Beginn", "2021-01-02T10:00:00Z"),
        ("Ende", "02/01/2021 9:20"),
        ("Started", "2026-03-05"),
        ("Tag", "5.3.2026"),
        ("Finished", "10:32:11"),
        ("Finished", "9:05 PM"),
        ("Referred by", "5e9088a8a4b6ed018b45ba70"),
    ],
)
def test_moments_and_ids_are_no_demographics_whatever_their_column_is_called(column, value):
    (ann,) = read_submissions(f"participant_id,status,{column},Screen time\nann,APPROVED,{value},2 hours")
    assert ann.demographics == {"status": "approved", "screen_time": "2 hours"}


def test_durations_and_ranges_are_kept():
    (ann,) = read_submissions("Participant id,Status,Time taken,Age,Pay\nann,APPROVED,0:12:30,25-34,10.50")
    assert list(ann.demographics.values()) == ["approved", "0:12:30", "25-34", "10.50"]


@pytest.mark.parametrize(("submission", "status"), [("s1", "rejected"), ("", "awaiting_review")])
def test_the_later_line_wins_if_it_is_of_the_same_submission(submission, status):
    first = CLEAN.replace("s1", submission)
    (ann,) = read_submissions(first + first.replace("AWAITING REVIEW", "REJECTED"))
    assert ann.status == status
