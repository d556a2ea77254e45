"""Rating plans: each rater's queue, settling disagreements, agreement, and a model's proposals."""

import itertools
from collections import Counter, defaultdict
from typing import NamedTuple

from sqlalchemy import Connection

from app.assistant.llm.chat import Outage
from app.assistant.llm.handlers.rating import propose
from app.domain.base import MAX_COMMENT_CHARACTERS, Refused, within
from app.domain.measures.rating import RUBRIC, weighted_kappa
from app.domain.plans.tree import Plan
from app.domain.tasks.task import Task
from app.storage.queries import audit_log, plans, studies
from app.storage.queries.plans import PlanRow, Rating
from app.storage.tables import now
from app.usecases.authoring.model_trials import brief_for, main_model
from app.usecases.installation import Installation, NotFound, find_study
from app.usecases.participation.model_calls import ResearcherCaller

DECLARED = "the tasks' own ratings"
MODEL = "the model's proposals"


class Case(NamedTuple):
    row: PlanRow
    task: Task
    plan: Plan
    initial: Plan


class Desk(NamedTuple):
    """A rater's progress, their own rating of the plan in hand, and the plan that they rated before it."""

    done: int
    total: int
    own: Rating | None
    previous: str | None


class Agreement(NamedTuple):
    first: str
    second: str
    plans: int
    same: int
    kappa: float | None


class Standing(NamedTuple):
    by_basis: Counter[str]
    by_rater: Counter[str]
    agreement: list[Agreement]
    contested: list[PlanRow]
    proposals: int


def case(installation: Installation, slug: str, digest: str) -> Case:
    with installation.db.read() as db:
        row = _find(db, slug, digest)
        return Case(row, installation.version(db, row.version_id).task[row.task], *plans.texts(db, row.id))


def desk(installation: Installation, slug: str, rater: str, row: PlanRow | None = None) -> Desk:
    own = next((rating for rating in row.ratings if rating.rater == rater), None) if row else None
    with installation.db.read() as db:
        study_id = find_study(db, slug).id
        previous = plans.rated_before(db, study_id, rater, own.at if own else now())
        return Desk(*plans.progress(db, study_id, rater), own, previous)


def next_plan(
    installation: Installation, slug: str, rater: str, after: str = "", skipping: bool = False
) -> str | None:
    """Plans that nobody has rated come first, so that raters share the work before they repeat it."""
    with installation.db.read() as db:
        return plans.next_for(db, find_study(db, slug).id, rater, after, untouched_first=not skipping)


def rate(
    installation: Installation,
    slug: str,
    rater: str,
    digest: str,
    quality: int,
    note: str = "",
    saw_difference: bool = False,
) -> None:
    _check(quality)
    note = within(note, MAX_COMMENT_CHARACTERS, "note")
    with installation.db.write() as db:
        row = _find(db, slug, digest)
        earlier = [rating for rating in row.ratings if rating.rater == rater]
        saw = saw_difference or any(rating.saw_difference for rating in earlier)
        plans.rate(db, row.id, Rating(rater, now(), quality, saw, note))
        if earlier and earlier[0].quality != quality:
            audit_log.note(
                db,
                rater,
                slug,
                f"Changed their rating of plan {digest} from {earlier[0].quality} to {quality}",
            )


def settle(installation: Installation, slug: str, who: str, digest: str, quality: int) -> None:
    _check(quality)
    with installation.db.write() as db:
        row = _find(db, slug, digest)
        if row.declared:
            raise Refused("This is a task's fixed plan, which has the task's own rating.")
        plans.change(db, row.id, settled=quality, settled_by=who)
        audit_log.note(db, who, slug, f"Settled plan {digest} at {quality}")


def standing(installation: Installation, slug: str) -> Standing:
    with installation.db.read() as db:
        rows = plans.of_study(db, find_study(db, slug).id)
    pairs: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
    for row in rows:
        people = [(rating.rater, rating.quality) for rating in row.ratings]
        others = [
            (name, value) for name, value in ((DECLARED, row.declared), (MODEL, row.model_quality)) if value
        ]
        for (first, one), (second, other) in (
            *itertools.combinations(people, 2),
            *itertools.product(people, others),
        ):
            pairs[first, second].append((one, other))
    contested = [row for row in rows if row.quality.basis in ("disputed", "settled")]
    return Standing(
        Counter(row.quality.basis for row in rows),
        Counter(rating.rater for row in rows for rating in row.ratings),
        [
            Agreement(*names, len(both), sum(one == other for one, other in both), weighted_kappa(both))
            for names, both in sorted(pairs.items())
        ],
        sorted(contested, key=lambda row: row.quality.basis),
        sum(row.model is not None for row in rows),
    )


def propose_next(installation: Installation, slug: str) -> bool:
    """Has the study's model label one more plan. Gives False if none was left."""
    with installation.db.read() as db:
        study_id = find_study(db, slug).id
        digest, settings = plans.without_proposal(db, study_id), main_model(studies.draft(db, study_id))
    if not digest:
        return False
    row, task, plan, _ = case(installation, slug, digest)
    try:
        ask = ResearcherCaller(installation, study_id, task.id, settings, row.id)
        proposal = propose(ask, settings, brief_for(installation, task), plan.text)
        quality, reason = proposal.quality, proposal.reason
    except Outage as outage:
        raise Refused(f"The model could not be asked. {outage}") from None
    except Refused as unusable:
        quality, reason = None, str(unusable)
    with installation.db.write() as db:
        model = settings.model or installation.config.planlab_model
        plans.change(db, row.id, model=model, model_quality=quality, model_reason=reason)
    return True


def _find(db: Connection, slug: str, digest: str) -> PlanRow:
    if row := plans.find(db, find_study(db, slug).id, digest):
        return row
    raise NotFound("There is no such plan.")


def _check(quality: int) -> None:
    if quality not in RUBRIC:
        raise Refused("A rating is a number from 1 to 5.")
