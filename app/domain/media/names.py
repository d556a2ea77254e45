"""The names of media files, which people spell in many ways."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Annotated

import mdurl
from pydantic import AfterValidator

from app.domain.media.formats import MAX_FILES, StoredName

MAX_NAME_CHARACTERS = 200
# A longer name is no file's, even if all of it is percent-encoded.
_MOST_TIDIED_CHARACTERS = 12 * MAX_NAME_CHARACTERS
# A scheme, a drive letter or a leading slash.
_ADDRESS = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|/")
_CONTROL = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


def tidied(name: str) -> str:
    """A name with forward slashes and composed letters, and without `./` or percent-encoding.

    Tidying it again changes nothing, so a stored study's names stay as they were checked.
    """
    while len(name) <= _MOST_TIDIED_CHARACTERS and (tidier := _tidier(name)) != name:
        name = tidier
    return name


def _tidier(name: str) -> str:
    name = unicodedata.normalize("NFC", mdurl.decode(name.strip(), exclude="")).replace("\\", "/")
    if is_address(name):
        return name
    return "/".join(part for part in name.split("/") if part not in ("", "."))


def is_address(name: str) -> bool:
    """Whether a name is a web address or an absolute path."""
    return bool(_ADDRESS.match(name))


def leads_outside(name: str) -> bool:
    """Whether a tidied name could lead out of the folder that it is looked for in."""
    return is_address(name) or ".." in name.split("/")


class Names:
    """Names to look among. Letter case counts only between those that differ in nothing else."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = set(names)
        self._by_folded = {_folded(name): name for name in sorted(self._exact, reverse=True)}

    def find(self, name: str) -> str | None:
        name = tidied(name)
        return name if name in self._exact else self._by_folded.get(_folded(name))


def matching(name: str, names: Collection[str]) -> str | None:
    """The one of `names` that this name means."""
    return name if name in names else Names(names).find(name)


@lru_cache(maxsize=4096)
def _folded(name: str) -> str:
    """This also makes a plain space of the narrow one that macOS puts into a screenshot's name."""
    return unicodedata.normalize("NFKC", tidied(name)).casefold()


def name_fault(name: str) -> str | None:
    """Why a tidied name cannot be that of a media file."""
    if leads_outside(name):
        return "a file's name cannot be an address, or hold “..”"
    if not name or len(name) > MAX_NAME_CHARACTERS or _CONTROL.search(name):
        return f"a file's name has 1 to {MAX_NAME_CHARACTERS} characters, on one line"
    if name.lower().endswith((".yaml", ".yml")):
        return "the name of a picture, audio or video file cannot end in .yaml"
    return None


def _checked(name: str) -> str:
    name = tidied(name)
    if fault := name_fault(name):
        raise ValueError(fault)
    return name


def _not_too_many(media: dict[str, str]) -> dict[str, str]:
    if len(media) > MAX_FILES:
        raise ValueError(f"a study has at most {MAX_FILES} media files")
    return dict(sorted(media.items()))


MediaName = Annotated[str, AfterValidator(_checked)]
# A study's files: for the name that its texts use, the name under which the content is stored.
Media = Annotated[dict[MediaName, StoredName], AfterValidator(_not_too_many)]


def stored_name_of(name: str, media: Media) -> str | None:
    found = matching(name, media)
    return media[found] if found else None
