"""The kinds of item that list options or rows: how they are written, read, compared and exported."""

from random import Random

import pytest

from app.domain.base import Refused
from app.domain.questionnaires.items.entries import keys_of
from app.domain.questionnaires.items.number import NumberItem
from app.domain.questionnaires.questionnaire import Questionnaire
from app.usecases.authoring.yaml_writing import to_yaml
from tests.support.designs import design, form, from_yaml
from tests.support.surveys import survey, survey_page

HABITS = Questionnaire.model_validate(survey_page()["questionnaire"])
ITEM = {item.id: item for item in HABITS.items}


def item(kind, **fields):
    given = {"id": "q", "title": "Q", "items": [{"id": "x", "kind": kind, "text": "X?", **fields}]}
    return Questionnaire.model_validate(given).items[0]


def read(name, **parts):
    answer = ITEM[name].answer_in({f"{name}.{part}": text for part, text in parts.items()})
    ITEM[name].check_complete(answer)
    return answer


def test_texts_that_look_alike_get_columns_of_their_own_in_any_order():
    values = ["C++", "C#", "c", "a, b", "a,b", "Straße", "STRASSE", "shown", "👍", "写作", "हिन्दी", "1.5"]
    keys = keys_of(values)
    assert len(set(keys.values())) == len(values) and keys == keys_of(values[::-1])
    assert [keys[value] for value in ("c", "写作", "हिन्दी", "1.5")] == ["c", "写作", "हिन्दी", "1_5"]
    assert keys["shown"] != "shown" and not set("".join(keys.values())) & set(",. |")


def test_a_study_with_every_kind_is_the_same_after_a_download():
    study = survey()
    assert from_yaml(to_yaml(study)) == study


@pytest.mark.parametrize("name", [name for name in ITEM if name != "about"])
def test_a_bots_answer_is_read_back_as_it_was_given(name):
    for seed in range(10):
        answer = ITEM[name].made_to_pass(ITEM[name].sample_answer(Random(seed)))
        assert ITEM[name].answer_in(ITEM[name].as_typed(answer, "de"), "de") == answer
        ITEM[name].check_complete(answer)
        assert not ITEM[name].failures(answer)


@pytest.mark.parametrize(
    ("name", "parts", "reason"),
    [
        ("tools", {"none": "1", "写作": "1"}, "“None of these” cannot go with"),
        ("tools", {"other": "1"}, "what you mean by “Other”"),
        ("tools", {"e_mail_privat": "1", "übersetzen": "1", "写作": "1", "other_text": "x"}, "at most 3"),
        ("felt", {"wary": "1"}, "every row"),
        ("felt", {"wary": "8"}, "one of the answers shown"),
        ("wants", {"speed": "1", "accuracy": "1", "being_asked_first": "2"}, "rank 1 more than once"),
        ("wants", {"speed": "1"}, "every one a rank"),
    ],
)
def test_an_answer_that_will_not_do_is_told_why(name, parts, reason):
    with pytest.raises(Refused, match=reason):
        read(name, **parts)


def test_none_is_an_answer_whatever_the_least_number():
    boxes = item("checkboxes", options=["a", "b", "c"], min=2, max=2, none="Nichts")
    boxes.check_complete({"none": 1})
    with pytest.raises(Refused, match="Tick 2 boxes"):
        boxes.check_complete({"a": 1})


@pytest.mark.parametrize(
    ("check", "passing"),
    [("comprehension", ["ab"]), ("attention", ["ab"]), ("screening", ["a", "ab", "abc"])],
)
def test_checkboxes_screen_by_any_box_and_check_by_just_the_right_ones(check, passing):
    boxes = item("checkboxes", options=["a", "b", "c"], check=check, correct="a | b")
    assert [ticks for ticks in ("a", "ab", "abc", "c") if boxes.passes(dict.fromkeys(ticks, 1))] == passing


