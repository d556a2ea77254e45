"""Banks in the shapes of public data sets, and answers that a spreadsheet has changed."""

import json

import pytest

from app.domain.base import Refused
from app.domain.question_tasks.answers import is_right
from app.usecases.authoring.banks import bank_text, read_bank

PLAIN = {"question": "Who?", "answer": "Ann Lee"}


def read(bank):
    """The questions, and the warnings."""
    warnings = []
    questions = read_bank("bank", bank if isinstance(bank, str) else json.dumps(bank), warnings.append)
    assert read_bank("again", bank_text(questions)) == questions
    return questions, " ".join(warnings)


@pytest.mark.parametrize(
    "text",
    [
        json.dumps([PLAIN] * 2),
        json.dumps([PLAIN] * 2, indent=2),
        json.dumps({"data": [PLAIN] * 2}, indent=2),
        json.dumps({"q1": PLAIN, "q2": PLAIN}),
        "problem,final_answer\nWho?,Ann Lee\nWho?,Ann Lee",
    ],
)
def test_records_are_found_however_they_are_held(text):
    assert read(text) == read(f"{json.dumps(PLAIN)}\n" * 2)


@pytest.mark.parametrize(
    ("record", "question", "answers"),
    [
        (
            {"Body": "Of 8, 3 go.", "Question": "How many stay?", "Answer": 5.0},
            "Of 8, 3 go. How many stay?",
            ["5"],
        ),
        (PLAIN | {"answer_aliases": ["Lee", "?"]}, "Who?", ["Ann Lee", "Lee"]),
        (PLAIN | {"answer": {"value": "Ann", "aliases": ["Ann", "Lee"]}}, "Who?", ["Ann", "Lee"]),
        ({"question": "Who?", "answers": {"text": ["Ann"], "answer_start": [4]}}, "Who?", ["Ann"]),
        (PLAIN | {"answer": "['Ann' 'Lee']"}, "Who?", ["Ann", "Lee"]),
        ({"question": "Is it?", "answer": False}, "Is it?", ["no", "false"]),
        ({"problem": "Halve 1.", "solution": r"\boxed{1}, so \boxed{\frac{1}{2}}."}, "Halve 1.", ["1/2"]),
    ],
)
def test_a_question_keeps_all_its_parts_and_answers(record, question, answers):
    (found,), _ = read(record)
    assert (found.question, list(found.answers)) == (question, answers)


@pytest.mark.parametrize(
    "bank",
    [
        {"question": "Which?", "choices": ["1", "0"], "answer": 1},
        {"question": "Which?", "choices": [1, 0], "answer": 0},
        {"question": "Which?", "options": ["A)1", "B)0"], "correct": "B"},
        {"question": "Which?", "choices": {"label": ["A", "B"], "text": ["1", "0"]}, "answerKey": "B"},
        {"question": {"stem": "Which?", "choices": [{"text": "1"}, {"text": "0"}]}, "answerKey": "B"},
        "question,A,B,answer\nWhich?,1,0,b",
        "question,option_a,option_b,answer\nWhich?,1,0,0",
    ],
)
def test_options_are_shown_and_only_the_right_one_passes(bank):
    (found,), _ = read(bank)
    assert found.question == "Which?\nA) 1\nB) 0"
    assert [answer for answer in ("a", "b", "1", "0") if is_right(answer, found.answers)] == ["b", "0"]


@pytest.mark.parametrize(
    "bank",
    [
        PLAIN | {"paragraphs": [{"title": "Mill", "paragraph_text": "Ann ran it. It shut."}]},
        PLAIN | {"context": [["Mill", ["Ann ran it.", " It shut."]]]},
        PLAIN | {"context": {"title": ["Mill"], "sentences": [["Ann ran it.", "It shut."]]}},
        PLAIN | {"title": "Mill", "context": "Ann ran it. It shut."},
        {"data": [{"title": "Mill", "paragraphs": [{"context": "Ann ran it. It shut.", "qas": [PLAIN]}]}]},
    ],
)
def test_passages_are_kept(bank):
    (found,), warnings = read(bank)
    assert [(passage.title, passage.text) for passage in found.passages] == [("Mill", "Ann ran it. It shut.")]
    assert not warnings


@pytest.mark.parametrize(
    ("bank", "unread"),
    [
        (PLAIN | {"Story": "Once", "level": 0}, "story, level"),
        (PLAIN | {"context": 7}, "context"),
        (PLAIN | {"body": {"text": "Once"}}, "body"),
        (PLAIN | {"options": {"shuffle": True}}, "options"),
        ({"answers": ["Ann Lee", "Bob"]} | PLAIN, "answers"),
        ({"version": 2, "data": [PLAIN]}, "version"),
        ("question,answer,answer_2,a,b,\nWho?,Ann Lee,Bob,1,2,x", "answer_2, a, b, column_6"),
    ],
)
def test_what_is_left_unread_is_named_and_changes_nothing(bank, unread):
    assert read(bank) == (read(PLAIN)[0], f"bank: Left unread: {unread}.")


