"""The methods' sentences on the tasks that people did."""

import pytest

from app.analysis.sections import procedure
from app.usecases.materials.notes import arrangement_of
from tests.support.studies import changed, short_study


@pytest.mark.parametrize(
    ("names", "fields", "ending"),
    [
        (["alarm"], {}, "”)."),
        (["alarm", "trip"], {}, "”) in an order from a balanced Latin square."),
        (
            ["alarm", "trip"],
            {"task_draw": 1},
            "”). Each person's task was taken from a balanced Latin square.",
        ),
        (
            ["alarm", "trip"],
            {"task_draw": 1, "task_order": "random"},
            "”). Each person's task was drawn at random.",
        ),
    ],
)
def test_only_several_tasks_have_an_order(names, fields, ending):
    study = changed(short_study(*names), **{"task_order": "latin"} | fields)
    assert " ".join(procedure.tasks(study)).endswith(ending)
    assert ("order" in arrangement_of(study, study.outline[0])) == (study.task_count > 1)
