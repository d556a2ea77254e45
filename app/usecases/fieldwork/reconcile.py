"""Compares Prolific's export with the study's own records, and joins its demographics."""

from typing import NamedTuple

from app.domain.study.submissions import read_submissions
from app.domain.tables.rows import Table
from app.storage.queries import audit_log, participants, recruits
from app.usecases.audit import StudySentence
from app.usecases.installation import Installation, find_study


class Mismatch(NamedTuple):
    person: str
    pseudonym: str | None
    here: str
    there: str


class Comparison(NamedTuple):
    submissions: int
    matched: int
    only_here: list[Mismatch]
    only_there: list[Mismatch]


def reconcile(installation: Installation, slug: str, who: str, export: Table) -> Comparison:
    """Nothing is stored about people who have no record here, or whose record is erased."""
    submissions = read_submissions(export)
    with installation.db.read() as db:
        study = find_study(db, slug)
        known = [(each, recruits.find(db, study, each.person)) for each in submissions]
        theirs = {recruit.participant_id: each for each, recruit in known if recruit}
        only_here = []
        only_there = [
            Mismatch(each.person, None, "no_record", each.status)
            for each, recruit in known
            if each.complete and not recruit
        ]
        for row in participants.enrolled(db, study.id):
            there = theirs.get(row.id)
            if there and there.complete and row.status != "completed":
                only_there.append(Mismatch(there.person, row.pseudonym, row.status, there.status))
            elif row.status == "completed" and not (there and there.complete):
                person = recruits.of(db, row.id).person or ""
                only_here.append(
                    Mismatch(person, row.pseudonym, row.status, there.status if there else "not_listed")
                )
    with installation.db.write() as db:
        for participant_id, each in theirs.items():
            recruits.set_demographics(db, participant_id, each.demographics)
        audit_log.note(db, who, slug, StudySentence.RECONCILED.format(people=len(theirs)))
    return Comparison(len(submissions), len(theirs), only_here, only_there)
