"""Studies and tasks for tests, and the outside data that some tests read."""

import os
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


def with_only_error(name, index):
    """A built-in task with just one of the errors that can be planted in it."""
    return task(name).but(errors=(task(name).errors[index],))


@cache
def preset(name="plan-then-execute"):
    return load_study(name, WORLDS)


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


def one_question(name="bell", compare=False, **settings):
    """Nothing but one question of the preset plan-helpfulness."""
    study = preset("plan-helpfulness")
    pages = [{"kind": "questions", "compare": compare}]
    return changed(study, questions=[study.question[name]], pages=pages, settings=settings)


def with_checks(*items, **fields):
    """A study on Prolific with a page of checks before one task. Each passes with a or b, and not with c."""
    options = [{"value": value, "label": value} for value in "abc"]
    checks = [
        {"kind": "choice", "text": "Which?", "options": options, "correct": "a | b"} | item for item in items
    ]
    page = {"kind": "questionnaire", "questionnaire": {"id": "checks", "title": "Checks", "items": checks}}
    return changed(on_prolific(short_study("currency")), pages=[page, {"kind": "tasks"}], **fields)


def changed(study, **fields):
    """Like `but`, and validated."""
    return Study.model_validate(study.model_dump() | fields)


def launch(installation, study, slug="test"):
    """Creates the study and opens it, and gives its slug."""
    create_study(installation, study, slug)
    open_study(installation, slug)
    return slug


def outside_data(name):
    """The path of some data that is not in the repository. Without it, the test is skipped."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"The outside data {name} is not beside the checkout.")
    return path


def missing(reason):
    """Skips a test for want of a program. CI has them all, so there it fails."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def on_prolific(study, **recruiting):
    """The study as it recruits on Prolific, with the code `CODE-<ending>` for each ending."""
    codes = {name: {"code": f"CODE-{name}"} for name, _ in study.endings}
    return changed(study, recruiting={"platform": "prolific"} | recruiting, endings=codes)


def prolific_id(number):
    return f"{number:024x}".replace("0", "a", 1)


def from_prolific(number, slug="test", submission=None, study="s"):
    """The link by which the participant with this number arrives, from the slug on."""
    session = submission or f"{number:024}"
    return f"{slug}?PROLIFIC_PID={prolific_id(number)}&STUDY_ID={study}&SESSION_ID={session}"


def go_idle(installation, *people):
    """Makes it a day since these people last clicked."""
    with installation.db.write() as db:
        for person in people:
            db.execute(
                participants.update()
                .filter_by(token=person.address.rpartition("/")[2])
                .values(updated_at=now() - timedelta(days=1))
            )
