"""Tables of phrases, as translators save them."""

import pytest

from app.domain.base import Refused
from app.domain.languages.phrase_table import read_phrases

WAIT = "{reason} Please try again in a minute."
UNSENT = "What you entered here has not been sent yet. To keep it, choose “{button}”."


def test_a_table_is_read_whatever_a_spreadsheet_has_done_to_it():
    retyped = UNSENT.replace("“", '"').replace("”", '"').replace(". ", ".  ")
    table = (
        f"Our French\n\nEnglish;Note;Translation\nContinue;x;'-> Suite\nClose;;\n{retyped};;« {{button}} »\n"
    )
    assert read_phrases("fr.csv", table) == {"Continue": "-> Suite", UNSENT: "« {button} »"}


def test_each_plural_form_has_a_row():
    table = f"phrase,form,translation\n{WAIT},one,{{reason}} Un\n{WAIT},Other,{{reason}} {{count}}\n"
    assert read_phrases("fr.csv", table) == {WAIT: {"one": "{reason} Un", "other": "{reason} {count}"}}


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ("Contineu,Suite", "row 2: Planlab has no phrase “Contineu”; did you mean “Continue”?"),
        ("Your code is {code},Code {kode}", "row 2: {kode} is not a placeholder of “Your code is {code}”"),
        ("Your code is {code},Code", "need the placeholder {code}"),
        ("Continue,Suite\nContinue,Encore", "row 3: an earlier row has other words"),
        ("Continue,Suite,one", "has no plural forms"),
        (f"{WAIT},{{reason}},several", "“several” is not a plural form"),
        ("Continue,Oui,,la suite", "more cells than the header"),
        ('Continue,"Suite\nClose,Fermer', "left open"),
        ("Continue,??????", "letters were lost"),
        ("Continue,${answer.name}", "a pipe is not filled in"),
        (",Suite", "no phrase beside it"),
    ],
)
def test_a_faulty_row_is_named(rows, reason):
    with pytest.raises(Refused) as refusal:
        read_phrases("fr.csv", f"phrase,translation,form\n{rows}\n")
    assert reason in str(refusal.value)


def test_a_table_needs_its_header():
    with pytest.raises(Refused, match="names the columns phrase and translation"):
        read_phrases("fr.csv", "Continue,Suite\n")
