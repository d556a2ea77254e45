"""The command that works out a sample size."""

import pytest


@pytest.mark.parametrize(
    ("arguments", "answer"),
    [
        ((), "244 participants: 61 in each of 4 cells"),
        (("--f", 0.25, "--alpha", 0.05, "--groups", 2), "128 participants: 64 in each"),
        (("--f", 0.25, "--alpha", 0.05, "--groups", 4), "180 participants: 45 in each"),
        (("--f", 10), "8 participants"),
        (("--f", 0.00001), "more than 1,000,000 people"),
        (("--power", "nan"), "not a number"),
        (("--power", 80), "not in the range"),
    ],
)
def test_sample_sizes_are_the_papers_and_cohens(planlab, arguments, answer):
    assert answer in planlab("power", *arguments).output
