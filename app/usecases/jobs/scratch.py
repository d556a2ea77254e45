"""The folders of jobs' temporary files. These can hold participants' data, so none may be left behind.

A job's process removes its folder as it ends, and so does the server. If both were killed, `sweep` does.
"""

import shutil
import tempfile
from pathlib import Path

from app.config import Config
from app.storage.queries import jobs
from app.usecases.installation import Installation


def folder_for(config: Config, job_id: int) -> tempfile.TemporaryDirectory[str]:
    if not job_id:
        # With no row, nothing would tell `sweep` that the job is still running.
        return tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
    _parent(config).mkdir(mode=0o700, parents=True, exist_ok=True)
    return tempfile.TemporaryDirectory(prefix=f"{job_id}-", dir=_parent(config), ignore_cleanup_errors=True)


def sweep(installation: Installation) -> None:
    """Removes the folders of jobs that have ended."""
    folders = list(_parent(installation.config).glob("*-*"))
    with installation.db.read() as db:
        in_use = {str(job_id) for job_id in jobs.under_way(db)}
    for folder in folders:
        if folder.name.partition("-")[0] not in in_use:
            shutil.rmtree(folder, ignore_errors=True)


def _parent(config: Config) -> Path:
    # The system's folder for temporary files is often in memory.
    return config.planlab_data_dir.absolute() / "scratch"
