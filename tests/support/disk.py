"""Looks for text in the raw bytes of the data folder, or in PostgreSQL's rows."""

import subprocess

from sqlalchemy import select

from app.storage.tables import metadata
from tests.support.waiting import wait_for


def on_disk(installation, text):
    """Whether the text is stored. Another process reads the files, as closing one drops SQLite's locks."""
    if installation.db.shared:
        with installation.db.read() as db:
            return any(text in str(db.execute(select(table)).all()) for table in metadata.sorted_tables)
    return subprocess.run(["grep", "-rqF", text, installation.config.planlab_data_dir]).returncode == 0


def wait_until_gone(installation, text):
    wait_for(lambda: not on_disk(installation, text), seconds=30)
