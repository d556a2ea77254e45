"""Downloads of a study's export: one table, or everything as a ZIP file."""

import shutil
import tempfile
import zipfile
from datetime import date
from pathlib import Path
from typing import Any

from flask import Blueprint, Response, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.participation.events import STATUSES
from app.export.files import CSV_FILES
from app.export.selection import Selection
from app.usecases.fieldwork.overview import overview
from app.usecases.results.export import export_study
from app.web.admin.access import also
from app.web.http.context import installation

blueprint = Blueprint("downloads", __name__)
EVERYTHING = "export.zip"
_OPTIONS = ("cell", "version", "status", "since", "until", "bots", "share")


@blueprint.get("/studies/<slug>/data")
@also("analyst")
def index(slug: str) -> ResponseReturnValue:
    if name := request.args.get("file"):
        chosen: dict[str, Any] = {key: values for key, values in request.args.lists() if key in _OPTIONS}
        return redirect(url_for(".file", slug=slug, name=name, **chosen))
    bots = overview(installation(), slug, "bot").count_of()
    return render_template("admin/data.html", files=CSV_FILES, bots=bots, statuses=STATUSES)


@blueprint.get("/studies/<slug>/data/<name>")
@also("analyst")
def file(slug: str, name: str) -> Response:
    if name != EVERYTHING and name not in CSV_FILES:
        abort(404)
    # The whole file exists before its first byte is sent, so a failed export cannot pass for a short one.
    download = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    try:
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            export_study(
                installation(), slug, folder, _selection(), CSV_FILES if name == EVERYTHING else [name]
            )
            if name == EVERYTHING:
                with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
                    for each in sorted(folder.iterdir()):
                        archive.write(each, each.name)
            else:
                with (folder / name).open("rb") as table:
                    shutil.copyfileobj(table, download)
    except BaseException:
        download.close()
        raise
    size = download.tell()
    download.seek(0)
    response = send_file(
        download, as_attachment=True, download_name=f"{slug}-{name}" if name == EVERYTHING else name
    )
    response.content_length = size
    return response


def _selection() -> Selection:
    def day(name: str) -> date | None:
        try:
            return date.fromisoformat(request.args[name]) if request.args.get(name) else None
        except ValueError:
            raise Refused(f"“{request.args[name]}” is not a day. Write it like 2025-09-22.") from None

    cells, versions, statuses = (tuple(request.args.getlist(name)) for name in ("cell", "version", "status"))
    return Selection(
        cells=cells,
        versions=versions,
        statuses=statuses,
        since=day("since"),
        until=day("until"),
        bots="bots" in request.args,
        share="share" in request.args,
    )
