"""New wording lands on the item that its number or id names, or is refused."""

import pytest

from app.domain.base import Refused
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.questionnaires.wording import reword
from app.usecases.authoring.study_files import load_questionnaire


def questionnaire(*ids):
    return Questionnaire(
        id="mood", title="Mood", items=[{"id": id, "kind": "text", "text": "Old"} for id in ids]
    )


def texts(text, ids=("m_1", "m_2", "m_3")):
    return [item.text for item in reword(questionnaire(*ids), text)[0].items]


@pytest.mark.parametrize(
    "text",
    [
        "Calm\nGlad\nTired",
        "• Calm\n• Glad\n• Tired",
        "3. Tired\n1. Calm\n2. Glad",
        "The mood scale\n\n(03) Tired\n(01) Calm\n(02) Glad",
        "3 Tired\n1 Calm\n2* Glad",
        "Q3: Tired\nQ1: Calm\nQ2: Glad",
        "Item 3 - Tired\nItem 1 - Calm\nItem 2 - Glad",
        "c) Tired\na) Calm\nb) Glad",
        "III. Tired\nI. Calm\nII. Glad",
        "Tired (3)\nCalm (1)\nGlad (2)",
        "3\tTired\n1\tCalm\n2\tGlad",
        "3;Tired;\n1;Calm;\n2;Glad;",
        "Scale,Text,No.\nx,Tired,3\ny,Calm,1\ny,Glad,2",
        "number,text\n3.0,Tired\n1.0,Calm\nnumber,text\n2.0,Glad",
        "m_3: Tired\nm_1: Calm\nm_2: Glad",
    ],
)
def test_each_text_goes_to_its_own_item(text):
    assert texts(text) == ["Calm", "Glad", "Tired"]


@pytest.mark.parametrize(
    "lines",
    [
        ["Step 1 was easy", "Step 2 was easy", "Step 3 was easy"],
        ["After 9 minutes I quit", "After 5 minutes I quit", "After 1 minute I quit"],
        ["I am calm", "5 minutes is enough", "A day is long"],
    ],
)
def test_a_number_that_belongs_to_a_statement_stays(lines):
    assert texts("\n".join(lines)) == lines


def test_a_comma_inside_a_numbered_cell_stays():
    assert texts('2,Glad\n1,"Calm, mostly"\n3,Tired') == ["Calm, mostly", "Glad", "Tired"]


def test_a_first_word_that_is_also_an_id_stays():
    ids = ("mental", "effort", "mood")
    lines = ["Mental demand: how high?", "Effort: how much?", "Mood swings"]
    assert texts("\n".join(reversed(lines)), ids) == lines
    assert texts("\n".join([*lines[:2], "How do you feel?"]), ids)[:2] == lines[:2]
    assert texts("mood: Glad", ids) == ["Old", "Old", "Glad"]


def test_statements_that_count_themselves_go_by_their_count():
    assert texts("Item 2 Glad\nItem 3 Tired\nItem 1 Calm") == ["Item 1 Calm", "Item 2 Glad", "Item 3 Tired"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1. Calm\n1. Glad\n2. Tired", "1 comes twice"),
        ("1. Calm\n2. Glad\n4. Tired", "there is no item 4"),
        ("0. Calm\n1. Glad\n2. Tired", "there is no item 0"),
        ("3. Tired\nCalm\n2. Glad", "Number every line"),
        ("Mood\n1. Calm\n2. Glad", "Number every line"),
        ("number,text\n1,Calm\n3,Tired", "2 is missing"),
        ("number,text\n1,Calm\n,Glad\n3,Tired", "Line 3: there is no item “”"),
        ("No.,Item,Scale\n1,Calm,x\n2,Glad,x\n3,Tired,y", "more than two columns"),
        ("x;Calm;1\nx;Glad;2\ny;Tired;3", "more than two columns"),
        ("1\tCalm\tx\n2\tGlad\tx\n3\tTired\ty", "more than two columns"),
    ],
)
def test_numbers_that_do_not_fit_are_refused(text, cause):
    with pytest.raises(Refused, match=cause):
        texts(text)


def test_numbers_are_refused_where_the_ids_count_otherwise():
    with pytest.raises(Refused, match="a number could mean either"):
        texts("1. Calm\n2. Glad\n3. Tired", ids=("m_2", "m_1", "m_3"))


def test_an_instrument_that_is_listed_by_subscale_keeps_its_scales():
    old = load_questionnaire("trust-in-automation")
    lines = [f"{number}. Text {number}" for number in (*range(2, 20, 2), *range(1, 20, 2))]
    new, _ = reword(old, "\n".join(lines))
    assert {item.id: item.text for item in new.items if not item.check} == {
        f"tia_{number:02}": f"Text {number}" for number in range(1, 20)
    }
    assert [item for item in new.items if item.check] == [item for item in old.items if item.check]


def with_rows():
    check = {"value": "careful", "label": "Pick 1", "check": "attention", "correct": "1"}
    items = [
        {"id": "felt", "kind": "matrix", "text": "Agree?", "labels": ["No", "Yes"], "rows": ["Calm", check]},
        {"id": "seems", "kind": "bipolar", "text": "It seems", "rows": ["dull | fun"]},
        {"id": "why", "kind": "text", "text": "Why?"},
    ]
    return Questionnaire(id="mood", title="Mood", items=items)


@pytest.mark.parametrize(
    "text",
    [
        "Ruhig\nöde | toll\nWarum?",
        "3. Warum?\n1. Ruhig\n2. öde|toll",
        "why.Warum?\nfelt.calm: Ruhig\nseems.dull_fun öde | toll",
        "id,text\nfelt.calm,Ruhig\nseems.dull_fun,öde | toll\nwhy,Warum?",
    ],
)
def test_rows_are_reworded_and_keep_their_columns(text):
    new, _ = reword(with_rows(), text)
    felt, seems, why = new.items
    assert [felt.text, *(row.label for row in felt.rows)] == ["Agree?", "Ruhig", "Pick 1"]
    assert (seems.rows[0].left, seems.rows[0].right, why.text) == ("öde", "toll", "Warum?")
    assert new.points == with_rows().points


@pytest.mark.parametrize(
    ("text", "cause"),
    [("Ruhig\nöde\nWarum?", "needs its two ends"), ("felt.clam: Ruhig", "does not name each")],
)
def test_wording_that_fits_no_row_is_refused(text, cause):
    with pytest.raises(Refused, match=cause):
        reword(with_rows(), text)
