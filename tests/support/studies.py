"""Studies and tasks for tests, and the outside data that some tests read."""

from datetime import timedelta
from functools import cache
from pathlib import Path

import pytest

from app.domain.study.definition import Study
from app.domain.tasks.task import Task
from app.storage.tables import now, participants
from app.usecases.authoring.studies import create_study, open_study
from app.usecases.authoring.study_files import load_study, load_task
from app.usecases.simulation.worlds import Worlds

ROOT = Path(__file__).parents[2]
WORLDS = Worlds()
TASKS = ["balance", "currency", "credit-card", "repair", "alarm", "flight", "trip"]
OPEN = Task(
    id="ask",
    title="Your alarms",
    open=True,
    risk="low",
    request="Ask for any alarm.",
    service="alarms",
    actions=["create_alarm"],
)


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


def launch(installation, study, slug="test"):
    create_study(installation, study, slug)
    open_study(installation, slug)
    return slug


def outside_data(name):
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"The outside data {name} is not beside the checkout.")
    return path


def changed(study, **fields):
    """Like `but`, and validated."""
    return Study.model_validate(study.model_dump() | fields)


def on_prolific(study, **recruiting):
    codes = {name: {"code": f"CODE-{name}"} for name, _ in study.endings}
    return changed(study, recruiting={"platform": "prolific"} | recruiting, endings=codes)


def prolific_id(number):
    return f"{number:024x}".replace("0", "a", 1)


def from_prolific(number, slug="test", submission=None):
    return f"{slug}?PROLIFIC_PID={prolific_id(number)}&STUDY_ID=s&SESSION_ID={submission or f'{number:024}'}"


def go_idle(installation, *people):
    with installation.db.write() as db:
        for person in people:
            db.execute(
                participants.update()
                .filter_by(token=person.address.rpartition("/")[2])
                .values(updated_at=now() - timedelta(days=1))
            )
