"""The page that gives a study's pre-registration draft, and the printable copy of its pages."""

import io

from flask import Blueprint, abort, render_template, request, send_file
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.study.labels import cell_label
from app.usecases.materials.edition import stored_edition, stored_editions
from app.usecases.materials.pages import MOST_OTHER_PAGES, MOST_TASKS, Excerpt
from app.web.admin.forms import AdminForm, SelectField, TextField
from app.web.http.context import installation
from app.web.materials.files import PAGES, PREREGISTRATION, MaterialsJob, made_apart

blueprint = Blueprint("materials", __name__, url_prefix="/studies/<slug>/materials")
_MEDIA_TYPES = {PAGES: "text/html", PREREGISTRATION: "text/markdown"}
_DRAFT = "draft"


class MaterialsForm(AdminForm):
    version = TextField()
    cell = SelectField("Only this cell", required=False)
    first = TextField("Only the first so many tasks, stimuli and questions", required=False)

    def job(self, slug: str, name: str) -> MaterialsJob:
        version, first = self.version.data, self.first.data.strip()
        if version != _DRAFT and not _is_count(version):
            raise Refused.at("version", "Choose a version.")
        if first and not _is_count(first):
            raise Refused.at("first", "Give a whole number from 1, or leave this empty.")
        excerpt = Excerpt((self.cell.data,) if self.cell.data else (), int(first) if first else None)
        return MaterialsJob(slug, name, None if version == _DRAFT else int(version), excerpt)


def _is_count(text: str) -> bool:
    return text.isascii() and text.isdigit() and len(text) < 10 and int(text) > 0


@blueprint.route("", methods=["GET", "POST"])
def index(slug: str) -> ResponseReturnValue:
    form, editions = MaterialsForm(), stored_editions(installation(), slug)
    if form.validate_on_submit():
        name = request.form.get("file", "")
        if name not in _MEDIA_TYPES:
            abort(400)
        try:
            file = io.BytesIO(made_apart(installation(), form.job(slug, name)).encode())
            return send_file(file, _MEDIA_TYPES[name], as_attachment=True, download_name=name)
        except Refused as refusal:
            form.refuse(refusal)
    study = stored_edition(installation(), slug).study
    form.cell.options = [(cell, cell_label(study.factors, levels)) for cell, levels in study.cells.items()]
    page = render_template(
        "admin/materials.html",
        form=form,
        editions=editions,
        most_tasks=MOST_TASKS,
        most_pages=MOST_OTHER_PAGES,
    )
    return page, form.http_status
