"""Compares Prolific's export with the study's own records, and joins its demographics."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sqlalchemy import Connection

from app.domain.study.submissions import Submission, read_submissions
from app.domain.tables.rows import SuppliedTable
from app.storage.queries import audit_log, participants, recruits
from app.storage.queries.studies import StudyRow
from app.usecases.audit import StudySentence
from app.usecases.installation import Installation, find_study


class Mismatch(NamedTuple):
    """Someone who completed by one record and not by the other. `here` and `there` are their two statuses."""

    person: str
    pseudonym: str | None
    here: str
    there: str


class Reconciliation(NamedTuple):
    """`only_here` completed by Planlab's records alone, and `only_there` by Prolific's alone."""

    submissions: int
    matched: int
    only_here: list[Mismatch]
    only_there: list[Mismatch]


def reconcile(installation: Installation, slug: str, who: str, export: SuppliedTable) -> Reconciliation:
    """Compares the records, and stores the demographics of those who have one here that is not erased."""
    submissions = read_submissions(export)
    with installation.db.read() as db:
        study = find_study(db, slug)
        matched, unknown = _match(db, study, submissions)
        only_here, only_there = _disagreements(db, study, matched)
    with installation.db.write() as db:
        for participant_id, submission in matched.items():
            recruits.set_demographics(db, participant_id, submission.demographics)
        audit_log.note(db, who, slug, StudySentence.RECONCILED.format(people=len(matched)))
    return Reconciliation(len(submissions), len(matched), only_here, unknown + only_there)


def _match(
    db: Connection, study: StudyRow, submissions: Iterable[Submission]
) -> tuple[dict[int, Submission], list[Mismatch]]:
    """The submissions by their participants' ids, and the complete ones that have no record here."""
    matched, unknown = {}, []
    for submission in submissions:
        if recruit := recruits.find(db, study, submission.person):
            matched[recruit.participant_id] = submission
        elif submission.complete:
            unknown.append(Mismatch(submission.person, None, "no_record", submission.status))
    return matched, unknown


def _disagreements(
    db: Connection, study: StudyRow, matched: Mapping[int, Submission]
) -> tuple[list[Mismatch], list[Mismatch]]:
    """The participants who completed only here, and those who completed only there."""
    only_here, only_there = [], []
    for row in participants.enrolled(db, study.id):
        submission = matched.get(row.id)
        if submission and submission.complete:
            if row.status != "completed":
                only_there.append(Mismatch(submission.person, row.pseudonym, row.status, submission.status))
        elif row.status == "completed":
            person = recruits.of(db, row.id).person or ""
            there = submission.status if submission else "not_listed"
            only_here.append(Mismatch(person, row.pseudonym, row.status, there))
    return only_here, only_there
