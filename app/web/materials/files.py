"""The two files of a study's materials, and the job that makes one for the admin pages."""

import threading
from dataclasses import dataclass

from flask import Flask

from app.config import Config
from app.domain.base import Refused
from app.storage.tables import now
from app.usecases.installation import Installation, open_installation
from app.usecases.jobs.job import Job, JobContext, JobResult
from app.usecases.jobs.process import run_job
from app.usecases.materials.edition import Edition, stored_edition
from app.usecases.materials.pages import Excerpt
from app.usecases.materials.preregistration import preregistration
from app.web.materials.document import materials_html

PAGES, PREREGISTRATION = "materials.html", "preregistration.md"
# Each takes a core, and the pre-registration loads the statistics libraries.
_ONE_AT_A_TIME = threading.Lock()
_PATIENCE_SECONDS = 20


def text_of(name: str, app: Flask, installation: Installation, edition: Edition, excerpt: Excerpt) -> str:
    if name == PREREGISTRATION:
        return preregistration(edition, now().date())
    return materials_html(app, installation, edition, excerpt)


@dataclass(frozen=True)
class MaterialsJob(Job):
    """Makes one of the files. Its result's `report` is the file's text."""

    slug: str
    name: str
    version: int | None
    excerpt: Excerpt

    def run(self, context: JobContext) -> JobResult:
        with open_installation(Config()) as installation:
            app = context.create_app(installation)
            assert isinstance(app, Flask)
            edition = stored_edition(installation, self.slug, self.version)
            return JobResult(report=text_of(self.name, app, installation, edition, self.excerpt))


def made_apart(installation: Installation, job: MaterialsJob) -> str:
    """The file's text, from a process of its own, so that participants' clicks do not wait for it."""
    if not _ONE_AT_A_TIME.acquire(timeout=_PATIENCE_SECONDS):
        raise Refused("Other materials are being made. Please try again in a moment.")
    try:
        return run_job(installation.config, job).report or ""
    finally:
        _ONE_AT_A_TIME.release()
