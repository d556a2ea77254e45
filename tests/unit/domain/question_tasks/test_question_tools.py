"""The judge of answers, the calculator, the search, and banks as people save them."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.domain.base import Refused
from app.domain.question_tasks.answers import is_right
from app.domain.question_tasks.calculator import calculate
from app.usecases.authoring.banks import bank_text, read_bank
from app.usecases.authoring.study_files import load_study

STUDY = load_study("plan-helpfulness", None)


@pytest.mark.parametrize(
    ("accepted", "right", "wrong"),
    [
        (
            "1716",
            (
                "1,716|1716.00|$1 716|1.716|It costs 1716 dollars.|1'716|1.716,00|one thousand seven hundred"
                " and sixteen"
            ),
            "171.6|1716 or 1717|-1716|17 16",
        ),
        ("1,500", "1500|1.5 thousand", "1.5"),
        ("0.75", ".75|0,75|3/4|¾", "75|3/0"),
        ("46", "Forty-six|46 years|\uff14\uff16", "forty|460|six and forty"),
        ("-3", "\u22123|-$3", "3"),
        ("40%", "40|40 %|forty percent", "4"),
        (
            "The Swan Bridge",
            "swan bridge|a SWAN-bridge!|Swán  Bridge",
            "swan|swan bridge or cinder viaduct|the",
        ),
        ("Number 9", "number nine", "9|number 19"),
        ("A", "a", "the"),
    ],
)
def test_answers_are_judged_by_what_they_say(accepted, right, wrong):
    assert [each for each in f"{right}|{wrong}".split("|") if is_right(each, [accepted])] == right.split("|")


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("(12 + 3) * 4", "60"),
        ("0.1+0.2", "0.3"),
        ("1,000 \u00d7 07 =", "7,000"),
        ("2^10", "1,024"),
        ("80 x 25%", "20"),
        ("1/3*3", "1"),
        ("-2^2", "-4"),
        ("SQRT(2)", "1.4142135624"),
        ("0*-1", "0"),
        ("10^20", "100" + ",000" * 6),
    ],
)
def test_the_calculator_calculates(expression, value):
    assert calculate(expression) == value


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("9^9^9^9", "too large"),
        ("10**100", "too large"),
        ("1/0", "no value"),
        ("0^-1", "no value"),
        ("sqrt(-1)", "no value"),
        ("__import__('os')", "not be read"),
        ('"1"', "not be read"),
        ("1 2", "not be read"),
        ("1,5", "not be read"),
        ("2(3)", "not be read"),
        ("7//2", "not be read"),
        ("1+" * 101, "at most 200"),
    ],
)
def test_the_calculator_refuses(expression, cause):
    with pytest.raises(Refused, match=cause):
        calculate(expression)


@given(st.text("0123456789.,+-*/^%() sqrt", max_size=30) | st.text(max_size=30))
def test_no_text_breaks_the_calculator_or_the_judge(text):
    assert not is_right(text, ["a long answer that nobody typed by chance"]) and is_right(text, ["7"]) in (
        True,
        False,
    )
    with suppress(Refused):
        assert calculate(text)[-1].isdigit()


def test_the_starter_bank_can_be_solved_by_searching():
    assert [each.topic for each in STUDY.questions] == ["maths"] * 10 + ["multi-hop"] * 10
    assert {plan.author for each in STUDY.questions for plan in each.plans} == {"model-written"}
    for passage in STUDY.library.passages:
        assert passage in STUDY.library.search(passage.title.upper())
    assert (
        STUDY.library.search("who cast old thunder?")[0].title == "Old Thunder"
        and STUDY.library.search("the xyzzy") == ()
    )
    assert read_bank("bank", bank_text(STUDY.questions)) == STUDY.questions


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
