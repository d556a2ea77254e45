"""With `checklist`, the participant holds the plan or the result against each requirement of the request."""

import pytest

from tests.support.solo import Solo
from tests.support.studies import task


def requirements_asked(person, stage):
    return [item.text for item in person.until(stage).items if item.id.startswith("requirement-")]


@pytest.fixture
def person():
    return Solo(task("currency"), checklist="result").until("execution_questions")


@pytest.mark.parametrize(
    ("checklist", "of_plan", "of_result"), [("none", 0, 0), ("plan", 3, 0), ("result", 0, 3), ("both", 3, 3)]
)
def test_the_setting_says_where_the_requirements_are_asked(checklist, of_plan, of_result):
    person = Solo(task("currency"), checklist=checklist)
    assert len(requirements_asked(person, "plan_questions")) == of_plan
    assert len(requirements_asked(person, "execution_questions")) == of_result


def test_each_item_quotes_a_requirement(person):
    assert "Was this done? “Sell 5,000 USD for euros”" in requirements_asked(person, "execution_questions")


def test_the_checklist_must_be_filled_in(person):
    assert person.refusal("answer", trust_e="1")


def test_the_answers_are_counted(person):
    person.answer(**{"requirement-result-2": "not_met"})
    counts = person.measures(
        "result_requirements_met", "result_requirements_not_met", "plan_requirements_met"
    )
    assert counts == (2, 1, None)
