"""What backups and scrubs need to know of the disk."""

import math
import os
import shutil
import sqlite3
import sys
from pathlib import Path

LEAST_RESERVE_BYTES = 5_000_000
MOST_RESERVE_BYTES = 100_000_000


def free_bytes(folder: Path) -> int:
    return shutil.disk_usage(folder).free


def reserve_bytes(data_bytes: int) -> int:
    """What a copy of so much data must leave free, so that clicks can still be saved."""
    return min(LEAST_RESERVE_BYTES + data_bytes, MOST_RESERVE_BYTES)


def used_and_unused_bytes(db: sqlite3.Connection) -> tuple[int, int]:
    """How much of a SQLite file holds data, and how much is free pages."""
    query = "SELECT * FROM pragma_page_size, pragma_page_count, pragma_freelist_count"
    page_bytes, pages, unused = db.execute(query).fetchone()
    return (pages - unused) * page_bytes, unused * page_bytes


def megabytes(count: int) -> str:
    return f"{math.ceil(count / 1_000_000):,} MB"


def sync_folder(folder: Path) -> None:
    """Makes a new name in the folder outlast a power cut."""
    if sys.platform != "win32":
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
