"""A draft's states in order, and where Undo and Redo lead."""

from dataclasses import dataclass

from sqlalchemy import Connection

from app.storage.queries import draft_history
from app.storage.queries.draft_history import Standing, StateRow
from app.usecases.installation import Installation, NotFound, find_study


@dataclass(frozen=True)
class Timeline:
    """The states that are kept, oldest first, without their drafts. It is empty until the first change."""

    study_id: int
    states: list[StateRow]

    @property
    def done(self) -> list[StateRow]:
        """The changes that led to the draft, each made on the one before it."""
        return [state for state in self.states if state.standing == Standing.DONE]

    @property
    def undone(self) -> list[StateRow]:
        return [state for state in self.states if state.standing == Standing.UNDONE]

    @property
    def present(self) -> StateRow | None:
        """The state that the draft is in."""
        return self.done[-1] if self.done else None

    @property
    def to_undo(self) -> StateRow | None:
        return self.present if len(self.done) > 1 else None

    @property
    def to_redo(self) -> StateRow | None:
        return self.undone[0] if self.undone else None

    def find(self, state_id: int | None) -> StateRow | None:
        return next((state for state in self.states if state.id == state_id), None)

    def state(self, state_id: int) -> StateRow:
        if found := self.find(state_id):
            return found
        raise NotFound("The draft's history does not have that change, or no longer has it.")


def read_timeline(db: Connection, study_id: int) -> Timeline:
    return Timeline(study_id, draft_history.states(db, study_id))


def timeline_of(installation: Installation, slug: str) -> Timeline:
    with installation.db.read() as db:
        return read_timeline(db, find_study(db, slug).id)
