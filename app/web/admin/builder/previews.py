"""The preview beside the builder's forms: a participant's page, from the draft or from an unsaved form."""

from collections.abc import Callable
from datetime import timedelta
from urllib.parse import parse_qsl

from flask import Blueprint, make_response, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.study.definition import Study
from app.usecases.authoring.drafts import draft_of
from app.usecases.participation.enrol import start_preview
from app.usecases.previews.audience import cell_labels
from app.usecases.previews.spots import after_edit
from app.web.admin.builder.preview_pane import Choices, pane_for
from app.web.admin.forms import AdminForm, TextField
from app.web.http import framing
from app.web.http.context import installation
from app.web.participant.redirects import to_page

blueprint = Blueprint("previews", __name__, url_prefix="/studies/<slug>/preview")
blueprint.add_app_template_global(cell_labels)
# The value of `do` with which the pane's script sends a form. Nothing is saved.
BUTTON = "preview"
# Before a section's `preview`, it says that the saved draft has something else in that place, or nothing.
NEW = "new:"
# Not in the session: a pane's late reply would put back a session that the page around it has since changed.
_CELL_COOKIE = "planlab-cell"


class StartForm(AdminForm):
    cell = TextField()
    at = TextField()
    level = TextField()


@blueprint.get("/pane")
def pane(slug: str) -> ResponseReturnValue:
    """The saved draft. No other page may be framed."""
    framing.allow_from_this_site()
    return _reply(slug, draft_of(installation(), slug), Choices.read(request.args), is_saved=True)


@blueprint.post("")
def start(slug: str) -> ResponseReturnValue:
    form = StartForm()
    token = start_preview(installation(), slug, form.cell.data, form.at.data, form.level.data)
    return to_page(token)


def of_unsaved(
    slug: str, draft: Study, at: str | None, edit: Callable[[Study], Study]
) -> ResponseReturnValue:
    """The pane for the study as `edit` would leave it. `at` is the section's `preview`."""
    try:
        edited = edit(draft)
    except Refused:
        return "", 204
    chosen = Choices.read(dict(parse_qsl(request.form.get("preview", ""))))
    key = chosen.at or (at or "").removeprefix(NEW)
    chosen = chosen._replace(at=after_edit(key, draft, edited), cell=_same_cell(chosen.cell, draft, edited))
    return _reply(slug, edited, chosen, is_saved=edited.model_dump_json() == draft.model_dump_json())


def _same_cell(cell: str, before: Study, after: Study) -> str:
    """A renamed level gives its cells other codes, but leaves them in their places."""
    if cell in after.cells or len(before.cells) != len(after.cells):
        return cell
    return dict(zip(before.cells, after.cells, strict=True)).get(cell, cell)


def _reply(slug: str, study: Study, chosen: Choices, is_saved: bool) -> ResponseReturnValue:
    if chosen.cell not in study.cells:
        chosen = chosen._replace(cell=request.cookies.get(_CELL_COOKIE, ""))
    shown = pane_for(installation().worlds, study, chosen)
    response = make_response(render_template("admin/design/preview_pane.html", pane=shown, is_saved=is_saved))
    response.set_cookie(
        _CELL_COOKIE,
        shown.cell,
        timedelta(days=30),
        path=url_for("admin.studies.show", slug=slug),
        secure=request.is_secure,
        httponly=True,
        samesite="Lax",
    )
    return response
