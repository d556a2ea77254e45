"""Lists as people paste them from papers and spreadsheets."""

import pytest

from app.domain.base import Refused
from app.usecases.authoring.pasted_conditions import read_conditions
from app.usecases.authoring.pasted_items import as_items
from app.usecases.authoring.pasted_statements import read_statements
from app.usecases.authoring.short_names import factor_name, level_names
from tests.support.studies import preset


@pytest.mark.parametrize(
    "pasted",
    [
        "I trust it.\n\nI am wary. (R)\n",
        "1. I trust it.\n2) I am wary (r).",
        "Q1: I trust it.\nQ2: (R) I am wary.",
        "I trust it.\n(r) I am wary.",
        "(q) I trust it.\n(r) I am wary. (R)",
        "1.I trust it.\n2.I am wary. ®",
        "A. I trust it.\nB. I am wary. (-)",
        "1 - I trust it.\n2 - I am wary. (reverse coded item)",
        "\uf0b7\tI trust it.\no\tI am wary. (R)",
        "\ufeffItem\nI\xa0trust it.\vI am wa\u00adry. (R)",
        "Code\tText\tReverse-scored\nt1\tI trust it.\tno\nCode\tText\tReverse-scored\nt2\tI am wary.\t1",
        '```csv\nid,text,reversed\nt1,"I trust it.",\nt2,I am wary.,R\n```',
        "1;I trust it.;\n2;I am wary.;R",
        '"t1"\t"I trust it."\t""\n"t2"\t"I am wary."\t"R"',
        "1 I trust it.\n2 I am wary. [reversed]",
        "• I trust it.\n- I am wary. (reverse-scored)",
        "No.\tItem\tReversed\n1\tI trust it.\t\n2\tI am wary.\tR",
    ],
)
def test_numbers_bullets_and_marks_are_no_part_of_a_statement(pasted):
    read = [(one.text, one.is_reversed) for one in read_statements(pasted)]
    assert read == [("I trust it.", False), ("I am wary.", True)]


@pytest.mark.parametrize(
    "pasted",
    [
        "2.5 hours is too long.",
        "1 hour\n2 hours",
        '"Yes," I said, "go"',
        "-1 or less",
        "I use Excel®",
        "Name\nAge",
        "Well, yes; no",
        "A. Smith is fair.",
        "I *do* agree",
    ],
)
def test_a_statement_keeps_its_own_numbers_and_quotes(pasted):
    assert "\n".join(one.text for one in read_statements(pasted)) == pasted


def test_an_empty_line_makes_no_title_of_a_sentence():
    assert len(read_statements("I trust it.\n\nI rely on it.\nI doubt it.")) == 3


def test_a_spreadsheet_may_give_ids_and_the_others_are_numbered_after_the_scale():
    statements = read_statements('TR_9\t"I say ""yes"""\nI rely on it\nI doubt it\tR')
    made = as_items(statements, {}, "trust", lambda name: name == "trust_1")
    assert made.items[0] == {"id": "tr_9", "text": 'I say "yes"'}
    assert made.scale == {"id": "trust", "items": ["tr_9", "trust_2", "trust_3"], "reversed": ["trust_3"]}


@pytest.mark.parametrize(
    ("pasted", "reason"),
    [
        ("Fine\n\n3.", r"Line 3 \(“3.”\) has no words"),
        ("Fine\nFine", "Line 2 .* repeats line 1"),
        ("a\tb\tc", "Line 1 .* too many columns"),
        ("Fine\nHow so?\tWell", "Line 2 .* no short name"),
        ("age\tHow old?", "Line 1 .* is taken"),
        ("Fine\nWary (R)", "Line 2 .* Name the scale"),
        ("Trust scale\n1. I trust it.\n2. I am wary.", "Line 1 .* has no number"),
        ("1 I trust it\na lot.\n2 I am wary.", "Line 2 .* has no number"),
        ("Please rate these:\nGood\nFair", "Line 1 .* looks like a title"),
        ("Trust scale\n\nGood\nFair", "Line 1 .* looks like a title"),
        ("Table 2\nid\ttext\nt1\tGood", "Line 1 .* above the headings"),
        ("t1\tGood\nt2\tFair\nSource: ours", "Line 3 .* no short name"),
        ('t1\t"Good\nand fair"', "Line 1 .* opens a quote"),
        ("Happy\tpa_1", "Line 1 .* no wording"),
        ("id\treversed\ntrust_1\tyes\ntrust_2\tno", "Line 2 .* no wording"),
        ("Variable;Reversed\ncalm;no\ntense;yes", "Line 2 .* no wording"),
        ("trust_1\tR\ntrust_2", "Line 1 .* no wording"),
        ("Item\nTR1\nTR2", "Line 2 .* no wording"),
        ("trust_1\tI trust it.\ntrust_2\t", "Line 2 .* no wording"),
        ("I am wary.*", "Line 1 .* may mean reversed"),
        ("I am wary (R) of it.", "Line 1 .* may mean reversed"),
        ("I trust it. 1 2 3 4 5", "Line 1 .* points of a scale"),
        ("Fine\nBad\x00", "Line 2 has an invisible"),
        ("\n".join(f"Item {number}" for number in range(201)), "at most 200 items"),
        ("x" * 50_001, "at most 50,000"),
    ],
    ids=lambda given: given[:20],
)
def test_a_bad_line_is_named(pasted, reason):
    with pytest.raises(Refused, match=reason):
        as_items(read_statements(pasted), {}, "", lambda name: name == "age")


@pytest.mark.parametrize("pasted", ["Item\nCalm\nTense", "Iron\nB12", "10\n20"])
def test_single_words_and_numbers_are_wording(pasted):
    assert [one.text for one in read_statements(pasted)] == pasted.split("\n")[-2:]


@pytest.mark.parametrize(
    ("pasted", "labels"),
    [
        ("Conditions:\n- Warm, short\n- Cool", ["Warm, short", "Cool"]),
        ("1 Agent\n2 Agents", ["1 Agent", "2 Agents"]),
        ("0,5 s\n1.5 s\n2", ["0,5 s", "1.5 s", "2"]),
    ],
)
def test_conditions_keep_their_own_numbers_and_commas(pasted, labels):
    assert read_conditions(pasted, []) == labels


@pytest.mark.parametrize(
    ("pasted", "reason"), [("Warm, Cool", "several conditions"), ("+ frame\n- frame", "no number or bullet")]
)
def test_unclear_conditions_are_refused(pasted, reason):
    with pytest.raises(Refused, match=reason):
        read_conditions(pasted, [])


@pytest.mark.parametrize(
    ("words", "factor", "level"),
    [
        ("Tone of the assistant's advice", "tone_of_the_assistants", "tone_of_the_assistant_s"),
        ("Höflichkeit", "hoflichkeit", "höflichkeit"),
        ("语气", "factor", "语气"),
        ("50% sure", "factor_50_sure", "50_sure"),
        ("Model", "model_factor", "model"),
        ("Condition", "condition_factor", "condition"),
        ("Warm!", "warm_2", "warm_2"),
        ("+++", "factor", "level"),
    ],
)
def test_short_names_are_made_from_any_words(words, factor, level):
    assert (factor_name(words, preset("blank"), {"warm"}), *level_names([words], {"Warm"})) == (factor, level)
