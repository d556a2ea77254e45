"""The Ratings page's counts, which the database makes."""

import re

from app.storage import tables
from app.usecases.results import rating
from app.usecases.results.rating import DECLARED, MODEL, summary
from tests.support.studies import launch, short_study

# What the task declared, a researcher settled and a model proposed, and what Ann and Bob gave.
PLANS = {
    "a": (None, 4, None, 2, 4),
    "b": (5, None, 5, 5, 3),
    "c": (None, None, 1, 1, 2),
    "d": (None, None, None, 3, 3),
    "e": (None, None, None, None, 4),
    "f": (None, None, None, None, None),
    "g": (None, None, None, 1, 2),
}


def add_plans(installation, study_id):
    with installation.db.write() as db:
        for digest, (declared, settled, proposed, *given) in PLANS.items():
            plan = tables.plans.insert().values(
                study_id=study_id,
                version_id=study_id,
                digest=digest,
                task=f"task-{digest}",
                plan="",
                initial_plan="",
            )
            plan = plan.values(
                declared=declared, settled=settled, model=proposed and "m", model_quality=proposed
            )
            plan_id = db.scalar(plan.returning(tables.plans.c.id))
            for rater, quality in zip(("ann", "bob"), given, strict=True):
                if quality:
                    row = {"rater": rater, "quality": quality, "saw_difference": False, "note": ""}
                    db.execute(tables.ratings.insert().values(plan_id=plan_id, **row))


def test_the_counts_are_a_studys_own_and_its_disagreements_come_in_pages(installation, admin, monkeypatch):
    for study_id, slug in enumerate(("test", "another"), 1):
        launch(installation, short_study("balance"), slug)
        add_plans(installation, study_id)
    found = summary(installation, "test")
    assert found.by_basis == {"settled": 1, "declared": 1, "disputed": 2, "agreed": 2, "pending": 1}
    assert (found.by_rater, found.proposals) == ({"ann": 5, "bob": 6}, 2)
    assert [pair[:4] for pair in found.agreement] == [
        ("ann", "bob", 5, 1),
        ("ann", MODEL, 2, 2),
        ("ann", DECLARED, 1, 1),
        ("bob", MODEL, 2, 0),
        ("bob", DECLARED, 1, 0),
    ]
    monkeypatch.setattr(rating, "CONTESTED_PER_PAGE", 2)
    assert re.findall(r"task-(\w)", admin.visit("ratings").reads) == ["c", "g"]
    assert "1 to 2 of 3 Next page" in admin.reads
    assert re.findall(r"task-(\w)", admin.visit("ratings?after=2").reads) == ["a"]
    assert "Next page" not in admin.reads
