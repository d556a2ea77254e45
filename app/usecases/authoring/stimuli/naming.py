"""New names for stimuli and pictures whose own are taken."""

import itertools
import posixpath
from collections.abc import Collection, Sequence

from app.domain.media.names import MAX_NAME_CHARACTERS, Names
from app.domain.stimuli.stimulus import Stimulus
from app.usecases.authoring.free_names import first_free

# This leaves room for a number.
_MOST_STEM_CHARACTERS = 54


def free_id(wanted: str, taken: Collection[str]) -> str:
    return first_free(wanted, "-", lambda name: name in taken, _MOST_STEM_CHARACTERS)


def with_free_ids(stimuli: Sequence[Stimulus], taken: Collection[str]) -> list[Stimulus]:
    """The stimuli, of which those with a taken id have a number added to it."""
    in_use = {*taken, *(stimulus.id for stimulus in stimuli)}
    renamed = []
    for stimulus in stimuli:
        name = free_id(stimulus.id, in_use) if stimulus.id in taken else stimulus.id
        in_use.add(name)
        renamed.append(stimulus.but(id=name))
    return renamed


def free_file_name(wanted: str, taken: Names) -> str:
    stem, ending = posixpath.splitext(wanted)
    numbered = (f"{stem[: MAX_NAME_CHARACTERS - 20]}-{number}{ending}" for number in itertools.count(2))
    return next(name for name in numbered if not taken.find(name))
