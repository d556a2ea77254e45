"""Takes in Prolific's export, and compares its statuses with the study's own records."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection

from app.domain.base import Refused, counted
from app.domain.study.sittings import Sittings
from app.domain.study.submissions import KNOWN_STATUSES, Submission, is_complete, read_submissions, standing
from app.domain.tables.rows import SuppliedTable
from app.storage.queries import audit_log, earnings, recruits, studies, submissions
from app.storage.queries.earnings import Payee
from app.storage.queries.submissions import Listing
from app.storage.tables import now
from app.usecases.audit import StudySentence
from app.usecases.installation import Installation, find_study

# So many rows are stored in one transaction, so that no click waits for a large file.
_ROWS_AT_ONCE = 250
# These columns are about one submission, and not about the person.
_OF_A_SITTING = ("status", "time_taken")


class Replacement(NamedTuple):
    """What an export did to the earlier lines of its sittings, the latest of which came `at`."""

    at: datetime
    replaced: int
    # Of those replaced, how many have another status now.
    changed: int
    kept: int
    removed: int


class Upload(NamedTuple):
    """How many people an export lists, how many of them have a record here, and how many an erased one."""

    people: int
    matched: int
    erased: int
    sittings: list[int]
    unknown_statuses: list[str]
    replacement: Replacement | None = None


class Mismatch(NamedTuple):
    """Someone who finished a sitting by one record and not by the other, with their two statuses."""

    person: str
    pseudonym: str | None
    sitting: int
    here: str
    there: str


class Comparison(NamedTuple):
    """`only_here` finished by Planlab's records alone, and `only_there` by Prolific's alone."""

    # When each sitting's export was last uploaded.
    uploaded: dict[int, datetime]
    only_here: list[Mismatch]
    only_there: list[Mismatch]


class _Line(NamedTuple):
    """The submission that stands for one person and sitting."""

    hash: str
    sitting: int
    submission: Submission


def reconcile(
    installation: Installation, slug: str, who: str, export: SuppliedTable, sitting: int | None = None
) -> Upload:
    """Stores an export's statuses and demographics, but nothing of anyone who is erased.

    A submission's id tells its sitting. `sitting` is for those whose id is not known here.
    """
    listed = read_submissions(export)
    with installation.db.read() as db:
        study = find_study(db, slug)
        payees = {payee.hash: payee for payee in earnings.payees(db, study.id)}
        erased_strangers = submissions.strangers_erased(db, study.id) - payees.keys()
        known = _sittings_by_submission(db, study.id, list(payees.values()))
        before = submissions.listed(db, study.id)
        sitting = _usual_sitting(listed, known, sitting, most_sittings(installation, db, study.id))
    standing_for: dict[tuple[str, int], Submission] = {}
    for submission in listed:
        key = recruits.hash_of(study, submission.person), known.get(submission.id, sitting)
        standing_for[key] = standing(standing_for.get(key), submission)
    lines = [_Line(*key, submission) for key, submission in standing_for.items()]
    people = {line.hash for line in lines}
    statuses = [payees[hashed].status for hashed in people if hashed in payees]
    upload = Upload(
        people=len(people),
        matched=len(statuses) - statuses.count("erased"),
        erased=statuses.count("erased") + len(people & erased_strangers),
        sittings=sorted({line.sitting for line in lines}),
        unknown_statuses=sorted({submission.status for submission in listed} - KNOWN_STATUSES),
    )
    uploaded_at = now()
    with installation.db.write() as db:
        audit_log.note(
            db, who, slug, StudySentence.RECONCILED.format(people=counted(upload.matched, "participant"))
        )
    for start in range(0, len(lines), _ROWS_AT_ONCE):
        with installation.db.write() as db:
            _store(db, study.id, lines[start : start + _ROWS_AT_ONCE], payees, uploaded_at)
    with installation.db.write() as db:
        submissions.forget_replaced_uploads(db, study.id, uploaded_at)
    with installation.db.read() as db:
        after = submissions.listed(db, study.id)
    earlier = [one for key, one in before.items() if one.sitting in upload.sittings or key not in after]
    return upload._replace(replacement=_replacement(earlier, after))


def compare(
    payees: Sequence[Payee],
    sittings: Mapping[int, Sittings],
    listed: Mapping[tuple[str | None, int], Listing],
) -> Comparison | None:
    """The people as they stand now, against each sitting's exports. `sittings` is by the version's id."""
    if not listed:
        return None
    uploaded = {listing.sitting: listing.at for listing in sorted(listed.values(), key=lambda each: each.at)}
    comparison = Comparison(dict(sorted(uploaded.items())), [], [])
    here = {payee.hash for payee in payees}
    for listing in listed.values():
        if listing.person and listing.hash not in here:
            comparison.only_there.append(
                Mismatch(listing.person, None, listing.sitting, "no_record", listing.status)
            )
    for sitting in comparison.uploaded:
        for payee in payees:
            if payee.status == "erased":
                continue
            theirs = listed.get((payee.hash, sitting))
            there = theirs.status if theirs else "not_listed"
            has_finished = sittings[payee.version_id].finished(payee.status, payee.page_number) >= sitting
            if has_finished != is_complete(there):
                side = comparison.only_here if has_finished else comparison.only_there
                side.append(Mismatch(payee.person or "", payee.pseudonym, sitting, payee.status, there))
    return comparison


def most_sittings(installation: Installation, db: Connection, study_id: int) -> int:
    """The number of sittings in the study's longest version."""
    versions = [installation.version(db, row.id) for row in studies.released(db, study_id)]
    return 1 + max((len(Sittings.of(version).breaks) for version in versions), default=0)


