"""The ZIP file in which a job hands back a report with its tables and figures."""

import io
import zipfile
from pathlib import Path


def zip_folder(folder: Path) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(folder.rglob("*.*")):
            archive.write(file, file.relative_to(folder))
    return packed.getvalue()


def article_of(archive: bytes) -> str:
    """The body of the report, as HTML in which all text is escaped."""
    with zipfile.ZipFile(io.BytesIO(archive)) as files:
        page = files.read("report.html").decode()
    return page[page.index("<article") : page.rindex("</main>")]
