"""A study in which an earlier release let two levels be swapped, after people had taken part."""

import pytest

from app.domain.base import Refused
from app.storage.queries import studies
from app.usecases.authoring.drafts import revise
from app.usecases.authoring.studies import freeze, open_study
from app.usecases.installation import find_study
from tests.support.designs import design, text
from tests.support.person import Person
from tests.support.studies import launch


def study(tones="ab", sizes="xy", title="Hello"):
    def factor(name, levels):
        texts = {"words": dict(zip(levels, ("One", "Two", "Three"), strict=False))}
        return {"name": name, "levels": sorted(levels), "texts": texts}

    return design(text(title), text("Bye"), factors=[factor("tone", tones), factor("size", sizes)])


def test_it_can_still_be_edited_but_nothing_more_may_be_swapped_or_added(installation, client):
    launch(installation, study())
    Person.consenting(installation, client, "test")
    with installation.db.write() as db:
        studies.add_version(db, find_study(db, "test").id, 2, *freeze(installation, study("ba")))

    def open_as(draft):
        revise(installation, "test", "someone", "Edited", lambda _: draft)
        return open_study(installation, "test")

    with pytest.raises(Refused, match="other factors or levels"):
        open_as(study("bac"))
    with pytest.raises(Refused, match="In “size”"):
        open_as(study("ba", "yx"))
    assert open_as(study("ba", title="Welcome")) == 3
