"""The built-in bank of questions."""

from app.usecases.authoring.banks import bank_text, read_bank
from app.usecases.authoring.study_files import load_study

STUDY = load_study("plan-helpfulness", None)


def test_it_has_ten_questions_on_each_topic():
    assert [question.topic for question in STUDY.questions] == ["maths"] * 10 + ["multi-hop"] * 10


def test_its_plans_are_credited_to_a_model():
    assert {plan.author for question in STUDY.questions for plan in question.plans} == {"model-written"}


def test_every_passage_is_found_by_its_title():
    for passage in STUDY.library.passages:
        assert passage in STUDY.library.search(passage.title.upper())


def test_a_question_finds_its_passage_first():
    assert STUDY.library.search("who cast old thunder?")[0].title == "Old Thunder"


def test_an_unknown_word_finds_nothing():
    assert STUDY.library.search("the xyzzy") == ()


def test_it_comes_back_from_its_own_file():
    assert read_bank("bank", bank_text(STUDY.questions)) == STUDY.questions
