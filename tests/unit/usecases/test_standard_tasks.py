"""Which tasks `planlab evaluate` runs when it is given none."""

import pytest

from app.usecases.evaluation.choices import choose_tasks
from tests.support.studies import WORLDS


@pytest.mark.slow
def test_later_tasks_run_only_when_they_are_asked_for():
    standard, every = ([task.id for task in choose_tasks(WORLDS, None, names)] for names in ([], ["all"]))
    assert len(standard) == 22 and standard == sorted(standard)
    assert set(every) - set(standard) >= {"invoice-forward", "printer-ink", "exam-week"}
