"""The built-in bank of questions."""

from app.usecases.authoring.banks import bank_text, read_bank
from app.usecases.authoring.study_files import load_study

STUDY = load_study("plan-helpfulness", None)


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