def _replacement(
    earlier: Sequence[Listing], after: Mapping[tuple[str | None, int], Listing]
) -> Replacement | None:
    if not earlier:
        return None
    pairs = [(old, new) for old in earlier if (new := after.get((old.hash, old.sitting)))]
    kept = sum(old.at == new.at for old, new in pairs)
    return Replacement(
        at=max(old.at for old in earlier),
        replaced=len(pairs) - kept,
        changed=sum(old.status != new.status for old, new in pairs),
        kept=kept,
        removed=len(earlier) - len(pairs),
    )


def _sittings_by_submission(db: Connection, study_id: int, payees: Sequence[Payee]) -> dict[str, int]:
    later = {
        submission.lower(): sitting
        for (_, sitting), (submission, _) in submissions.in_study(db, study_id).items()
    }
    return later | {payee.submission.lower(): 1 for payee in payees if payee.submission}


def _usual_sitting(
    listed: Sequence[Submission], known: Mapping[str, int], chosen: int | None, most: int
) -> int:
    """The sitting of the submissions whose id is not known: the chosen one, or else that of most others."""
    if most == 1:
        return 1
    found = Counter(known[submission.id] for submission in listed if submission.id in known)
    if not chosen:
        if not found:
            raise Refused(
                "No submission id tells which sitting this export is of. Please choose the sitting."
            )
        return found.most_common(1)[0][0]
    if not 1 <= chosen <= most:
        raise Refused(f"The study has {counted(most, 'sitting')}.")
    if found and chosen not in found:
        raise Refused(
            f"These submissions are of sitting {found.most_common(1)[0][0]}, not of sitting {chosen}."
        )
    return chosen


def _store(
    db: Connection,
    study_id: int,
    lines: Sequence[_Line],
    payees: Mapping[str | None, Payee],
    uploaded_at: datetime,
) -> None:
    listings = []
    incomplete_strangers = defaultdict(list)
    demographics = recruits.demographics(db, [payees[line.hash].id for line in lines if line.hash in payees])
    for hashed, sitting, submission in lines:
        if payee := payees.get(hashed):
            listings.append(Listing(hashed, sitting, uploaded_at, submission.status, None))
            demographics[payee.id] = _named_for(sitting, submission).added_to(demographics.get(payee.id, {}))
        elif is_complete(submission.status):
            listings.append(Listing(hashed, sitting, uploaded_at, submission.status, submission.person))
        else:
            incomplete_strangers[sitting].append(hashed)
    for sitting, hashes in incomplete_strangers.items():
        submissions.forget_strangers(db, study_id, sitting, hashes)
    submissions.add_listings(db, study_id, listings)
    recruits.set_demographics(db, demographics)


def _named_for(sitting: int, submission: Submission) -> Submission:
    """The submission with names for its own columns that leave the first sitting's values alone."""
    if sitting == 1:
        return submission
    demographics = {
        f"{name}_sitting_{sitting}" if name in _OF_A_SITTING else name: value
        for name, value in submission.demographics.items()
    }
    return submission._replace(demographics=demographics)
