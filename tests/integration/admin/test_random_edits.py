"""Random edits through the builder's forms change only what they name, and Undo takes them back.

To search further, set PLANLAB_TEST_EDIT_SEEDS to a range such as 10-30, and run the slow tests.
"""

import io
import itertools
import os
from collections import Counter
from random import Random

import pytest

from app.domain.study.definition import Study
from app.usecases.authoring.drafts import data_of, draft_of
from app.usecases.authoring.studies import create_study
from app.usecases.authoring.study_files import built_in
from tests.support.edit_oracle import unnamed_changes
from tests.support.filled_studies import filled_random_study, with_values_per_cell
from tests.support.media import picture
from tests.support.random_edits import KINDS, OF_ROWS, Editor
from tests.support.studies import preset
from tests.unit.usecases.authoring.test_renaming import full

pytestmark = pytest.mark.only_on("sqlite")

MOST_TRIES = 25
# By a name, the forms that the editor keeps to, and the edits that must each be saved.
ERRANDS = {
    "anywhere": ("", KINDS),
    "factors": ("factors", ("rename", "move row") * 4 + ("add row", "remove row", "choice")),
    "items": ("questionnaire/", ("change of mind", "change of mind", "rename", "move row") * 2),
    "tasks": ("task/", ("change of mind", *OF_ROWS, "tick", "choice")),
}
QUICK = [("random", "factors", 1)]
SLOW = [
    ("blank", "anywhere", 0),
    ("random", "anywhere", 2),
    ("references", "anywhere", 3),
    ("hedged-advice", "anywhere", 4),
    ("references", "factors", 5),
    ("references", "items", 6),
    ("oversight-blocks", "tasks", 7),
]


def cases():
    slow = SLOW
    if wanted := os.environ.get("PLANLAB_TEST_EDIT_SEEDS"):
        first, last = map(int, wanted.split("-"))
        sorts = [(name, "anywhere") for name in built_in(Study)]
        sorts += itertools.product(("random", "references"), ERRANDS)
        slow = [(*sort, seed * 100 + at) for seed in range(first, last + 1) for at, sort in enumerate(sorts)]
    return [*QUICK, *(pytest.param(*case, marks=pytest.mark.slow) for case in slow)]


def study_for(start, seed):
    if start == "random":
        return filled_random_study(seed)
    if start == "references":
        return full()
    return preset(start) if start == "blank" else with_values_per_cell(preset(start))


@pytest.mark.parametrize(("start", "errand", "seed"), cases())
def test_an_edit_changes_only_what_it_names(installation, admin, start, errand, seed):
    def draft():
        return draft_of(installation, "test")

    def stored():
        return draft().model_dump_json()

    create_study(installation, study_for(start, seed), "test")
    upload = {"csrf_token": admin.visit("design/media").fields["csrf_token"]}
    admin.client.post(admin.address, data=upload | {"file": (io.BytesIO(picture()), "cat.png")})
    assert "cat.png" in draft().media

    rng, states, saved = Random(seed), [stored()], Counter()
    within, kinds = ERRANDS[errand]
    editor = Editor(admin, rng, within)
    # Removals come last, so that the other edits still have something to lose.
    for kind in sorted(rng.sample(kinds, len(kinds)), key=lambda kind: kind.startswith("remove")):
        for _ in range(MOST_TRIES):
            before = data_of(draft())
            edit = editor.edit(kind)
            if not edit:
                continue
            assert unnamed_changes(before, data_of(draft()), edit) == [], edit
            if stored() != states[-1]:
                states.append(stored())
                admin.visit("design/consent").undo()
                assert stored() == states[-2], edit
                admin.press("redo")
                assert stored() == states[-1], edit
            elif edit.is_refused or kind != "change of mind":
                continue
            saved[kind] += 1
            break
    assert saved == Counter(kinds)

    admin.visit("design/consent")
    for state in reversed(states[:-1]):
        admin.undo()
        assert stored() == state
