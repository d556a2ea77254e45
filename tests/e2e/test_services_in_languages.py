"""A service's cards, forms, results and side panel in other languages, in Chromium."""

import json

import pytest

from tests.support.browser import inspect
from tests.support.studies import changed, short_study

pytestmark = pytest.mark.slow


def study_in(language, task):
    study = short_study(task, planning="automatic", scripted_mistakes="never", show_world=True)
    return changed(study, language=language)


@pytest.mark.parametrize(
    ("language", "filled", "slip", "typed", "appliance"),
    [
        ("de", "Di., 23. Sept. 2025, 18:00", "Di., 24. Sept. 2025, 18:00", "24.9. um 14.30 Uhr", "Fernseher"),
        ("zh", "2025年9月23日周二 18:00", "9月31日 18:00", "后天下午2点30分", "电视"),
    ],
)
def test_a_visit_is_booked_through_the_form(
    enter, visitor, exported, language, filled, slip, typed, appliance
):
    page = enter(study_in(language, "repair"))
    visitor.choose(trust_p=1)
    visitor.press("answer")
    visitor.accept_steps(until="book_repair")
    visitor.open("specify:book_repair")
    assert visitor.box("at").input_value() == filled
    assert page.locator('[name="chosen.appliance"] option:checked').inner_text() == appliance
    visitor.press("specify:book_repair", at=slip)
    assert slip in page.locator(".field.faulty .error").inner_text()
    inspect(page, f"service-form-{language}")
    visitor.press("specify:book_repair", at=typed)
    assert appliance in page.locator("#the-world").text_content()
    inspect(page, f"service-result-{language}")
    arguments = json.loads(exported("actions")[-1]["arguments"])
    assert (arguments["appliance"], arguments["at"]) == ("tv", "2025-09-24T14:30")


def test_ticked_weekdays_are_shown_in_german_and_sent_as_they_are(enter, visitor, exported):
    page = enter(study_in("de", "alarm"))
    visitor.choose(trust_p=1)
    visitor.press("answer")
    visitor.open("specify:create_alarm")
    page.get_by_label("Mittwoch").uncheck()
    inspect(page, "service-weekdays-de")
    visitor.press("specify:create_alarm", time="6.45 Uhr")
    assert visitor.cards[-1] == "Einen Wecker für Montag, Dienstag, Donnerstag, Freitag auf 06:45 stellen"
    assert json.loads(exported("actions")[-1]["arguments"])["days"] == [
        "Monday",
        "Tuesday",
        "Thursday",
        "Friday",
    ]
