"""Which runs of an evaluation count as done already."""

import pytest

from app.domain.settings import Settings
from app.domain.tasks.task import Task
from app.usecases.evaluation.resumable import PlannedRun
from tests.support.studies import task


class RenamedTask(Task):
    pass


def key(*inputs):
    return PlannedRun(inputs, do=dict).key


def test_renaming_a_class_keeps_a_runs_key():
    renamed = RenamedTask.model_validate(task("balance").model_dump())
    assert key(renamed, Settings(), 1) == key(task("balance"), Settings(), 1)


@pytest.mark.parametrize(
    ("task_changes", "settings", "run"),
    [
        pytest.param({"request": "Another request."}, {}, 1, id="request"),
        pytest.param({"world": {}}, {}, 1, id="world"),
        pytest.param({}, {"temperature": 0.5}, 1, id="setting"),
        pytest.param({}, {}, 2, id="repeat"),
    ],
)
def test_a_changed_input_gives_another_key(task_changes, settings, run):
    changed = key(task("balance").but(**task_changes), Settings(**settings), run)
    assert changed != key(task("balance"), Settings(), 1)
