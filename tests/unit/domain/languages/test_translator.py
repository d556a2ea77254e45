"""Phrases, figures and typed numbers in a language."""

from datetime import date
from decimal import Decimal

import pytest

from app.domain.languages.codes import standard_code
from app.domain.languages.figures import read_number
from app.domain.languages.translator import Translator, translator_for
from app.domain.phrases import Figure, _, listed, ngettext, number


@pytest.mark.parametrize(
    ("typed", "code"), [("de", "de"), (" DE ", "de"), ("de-ch", "de-CH"), ("pt_BR", "pt-BR"), ("no", "no")]
)
def test_a_code_is_taken_as_people_type_it(typed, code):
    assert standard_code(typed) == code


@pytest.mark.parametrize(
    ("typed", "reason"), [("German", "de for German"), ("xx", "not the code"), ("", "not the")]
)
def test_anything_else_is_refused(typed, reason):
    with pytest.raises(ValueError, match=reason):
        standard_code(typed)


@pytest.mark.parametrize(
    ("language", "text"),
    [("de-AT", "Weiter"), ("zh-Hans-CN", "继续"), ("zh-Hant-TW", "Continue"), ("fr", "Continue")],
)
def test_a_catalogue_serves_its_regions_and_no_other_script(language, text):
    assert translator_for(language).text(_("Continue")) == text


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "1,234.50 2.5 the third Close, b or c"),
        ("de", "1.234,50 2,5 3. März 2026 Schließen, b oder c"),
        ("zh", "1,234.50 2.5 2026年3月3日 关闭、b或c"),
    ],
)
def test_values_are_written_as_the_language_writes_them(language, text):
    day, parts = Figure("the third", date(2026, 3, 3)), listed([_("Close"), "b", "c"], "or")
    phrase = _("{a} {b} {c} {d}", a=number(1234.5, places=2), b=2.5, c=day, d=parts)
    assert translator_for(language).text(phrase) == text


def test_a_count_picks_the_plural_form_of_the_language():
    forms = {"one": "{count} krok", "few": "{count} kroki", "other": "{count} kroków"}
    polish = Translator("pl", [{"One step": forms}])
    steps = [polish.text(ngettext("One step", "{count} steps", count)) for count in (1, 3, 5, 22)]
    assert steps == ["1 krok", "3 kroki", "5 kroków", "22 kroki"]


def test_braces_in_a_value_or_in_an_outdated_replacement_stay_as_they_are():
    translator = Translator("en", [{"Hello {name}": "{greeting} {name}"}])
    assert translator.text(_("Hello {name}", name="{name}")) == "{greeting} {name}"


@pytest.mark.parametrize(
    ("language", "typed", "value"),
    [
        ("de", "1.234,5", "1234.5"),
        ("de", "-0,5", "-0.5"),
        ("de-CH", "1'234.5", "1234.5"),
        ("fr", "1 234,5", "1234.5"),
        ("hi", "12,34,567", "1234567"),
        ("zh", "\uff11\uff12\uff0e\uff15", "12.5"),
        ("ar", "\u0661\u0662\u066b\u0665", "12.5"),
    ],
)
def test_a_number_is_read_as_the_language_types_it(language, typed, value):
    assert read_number(typed, language) == Decimal(value)


@pytest.mark.parametrize("typed", ["1.5", "0.500", "1,2,3", "1.20.000", "10²", "1e3", "NaN", ""])
def test_a_doubtful_german_number_is_refused(typed):
    with pytest.raises(ValueError, match="not a number"):
        read_number(typed, "de")


def test_untranslated_words_run_their_own_way_and_a_row_of_sentences_runs_the_pages():
    def drawn(phrase):
        return "".join(translator_for("he").pieces(phrase, isolate=True))

    assert drawn(_("תקלה.")) == "\u2068תקלה.\u2069"
    assert drawn(_("{a} {b}", a="א", b="ב")) == "\u2068א\u2069 \u2068ב\u2069"
