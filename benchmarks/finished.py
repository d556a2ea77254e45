"""Fills a study with people who have completed it: a few dozen whom bots play, and copies of them."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import httpx2
from sqlalchemy import Integer, bindparam, select

from app.bots.bot import Bot
from app.domain.participation.recruiting import Arrival
from app.storage import tables
from app.storage.queries import participants, recruits, tallies
from app.usecases.authoring.drafts import draft_of
from app.usecases.installation import find_study
from app.web import create_app
from tests.support.person import Person
from tests.support.studies import changed, from_prolific, on_prolific, preset, prolific_id

ORIGINALS = 40
BOTS_AT_ONCE = 4


def paid_study(model):
    """The preset `plan-then-execute`, with its bonuses, on Prolific and with a model."""
    settings = {"assistant": "llm", "model": "loopback", "base_url": model, "step_seconds": 0}
    return on_prolific(changed(preset(), settings=preset().settings.model_dump() | settings))


def fill(installation, slug, count):
    """Afterwards `count` people have completed the study. A few more began it."""
    originals = _play(installation, slug, min(count, ORIGINALS))
    _add_copies(installation, slug, originals, count - len(originals))


def add_editors(installation, slug, count):
    """Adds people who have the plan editor open, and gives their addresses."""
    client = create_app(installation).test_client(use_cookies=False)
    for number in itertools.count(1_000_000):
        person = Person.consenting(installation, client, from_prolific(number, slug))
        if "UP" in person.here.row.cell:
            break
    original = person.until("editing").here.row
    return [f"/p/{token}" for token in _add_copies(installation, slug, [original], count)]


def _add_copies(installation, slug, originals, count):
    with installation.db.write() as db:
        study = find_study(db, slug)
        first = participants.next_number(db, study.id, "participant")
        numbers = range(first, first + count)
        return [_copy(db, study, row, number) for number, row in zip(numbers, itertools.cycle(originals))]


def _play(installation, slug, count):
    """Sends bots as real participants, and gives the rows of the `count` who complete the study."""
    app, study = create_app(installation), draft_of(installation, slug)

    def take_part(number):
        def come_from_prolific(request):
            if request.url.path == f"/s/{slug}":
                request.url = request.url.join(from_prolific(number + 1, slug))

        transport, hooks = httpx2.WSGITransport(app), {"request": [come_from_prolific]}
        with httpx2.Client(base_url="http://localhost", transport=transport, event_hooks=hooks) as client:
            return Bot(client, slug, "", study, seed=0, number=number).run()

    numbers, completed = itertools.count(), 0
    with ThreadPoolExecutor(BOTS_AT_ONCE) as pool:
        while completed < count:
            completed += list(pool.map(take_part, itertools.islice(numbers, count - completed))).count(
                "completed"
            )
    with installation.db.read() as db:
        rows = participants.enrolled(db, find_study(db, slug).id)
        return [row for row in rows if row.status == "completed"]


def _copy(db, study, original, number):
    """Adds someone like the original, with their own id at the recruiter. Gives their token."""
    people = tables.participants
    row = db.execute(select(people).filter_by(id=original.id)).one()._asdict()
    del row["id"]
    row |= {"number": number, "token": f"{original.token}{number}", "nonce": None}
    copy_id = db.scalar(people.insert().values(row).returning(people.c.id))
    recruits.add(db, study, copy_id, Arrival(prolific_id(number), f"{number:024}"))
    tallies.count_arrival(db, study.id, "participant", original.whereabouts)
    for statement in _copying_statements():
        db.execute(statement, {"original": original.id, "copy": copy_id})
    return row["token"]


@cache
def _copying_statements():
    """One for each table that has participants' rows, but for their ids at the recruiter."""
    statements = []
    for table in tables.metadata.sorted_tables:
        if "participant_id" in table.c and table is not tables.recruits:
            copied = [column for column in table.c if column.name not in ("id", "participant_id")]
            rows = select(bindparam("copy", type_=Integer), *copied).filter_by(
                participant_id=bindparam("original")
            )
            statements.append(table.insert().from_select([table.c.participant_id, *copied], rows))
    return statements
