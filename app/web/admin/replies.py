"""The replies that admin views share: downloads, and a redirect with a message."""

import io
from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

from flask import Response, flash, redirect, send_file, url_for
from flask.typing import ResponseReturnValue

from app.table_files import csv_text

_MEDIA_TYPES = {".csv": "text/csv", ".jsonl": "application/jsonl", ".yaml": "application/yaml"}


def download(name: str, text: str) -> Response:
    """Text as a file of this name."""
    return Response(
        text,
        mimetype=_MEDIA_TYPES[PurePath(name).suffix],
        headers={"Content-Disposition": f"attachment; filename={name}"},
    )


def download_table(name: str, header: Iterable[str], rows: Iterable[Iterable[object]]) -> Response:
    return download(name, csv_text(header, rows))


def download_archive(name: str, archive: bytes) -> Response:
    return send_file(io.BytesIO(archive), as_attachment=True, download_name=name)


def redirect_with(message: str, endpoint: str, **values: Any) -> ResponseReturnValue:
    """Goes to a page, which shows the message once."""
    flash(message)
    return redirect(url_for(endpoint, **values), 303)
