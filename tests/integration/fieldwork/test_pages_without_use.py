"""Pages say so when a study has no use for them, and say what an upload has replaced."""

import pytest

from tests.support.person import words
from tests.support.rubrics import reasons
from tests.support.studies import launch, on_prolific, one_question, preset, prolific_id, short_study

pytestmark = pytest.mark.only_on("sqlite")


def test_a_survey_has_nothing_to_rate_no_bonus_and_no_model(installation, admin):
    launch(installation, reasons())
    assert "Nothing here needs a rating" in admin.visit("ratings").reads
    assert "This study offers no bonus" in admin.visit("pay").reads and "Owed" not in admin.reads
    assert "This study calls no model" in admin.visit("").reads


def test_the_data_page_of_a_study_of_stimuli_names_the_file_with_its_data(installation, admin, exported):
    launch(installation, preset("hedged-advice"))
    main = words(admin.visit("data").page.partition("Where your data is")[2].partition("</ul>")[0])
    assert [word for word in main.split() if word.endswith(".csv")] == ["participants.csv", "judgements.csv"]
    assert "trials.csv has no rows" in admin.reads and exported("trials") == []


def test_a_second_upload_says_what_it_has_replaced(installation, admin, arrive):
    def upload(**statuses):
        lines = [f"{name[1:]:0>24},{prolific_id(int(name[1:]))},{one}" for name, one in statuses.items()]
        file = "\n".join(["Submission id,Participant id,Status", *lines]).encode()
        return admin.visit("pay").press("compare", file=file).message

    launch(installation, on_prolific(short_study("balance")))
    for number in (1, 2, 3):
        arrive(number)
    assert "earlier" not in upload(p1="APPROVED", p2="AWAITING REVIEW", p3="APPROVED", p9="APPROVED")
    message = upload(p1="APPROVED", p2="REJECTED", p9="RETURNED")
    assert message.endswith(
        "This one replaces it for 2 people, with a new status for 1. It still holds for 1 person whom this"
        " one does not list. The comparison no longer lists 1 person with no record here."
    )


def test_a_time_limit_under_a_minute_is_given_in_seconds(installation, someone):
    launch(installation, one_question(question_seconds=20))
    assert "You have 20 seconds from when you start." in someone().reads
