"""Downloads of a study's export: one table, all of them as a workbook, or everything as a ZIP file."""

from datetime import date

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from app.domain.base import Refused
from app.domain.participation.events import STATUSES
from app.export.editable import WORKBOOK
from app.export.files import CSV_FILES
from app.export.selection import Selection
from app.usecases.fieldwork.overview import overview
from app.usecases.results import downloads
from app.usecases.results.download_job import EVERYTHING
from app.usecases.results.downloads import Download
from app.usecases.results.export import ATIF_ZIP, files_on_offer, files_with_answers
from app.web.admin.access import account_name, also_open_to
from app.web.admin.forms import AdminForm, CheckboxesField, FlagField, TextField
from app.web.admin.replies import download_file_of
from app.web.http.context import installation

blueprint = Blueprint("downloads", __name__, url_prefix="/studies/<slug>")


class SelectionForm(AdminForm):
    """The Data page posts it, and a script puts it in the address."""

    class Meta:
        def wrap_formdata(self, form: AdminForm, formdata: object) -> MultiDict[str, str]:
            return request.form if form.is_submitted() else request.args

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


@blueprint.get("/data")
@also_open_to("analyst")
def index(slug: str) -> ResponseReturnValue:
    """The Data page."""
    if name := request.args.get("file"):
        return _send(slug, downloads.wait_for(installation(), slug, _start(slug, name)))
    return render_template(
        "admin/data.html",
        files=files_on_offer(installation(), slug),
        main_files=files_with_answers(installation(), slug),
        bots=overview(installation(), slug, "bot").started,
        statuses=STATUSES,
        downloads=downloads.of_account(installation(), slug, account_name()),
    )


@blueprint.post("/data")
@also_open_to("analyst")
def start(slug: str) -> ResponseReturnValue:
    number = _start(slug, request.form["file"])
    return redirect(url_for(".show", slug=slug, number=number, save=1), 303)


@blueprint.get("/downloads/<int:number>")
@also_open_to("analyst")
def show(slug: str, number: int) -> str:
    """A download's progress. With `save`, the browser fetches the file as soon as it is whole."""
    download = downloads.find(installation(), slug, number)
    return render_template("admin/download.html", download=download, saves="save" in request.args)


@blueprint.get("/downloads/<int:number>/file")
@also_open_to("analyst")
def kept_file(slug: str, number: int) -> ResponseReturnValue:
    download = downloads.find(installation(), slug, number)
    if not download or not download.is_ready:
        return redirect(url_for(".show", slug=slug, number=number), 303)
    return _send(slug, download)


@blueprint.get("/data/<name>")
@also_open_to("analyst")
def file(slug: str, name: str) -> Response:
    """For scripts: makes the file anew, and answers once it is whole."""
    return _send(slug, downloads.wait_for(installation(), slug, _start(slug, name)))


def _start(slug: str, name: str) -> int:
    if name not in (EVERYTHING, WORKBOOK, ATIF_ZIP) and name not in CSV_FILES:
        abort(404)
    return downloads.start(installation(), slug, account_name(), name, SelectionForm().selection())


def _send(slug: str, download: Download) -> Response:
    name = download.name if download.name in CSV_FILES else f"{slug}-{download.name}"
    return download_file_of(download.job, name)


def _day(text: str) -> date | None:
    if not text:
        return None
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise Refused(f"“{text}” is not a day. Write it like 2025-09-22.") from None
