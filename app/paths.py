"""Finds the data folders: inside the package when installed, and else in the checkout."""

from pathlib import Path
from typing import Literal

PACKAGE = Path(__file__).parent
PRESETS = PACKAGE / "presets"


def data_folder(name: Literal["migrations", "static", "tasks", "templates"]) -> Path:
    installed = PACKAGE / "_data" / name
    return installed if installed.is_dir() else PACKAGE.parent / name
