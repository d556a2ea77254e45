"""Changing a study's draft. Nobody's change is overwritten unseen, and no version is ever touched."""

import hashlib
import json
import time
from collections.abc import Callable
from typing import Any

from app.domain.base import Refused
from app.domain.study.definition import Study
from app.domain.study.differences import Difference, differences
from app.storage.maintenance import purging
from app.storage.queries import audit_log, studies
from app.usecases.authoring.documents import Document, Faulty
from app.usecases.authoring.history.keeping import Edit, store_edit
from app.usecases.authoring.study_files import study_from
from app.usecases.installation import Installation, find_study


class Conflict(Refused):
    """The refusal of a change to a part of the draft that someone else has changed meanwhile.

    `seen` lets the same change through on a second try. `changes` is what it would then do.
    """

    def __init__(self, seen: str, changes: list[Difference]) -> None:
        super().__init__(
            "Someone else changed this while you were editing, or you did in another tab, so nothing was "
            "saved. Saving again makes the changes below, and so overwrites those."
        )
        self.seen, self.changes = seen, changes


def fingerprint(part: object) -> str:
    """A hash of some JSON data, by which a form can tell that it has changed."""
    return hashlib.sha256(json.dumps(part).encode()).hexdigest()


def data_of(study: Study) -> dict[str, Any]:
    return study.model_dump(mode="json")


def study_from_form(installation: Installation, data: dict[str, Any]) -> Study:
    """The study in a form's data. It passes the same checks as a file, but can name no file."""
    try:
        return study_from(Document("", data), installation.worlds, None)
    except Faulty as faulty:
        for location, reason in faulty.faults.items():
            if location[:1] == ("hypotheses",):
                raise Faulty(breaks_a_hypothesis(reason), faulty.faults) from None
        raise


def breaks_a_hypothesis(reason: str) -> str:
    """The refusal of a change elsewhere in the draft. `reason` begins with the hypothesis's name."""
    return (
        f"This change would break {reason.rstrip('.?')}. First change or remove that hypothesis under"
        " Hypotheses, where you can also remove them all."
    )


def broken_rule(draft: Study) -> str | None:
    """A rule for authors that a stored draft breaks, which an earlier release may not have had."""
    try:
        study_from(Document("", data_of(draft)), None, None)
    except Refused as refusal:
        return str(refusal)
    return None


def draft_of(installation: Installation, slug: str) -> Study:
    with installation.db.read() as db:
        return studies.draft(db, find_study(db, slug).id)


def revise(
    installation: Installation,
    slug: str,
    who: str,
    what: str,
    change: Callable[[Study], Study],
    seen: str | None = None,
    part: Callable[[Study], object] = data_of,
) -> None:
    """Applies a change to the draft, and notes `what` it was in its history and in the audit log.

    `seen` is the fingerprint that `part` of the draft had when the editor last looked.
    """
    # Checking a study can take long, so it happens outside the transaction, and again if the draft has moved.
    while True:
        with installation.db.read() as db:
            study_id = find_study(db, slug).id
            text = studies.draft_text(db, study_id)
        old = studies.read_stored(text)
        new = change(old)
        if new.model_dump_json() == old.model_dump_json():
            return
        current = fingerprint(part(old))
        if seen is not None and seen != current:
            raise Conflict(current, list(differences(old, new)))
        edit = Edit.of(text, new)
        with installation.db.write() as db:
            if store_edit(db, study_id, edit, who, what):
                audit_log.note(db, who, slug, what)
                break
    purging.purge_media(installation.db, time.sleep)