def test_rows_make_up_scales_without_their_checks():
    answers = {
        "felt": read("felt", i_can_rely_on_it="7", wary="3", careful="1"),
        "seems": read("seems", boring_exciting="-3", clear="0"),
    }
    assert [HABITS.score(scale, answers) for scale in HABITS.scales] == [6, -1.5]
    assert ITEM["felt"].failures(answers["felt"]) == [("felt.careful", "attention")]


@pytest.mark.parametrize(
    ("name", "answer", "part", "written", "words"),
    [
        ("tools", {"C#": 1, "other": "Gedichte"}, "", "C#", "C# und Gedichte"),
        ("tools", {"other": "Gedichte"}, "other_text", " GEDICHTE", "Gedichte"),
        ("felt", {"wary": 6}, "wary", "Agree", "Agree"),
        ("felt", {"I can **rely** on it.": 2}, "I can **rely** on it.", "2", "Disagree"),
        ("wants", {"Speed": 2, "Accuracy": 1}, "Speed", "2", "2"),
        ("wants", {"Speed": 2, "Accuracy": 1}, "first", "Accuracy", "Accuracy"),
        ("why", "Just  SO", "", "just so", "Just  SO"),
        ("hours", 1200.5, "", "1200.5", "1200,5"),
    ],
)
def test_rules_compare_values_and_pipes_show_words(name, answer, part, written, words):
    assert part in ITEM[name].parts
    assert ITEM[name].as_compared(written, part) in ITEM[name].compared(answer, part)
    assert ITEM[name].in_words(answer, part, "de") == words


@pytest.mark.parametrize(
    ("language", "typed", "number"), [("de", "1.200", 1200), ("de", "2,5", 2.5), ("en", "1.200", 1.2)]
)
def test_a_number_is_read_as_the_language_writes_it(language, typed, number):
    assert ITEM["hours"].answer_in({"hours": typed}, language) == number


def test_a_german_number_with_a_point_is_refused_and_never_taken_for_a_larger_one():
    with pytest.raises(Refused, match="Please write a number"):
        ITEM["hours"].answer_in({"hours": "1.5"}, "de")


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"kind": "dropdown", "options": ["a", "b", "a"]}, "“a” comes twice"),
        ({"kind": "dropdown", "options": ["a", {"Note": "b"}]}, "quotes around a text that has a colon"),
        ({"kind": "checkboxes", "options": ["a", "other"], "other": True}, "already adds a box"),
        ({"kind": "checkboxes", "options": ["a", "b"], "min": 3}, "from 0 to 2"),
        ({"kind": "matrix", "rows": ["a"], "labels": ["one"]}, "from 2 to 11 labels"),
        ({"kind": "bipolar", "rows": ["boring - exciting"]}, "two ends"),
        ({"kind": "bipolar", "rows": ["a | b"], "max": 10**30}, "from 2 to 11 points"),
        ({"kind": "slider", "max": 10**30}, "at most 1001 points"),
        ({"kind": "ranking", "options": ["a", "b"], "check": "attention", "correct": "a"}, "every option"),
        ({"kind": "note", "check": "attention", "correct": "a"}, "only read"),
    ],
)
def test_a_faulty_item_is_refused_with_its_line(fields, reason):
    with pytest.raises(Refused, match=rf"line \d+.*{reason}"):
        design(form("f", {"id": "x", "text": "X?", **fields}))


def test_two_matrices_may_not_share_an_id_even_if_their_columns_differ():
    pages = [
        form(row, {"id": "x", "kind": "matrix", "text": "X?", "rows": [row], "labels": ["No", "Yes"]})
        for row in "ab"
    ]
    with pytest.raises(Refused, match="two items have the id x"):
        design(*pages)


def test_english_with_a_decimal_comma_reads_a_number_as_its_pages_write_it():
    item = NumberItem(id="pay", text="How much?")
    assert item.answer_in({"pay": "1.500"}, "en-DE") == 1500
    assert item.answer_in(item.as_typed(1.5, "en-DE"), "en-DE") == 1.5
