"""Every phrase is marked, and every marked phrase has its translations."""

import pytest

from app.domain.languages.catalogues import FOLDER, SHIPPED, translations, wordings
from app.domain.languages.own_phrases import check_replacement
from tests.support.catalogues import ROOT, marked
from tests.support.pseudo import unmarked_words


def test_the_list_of_phrases_is_that_of_the_source():
    assert wordings() == marked(), "Run `make phrases`."


@pytest.mark.parametrize("language", SHIPPED)
def test_every_phrase_has_a_translation_with_its_placeholders(language):
    assert translations(language).keys() == wordings().keys()
    for english, words in translations(language).items():
        check_replacement(english, words)
    assert "model-translated" in (FOLDER / f"{language}.po").read_text("utf-8").splitlines()[0]


@pytest.mark.slow
def test_no_template_for_participants_has_unmarked_words():
    folder = ROOT / "templates"
    files = [folder / "error.html", folder / "fields.html", *(folder / "participant").rglob("*.html")]
    found = {file.name: words for file in files if (words := unmarked_words(file.read_text("utf-8")))}
    assert not found


def test_unmarked_words_are_found_in_text_attributes_and_expressions():
    source = """<p class="quiet" title="A hint">Go on {{ _("Marked") }} {{ "Yes" if chosen == "yes" }}</p>"""
    assert unmarked_words(source) == {"A hint", "Go on", "Yes"}
