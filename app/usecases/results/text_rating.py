"""Rating texts by a study's own rubrics: each rater's queue, settling disagreements, and agreement."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import NamedTuple

from sqlalchemy import Connection

from app.domain.base import MAX_COMMENT_CHARACTERS, within
from app.domain.study.definition import Study
from app.domain.study.rubrics.agreement import CodeAgreement, agreement_under
from app.domain.study.rubrics.declaration import Rubric
from app.domain.study.rubrics.sources import source_in_words
from app.storage.queries import audit_log, studies, texts
from app.storage.queries.rating_queue import RatingQueue
from app.storage.queries.texts import TextRating, TextRow
from app.storage.tables import now
from app.usecases.audit import StudySentence
from app.usecases.installation import Installation, NotFound, find_study
from app.usecases.results.rating import CONTESTED_PER_PAGE, RaterProgress, progress_in


class RubricInForce(NamedTuple):
    """A rubric of a study's newest version. It holds for the texts of all versions."""

    rubric: Rubric
    study_id: int
    study: Study

    @property
    def queue(self) -> RatingQueue:
        return texts.queue(self.study_id, self.rubric.scheme)

    @property
    def source(self) -> str:
        return source_in_words(self.rubric, self.study)

    @property
    def may_be_scripted(self) -> bool:
        """Whether some texts may be the scripted assistant's. To say which would tell the condition."""
        is_scripted = any(settings.assistant == "scripted" for settings in self.study.all_settings)
        return self.rubric.source == "action" and is_scripted


class TextToRate(NamedTuple):
    in_force: RubricInForce
    row: TextRow
    context: str
    parts: tuple[str, ...]


class TextSummary(NamedTuple):
    """How far the rating by one rubric has got. `set_aside` counts the ratings under its earlier schemes."""

    in_force: RubricInForce
    by_basis: Counter[str]
    by_rater: Counter[str]
    agreement: list[CodeAgreement]
    contested: list[TextRow]
    # The words of each contested text, by its id.
    words: dict[int, str]
    set_aside: int


def rubrics_of(installation: Installation, slug: str) -> list[RubricInForce]:
    with installation.db.read() as db:
        return _in_force(installation, db, slug)


def rated_so_far(installation: Installation, slug: str, rater: str) -> list[tuple[Rubric, int]]:
    """Each rubric, with how many texts this rater has rated by it."""
    with installation.db.read() as db:
        return [(one.rubric, one.queue.progress(db, rater)[0]) for one in _in_force(installation, db, slug)]


def rubric_in_force(installation: Installation, slug: str, rubric: str) -> RubricInForce:
    with installation.db.read() as db:
        return _find_rubric(installation, db, slug, rubric)


def text_to_rate(installation: Installation, slug: str, rubric: str, key: str) -> TextToRate:
    with installation.db.read() as db:
        in_force = _find_rubric(installation, db, slug, rubric)
        row = _find_text(db, in_force, key)
        return TextToRate(in_force, row, *texts.wording(db, row.id))


def rater_progress(
    installation: Installation, in_force: RubricInForce, rater: str, row: TextRow | None = None
) -> RaterProgress:
    with installation.db.read() as db:
        return progress_in(db, in_force.queue, rater, row.rating_by(rater) if row else None)


def next_text(
    installation: Installation, in_force: RubricInForce, rater: str, after: str = "", skipping: bool = False
) -> str | None:
    """The key of the next text for a rater. As with plans, those that nobody has rated come first."""
    with installation.db.read() as db:
        return in_force.queue.next_for(db, rater, after, untouched_first=not skipping)


def rate(
    installation: Installation,
    slug: str,
    rater: str,
    rubric: str,
    key: str,
    chosen: Collection[str],
    note: str = "",
) -> None:
    note = within(note, MAX_COMMENT_CHARACTERS, "note")
    with installation.db.write() as db:
        in_force = _find_rubric(installation, db, slug, rubric)
        row = _find_text(db, in_force, key)
        value = in_force.rubric.rating_from(chosen)
        version = studies.newest_number(db, in_force.study_id)
        in_force.queue.rate(db, row.id, TextRating(rater, now(), value, version, note)._asdict())
        earlier = row.rating_by(rater)
        if earlier and earlier.value != value:
            change = StudySentence.TEXT_RATING_CHANGED.format(
                key=key, rubric=rubric, old=earlier.value, new=value
            )
            audit_log.note(db, rater, slug, change)


def change_note(installation: Installation, slug: str, rater: str, rubric: str, key: str, note: str) -> bool:
    """Gives False if they have not rated the text, since a note belongs to a rating."""
    note = within(note, MAX_COMMENT_CHARACTERS, "note")
    with installation.db.write() as db:
        in_force = _find_rubric(installation, db, slug, rubric)
        return in_force.queue.change_note(db, _find_text(db, in_force, key).id, rater, note)


def settle(
    installation: Installation, slug: str, who: str, rubric: str, key: str, chosen: Collection[str]
) -> None:
    with installation.db.write() as db:
        in_force = _find_rubric(installation, db, slug, rubric)
        row = _find_text(db, in_force, key)
        value = in_force.rubric.rating_from(chosen)
        texts.settle(db, row.id, value, who)
        audit_log.note(db, who, slug, StudySentence.TEXT_SETTLED.format(key=key, rubric=rubric, value=value))


def summary(installation: Installation, slug: str, rubric: str, after: int = 0) -> TextSummary:
    """The database does the counting. `after` is how many of the contested texts to pass over."""
    with installation.db.read() as db:
        in_force = _find_rubric(installation, db, slug, rubric)
        queue = in_force.queue
        counts = texts.count_ratings(db, in_force.study_id)
        counts.pop((rubric, in_force.rubric.scheme), None)
        contested = texts.with_ids(db, queue.contested(db, after, CONTESTED_PER_PAGE))
        return TextSummary(
            in_force,
            by_basis=queue.count_by_basis(db),
            by_rater=queue.count_by_rater(db),
            agreement=list(_agreement(db, in_force)),
            contested=contested,
            words={row.id: " ".join(texts.wording(db, row.id)[1]) for row in contested},
            set_aside=sum(count for (name, _), count in counts.items() if name == rubric),
        )


def _agreement(db: Connection, in_force: RubricInForce) -> Iterator[CodeAgreement]:
    for (first, second), counts in sorted(in_force.queue.pairs_between_raters(db).items()):
        yield from agreement_under(in_force.rubric, first, second, list(counts.elements()))


def _in_force(installation: Installation, db: Connection, slug: str) -> list[RubricInForce]:
    study_id = find_study(db, slug).id
    latest = installation.latest(db, study_id)
    return [RubricInForce(rubric, study_id, latest) for rubric in latest.rubrics] if latest else []


def _find_rubric(installation: Installation, db: Connection, slug: str, rubric: str) -> RubricInForce:
    for in_force in _in_force(installation, db, slug):
        if in_force.rubric.id == rubric:
            return in_force
    raise NotFound(f"The study's newest version has no rubric “{rubric}”.")


def _find_text(db: Connection, in_force: RubricInForce, key: str) -> TextRow:
    if row := texts.find(db, in_force.study_id, in_force.rubric.scheme, key):
        return row
    raise NotFound("This text is not in the queue. Its rubric may have changed, or its author withdrawn.")
