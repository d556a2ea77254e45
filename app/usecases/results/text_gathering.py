"""Fills the raters' queue with the texts in people's logs, when someone comes to rate.

No participant's click waits for this, and a rubric that is written late finds all earlier texts.
"""

import time
from collections.abc import Iterator, Sequence

from sqlalchemy import Connection

from app.export.batch import Batch
from app.export.records import Record
from app.export.written_texts import TextFinder, finders_of
from app.storage.queries import participants, studies, texts
from app.storage.queries.texts import Placed
from app.usecases.installation import Installation, find_study
from app.usecases.results.export import records

# Clicks wait for each transaction, and the rater for each request.
PEOPLE_AT_ONCE = 20
SECONDS_AT_ONCE = 1.5


def gather(installation: Installation, slug: str) -> int:
    """Gathers for a short while, and gives how many people's texts are still to come.

    Those in progress are not counted, since they may go on clicking. They are caught up with next time.
    """
    with installation.db.read() as db:
        study_id = find_study(db, slug).id
        finders = _finders(installation, db, study_id)
        schemes = [finder.rubric.scheme for finder in finders]
        due = texts.to_gather(db, study_id, schemes) if finders else []
    deadline = time.monotonic() + SECONDS_AT_ONCE
    while due:
        ids, due = [participant_id for participant_id, _ in due[:PEOPLE_AT_ONCE]], due[PEOPLE_AT_ONCE:]
        with installation.db.read() as db:
            found = [(record.row, _texts_of(record, finders)) for record in _records(installation, db, ids)]
        with installation.db.write() as db:
            for person, theirs in found:
                texts.gather(db, person, schemes, theirs)
        if time.monotonic() >= deadline:
            break
    return sum(1 for _, status in due if status != "in_progress")


def differing(installation: Installation, db: Connection, study_id: int) -> Iterator[str]:
    """The pseudonyms of those whose texts have been gathered, and are not what their log holds."""
    finders = _finders(installation, db, study_id)
    if not finders:
        return
    schemes = [finder.rubric.scheme for finder in finders]
    due = {participant_id for participant_id, _ in texts.to_gather(db, study_id, schemes)}
    for record in records(installation, db, study_id):
        if record.row.id in due:
            continue
        uses = (use for use in record.batch.texts[record.row.id] if use.text.scheme in schemes)
        stored = {(use.table, use.place, use.text.digest, texts.wording(db, use.text.id)) for use in uses}
        logged = {
            (table, place, text.digest, (text.context, text.parts))
            for table, place, text in _texts_of(record, finders)
        }
        if stored != logged:
            yield record.pseudonym


def _finders(installation: Installation, db: Connection, study_id: int) -> list[TextFinder]:
    latest = installation.latest(db, study_id)
    return finders_of(latest) if latest else []


def _records(installation: Installation, db: Connection, ids: Sequence[int]) -> Iterator[Record]:
    batch = Batch(db, ids)
    labels: dict[int, str] = {}
    for participant_id in ids:
        row = participants.by_id(db, participant_id)
        if row.version_id not in labels:
            labels[row.version_id] = studies.version(db, row.version_id).label
        yield Record(batch, row, installation.version(db, row.version_id), labels[row.version_id])


def _texts_of(record: Record, finders: Sequence[TextFinder]) -> list[Placed]:
    return [
        Placed(finder.table, place, text)
        for finder in finders
        for place, text in finder.texts_of(record).items()
    ]
