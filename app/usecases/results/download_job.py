"""The job that makes a download. Its process loads this module, and so this loads as little as it can."""

import json
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

from app.config import Config
from app.domain.media.formats import EXPORT_FOLDER
from app.domain.tables.manifest import UNFINISHED
from app.export.editable import WORKBOOK
from app.export.files import CSV_FILES
from app.export.selection import Selection
from app.storage.queries import jobs
from app.usecases.installation import open_installation
from app.usecases.jobs.files import hand_over, require_room, watched_progress
from app.usecases.jobs.job import JobContext, JobResult, JobUnderWay, StudyJob
from app.usecases.results.export import ATIF_ZIP, export_study

EVERYTHING = "export.zip"
# In one study. This bounds the room that downloads take.
MOST_OF_AN_ACCOUNT = 20
# The usual level takes more than twice as long, for a file that is a quarter smaller.
_ZIP_LEVEL = 2


@dataclass(frozen=True)
class DownloadJob(StudyJob):
    """Exports one table or the workbook, or the trials as ATIF or everything as a ZIP file."""

    name: str
    selection: Selection

    kind = jobs.DOWNLOAD
    # With two, a small file need not wait for a large one.
    at_once = 2

    @property
    def total(self) -> int:
        return 0

    @property
    def subject(self) -> str:
        return json.dumps([self.name, self.selection.model_dump(mode="json")])

    def replaces(self, earlier: list[jobs.JobRow], who: str) -> list[jobs.JobRow]:
        """The account's download of the same file with the same filters, and its oldest past the limit."""
        same = [row for row in earlier if row.who == who and row.subject == self.subject]
        others = [row for row in earlier if row.who == who and row.subject != self.subject]
        ended = [row for row in others if row.outcome]
        room = MOST_OF_AN_ACCOUNT - 1 - (len(others) - len(ended))
        if room < 0:
            raise JobUnderWay(
                f"You have {MOST_OF_AN_ACCOUNT} downloads of this study under way. Wait until one is ready."
            )
        return same + ended[room:]

    def run(self, context: JobContext) -> JobResult:
        is_whole, is_atif = self.name == EVERYTHING, self.name == ATIF_ZIP
        is_zip, is_workbook = is_whole or is_atif, self.name == WORKBOOK
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            with open_installation(Config(), with_services=False) as installation:
                wanted = [name for name in CSV_FILES if is_whole or is_workbook or name == self.name]
                progress = watched_progress(context)
                export_study(
                    installation,
                    self.slug,
                    folder,
                    self.selection,
                    wanted,
                    progress,
                    tables_only=not is_whole,
                    with_atif=is_atif,
                    with_workbook=is_workbook,
                )
            if is_zip:
                # Only a whole export has a manifest, which takes this mark away.
                (folder / UNFINISHED).unlink(missing_ok=True)
                _pack(folder, self.name)
            with (folder / self.name).open("rb") as file:
                return JobResult(size=hand_over(context, file, is_compressed=is_zip or is_workbook))


def asked_for(job: jobs.JobRow) -> tuple[str, Selection]:
    """The name of a download's file, and whose data it holds."""
    name, selection = json.loads(str(job.subject))
    return name, Selection.model_validate(selection)


def _pack(folder: Path, name: str) -> None:
    """Moves the folder's files into a ZIP file in it."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    with zipfile.ZipFile(folder / name, "w", zipfile.ZIP_DEFLATED, compresslevel=_ZIP_LEVEL) as archive:
        for path in paths:
            require_room(folder)
            # Media are compressed already.
            method = zipfile.ZIP_STORED if path.parent == folder / EXPORT_FOLDER else zipfile.ZIP_DEFLATED
            archive.write(path, path.relative_to(folder), method)
            path.unlink()
