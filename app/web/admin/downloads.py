"""Downloads of a study's export: one table, or everything as a ZIP file."""

import shutil
import tempfile
import zipfile
from pathlib import Path

from flask import Blueprint, Response, abort, render_template, request, send_file

from app.export.files import CSV_FILES
from app.usecases.export import export_study
from app.usecases.overview import overview
from app.web.admin.access import also
from app.web.context import lab

blueprint = Blueprint("downloads", __name__)
EVERYTHING = "export.zip"


@blueprint.get("/studies/<slug>/data")
@also("analyst")
def index(slug: str) -> str:
    return render_template("admin/data.html", files=CSV_FILES, bots=overview(lab(), slug, "bot").count_of())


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
                lab(), slug, folder, CSV_FILES if name == EVERYTHING else [name], "bots" in request.args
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
