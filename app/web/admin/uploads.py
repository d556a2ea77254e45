"""The few admin pages that take media, and so take far larger requests than any other."""

import io
from collections.abc import Callable
from typing import TypeVar

from flask import current_app, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import FileStorage

from app.domain.media.formats import MEGABYTE
from app.usecases.authoring.media.intake import Supplied
from app.usecases.authoring.media.zip_reading import MAX_ZIP_BYTES

View = TypeVar("View", bound=Callable[..., object])
# The rest is for the form's other fields.
MAX_UPLOAD_BYTES = MAX_ZIP_BYTES + 5 * MEGABYTE
_VIEWS: set[object] = set()


def takes_media(view: View) -> View:
    _VIEWS.add(view)
    return view


def allow_for_media() -> ResponseReturnValue | None:
    """Raises the limit of a request to such a page, or refuses one that is past that too, unread."""
    is_for_media = current_app.view_functions[str(request.endpoint)] in _VIEWS
    if not is_for_media or request.mimetype != "multipart/form-data":
        return None
    request.max_content_length = MAX_UPLOAD_BYTES
    if (request.content_length or 0) <= MAX_UPLOAD_BYTES:
        return None
    message = f"One upload can have {MAX_ZIP_BYTES // MEGABYTE} MB. Nothing was saved."
    return render_template("error.html", title="That upload is too large", message=message, resend=None), 413


def chosen_files(field: str) -> list[FileStorage]:
    return [file for file in request.files.getlist(field) if file.filename]


def supplied(file: FileStorage) -> Supplied:
    size = file.stream.seek(0, io.SEEK_END)
    file.stream.seek(0)
    return Supplied(str(file.filename), size, file.stream.read)
