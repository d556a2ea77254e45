"""The builder's page for media, the logo and the accent colour, and the study's ZIP file."""

import tempfile

from flask import Blueprint, Response, flash, render_template, request, send_file
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.media import formats
from app.domain.media.colours import shades_of
from app.domain.media.names import matching
from app.domain.media.references import markdown_for
from app.domain.study.definition import Study
from app.domain.study.media import missing_names
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.media import editing
from app.usecases.authoring.media.intake import Supplied
from app.usecases.authoring.media.zip_writing import write_zip
from app.web.admin.access import account_name, also_open_to
from app.web.admin.forms import AdminForm, SelectField, TextField
from app.web.admin.replies import redirect_with
from app.web.admin.uploads import chosen_files, supplied, takes_media
from app.web.http.context import installation

blueprint = Blueprint("media", __name__, url_prefix="/studies/<slug>/design")


class LookForm(AdminForm):
    logo = SelectField("Logo", description="At the top of every page, beside the title", required=False)
    accent = TextField("Accent colour", description="Of buttons and links, like #00695c", required=False)


@blueprint.route("/media", methods=["GET", "POST"])
@takes_media
def page(slug: str) -> ResponseReturnValue:
    if request.form.get("do") == "insert":
        return _upload_to_insert(slug)
    draft = draft_of(installation(), slug)
    logo = draft.logo and (matching(draft.logo, draft.media) or draft.logo)
    button = request.form.get("do")
    look = LookForm()
    if button != "look":
        look.process(logo=logo, accent=draft.accent)
    problems = []
    if request.method == "POST":
        try:
            return redirect_with(_carry_out(slug, button, look), ".page", slug=slug)
        except Refused as refusal:
            look.refuse(refusal)
            problems = [f"Nothing was saved. {refusal}"]
    files = editing.listed_files(installation(), draft)
    look.logo.options = [(file.name, file.name) for file in files if file.is_picture or file.name == logo]
    html = render_template(
        "admin/design/media.html",
        tab="media",
        study=draft,
        files=files,
        look=look,
        shades=shades_of(draft.accent) if draft.accent else None,
        problems=problems,
        formats=formats,
    )
    return html, look.http_status


@blueprint.get("/study.zip")
@also_open_to("analyst")
def study_zip(slug: str) -> Response:
    # The reply closes it.
    file = tempfile.TemporaryFile()  # noqa: SIM115
    try:
        write_zip(installation(), slug, file, request.args.get("version", type=int))
    except BaseException:
        file.close()
        raise
    size = file.tell()
    file.seek(0)
    response = send_file(file, "application/zip", as_attachment=True, download_name=f"{slug}.zip")
    response.content_length = size
    return response


def warn_of_missing(study: Study) -> None:
    """Has the next page say which files a study that was just uploaded lacks."""
    if missing := missing_names(study):
        more = f" and {len(missing) - 1} more" if len(missing) > 1 else ""
        flash(f"The study lacks {missing[0][:100]}{more}. Add it under Pictures and media.", "calm")


def _upload_to_insert(slug: str) -> ResponseReturnValue:
    """Answers the menu “Insert…” with what a text needs to show the file."""
    try:
        name = editing.add(installation(), slug, account_name(), _chosen()[0])
    except Refused as refusal:
        return {"refusal": str(refusal)}, 422
    return {"written": markdown_for(name)}


def _chosen() -> list[Supplied]:
    files = [supplied(file) for file in chosen_files("file")]
    if not files:
        raise Refused("Please choose a file first.")
    return files


def _carry_out(slug: str, button: str | None, look: LookForm) -> str:
    """Does what the button asks for, and says what that was."""
    who, name = account_name(), request.form.get("name", "")
    if button == "look":
        editing.set_look(installation(), slug, who, look.logo.data, look.accent.data)
        return "Saved to the draft."
    if button == "remove":
        editing.remove(installation(), slug, who, name)
        return f"Removed {name[:200]} from the draft. Undo brings it back, until you delete it under History."
    files = _chosen()
    if button == "replace":
        editing.replace(installation(), slug, who, name, files[0])
        return f"Saved {name} to the draft."
    replaced = editing.upload(installation(), slug, who, files)
    saved = "Saved 1 file to the draft." if len(files) == 1 else f"Saved {len(files)} files to the draft."
    if replaced:
        return f"{saved} Files of the same name were replaced: {len(replaced)}."
    return saved
