"""A task's simulated date, as authors write it."""

import pytest

from app.domain.tasks.task import Task
from tests.support.studies import task


@pytest.mark.parametrize(
    "day", ["2025/09/22", "22.09.2025", "9/22/2025", "22 September 2025", "Sep 22, 2025"]
)
def test_a_tasks_date_is_read_in_any_plain_spelling(day):
    assert Task(**task("alarm").model_dump() | {"today": day}) == task("alarm")


def test_a_date_with_two_readings_is_refused():
    with pytest.raises(ValueError, match="could be read in two ways"):
        Task(**task("alarm").model_dump() | {"today": "01/02/2025"})
