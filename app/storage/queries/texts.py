"""Queries on the texts that are to be rated, and on their ratings."""

import json
import secrets
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, exists, func, select

from app.domain.measures.rating import Standing, standing
from app.storage.queries.participants import ParticipantRow
from app.storage.queries.rating_queue import RatingQueue
from app.storage.tables import participants, text_gatherings, text_ratings, text_uses, texts


class WrittenText(NamedTuple):
    """All that a rater is shown of what someone wrote. Two have one digest if that is the same."""

    rubric: str
    scheme: str
    digest: str
    context: str
    parts: tuple[str, ...]


class Placed(NamedTuple):
    """A text, with the table and the place of the row that it belongs to."""

    table: str
    place: int
    text: WrittenText


class TextRating(NamedTuple):
    rater: str
    at: datetime
    value: str
    # The number of the study's version whose rubric they saw.
    version: int
    note: str


class TextRow(NamedTuple):
    """A text in the queue, without its words."""

    id: int
    key: str
    rubric: str
    scheme: str
    digest: str
    settled: str | None
    ratings: list[TextRating]

    @property
    def standing(self) -> Standing[str]:
        return standing(self.settled, [rating.value for rating in self.ratings])

    def rating_by(self, rater: str) -> TextRating | None:
        return next((rating for rating in self.ratings if rating.rater == rater), None)


class TextUse(NamedTuple):
    table: str
    place: int
    text: TextRow


_KNOWN = select(texts.c.id).filter_by(study_id=bindparam("study"), digest=bindparam("digest"))
_ADD = texts.insert().returning(texts.c.id)
_USES = (
    select(*text_uses.c["text_id", "table_name", "place"], texts.c.scheme)
    .join(texts)
    .where(text_uses.c.participant_id == bindparam("participant"))
)
_REVISION = select(participants.c.revision).filter_by(id=bindparam("participant"))
_UNMARK = text_gatherings.delete().filter_by(participant_id=bindparam("participant"))


def queue(study_id: int, scheme: str) -> RatingQueue:
    which = (texts.c.study_id == study_id) & (texts.c.scheme == scheme)
    return RatingQueue(texts, which, texts.c.key, text_ratings, "text_id", "value")


def find(db: Connection, study_id: int, scheme: str, key: str) -> TextRow | None:
    found = _rows(db, queue(study_id, scheme).which & (texts.c.key == key))
    return found[0] if found else None


def with_ids(db: Connection, ids: Sequence[int]) -> list[TextRow]:
    """In the order of the ids."""
    by_id = {row.id: row for row in _rows(db, texts.c.id.in_(ids))}
    return [by_id[text_id] for text_id in ids]


def used_by(db: Connection, ids: Sequence[int]) -> dict[int, list[TextUse]]:
    """Each of these participants' texts, under present and earlier schemes."""
    theirs = text_uses.c.participant_id.in_(ids)
    by_id = {row.id: row for row in _rows(db, texts.c.id.in_(select(text_uses.c.text_id).where(theirs)))}
    uses = select(*text_uses.c["participant_id", "table_name", "place", "text_id"]).join(texts).where(theirs)
    found = defaultdict(list)
    for participant_id, table, place, text_id in db.execute(uses.order_by("rubric", "place", "text_id")):
        found[participant_id].append(TextUse(table, place, by_id[text_id]))
    return found


def wording(db: Connection, text_id: int) -> tuple[str, tuple[str, ...]]:
    """A text's context and its parts."""
    context, parts = json.loads(db.execute(select(texts.c.wording).filter_by(id=text_id)).scalar_one())
    return context, tuple(parts)


def settle(db: Connection, text_id: int, value: str, who: str) -> None:
    db.execute(texts.update().filter_by(id=text_id).values(settled=value, settled_by=who))


def raters(db: Connection, study_id: int) -> list[str]:
    query = select(text_ratings.c.rater).join(texts).where(texts.c.study_id == study_id).distinct()
    return sorted(db.scalars(query))


def count_ratings(db: Connection, study_id: int) -> dict[tuple[str, str], int]:
    """By the rubric's id and its scheme."""
    of_rubric = (texts.c.rubric, texts.c.scheme)
    query = select(*of_rubric, func.count()).join(text_ratings).where(texts.c.study_id == study_id)
    return {(rubric, scheme): count for rubric, scheme, count in db.execute(query.group_by(*of_rubric))}


