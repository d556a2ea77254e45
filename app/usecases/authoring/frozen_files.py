"""Reads a frozen version from an export as a stored one is read: without the rules for authors."""

import hashlib
from pathlib import Path

import yaml
from pydantic import BaseModel, ValidationError

from app.domain.base import STORED, Refused
from app.domain.study.definition import Study
from app.domain.tables.manifest import MANIFEST
from app.usecases.authoring.task_checks import check_actions
from app.usecases.simulation.worlds import FaultyTask, Worlds


class _Listed(BaseModel):
    sha256: str


class _Manifest(BaseModel):
    files: dict[str, _Listed]


def frozen_version(file: Path, worlds: Worlds | None) -> Study | None:
    """None unless the manifest beside the file vouches for it. Whoever has edited it is an author."""
    if not _is_as_exported(file):
        return None
    study = Study.model_validate(yaml.safe_load(file.read_bytes()), context=STORED)
    for task in study.all_tasks:
        try:
            if worlds:
                check_actions(worlds, task)
        except FaultyTask as fault:
            raise Refused(f"{file}: task {task.id}: {fault}") from None
    return study


def _is_as_exported(file: Path) -> bool:
    try:
        listed = _Manifest.model_validate_json(file.with_name(MANIFEST).read_bytes()).files
    except (OSError, ValidationError):
        return False
    with file.open("rb") as opened:
        digest = hashlib.file_digest(opened, "sha256").hexdigest()
    return listed.get(file.name) == _Listed(sha256=digest)
