"""Which sitting a new submission is for. Every sitting has the same link, so that has to be worked out."""

from collections.abc import Mapping

from sqlalchemy import Connection

from app.domain.study.sittings import Sittings
from app.storage.queries import submissions
from app.storage.queries.participants import ParticipantRow
from app.storage.queries.submissions import Submitted
from app.storage.tables import now


def sitting_for(
    db: Connection,
    row: ParticipantRow,
    sittings: Sittings,
    theirs: Mapping[int, Submitted],
    recruiter_study: str | None,
) -> int:
    """The sitting of a submission that is not among `theirs`: by its study, or else by where they are."""
    current = sittings.breaks_reached(row.page_number) + 1
    known: dict[str, int] = {}
    if recruiter_study:
        for sitting, submitted in theirs.items():
            if submitted.recruiter_study == recruiter_study:
                return sitting
        known = submissions.sittings_by_study(db, row.study_id)
        usual = known.get(recruiter_study)
        # The others may have strayed: a preview is filed under the first sitting, a latecomer under the next.
        if usual and 1 < usual <= current and usual not in theirs:
            return usual
    at_break = sittings.breaks.get(row.page_number)
    if at_break and now() >= row.updated_at + at_break.time_to_hand_in:
        return current
    # Someone who took a sitting by their personal link brings its submission only afterwards.
    missing = (sitting for sitting in range(2, current) if sitting not in theirs)
    return next((sitting for sitting in missing if sitting not in known.values()), current)
