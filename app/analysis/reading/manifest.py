"""Checks a folder against its manifest: an unfinished export is refused, and an edited one is noted."""

import hashlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from pydantic import ValidationError

from app.analysis.reading import ANALYSED
from app.analysis.reading.sheets import find_sheet
from app.analysis.report.phrases import listed
from app.domain.base import Refused, counted
from app.domain.tables.manifest import CORRECTIONS, MANIFEST, UNFINISHED, FixedTests, ListedFile, Manifest

# An export begins all its tables at once. By these it is known, even if it left no note of being unfinished.
_OTHER_TABLES = ("actions.csv", "pages.csv", "ratings.csv", "events.csv", "llm_calls.csv")


def require_whole(folder: Path) -> None:
    """Refuse an export that is unfinished or holds leftovers. Bare tables have no manifest, and pass."""
    if (folder / UNFINISHED).exists():
        raise Refused(
            f"The export in {folder} is incomplete: it was interrupted, or is still being written."
            " Export again."
        )
    if not (folder / MANIFEST).exists() and all((folder / name).exists() for name in _OTHER_TABLES):
        raise Refused(
            f"The export in {folder} has no {MANIFEST}, so it is incomplete. Export again. If you know that"
            f" the tables are whole, copy {', '.join(ANALYSED)} and the YAML files to a folder of their own."
        )
    listed_files = _read_manifest(folder).files
    if not listed_files:
        return
    for name in ANALYSED:
        file = find_sheet(folder, name)
        if name not in listed_files and file.exists():
            raise Refused(
                f"{file} is not in {MANIFEST}, so it may be left from an earlier export."
                " Export again, or remove it."
            )


def is_from_first_release(folder: Path) -> bool:
    """Whether the export is from before Planlab recorded who was shown an item."""
    manifest = _read_manifest(folder)
    return bool(manifest.files) and not manifest.corrections


def hypothesis_history(folder: Path) -> list[FixedTests] | None:
    """What was fixed since data collection began. None if the folder is no export."""
    manifest = _read_manifest(folder)
    if not manifest.files:
        return None
    return [FixedTests()] if manifest.hypotheses is None else manifest.hypotheses


def differences(folder: Path, rows_read: Mapping[str, int]) -> Iterator[str]:
    """A notice for each way in which the data is not the whole study as it was exported."""
    manifest = _read_manifest(folder)
    if manifest.files and manifest.corrections < CORRECTIONS:
        yield (
            "An earlier Planlab wrote this export. Export again, which corrects some values,"
            " such as error_caught and false_alarm."
        )
    if manifest.filters:
        yield f"The export was filtered by {listed(manifest.filters)}, so this is not the whole study."
    for name in ANALYSED:
        exported = manifest.files.get(name, ListedFile())
        yield from _differences_of_table(folder, name, exported, rows_read.get(name))


def _differences_of_table(
    folder: Path, name: str, exported: ListedFile, rows_read: int | None
) -> Iterator[str]:
    file = find_sheet(folder, name)
    workbook = file.with_suffix(".xlsx")
    if file != workbook and workbook.exists():
        yield f"{workbook.name} is not read, since {name} is there too."
    if not file.exists():
        if exported.rows:
            yield f"{name} is missing, but was exported with {counted(exported.rows, 'row')}."
    elif rows_read is not None and exported.rows not in (None, rows_read):
        yield f"{name} has {counted(rows_read, 'row')}, but was exported with {exported.rows:,}."
    elif exported.sha256 and exported.sha256 != _digest(file):
        yield f"{name} has been changed or saved again since it was exported."


def _digest(file: Path) -> str:
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest()


def _read_manifest(folder: Path) -> Manifest:
    file = folder / MANIFEST
    if not file.exists():
        return Manifest()
    try:
        return Manifest.model_validate_json(file.read_text("utf-8-sig", "replace"))
    except ValidationError:
        raise Refused(f"{file} is not the manifest of an export. Export again, or remove it.") from None
