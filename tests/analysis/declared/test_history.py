"""Which changes after the first participant get a mark."""

import pytest

from app.analysis.declared.history import compared_with_history
from app.domain.study.hypotheses.record import fixed_tests
from app.export.measures import plans_of
from tests.support.designs import FRAMING
from tests.support.three_tones import TONE, WARM_OR_PLAIN, three_tones

HIGHER = WARM_OR_PLAIN | {"direction": "higher"}
TURNED = {"contrast": ["plain", "warm"]}
ALL_LEVELS = {"outcome": "score", "factor": "tone"}


def marks(*versions):
    history = [fixed_tests(study, plans_of(study), number) for number, study in enumerate(versions, 1)]
    return compared_with_history([], {}, history[-1], history).marks


def rated(description):
    levels = [{"value": 0, "description": "None"}, {"value": 1, "description": description}]
    rubric = {"id": "reason", "source": "answer", "item": "why", "levels": levels}
    return three_tones(WARM_OR_PLAIN | {"only": {"reason": "yes"}}, rubrics=[rubric])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (HIGHER, HIGHER | TURNED | {"direction": "lower"}),
        (WARM_OR_PLAIN | {"equivalence": [-1, 2]}, WARM_OR_PLAIN | TURNED | {"equivalence": [-2, 1]}),
        (
            HIGHER | {"contrast": [["warm", "cold"], "plain"]},
            HIGHER | {"contrast": [["cold", "warm"], "plain"]},
        ),
        (ALL_LEVELS, ALL_LEVELS | {"label": "points"}),
    ],
)
def test_the_same_test_in_other_words_gets_none(first, second):
    reordered = TONE | {"levels": ["cold", "plain", "warm"], "labels": {"warm": "Kind"}}
    assert not marks(three_tones(first), three_tones(second, factors=[reordered]))


def test_what_can_move_a_result_gets_one():
    assert marks(three_tones(HIGHER), three_tones(HIGHER | TURNED))["H1"].endswith(": the direction.")
    assert marks(rated("Any"), rated("A good one"))["H1"].endswith(": the subset.")
    crossed = {"factors": [TONE, FRAMING]}
    halved = three_tones(HIGHER, left_out=["warm-tool"], **crossed)
    assert marks(three_tones(HIGHER, **crossed), halved)["H1"].endswith("conditions that it averages over.")


def test_withdrawing_one_marks_those_whose_correction_it_eases():
    both, one = three_tones(HIGHER, ALL_LEVELS), three_tones(HIGHER)
    assert marks(both, one) == {
        "H1": "Changed in version 2, after data collection began: the number of tests in Holm's correction."
    }
    assert not marks(both.but(correction="none"), one.but(correction="none"))
    assert marks(one, both).keys() == {"H2"}


def test_an_addition_keeps_its_version_through_later_changes():
    both = three_tones(HIGHER, ALL_LEVELS)
    assert marks(three_tones(HIGHER), both, both.but(alpha=0.1))["H2"].startswith("Added in version 2,")
