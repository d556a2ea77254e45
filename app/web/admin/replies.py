"""What admin views share: small forms that keep what was typed, uploads, downloads and redirects."""

from typing import Any

from flask import Response, flash, redirect, request, url_for
from werkzeug.wrappers import Response as AnyResponse

from app.domain.base import Refused
from app.usecases.documents import MAX_BYTES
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


def upload() -> tuple[str, bytes] | None:
    """One byte past the limit is enough to refuse a file."""
    file = request.files.get("file")
    if not file or not file.filename:
        return None
    file.seek(0)
    return file.filename, file.read(MAX_BYTES + 1)


def download(name: str, text: str) -> Response:
    kind = "text/csv" if name.endswith(".csv") else "application/yaml"
    return Response(text, mimetype=kind, headers={"Content-Disposition": f"attachment; filename={name}"})


def done(message: str, endpoint: str, **values: Any) -> AnyResponse:
    flash(message)
    return redirect(url_for(endpoint, **values), 303)
