"""Undo, Redo, and restoring an earlier state. Each acts only on the draft that the person has seen."""

import time
from typing import NamedTuple

from sqlalchemy import Connection

from app.domain.base import Refused
from app.domain.study.definition import Study
from app.domain.study.differences import Difference, differences
from app.storage.maintenance import purging
from app.storage.queries import audit_log, draft_history, media, studies
from app.storage.queries.draft_history import Standing, StateRow
from app.usecases.authoring.history.keeping import Edit, store_edit
from app.usecases.authoring.history.timeline import Timeline, read_timeline
from app.usecases.installation import Installation, find_study

_MOVED_ON = "The draft has changed since you looked at it, so nothing was {done}."


class Stale(Refused):
    """The refusal of a button that was drawn for another state of the draft."""


class Done(NamedTuple):
    """What was undone, redone or restored. `lacking` are that draft's files that were deleted for good."""

    what: str
    lacking: list[str]


class _Earlier(NamedTuple):
    """A state as it can be brought back."""

    text: str
    study: Study
    lacking: list[str]


def undo(installation: Installation, slug: str, who: str, state_id: int) -> Done:
    """Takes back the change with this id, if it is the last one."""
    with installation.db.read() as db:
        timeline = read_timeline(db, find_study(db, slug).id)
        change = timeline.to_undo
        if not change or change.id != state_id:
            if timeline.find(state_id) in timeline.undone:
                raise Stale("That change is undone already. Nothing more was undone.")
            raise Stale(_MOVED_ON.format(done="undone"))
        earlier = _load(db, timeline.done[-2])
    with installation.db.write() as db:
        _move_to(db, timeline, earlier, "undone")
        draft_history.set_standing(db, [change.id], Standing.UNDONE)
        audit_log.note(db, who, slug, f"Undid: {change.what}")
    return Done(change.what, earlier.lacking)


def redo(installation: Installation, slug: str, who: str, state_id: int) -> Done:
    """Makes the change with this id again, if it is the last one that was undone."""
    with installation.db.read() as db:
        timeline = read_timeline(db, find_study(db, slug).id)
        change = timeline.to_redo
        if not change or change.id != state_id:
            if timeline.find(state_id) in timeline.done:
                raise Stale("That change is redone already. Nothing more was redone.")
            raise Stale(_MOVED_ON.format(done="redone"))
        later = _load(db, change)
    with installation.db.write() as db:
        _move_to(db, timeline, later, "redone")
        draft_history.set_standing(db, [change.id], Standing.DONE)
        audit_log.note(db, who, slug, f"Redid: {change.what}")
    return Done(change.what, later.lacking)


def restore(installation: Installation, slug: str, who: str, state_id: int, seen: int) -> Done:
    """Makes the draft what it was in any state, as a new change. `seen` is the state that it is in."""
    with installation.db.read() as db:
        timeline = read_timeline(db, find_study(db, slug).id)
        if not timeline.present or timeline.present.id != seen:
            raise Stale(_MOVED_ON.format(done="restored"))
        state = timeline.state(state_id)
        earlier, text = _load(db, state), studies.draft_text(db, timeline.study_id)
    edit = Edit.of(text, earlier.study)
    if edit.after.text == studies.read_stored(text).model_dump_json():
        raise Stale("The draft is the same as it was then, so there is nothing to restore.")
    what = f"Restored the draft of {state.at:%d %b %Y, %H:%M} UTC"
    with installation.db.write() as db:
        _require_unchanged(db, timeline, "restored")
        store_edit(db, timeline.study_id, edit, who, what)
        audit_log.note(db, who, slug, what)
    purging.purge_media(installation.db, time.sleep)
    return Done(what, earlier.lacking)


class Comparison(NamedTuple):
    """What a change did, and what restoring its state would do to the draft.

    `made` is None if the state before it is not kept.
    """

    timeline: Timeline
    state: StateRow
    made: list[Difference] | None
    if_restored: list[Difference]


def compare(installation: Installation, slug: str, state_id: int) -> Comparison:
    with installation.db.read() as db:
        timeline = read_timeline(db, find_study(db, slug).id)
        state = timeline.state(state_id)
        parent = timeline.find(state.parent_id)
        before = studies.read_stored(draft_history.text_of(db, parent.id)) if parent else None
        after = studies.read_stored(draft_history.text_of(db, state.id))
        restored, draft = _load(db, state).study, studies.draft(db, timeline.study_id)
    made = list(differences(before, after)) if before else None
    return Comparison(timeline, state, made, list(differences(draft, restored)))


def _load(db: Connection, state: StateRow) -> _Earlier:
    """A file that was deleted for good is left out, so the draft lists it as missing if a text uses it."""
    text = draft_history.text_of(db, state.id)
    study = studies.read_stored(text)
    kept = draft_history.stored_names_in(db, state.id)
    lacking = [name for name, stored in study.media.items() if stored not in kept]
    if lacking:
        study = study.but(media={name: stored for name, stored in study.media.items() if stored in kept})
        text = study.model_dump_json()
    return _Earlier(text, study, lacking)


def _move_to(db: Connection, seen: Timeline, target: _Earlier, done: str) -> None:
    _require_unchanged(db, seen, done)
    studies.replace_draft(db, seen.study_id, studies.draft_text(db, seen.study_id), target.text)
    media.use_in_draft(db, seen.study_id, target.study.media.values())


def _require_unchanged(db: Connection, seen: Timeline, done: str) -> None:
    """Reading a large draft takes long, so it is done before the transaction, and others may get between."""
    if read_timeline(db, seen.study_id) != seen:
        raise Stale(_MOVED_ON.format(done=done))
