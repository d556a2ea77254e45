"""Languages in a browser: the scripts' words, right-to-left pages, and the builder's page."""

import string

import pytest

from app.domain.languages.catalogues import wordings
from app.domain.phrases import PLACEHOLDER
from app.usecases.authoring.studies import create_study
from tests.support.browser import Browsing, inspect
from tests.support.studies import changed, short_study

pytestmark = pytest.mark.slow
_HEBREW_LETTERS = str.maketrans(string.ascii_letters, "אבצדעפגהיחכלמנוףקרסטתוןשיז" * 2)


def in_hebrew_letters(study):
    """The study with every phrase spelt in Hebrew letters, which is no Hebrew but runs as it does."""

    def spelt(english):
        parts = enumerate(PLACEHOLDER.split(english))
        return "".join(
            f"{{{part}}}" if index % 2 else part.translate(_HEBREW_LETTERS) for index, part in parts
        )

    phrases = {english: spelt(wording.plural or english) for english, wording in wordings().items()}
    return changed(study, language="he", phrases=phrases)


def test_the_scripts_speak_the_language(enter, visitor):
    pages = [{"kind": "break", "opens_after_hours": 0}, {"kind": "tasks"}]
    page = enter(changed(short_study("currency"), language="de", pages=pages, phrases={"Close": "<Zu>"}))
    assert " um " in page.locator("time").first.inner_text()
    page.context.set_offline(True)
    visitor.go_on()
    assert "Der Server ist gerade nicht erreichbar" in page.locator("#trouble").inner_text()
    assert visitor.sees("<Zu>")


def test_a_right_to_left_trial_is_mirrored_and_fits_its_page(enter, visitor):
    page = enter(in_hebrew_letters(short_study("currency")))
    inspect(page, "rtl-editor")
    assert page.locator(".reference").bounding_box()["x"] < page.locator(".plan").bounding_box()["x"]
    top, inner = (visitor.step(number) for number in ("1", "1.1"))
    boxes = [page.locator(f'[data-step="{step}"] .number').first.bounding_box() for step in (top, inner)]
    assert boxes[1]["x"] + boxes[1]["width"] < boxes[0]["x"] + boxes[0]["width"]
    visitor.go_on()
    visitor.answer_all(1)
    visitor.go_on()
    visitor.accept_steps(until="buy_currency")
    inspect(page, "rtl-action")


def test_a_researcher_sets_the_language_and_replaces_a_phrase(installation, admin, url, new_page):
    factors = [{"name": "role", "levels": ["tool", "partner"]}]
    create_study(installation, short_study("currency", factors=factors), "test")
    researcher = Browsing(new_page()).log_in(url)
    page = researcher.page
    page.goto(f"{url}/admin/studies/test/design")
    page.get_by_role("link", name="Language").click()
    page.get_by_label("Language", exact=True).fill("DE")
    researcher.click("Set the language")
    page.get_by_role("link", name="partner", exact=True).click()
    page.get_by_label("Search for words").fill("ausführen")
    researcher.click("Find")
    page.get_by_role("link", name="Change", exact=True).first.click()
    page.get_by_label("Your words").fill("Einverstanden")
    inspect(page, "language-phrase")
    researcher.click("Save")
    assert "Einverstanden" in page.get_by_role("row").nth(1).inner_text()
    inspect(page, "language")
