"""A participant's state as text, stamped with the code that folded it."""

import hashlib
from pathlib import Path

from pydantic import AliasChoices, AliasPath, BaseModel, Field, ValidationError

from app import domain
from app.domain.base import STORED
from app.domain.participation.state import State


def stamp_of(folder: Path) -> str:
    """A hash of all the source code in a folder."""
    sources = (file.read_text(encoding="utf-8") for file in sorted(folder.rglob("*.py")))
    return hashlib.sha256("".join(sources).encode()).hexdigest()[:12]


# The fold can use nothing outside the domain, so no change to it or to the state's shape goes unnoticed.
STAMP = stamp_of(Path(domain.__file__).parent)


class _Stamped(BaseModel):
    stamp: str
    state: State


class _EventCount(BaseModel):
    # The first release stored the state bare.
    seq: int = Field(validation_alias=AliasChoices(AliasPath("state", "seq"), "seq"))


def text_of(state: State) -> str:
    return _Stamped(stamp=STAMP, state=state).model_dump_json()


def current(text: str) -> State | None:
    """The state, unless it is stale: folded by other code, or unreadable."""
    try:
        stored = _Stamped.model_validate_json(text, context=STORED)
    except ValidationError:
        return None
    return stored.state if stored.stamp == STAMP else None


def events_in(text: str) -> int | None:
    """How many events a state was folded from, which even a stale one may still tell."""
    try:
        return _EventCount.model_validate_json(text).seq
    except ValidationError:
        return None