@pytest.mark.parametrize(
    ("rows", "first_key", "warning"),
    [
        ("question;answer\nA;2.400\nB;7,5", "2400", "a point marks thousands"),
        ("question;answer\nA;2,400 kg\nB;1.000.000", "2.400 kg", "a comma decimals in: 2,400 kg (q1)"),
        ("question;answer\nA;2.400\nB;7", "2.400", "A point is read as a decimal mark"),
        ('question,answer\nA,2.400\nB,"7,5"', "2.400", "A point is read as a decimal mark"),
        ("question,answer\nA,02-Jan", "02-Jan", "into dates: 02-Jan (q1)"),
        ("question,answer\nA,01/02/2025", "01/02/2025", "into dates"),
        ("question,answer\nA,1.23457E+11", "1.23457E+11", "cut digits"),
        ("question,answer\nA,#NAME?", "#NAME?", "a spreadsheet's errors"),
    ],
)
def test_an_answer_that_a_spreadsheet_made_doubtful_is_warned_of(rows, first_key, warning):
    questions, warnings = read(rows)
    assert questions[0].answers == (first_key,)
    assert warning in warnings


def test_a_decimal_point_elsewhere_leaves_no_doubt():
    questions, warnings = read("question;answer\nA;2.400\nB;7.5")
    assert questions[0].answers == ("2.400",)
    assert not warnings


@pytest.mark.parametrize(
    ("bank", "cause"),
    [
        ('[\n{"question": "A", "answer": 1},\n]', "not valid JSON: .* line 3"),
        ([PLAIN, "Who?"], "Entry 2: each entry must be a JSON object"),
        ("question,answer\n,Ann", "Line 2: question: this is needed$"),
        ('ask,answer\n"Who, then?",Ann', "no line names the columns"),
        ({"train": [PLAIN], "test": [PLAIN]}, "several lists: train, test"),
        ([{"question": "Who?", "gold": "Ann"}], "Entry 1: answers: this is needed. Left unread: gold"),
        ({"question": "Who?", "choices": ["Ann", "Bob"], "answer": 2}, "positions count from 0"),
    ],
)
def test_a_refusal_names_the_place_and_the_cause(bank, cause):
    with pytest.raises(Refused, match=cause):
        read(bank)


CLEAN = 'question,answer,plan_a,plan_b\n"Add 2, 3",5|five,"1. Add\n2. Check",Count\n'


@pytest.mark.parametrize(
    "text",
    [
        (
            "My bank;;\r\n;;\r\nQuestion;ANSWERS; Plan A ;plan-b;Notes\r\nAdd 2, 3;5 |"
            ' five;"Add\r\nCheck";Count;x\r\n;;\r\n'
        ),
        'Plan b\tPlan a\tanswer\tquestion\ttopic\nCount\t"- Add\n- Check"\t5|five\tAdd 2, 3\tGeneral.',
        json.dumps({"Question": "Add 2, 3", "answers": [5, "five"], "plans": [["Add", "Check"], "Count"]}),
        json.dumps(
            {
                "question": "Add 2, 3",
                "answer": "2+3=<<2+3=5>>5\n#### 5|five",
                "plans": {"A": "1) Add\n2) Check", "B": ["Count"]},
            }
        ),
    ],
)
def test_a_bank_reads_the_same_however_it_was_saved(text):
    assert read_bank("bank", text) == read_bank("bank", CLEAN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CLEAN + "Why?,,A,B", "Line 4: answers: this is needed"),
        (CLEAN + "Why?,1,A,A", "Line 4: two plans are the same"),
        (CLEAN + "Why, though?,1,A,B", "Line 4 has more cells"),
        (CLEAN + '"Why?,1,A,B', "Line 4"),
        ("id,question,answer\nx,A,1\nX,B,2", "Line 3: the id x is already on line 2"),
        (
            '{"question": "A", "answer": 1}\n\n{"question": "B"',
            "Line 3: each line must be one whole JSON object",
        ),
        ('{"question": "A", "answer": 1, "plans": [7]}', r"Line 1: plans\[1\].steps"),
        ("text,solution\nA,1", "no line names the columns"),
    ],
)
def test_a_faulty_bank_is_refused_with_its_line(text, cause):
    with pytest.raises(Refused, match=cause):
        read_bank("bank", text)
