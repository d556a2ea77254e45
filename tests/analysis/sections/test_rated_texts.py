"""What the methods say of rated texts."""

from types import SimpleNamespace

import pandas as pd

from app.analysis.sections.rated_texts import rated_texts
from tests.support.rubrics import DEPTH, TOPICS, reasons

HEADER = "participant,rubric,text_id,rater_number,rating,settled,counts"


def said(folder, rubric, *rows):
    """Everyone is included but `out`."""
    (folder / "text_ratings.csv").write_text("\n".join([HEADER, *rows]))
    included = SimpleNamespace(study=reasons(rubric), people=pd.DataFrame(index=list("abcde")))
    return " ".join(rated_texts(included, folder))


def test_agreement_is_over_the_distinct_texts_of_the_included(tmp_path):
    # The squared differences are 0, 1, 0 and 1, and by chance have a mean of 1.5: kappa is 1 - 0.5 / 1.5.
    given = [
        ("a", 1, 0, 0, ""),
        ("e", 1, 0, 0, ""),
        ("b", 2, 0, 1, 1),
        ("c", 3, 2, 2, ""),
        ("d", 4, 2, 1, ""),
    ]
    rows = [
        f"{who},depth,t{text},{rater},{rating},{settled},1"
        for who, text, *ratings, settled in [*given, ("out", 5, 0, 2, "")]
        for rater, rating in enumerate(ratings, 1)
    ]
    words = said(tmp_path, DEPTH, *rows, "a,depth,set-aside,3,2,,0")
    assert "2 raters judged the answer to “Why did you choose so?” from 0 to 2" in words
    assert "agreed on 2 of the 4 texts" in words and "quadratic weights = 0.67" in words
    assert "settled 1 of 2 disagreements" in words


def test_several_codes_have_a_range_of_kappas(tmp_path):
    rows = ["a,topics,t1,1,cost; time,,1", "a,topics,t1,2,cost,,1"]
    words = said(tmp_path, TOPICS, *rows, "b,topics,t2,1,(none),,1", "b,topics,t2,2,(none),,1")
    assert "agreed on 1 of the 2 texts" in words and "from 0.00 to 1.00" in words


def test_no_agreement_is_claimed_without_two_ratings(tmp_path):
    assert said(tmp_path, DEPTH) == ""
    assert "agreement is unknown" in said(tmp_path, DEPTH, "a,depth,t1,1,2,,1", "b,depth,t2,2,0,,1")
