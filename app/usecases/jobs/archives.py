"""The ZIP file in which a job hands back a report with its tables and figures."""

import tempfile
import zipfile
from pathlib import Path

from app.usecases.jobs.files import hand_over
from app.usecases.jobs.job import JobContext, JobResult


def hand_over_report(context: JobContext, folder: Path, name: str = "report.html") -> JobResult:
    """Sends the folder as the job's file, and gives the result with the body of the folder's report."""
    with tempfile.TemporaryFile() as packed:
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for file in sorted(folder.rglob("*.*")):
                archive.write(file, file.relative_to(folder))
        size = hand_over(context, packed, is_compressed=True)
    page = (folder / name).read_text(encoding="utf-8")
    return JobResult(size=size, report=page[page.index("<article") : page.rindex("</main>")])
