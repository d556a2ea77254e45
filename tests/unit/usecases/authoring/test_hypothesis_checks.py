"""The launch checks of hypotheses."""

import pytest

from app.domain.study.definition import Study
from app.usecases.authoring.hypothesis_checks import hypothesis_checks
from app.usecases.authoring.study_files import built_in
from tests.support.designs import FRAMING, design, form, number, text
from tests.support.studies import preset


def found(*hypotheses):
    only = {"factor.framing": "partner"}
    pages = (
        form("before", number("age")),
        text("Hint", when=only),
        form("after", number("joy"), number("mood"), number("bond", when=only)),
    )
    listed = [{"id": "H1", "factor": "framing"} | one for one in hypotheses]
    study = design(*pages, factors=[FRAMING], hypotheses=listed)
    return [(check.level, check.title) for check in hypothesis_checks(study)]


def test_a_study_without_hypotheses_gets_a_note():
    assert found() == [("note", "The study declares no hypothesis")]


def test_an_item_that_one_side_is_not_asked_gets_a_warning():
    assert found({"outcome": "bond"}) == [("warning", "H1 can have no values in “tool”")]


def test_only_a_covariate_after_the_manipulation_gets_a_warning():
    assert found({"outcome": "joy", "covariates": "age"}) == []
    assert found({"outcome": "joy", "covariates": "mood"}) == [
        ("warning", "H1 adjusts for something that is measured after the manipulation")
    ]


@pytest.mark.slow
def test_errors_cannot_be_caught_where_none_are_planted():
    study = preset("inbox")
    (check,) = hypothesis_checks(study.but(hypotheses=(study.hypotheses[0].but(only={}),)))
    assert "Clean inbox" in check.title and "no errors are planted" in check.detail
    assert {
        name: checks for name in built_in(Study) if (checks := list(hypothesis_checks(preset(name))))
    } == {}
