"""The replies that admin views share: downloads, and a redirect with a message."""

from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

from flask import Response, flash, redirect, url_for
from flask.typing import ResponseReturnValue

from app.storage.queries.jobs import JobRow
from app.table_files import csv_text
from app.usecases.jobs import files
from app.web.http.context import installation

_MEDIA_TYPES = {
    ".csv": "text/csv",
    ".jsonl": "application/jsonl",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".yaml": "application/yaml",
    ".zip": "application/zip",
}


def download(name: str, content: str | Iterable[bytes]) -> Response:
    """Text or bytes as a file of this name."""
    return Response(
        content,
        mimetype=_MEDIA_TYPES[PurePath(name).suffix],
        headers={"Content-Disposition": f"attachment; filename={name}"},
    )


def download_table(name: str, header: Iterable[str], rows: Iterable[Iterable[object]]) -> Response:
    return download(name, csv_text(header, rows))


def download_file_of(job: JobRow, name: str) -> Response:
    """The file that a job has made."""
    response = download(name, files.content(installation(), job))
    # If the file is deleted on its way, its length shows that. Chromium heeds a length only beside an ETag.
    response.headers["Content-Length"] = str(job.size)
    response.set_etag(f"{job.id}-{job.started_at.timestamp()}")
    response.last_modified = job.started_at
    return response


def redirect_with(message: str, endpoint: str, **values: Any) -> ResponseReturnValue:
    """Goes to a page, which shows the message once."""
    flash(message)
    return redirect(url_for(endpoint, **values), 303)


def redirect_refused(reason: str, endpoint: str, **values: Any) -> ResponseReturnValue:
    """Goes to a page, which says once why something was not done."""
    flash(reason, "refused")
    return redirect(url_for(endpoint, **values), 303)
