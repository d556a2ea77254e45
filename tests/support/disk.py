"""Looks for text in the raw bytes of the data folder, or in PostgreSQL's rows."""

import subprocess
import time

from sqlalchemy import select

from app.storage.tables import metadata


def on_disk(installation, text):
    """Another process reads the files, since closing one here would drop SQLite's locks on it."""
    if installation.db.shared:
        with installation.db.read() as db:
            return any(text in str(db.execute(select(table)).all()) for table in metadata.sorted_tables)
    return subprocess.run(["grep", "-rqF", text, installation.config.planlab_data_dir]).returncode == 0


def wait_until_gone(installation, text):
    deadline = time.monotonic() + 30
    while on_disk(installation, text):
        assert time.monotonic() < deadline
        time.sleep(0.05)