# Gathering


def to_gather(db: Connection, study_id: int, schemes: Collection[str]) -> list[tuple[int, str]]:
    """The id and status of each who may have texts that the queue lacks. Those in progress come last."""
    person, gathered = participants.c, text_gatherings.c
    is_gathered = exists().where(
        gathered.participant_id == person.id,
        gathered.revision == person.revision,
        gathered.schemes == _joined(schemes),
    )
    query = select(person.id, person.status).filter_by(study_id=study_id, kind="participant")
    query = query.where(person.status != "erased", ~is_gathered)
    rows = db.execute(query.order_by(person.status == "in_progress", person.updated_at))
    return [(row.id, row.status) for row in rows]


def gather(db: Connection, person: ParticipantRow, schemes: Collection[str], found: Sequence[Placed]) -> None:
    """Makes these someone's texts under these schemes, unless they have moved on or been erased meanwhile."""
    whose = {"participant": person.id}
    if db.scalar(_REVISION, whose) != person.revision:
        return
    had = {tuple(use[:3]) for use in db.execute(_USES, whose) if use.scheme in schemes}
    has = {(_id_of(db, person.study_id, text), table, place) for table, place, text in found}
    for text_id, table, place in had - has:
        use = {"participant_id": person.id, "text_id": text_id, "table_name": table, "place": place}
        db.execute(text_uses.delete().filter_by(**use))
    for text_id, table, place in has - had:
        use = {"participant_id": person.id, "text_id": text_id, "table_name": table, "place": place}
        db.execute(text_uses.insert(), use)
    _delete_unused(db, [text_id for text_id, _, _ in had - has])
    db.execute(_UNMARK, whose)
    mark = {"participant_id": person.id, "revision": person.revision, "schemes": _joined(schemes)}
    db.execute(text_gatherings.insert(), mark)


def forget(db: Connection, participant_id: int) -> None:
    """Removes someone's texts and their ratings, but for any that someone else has written word for word."""
    used = select(text_uses.c.text_id).filter_by(participant_id=participant_id)
    # Without the locks, two authors who withdraw at once would each keep the text for the other.
    locked = select(texts.c.id).where(texts.c.id.in_(used)).order_by(texts.c.id).with_for_update()
    theirs = list(db.scalars(locked))
    for table in (text_uses, text_gatherings):
        db.execute(table.delete().filter_by(participant_id=participant_id))
    _delete_unused(db, theirs)


def _joined(schemes: Collection[str]) -> str:
    return " ".join(sorted(schemes))


def _id_of(db: Connection, study_id: int, text: WrittenText) -> int:
    """Adds the text if it is new to the study."""
    if known := db.scalar(_KNOWN, {"study": study_id, "digest": text.digest}):
        return int(known)
    new = {
        "study_id": study_id,
        "rubric": text.rubric,
        "scheme": text.scheme,
        "key": secrets.token_hex(8),
        "digest": text.digest,
        "wording": json.dumps([text.context, text.parts], ensure_ascii=False),
    }
    return int(db.execute(_ADD, new).scalar_one())


def _delete_unused(db: Connection, ids: Sequence[int]) -> None:
    if not ids:
        return
    still_used = exists().where(text_uses.c.text_id == texts.c.id)
    unused = list(db.scalars(select(texts.c.id).where(texts.c.id.in_(ids), ~still_used)))
    for column in (text_ratings.c.text_id, texts.c.id):
        db.execute(column.table.delete().where(column.in_(unused)))


def _rows(db: Connection, which: ColumnElement[bool]) -> list[TextRow]:
    by_text: dict[int, list[TextRating]] = defaultdict(list)
    given = select(text_ratings.c.text_id, *text_ratings.c[TextRating._fields]).join(texts)
    for text_id, *rating in db.execute(given.where(which).order_by("rater")):
        by_text[text_id].append(TextRating(*rating))
    columns = tuple(name for name in TextRow._fields if name != "ratings")
    rows = db.execute(select(*texts.c[columns]).where(which))
    return [TextRow._make((*row, by_text[row.id])) for row in rows]
