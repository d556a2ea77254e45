"""Studies and tasks for tests, and the outside data that some tests read."""

from functools import cache
from pathlib import Path

import pytest

from app.domain.study import Study
from app.usecases.studies import create_study, open_study
from app.usecases.study_files import load_study, load_task
from app.usecases.worlds import Worlds

ROOT = Path(__file__).parents[2]
WORLDS = Worlds()
TASKS = ["balance", "currency", "credit-card", "repair", "alarm", "flight", "trip"]


@cache
def task(name):
    return load_task(name, WORLDS)


@cache
def preset():
    return load_study("plan-then-execute", WORLDS)


def short_study(*tasks, factors=(), **settings):
    """Nothing but the given tasks, in that order, with the preset's yes-or-no questions."""
    return Study(
        title="A short study",
        consent="Do you agree?",
        factors=factors,
        settings={"planning": "user", "execution": "user", "step_seconds": 0} | settings,
        pages=[{"kind": "tasks"}],
        tasks=[task(name) for name in tasks],
        task_order="fixed",
        plan_questions=preset().plan_questions.but(items=preset().plan_questions.items[:1]),
        execution_questions=preset().execution_questions.but(items=preset().execution_questions.items[:1]),
    )


def launch(lab, study, slug="test"):
    create_study(lab, study, slug)
    open_study(lab, slug)
    return slug


def outside_data(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"The outside data {name} is not beside the checkout.")
    return path
