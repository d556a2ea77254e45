"""Stores a change of a draft together with its history, and holds that history within its limits."""

from collections import defaultdict
from typing import NamedTuple, Self

from sqlalchemy import Connection

from app.domain.media.formats import MAX_MEDIA_BYTES, MEGABYTE
from app.domain.study.definition import Study
from app.domain.study.differences import places_in_words
from app.storage.queries import draft_history, media, studies
from app.storage.queries.draft_history import Snapshot, Standing
from app.usecases.authoring.history.timeline import read_timeline

MAX_CHANGES = 100
# Of a study's drafts, as they are packed.
MAX_DRAFT_BYTES = 30 * MEGABYTE
# Of the files that a study keeps only for its history. One draft's files always fit.
MAX_FILE_BYTES = MAX_MEDIA_BYTES
_FIRST_STATE = "The draft when its history began"


class Edit(NamedTuple):
    """A change of a draft, worked out so far that storing it is quick."""

    before: Snapshot
    after: Snapshot
    places: str

    @classmethod
    def of(cls, old_text: str, new: Study) -> Self:
        old = studies.read_stored(old_text)
        after = Snapshot.of(new.model_dump_json(), new.media)
        return cls(Snapshot.of(old_text, old.media), after, places_in_words(old, new))


def store_edit(db: Connection, study_id: int, edit: Edit, who: str, what: str) -> bool:
    """Gives False, and stores nothing, if the draft is no longer the one that was edited."""
    if not studies.replace_draft(db, study_id, edit.before.text, edit.after.text):
        return False
    if edit.after.media != edit.before.media:
        media.use_in_draft(db, study_id, edit.after.media.values())
    timeline = read_timeline(db, study_id)
    if timeline.present:
        parent_id = timeline.present.id
    else:
        parent_id = draft_history.add(db, study_id, None, edit.before, "", _FIRST_STATE, "")
    draft_history.set_standing(db, [state.id for state in timeline.undone], Standing.SET_ASIDE)
    draft_history.add(db, study_id, parent_id, edit.after, who, _in_brief(what), edit.places)
    draft_history.drop(db, _beyond_the_limits(db, study_id))
    media.discard_unused(db)
    return True


def _in_brief(what: str) -> str:
    """The audit log's sentence says that it is about the draft, which goes without saying here."""
    return what.replace("Edited the draft: New ", "Added a new ", 1).replace(
        "Edited the draft: ", "Edited ", 1
    )


def _beyond_the_limits(db: Connection, study_id: int) -> list[int]:
    """The ids of the oldest states that do not fit. The last change can be undone whatever its size."""
    timeline = read_timeline(db, study_id)
    last_two = timeline.done[-2:]
    others = [state for state in reversed(timeline.states) if state not in last_two]
    files_by_state: dict[int, dict[int, int]] = defaultdict(dict)
    for file in draft_history.files_kept_for_history(db, study_id):
        files_by_state[file.state_id][file.id] = file.size

    by_worth = [*last_two, *others]
    draft_bytes = 0
    file_sizes: dict[int, int] = {}
    for count, state in enumerate(by_worth):
        draft_bytes += state.size
        file_sizes |= files_by_state[state.id]
        is_too_large = draft_bytes > MAX_DRAFT_BYTES or sum(file_sizes.values()) > MAX_FILE_BYTES
        if state not in last_two and (count > MAX_CHANGES or is_too_large):
            return [dropped.id for dropped in by_worth[count:]]
    return []
