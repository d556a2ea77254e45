"""A survey with one factor of three levels, and answers that are simple enough to analyse by hand."""

import pandas as pd

from tests.support.designs import choice, design, form, number, written
from tests.support.made_up import save

TONE = {
    "name": "tone",
    "levels": ["plain", "warm", "cold"],
    "labels": {"plain": "Plain", "warm": "Warm", "cold": "Cold"},
}
LIKING = {"id": "liking", "kind": "likert", "text": "Do you like it?", "labels": list("abcde")}
WARM_OR_PLAIN = {"outcome": "score", "factor": "tone", "contrast": ["warm", "plain"]}
# Each has a variance of 2.5, so a difference has a standard error of 1, on 8 degrees of freedom.
SCORES = {"plain": [1, 2, 3, 4, 5], "warm": [4, 5, 6, 7, 8], "cold": [2, 3, 4, 5, 6]}


def three_tones(*hypotheses, **fields):
    """The hypotheses get the ids H1, H2 and so on."""
    page = form("after", number("score"), number("flat"), LIKING, choice("again"), written("why"))
    numbered = [{"id": f"H{place}", **one} for place, one in enumerate(hypotheses, 1)]
    return design(page, **{"factors": [TONE], "alpha": 0.05, "hypotheses": numbered} | fields)


def people_with(scores):
    rows = [{"tone": tone, "score": score} for tone, values in scores.items() for score in values]
    people = pd.DataFrame(rows)
    return people.assign(
        participant=[f"p{row}" for row in people.index],
        condition=people["tone"],
        status="completed",
        included=1,
        exclusion_reason="",
        flat=1,
        liking=people["score"].clip(1, 5).round().astype(int),
        again=(people["score"] > 3).map({True: "yes", False: "no"}),
    )


def saved(folder, study, people=None):
    people = people_with(SCORES) if people is None else people
    return save(folder, people, pd.DataFrame(columns=["participant", "task"]), study)
