"""Answers and sums, as languages other than English write them."""

import pytest

from app.domain.question_tasks.answers import form_wanted, is_right
from app.domain.question_tasks.calculator import Incalculable, calculate
from app.domain.question_tasks.runs import Calculated


@pytest.mark.parametrize(
    ("language", "key", "right", "wrong"),
    [
        ("de", "1200", "1200|1.200|1 200|1.200,00|1.200 €", "1,2|1,200|1.2"),
        ("de", "1.200", "1200|1.200", "1,2|1,200"),
        ("de", "2.5", "2,5|2,50|2,500|2.5", "25|2.500"),
        ("de", "2,5 Stunden", "2,5|2,5 Stunden|2,5 stunden", "25|2,5 Tage"),
        ("de", "1,125", "1,125", "1125|1.125"),
        ("de", "1.125", "1,125|1125|1.125", "11,25"),
        ("de", "-0,5", "-0,5|-,5|-1/2", "0,5"),
        (
            "de",
            "3. Oktober 1990",
            "am 3. Okt. 1990|3.10.1990|03/10/1990|1990-10-03",
            "10.3.1990|Oktober 1990",
        ),
        ("de", "Montag, 1. März 2021", "1. Maerz 2021|Montag, den 1. März 2021", "Dienstag, 1. März 2021"),
        ("de", "May 9, 1921", "9. Mai 1921", "9. März 1921"),
        ("de", "24. Dezember", "24.12.|24 Dez", "24.11.|24.13."),
        ("de", "14:30", "14.30 Uhr|um 14:30 Uhr|14:30", "14 Uhr|2:30"),
        ("de", "(1,2)", "(1, 2)|(1;2)", "(1.2)"),
        ("de", "1, 2", "1,2|1, 2", "1.2"),
        ("de", "Köln", "köln|Koeln", "Bonn"),
        ("de-CH", "1200.5", "1'200.5|1200,5", "1200"),
        ("es", "9 de mayo de 1921", "9 mayo 1921|el 9 de mayo del 1921|9/5/1921", "5/9/1921|mayo de 1921"),
        ("es", "1 de enero", "1.º de enero|1 ene", "1 de junio"),
        ("es", "mar Rojo", "Mar rojo", "marzo Rojo"),
        ("es", "12.500", "12500|12.500", "12,5"),
        ("es-MX", "12,500", "12500|12,500", "12.5|12.500"),
        ("fr", "1200,5", "1 200,5|1\u202f200,50", "1200"),
        ("zh", "1990年10月3日", "1990年10月3号|1990-10-03|1990 年 10 月 3 日。", "1990年3月10日|1990年10月"),
        ("zh", "1200", "\uff11\uff12\uff10\uff10|1,200|1200元", "1.200|1200万"),
        ("zh", "14:05", "14点5分|14\uff1a05", "14点"),
        ("ar", "2.5", "\u0662\u066b\u0665", "\u0662\u0665"),
        ("en-GB", "1.200", "1.2", "1200"),
    ],
)
def test_an_answer_is_read_as_its_language_writes_it(language, key, right, wrong):
    assert [answer for answer in right.split("|") if not is_right(answer, [key], language)] == []
    assert [answer for answer in wrong.split("|") if is_right(answer, [key], language)] == []


def test_the_hint_fits_a_key_in_the_language():
    assert form_wanted(["3. Oktober 1990"], "de").startswith("Give the day, month and year")
    assert form_wanted(["18 Tüten"], "de").startswith("Give one number")


@pytest.mark.parametrize(
    ("language", "expression", "value"),
    [
        ("de", "1.200 * 2,5", "3,000"),
        ("de", "12 : 8 + ,5", "2"),
        ("de", "12,5 % * 1.000 €", "125"),
        ("de-CH", "1'200.5 * 2", "2,401"),
        ("en-DE", "1.500 + 0,5", "1,500.5"),
        ("fr", "1 200,5 * 2", "2,401"),
        ("zh", "\uff08\uff11\uff12\uff0b3。5\uff09\u00d72\uff1d", "31"),
        ("ar", "\u0662\u066b\u0665 * \u0662", "5"),
    ],
)
def test_a_sum_is_read_as_its_language_writes_it(language, expression, value):
    assert calculate(expression, language) == value


@pytest.mark.parametrize(
    ("language", "expression", "fault"),
    [
        ("de", "2.5 * 2", "unreadable_with_comma"),
        ("de", "1,200.5", "unreadable_with_comma"),
        ("de", "3² + 1", "unreadable_with_comma"),
        ("zh", "2,5 * 2", "unreadable"),
        ("en", "12 : 4", "unreadable"),
    ],
)
def test_a_number_that_the_language_would_not_write_is_never_guessed(language, expression, fault):
    with pytest.raises(Incalculable) as refusal:
        calculate(expression, language)
    assert refusal.value.fault == fault


def test_an_older_log_still_shows_its_sentence():
    assert Calculated(expression="9^9^9", error="That is too large.").trouble == "That is too large."
