"""The report and the sample size for the admin pages. Both need pandas, so both are jobs."""

import re
import tempfile
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from app.analysis.reading import ANALYSED
from app.config import Config
from app.domain.base import Refused
from app.export.selection import Selection
from app.storage.queries import jobs
from app.usecases.installation import Installation, open_installation
from app.usecases.jobs import runner
from app.usecases.jobs.archives import hand_over_report
from app.usecases.jobs.files import watched_progress
from app.usecases.jobs.job import JobContext, JobResult, JobUnderWay, StudyJob
from app.usecases.jobs.process import run_job
from app.usecases.results.export import export_study
from app.usecases.results.sample_size import SampleSizeJob

WITH_BOTS = "with bots"
_NUMBER = re.compile(r"[0-9.eE+-]{1,20}")
# Like an analysis, a sample size takes a core and a few hundred megabytes.
_SAMPLE_SIZE_LOCK = threading.Lock()
_PATIENCE_SECONDS = 10


@dataclass(frozen=True)
class AnalysisJob(StudyJob):
    """Exports a study, and makes the report on that export."""

    include_bots: bool

    kind = jobs.ANALYSIS
    under_way = "An analysis of this study is under way."
    # Each takes a core and a few hundred megabytes.
    at_once = 1
    keeps_last_result = True

    @property
    def subject(self) -> str | None:
        return WITH_BOTS if self.include_bots else None

    def run(self, context: JobContext) -> JobResult:
        with tempfile.TemporaryDirectory() as temporary:
            export, report = Path(temporary, "export"), Path(temporary, "report")
            with open_installation(Config(), with_services=False) as installation:
                selection = Selection(bots=self.include_bots)
                progress = watched_progress(context)
                export_study(installation, self.slug, export, selection, ANALYSED, progress, with_media=False)

            from app.usecases.results import analysis

            analysis.spare_loaded_objects()
            analysis.analyse_export(export, report)
            return hand_over_report(context, report)


def start_analysis(installation: Installation, slug: str, bots: bool) -> None:
    """Starts an analysis, unless one is under way, whose report the page will then show."""
    with suppress(JobUnderWay):
        runner.start_job(installation, AnalysisJob(slug, include_bots=bots))


def sample_size(installation: Installation, options: Mapping[str, str]) -> str:
    """The sentence that `planlab power` prints for these options."""
    if not all(_NUMBER.fullmatch(value) for value in options.values()):
        raise Refused("Please give a number in each box.")
    job = SampleSizeJob.from_options(options)
    if not _SAMPLE_SIZE_LOCK.acquire(timeout=_PATIENCE_SECONDS):
        raise Refused("Other sample sizes are being worked out. Please try again in a moment.")
    try:
        return run_job(installation.config, job).summary
    finally:
        _SAMPLE_SIZE_LOCK.release()
