"""Downloads of a study's export: one table, or everything as a ZIP file."""

import shutil
import tempfile
import zipfile
from datetime import date
from pathlib import Path
from typing import IO, Any

from flask import Blueprint, Response, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.participation.events import STATUSES
from app.export.files import CSV_FILES
from app.export.selection import Selection
from app.usecases.fieldwork.overview import overview
from app.usecases.results.export import export_study
from app.web.admin.access import also_open_to
from app.web.admin.forms import CheckboxesField, FlagField, QueryForm, TextField
from app.web.http.context import installation

blueprint = Blueprint("downloads", __name__)
EVERYTHING = "export.zip"


class SelectionForm(QueryForm):
    cell = CheckboxesField()
    version = CheckboxesField()
    status = CheckboxesField()
    since = TextField()
    until = TextField()
    bots = FlagField()
    share = FlagField()

    def selection(self) -> Selection:
        return Selection(
            cells=tuple(self.cell.data),
            versions=tuple(self.version.data),
            statuses=tuple(self.status.data),
            since=_day(self.since.data),
            until=_day(self.until.data),
            bots=self.bots.data,
            share=self.share.data,
        )


@blueprint.get("/studies/<slug>/data")
@also_open_to("analyst")
def index(slug: str) -> ResponseReturnValue:
    """The Data page. Its buttons come back here, and are sent on to the address of their file."""
    if name := request.args.get("file"):
        form = SelectionForm()
        filters: dict[str, Any] = {key: values for key, values in request.args.lists() if key in form}
        return redirect(url_for(".file", slug=slug, name=name, **filters))
    bots = overview(installation(), slug, "bot").count_of()
    return render_template("admin/data.html", files=CSV_FILES, bots=bots, statuses=STATUSES)


@blueprint.get("/studies/<slug>/data/<name>")
@also_open_to("analyst")
def file(slug: str, name: str) -> Response:
    if name != EVERYTHING and name not in CSV_FILES:
        abort(404)
    selection = SelectionForm().selection()
    # The whole file exists before its first byte is sent, so a failed export cannot pass for a short one.
    download = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    try:
        if name == EVERYTHING:
            _write_archive(slug, selection, download)
        else:
            _write_table(slug, selection, name, download)
    except BaseException:
        download.close()
        raise
    size = download.tell()
    download.seek(0)
    download_name = f"{slug}-{name}" if name == EVERYTHING else name
    response = send_file(download, as_attachment=True, download_name=download_name)
    response.content_length = size
    return response


def _write_archive(slug: str, selection: Selection, download: IO[bytes]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        export_study(installation(), slug, Path(folder), selection, CSV_FILES)
        with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
            for path in sorted(Path(folder).iterdir()):
                archive.write(path, path.name)


def _write_table(slug: str, selection: Selection, name: str, download: IO[bytes]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        export_study(installation(), slug, Path(folder), selection, [name])
        with Path(folder, name).open("rb") as table:
            shutil.copyfileobj(table, download)


def _day(text: str) -> date | None:
    if not text:
        return None
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise Refused(f"“{text}” is not a day. Write it like 2025-09-22.") from None
