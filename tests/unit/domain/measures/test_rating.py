"""Worked cases of a plan's quality, and of agreement between raters."""

import pytest

from app.domain.measures.rating import is_sound, quality, weighted_kappa


@pytest.mark.parametrize(
    ("declared", "settled", "ratings", "expected"),
    [
        (None, None, [], (None, "pending")),
        (None, None, [4], (4, "agreed")),
        (None, None, [4, 4], (4, "agreed")),
        (None, None, [4, 4, 5], (None, "disputed")),
        (None, 3, [4, 5], (3, "settled")),
        (None, 3, [4, 4], (3, "settled")),
        (2, 3, [4, 4], (2, "declared")),
    ],
)
def test_the_quality_that_stands(declared, settled, ratings, expected):
    assert quality(declared, settled, ratings) == expected


@pytest.mark.parametrize(("value", "sound"), [(5, True), (4, False), (1, False), (None, None)])
def test_only_a_complete_plan_is_sound(value, sound):
    assert is_sound(value) is sound


def test_weighted_kappa():
    # Squared differences sum to 6 over these six pairs, and to 144 over all 36 pairings.
    pairs = [(1, 1), (2, 3), (3, 3), (4, 2), (5, 5), (5, 4)]
    assert weighted_kappa(pairs) == pytest.approx(1 - (6 / 6) / (144 / 36))


def test_full_agreement_gives_a_kappa_of_1():
    assert weighted_kappa([(1, 1), (5, 5)]) == 1


def test_there_is_no_kappa_where_all_ratings_are_the_same():
    assert weighted_kappa([(5, 5), (5, 5)]) is None
