"""The downloads of the Data page: asking for one, following it, and deleting it after a while."""

import logging
import threading
import time
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy.exc import SQLAlchemyError

from app.domain.base import Refused
from app.export.selection import Selection
from app.storage.queries import jobs
from app.storage.tables import now
from app.usecases.installation import Installation, find_study
from app.usecases.jobs import runner, scratch
from app.usecases.results.download_job import DownloadJob, asked_for
from app.usecases.results.export import check_selection

KEPT_FOR = timedelta(minutes=30)
_SECONDS_BETWEEN_TIDYINGS = 30
_LONGEST_PAUSE = 0.5


class Download(NamedTuple):
    job: jobs.JobRow
    name: str
    selection: Selection

    @property
    def is_ready(self) -> bool:
        return self.job.size is not None

    @property
    def is_reading(self) -> bool:
        return not self.job.outcome and self.job.done < self.job.total

    @property
    def state(self) -> str:
        if self.job.outcome:
            return "Ready" if self.is_ready else "No file"
        if not self.job.total:
            return "Waiting to begin"
        return "Being made" if self.is_reading else "Being packed"

    @property
    def kept_until(self) -> datetime:
        return (self.job.ended_at or self.job.started_at) + KEPT_FOR


def start(installation: Installation, slug: str, who: str, name: str, selection: Selection) -> int:
    """Starts to make a file from the data as it is now. Gives the download's number."""
    check_selection(installation, slug, selection)
    tidy(installation)
    return runner.start_job(installation, DownloadJob(slug, name, selection), who)


def find(installation: Installation, slug: str, number: int) -> Download | None:
    return next((download for download in _kept(installation, slug) if download.job.id == number), None)


def of_account(installation: Installation, slug: str, who: str) -> list[Download]:
    """The newest comes first."""
    return [download for download in _kept(installation, slug) if download.job.who == who]


def wait_for(installation: Installation, slug: str, number: int) -> Download:
    """The download once it is ready. If it fails, this refuses."""
    began = time.monotonic()
    while download := find(installation, slug, number):
        if download.is_ready:
            return download
        if download.job.outcome:
            raise Refused(f"There is no file. {download.job.outcome}")
        # Looking adds about a hundredth to the wait, and costs little in a long one.
        time.sleep(min(0.02 + (time.monotonic() - began) / 100, _LONGEST_PAUSE))
    raise Refused(f"There is no file. {runner.REPLACED}")


def tidy(installation: Installation) -> None:
    """Deletes the downloads that have run out, and what killed jobs have left on this server's disk."""
    scratch.sweep(installation)
    with installation.db.read() as db:
        run_out = jobs.ended_before(db, jobs.DOWNLOAD, now() - KEPT_FOR)
    for job_id in run_out:
        runner.delete_job(installation, job_id, "It has run out.")


def keep_tidy(installation: Installation) -> None:
    """Tidies now, and then again and again for as long as this process lives."""

    def tidy_for_ever() -> None:
        while True:
            try:
                tidy(installation)
            except (SQLAlchemyError, OSError):
                logging.getLogger("planlab").warning("downloads_not_tidied")
            time.sleep(_SECONDS_BETWEEN_TIDYINGS)

    threading.Thread(target=tidy_for_ever, name="tidying", daemon=True).start()


def _kept(installation: Installation, slug: str) -> list[Download]:
    with installation.db.read() as db:
        rows = jobs.of_study(db, find_study(db, slug).id, jobs.DOWNLOAD)
    every = [Download(row, *asked_for(row)) for row in rows]
    return [download for download in every if not download.job.outcome or download.kept_until > now()]
