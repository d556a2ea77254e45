"""The studies that the benchmarks run, and a quick way to fill them with made-up people."""

from sqlalchemy import func, literal, select

from app.domain.study.definition import Study
from app.storage import tables
from tests.support.studies import changed, preset, short_study

PAGES, QUESTIONS = 20, 3
LABELS = ["Not at all", "A little", "Somewhat", "Much", "Very much"]


def survey():
    def page(number):
        names = [f"q{number}_{item}" for item in range(QUESTIONS)]
        items = [
            {"id": name, "kind": "likert", "text": f"Question {name}", "labels": LABELS} for name in names
        ]
        questionnaire = {"id": f"page{number}", "title": "Questions", "items": items}
        return {"kind": "questionnaire", "questionnaire": questionnaire}

    return Study(title="A survey", consent="Do you agree?", pages=[page(number) for number in range(PAGES)])


def with_model(url, *tasks, **more):
    return short_study(*tasks, assistant="llm", model="loopback", base_url=url, **more)


def six_tasks(url):
    """The preset's cells and tasks, with a model, and with no check that could end it early."""
    study = with_model(url, *(task.id for task in preset().tasks), factors=preset().factors, step_seconds=2)
    return changed(study, pages=[*survey().pages[:2], {"kind": "tasks"}, *survey().pages[2:4]])


def copies(installation, person, count):
    """Adds people with the same state and the same whole log, and gives their addresses.

    The monitor's tallies do not count them.
    """
    people, events, original = tables.participants, tables.events, person.here.row
    with installation.db.write() as db:
        row = db.execute(select(people).filter_by(id=original.id)).one()._asdict()
        del row["id"]
        last = db.scalar(select(func.max(people.c.number)).filter_by(study_id=original.study_id))
        new = [
            row | {"number": number, "token": f"{original.token}{number}", "nonce": None}
            for number in range(last + 1, last + count + 1)
        ]
        for copy_id in db.scalars(people.insert().returning(people.c.id), new).all():
            logged = select(literal(copy_id), *list(events.c)[1:]).filter_by(participant_id=original.id)
            db.execute(events.insert().from_select(events.c.keys(), logged))
    return [f"/p/{copy['token']}" for copy in new]
