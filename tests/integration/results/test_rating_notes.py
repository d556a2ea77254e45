"""A rater's note on something that they have already rated."""

import pytest

from tests.support.rubrics import DEPTH, reasons, write
from tests.support.studies import launch


@pytest.mark.parametrize("button", ["stay", "note", "skip"])
def test_a_note_on_a_rated_plan_is_saved_and_the_rating_stays(admin, begin, exported, button):
    begin("balance").finish()
    address = admin.visit("rate").address
    admin.press("4", note="First").visit(address).press(button, note="On second thoughts")
    (row,) = exported("ratings")
    assert (row["quality"], row["note"]) == ("4", "On second thoughts")


def test_a_note_on_a_rated_text_is_saved_and_the_rating_stays(installation, app, admin, exported):
    launch(installation, reasons(DEPTH))
    write(installation, app, "It was quicker")
    address = admin.visit("rubrics/depth/rate").address
    admin.press("stay", note="Too soon")
    assert "saved with your rating" in admin.message and admin.fields["note"] == "Too soon"
    admin.press("1").visit(address).press("stay", note="On second thoughts")
    assert admin.message == "The note is saved."
    (row,) = exported("text_ratings")
    assert (row["rating"], row["note"]) == ("1", "On second thoughts")
