"""What admin views share: small forms that keep what was typed, uploads, downloads and redirects."""

import csv
import io
from collections.abc import Iterable
from typing import Any

from flask import Response, flash, redirect, request, url_for
from werkzeug.wrappers import Response as AnyResponse

from app.domain.base import Refused
from app.domain.tables.formatting import cell
from app.domain.tables.rows import Table
from app.table_files import read_table
from app.usecases.authoring.documents import MAX_BYTES
from app.web.fields import Control, Field


def typed(name: str) -> str:
    return request.form.get(name, "").replace("\r\n", "\n")


def kept(
    name: str, label: str, control: Control, refusal: Refused | None, default: str = "", **more: Any
) -> Field:
    """A field that holds what was sent, and its fault if it has one."""
    value = typed(name) if name in request.form else default
    return Field(name, label, control, value, refusal.fields.get(name, "") if refusal else "", **more)


def status(refusal: Refused | None) -> int:
    return 422 if refusal else 200


def upload(limit: int = MAX_BYTES) -> tuple[str, bytes] | None:
    """One byte past the limit is enough to refuse a file."""
    file = request.files.get("file")
    if not file or not file.filename:
        return None
    file.seek(0)
    return file.filename, file.read(limit + 1)


def as_table(name: str, content: bytes | str, limit: int = MAX_BYTES) -> Table:
    """What was uploaded, or pasted."""
    if isinstance(content, bytes):
        return read_table(name, io.BytesIO(content), limit)
    if len(content) > limit:
        raise Refused(f"{name} is larger than {limit:,} bytes.")
    return content


def download(name: str, text: str) -> Response:
    kind = {"csv": "text/csv", "jsonl": "application/jsonl"}.get(name.rpartition(".")[2], "application/yaml")
    return Response(text, mimetype=kind, headers={"Content-Disposition": f"attachment; filename={name}"})


def download_table(name: str, rows: Iterable[Iterable[object]]) -> Response:
    text = io.StringIO()
    csv.writer(text).writerows(map(cell, row) for row in rows)
    return download(name, f"\ufeff{text.getvalue()}")


def done(message: str, endpoint: str, **values: Any) -> AnyResponse:
    flash(message)
    return redirect(url_for(endpoint, **values), 303)
