"""Rating plans: each rater's queue, settling disagreements, agreement, and a model's proposals."""

from collections import Counter
from typing import NamedTuple

from sqlalchemy import Connection

from app.assistant.factory import assistant_for, missing_set_up
from app.assistant.llm.chat import Outage
from app.assistant.protocol import RatingRequest
from app.domain.base import MAX_COMMENT_CHARACTERS, Refused, within
from app.domain.measures.rating import RUBRIC, Agreement, agreement
from app.domain.plans.tree import Plan
from app.domain.tasks.task import Task
from app.storage.queries import audit_log, plans, studies
from app.storage.queries.plans import PlanRow, Rating
from app.storage.queries.rating_queue import RatingQueue
from app.storage.queries.texts import TextRating
from app.storage.tables import now
from app.usecases.audit import StudySentence
from app.usecases.authoring.study_models import brief_for, main_model
from app.usecases.installation import Installation, NotFound, find_study
from app.usecases.participation.model_calls import ResearcherCaller

DECLARED = "the tasks' own ratings"
MODEL = "the model's proposals"
CONTESTED_PER_PAGE = 50


class PlanToRate(NamedTuple):
    """A plan to rate, with its task and the plan that the participant started from."""

    row: PlanRow
    task: Task
    plan: Plan
    initial: Plan


class RaterProgress(NamedTuple):
    """A rater's progress, their own rating of what is in hand, and the key of what they rated before it."""

    done: int
    total: int
    their_rating: Rating | TextRating | None
    previous: str | None


class RatingSummary(NamedTuple):
    """How far the rating of a study's plans has got."""

    by_basis: Counter[str]
    by_rater: Counter[str]
    agreement: list[Agreement]
    contested: list[PlanRow]
    proposals: int


def plan_to_rate(installation: Installation, slug: str, digest: str) -> PlanToRate:
    with installation.db.read() as db:
        row = _find_plan(db, slug, digest)
        return PlanToRate(
            row, installation.version(db, row.version_id).task[row.task], *plans.texts(db, row.id)
        )


def rater_progress(
    installation: Installation, slug: str, rater: str, row: PlanRow | None = None
) -> RaterProgress:
    their_rating = _rating_by(rater, row) if row else None
    with installation.db.read() as db:
        return progress_in(db, plans.queue(find_study(db, slug).id), rater, their_rating)


def progress_in(
    db: Connection, queue: RatingQueue, rater: str, their_rating: Rating | TextRating | None
) -> RaterProgress:
    previous = queue.rated_before(db, rater, their_rating.at if their_rating else now())
    return RaterProgress(*queue.progress(db, rater), their_rating, previous)


def next_plan(
    installation: Installation, slug: str, rater: str, after: str = "", skipping: bool = False
) -> str | None:
    """The digest of the next plan for a rater.

    Plans that nobody has rated come first, so that raters share the work before they repeat it.
    """
    with installation.db.read() as db:
        return plans.queue(find_study(db, slug).id).next_for(db, rater, after, untouched_first=not skipping)


def rate(
    installation: Installation,
    slug: str,
    rater: str,
    digest: str,
    quality: int,
    note: str = "",
    saw_difference: bool = False,
) -> None:
    _check_quality(quality)
    note = within(note, MAX_COMMENT_CHARACTERS, "note")
    with installation.db.write() as db:
        row = _find_plan(db, slug, digest)
        earlier = _rating_by(rater, row)
        if earlier and earlier.saw_difference:
            saw_difference = True
        rating = Rating(rater, now(), quality, saw_difference, note)
        plans.queue(find_study(db, slug).id).rate(db, row.id, rating._asdict())
        if earlier and earlier.quality != quality:
            change = StudySentence.RATING_CHANGED.format(digest=digest, old=earlier.quality, new=quality)
            audit_log.note(db, rater, slug, change)


def change_note(installation: Installation, slug: str, rater: str, digest: str, note: str) -> bool:
    """Gives False if they have not rated the plan, since a note belongs to a rating."""
    note = within(note, MAX_COMMENT_CHARACTERS, "note")
    with installation.db.write() as db:
        return plans.queue(find_study(db, slug).id).change_note(
            db, _find_plan(db, slug, digest).id, rater, note
        )


def settle(installation: Installation, slug: str, who: str, digest: str, quality: int) -> None:
    _check_quality(quality)
    with installation.db.write() as db:
        row = _find_plan(db, slug, digest)
        if row.declared:
            raise Refused("This is a task's fixed plan, which has the task's own rating.")
        plans.change(db, row.id, settled=quality, settled_by=who)
        audit_log.note(db, who, slug, StudySentence.RATING_SETTLED.format(digest=digest, quality=quality))


def summary(installation: Installation, slug: str, after: int = 0) -> RatingSummary:
    """The database does the counting. `after` is how many of the contested plans to pass over."""
    with installation.db.read() as db:
        study_id = find_study(db, slug).id
        return RatingSummary(
            by_basis=plans.queue(study_id).count_by_basis(db),
            by_rater=plans.queue(study_id).count_by_rater(db),
            agreement=_agreement(db, study_id),
            contested=plans.contested(db, study_id, after, CONTESTED_PER_PAGE),
            proposals=plans.count_proposals(db, study_id),
        )


def _agreement(db: Connection, study_id: int) -> list[Agreement]:
    """Between each two raters, and of each rater with the tasks' ratings and the model's."""
    qualities = plans.queue(study_id).pairs_between_raters(db)
    for name, column in ((DECLARED, "declared"), (MODEL, "model_quality")):
        qualities |= plans.pairs_against(db, study_id, name, column)
    return [
        agreement(first, second, list(counts.elements()), is_ordered=True)
        for (first, second), counts in sorted(qualities.items())
    ]


def can_propose(installation: Installation, slug: str) -> bool:
    """Whether the study or the installation has a model that could be asked."""
    with installation.db.read() as db:
        settings = main_model(studies.draft(db, find_study(db, slug).id))
    return not missing_set_up(settings, installation.config)


def propose_next(installation: Installation, slug: str) -> bool:
    """Has the study's model label one more plan. Gives False if none was left."""
    with installation.db.read() as db:
        study_id = find_study(db, slug).id
        digest = plans.without_proposal(db, study_id)
        settings = main_model(studies.draft(db, study_id))
    if not digest:
        return False
    row, task, plan, _ = plan_to_rate(installation, slug, digest)
    assistant = assistant_for(settings, ResearcherCaller(installation, study_id, task.id, settings, row.id))
    try:
        proposal = assistant.answer(RatingRequest(brief_for(installation, task), plan))
        quality, reason = proposal.quality, proposal.reason
    except Outage as outage:
        raise Refused(f"The model could not be asked. {outage}") from None
    except Refused as unusable:
        quality, reason = None, str(unusable)
    with installation.db.write() as db:
        model = settings.model or installation.config.planlab_model
        plans.change(db, row.id, model=model, model_quality=quality, model_reason=reason)
    return True


def _find_plan(db: Connection, slug: str, digest: str) -> PlanRow:
    if row := plans.find(db, find_study(db, slug).id, digest):
        return row
    raise NotFound("There is no such plan.")


def _rating_by(rater: str, row: PlanRow) -> Rating | None:
    return next((rating for rating in row.ratings if rating.rater == rater), None)


def _check_quality(quality: int) -> None:
    if quality not in RUBRIC:
        raise Refused("A rating is a number from 1 to 5.")
