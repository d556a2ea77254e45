"""The report and the sample size for the admin pages. Both come from commands, outside the server."""

import io
import re
import tempfile
import threading
import zipfile
from collections.abc import Mapping
from pathlib import Path

from app.domain.base import Refused
from app.storage.queries import jobs
from app.usecases.commands import run_command
from app.usecases.installation import Installation, find_study

# Each takes a core and a few hundred megabytes, so they take turns.
_analysing, _sizing = threading.Lock(), threading.Lock()
_PATIENCE_SECONDS = 10
_ANALYSED = ("participants", "trials", "comparisons", "attempts")


def start_analysis(installation: Installation, slug: str, bots: bool) -> None:
    with installation.db.write() as db:
        study_id = find_study(db, slug).id
        if (last := jobs.latest(db, study_id, jobs.ANALYSIS)) and not last.outcome:
            return
        jobs.forget(db, study_id, jobs.ANALYSIS)
        job_id = jobs.start(db, study_id, jobs.ANALYSIS, 1, installation.name)
    threading.Thread(target=_analyse, args=(installation, slug, bots, job_id), daemon=True).start()


def last_job(installation: Installation, slug: str, kind: str = jobs.ANALYSIS) -> jobs.Job | None:
    with installation.db.read() as db:
        return jobs.latest(db, find_study(db, slug).id, kind)


def article_of(archive: bytes) -> str:
    """The body of the report, as HTML in which all text is escaped."""
    with zipfile.ZipFile(io.BytesIO(archive)) as files:
        page = files.read("report.html").decode()
    return page[page.index("<article") : page.rindex("</main>")]


def sample_size(installation: Installation, options: Mapping[str, str]) -> str:
    if not all(re.fullmatch(r"[0-9.eE+-]{1,20}", value) for value in options.values()):
        raise Refused("Please give a number in each box.")
    if not _sizing.acquire(timeout=_PATIENCE_SECONDS):
        raise Refused("Other sample sizes are being worked out. Please try again in a moment.")
    try:
        return run_command(installation, ["power", *(f"--{name}={value}" for name, value in options.items())])
    finally:
        _sizing.release()


def _analyse(installation: Installation, slug: str, bots: bool, job_id: int) -> None:
    outcome, archive = "It could not be started.", None
    try:
        with _analysing, tempfile.TemporaryDirectory() as temporary:
            data, report = Path(temporary, "export"), Path(temporary, "report")
            wanted = [*(f"--file={name}.csv" for name in _ANALYSED), *["--include-bots"] * bots]
            run_command(installation, ["export", f"--out={data}", *wanted, slug])
            run_command(installation, ["analyze", f"--out={report}", str(data)])
            outcome, archive = "Done.", zipped(report)
    except Refused as refusal:
        outcome = str(refusal)
    finally:
        with installation.db.write() as db:
            jobs.update(db, job_id, outcome=outcome, result=archive)


def zipped(folder: Path) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(folder.rglob("*.*")):
            archive.write(file, file.relative_to(folder))
    return packed.getvalue()
