"""The files that people work in: an export's scripts and its workbook. An edited one is never replaced."""

import hashlib
import itertools
import re
from collections.abc import Callable
from pathlib import Path

from pydantic import BaseModel, ValidationError

from app.domain.tables.manifest import MANIFEST, ListedFile

WORKBOOK = "export.xlsx"
_EDITABLE = re.compile(r"analysis(_[a-z]+)?(-new[0-9]*)?\.(R|py|csv)|export(-new[0-9]*)?\.xlsx")


class _Listing(BaseModel):
    files: dict[str, ListedFile] = {}


def digest(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def listed_files(folder: Path) -> dict[str, ListedFile]:
    """What the manifest of an earlier export lists, if the folder has one."""
    try:
        return _Listing.model_validate_json((folder / MANIFEST).read_bytes()).files
    except (FileNotFoundError, ValidationError):
        return {}


def remove_unedited(folder: Path) -> None:
    """Remove those that are as the folder's manifest lists them."""
    for name, entry in listed_files(folder).items():
        file = folder / name
        if _EDITABLE.fullmatch(name) and file.is_file() and digest(file) == entry.sha256:
            file.unlink()


def write_text(folder: Path, name: str, text: str, notify: Callable[[str], None]) -> str:
    """Write a file under its name, or else beside the one that has it. Gives the name that it got."""
    content = text.encode()
    file = free_place(folder, name, notify, content)
    file.write_bytes(content)
    return file.name


def free_place(folder: Path, name: str, notify: Callable[[str], None], content: bytes | None = None) -> Path:
    """Where a file can go with no loss: its own name, or else one like analysis-new.R."""
    file = usual = folder / name
    endings = itertools.chain(["new"], (f"new{number}" for number in itertools.count(2)))
    while file.exists() and not (content and file.is_file() and file.read_bytes() == content):
        file = usual.with_stem(f"{usual.stem}-{next(endings)}")
    if file != usual:
        notify(f"{usual} has changes of your own, so it is kept. This export's is {file.name}.")
    return file
