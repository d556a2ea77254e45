"""Undo and Redo, and the pages of the draft's history."""

import re

from flask import Blueprint, Response, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug.wrappers import Response as BaseResponse

from app.domain.media.formats import MEGABYTE
from app.usecases.authoring.history import forgetting, going_back, keeping
from app.usecases.authoring.history.going_back import Done, Stale
from app.usecases.authoring.history.timeline import Timeline, timeline_of
from app.web.admin.access import account_name
from app.web.admin.confirming import ask_first, is_confirmed
from app.web.admin.forms import AdminForm, RowIdField, TextField
from app.web.admin.replies import redirect_refused, redirect_with
from app.web.http.context import installation

blueprint = Blueprint("history", __name__, url_prefix="/studies/<slug>/history")
_MOST_DIFFERENCES_SHOWN = 100
_STILL_IN_BACKUPS = "Earlier backups and downloads keep what they have."
# In the session, from Undo or Redo until the next page: the study whose draft has just moved.
_MOVED = "moved"


class StepForm(AdminForm):
    """`change` is the one that the button named, and `back` the address of the page that it was on."""

    change = RowIdField()
    back = TextField()


class SeenForm(AdminForm):
    """`seen` is the state that the draft was in when the page was drawn."""

    seen = RowIdField()


def register(admin: Blueprint) -> None:
    admin.after_request(_leave_a_page_that_is_gone)


@blueprint.app_template_global()
def draft_timeline(slug: str) -> Timeline:
    return timeline_of(installation(), slug)


@blueprint.get("")
def page(slug: str) -> str:
    return render_template(
        "admin/design/history.html",
        timeline=draft_timeline(slug),
        files=forgetting.kept_files(installation(), slug),
        most_changes=keeping.MAX_CHANGES,
        draft_megabytes=keeping.MAX_DRAFT_BYTES // MEGABYTE,
        file_megabytes=keeping.MAX_FILE_BYTES // MEGABYTE,
    )


@blueprint.get("/<int:number>")
def change(slug: str, number: int) -> str:
    comparison = going_back.compare(installation(), slug, number)
    return render_template("admin/design/change.html", comparison=comparison, most=_MOST_DIFFERENCES_SHOWN)


@blueprint.post("/undo")
def undo(slug: str) -> ResponseReturnValue:
    form = StepForm()
    try:
        _tell("Undone: ", going_back.undo(installation(), slug, account_name(), form.change.data))
    except Stale as stale:
        flash(str(stale), "refused")
    return _back_to(slug, form.back.data)


@blueprint.post("/redo")
def redo(slug: str) -> ResponseReturnValue:
    form = StepForm()
    try:
        _tell("Redone: ", going_back.redo(installation(), slug, account_name(), form.change.data))
    except Stale as stale:
        flash(str(stale), "refused")
    return _back_to(slug, form.back.data)


@blueprint.post("/<int:number>/restore")
def restore(slug: str, number: int) -> ResponseReturnValue:
    try:
        _tell("", going_back.restore(installation(), slug, account_name(), number, SeenForm().seen.data))
    except Stale as stale:
        return redirect_refused(str(stale), ".page", slug=slug)
    return redirect(url_for(".page", slug=slug), 303)


@blueprint.post("/files/<int:number>/delete")
def delete_file(slug: str, number: int) -> ResponseReturnValue:
    try:
        name = forgetting.kept_file(installation(), slug, number).name
        if not is_confirmed():
            consequences = [
                "Undo can then no longer bring this file back. An earlier draft that had it is restored"
                " without it.",
                f"This cannot be undone. {_STILL_IN_BACKUPS}",
            ]
            back = url_for(".page", slug=slug)
            return ask_first(f"Delete {name} for good?", consequences, "Delete the file", back)
        is_gone = forgetting.delete_file(installation(), slug, account_name(), number)
    except Stale as stale:
        return redirect_refused(str(stale), ".page", slug=slug)
    if is_gone:
        return redirect_with(f"{name} is deleted for good.", ".page", slug=slug)
    flash(
        f"This study no longer has {name}. The same file is still stored for another study, or for an"
        " upload that is under way.",
        "calm",
    )
    return redirect(url_for(".page", slug=slug), 303)


@blueprint.post("/clear")
def clear(slug: str) -> ResponseReturnValue:
    if not is_confirmed():
        consequences = [
            "Every earlier state of the draft is deleted, with the files that only those states have."
            " The draft, the versions and participants' data stay as they are.",
            "Whenever someone tried the draft or bots rehearsed it, a copy was made, with its files."
            " Those copies stay until the study is deleted.",
            f"This cannot be undone. {_STILL_IN_BACKUPS}",
        ]
        back = url_for(".page", slug=slug)
        return ask_first("Clear the draft's history?", consequences, "Clear the history", back)
    try:
        forgetting.clear_history(installation(), slug, account_name(), SeenForm().seen.data)
    except Stale as stale:
        return redirect_refused(str(stale), ".page", slug=slug)
    return redirect_with("The history is cleared.", ".page", slug=slug)


def _tell(opening: str, done: Done) -> None:
    # A message travels in a cookie, which has little room.
    flash(f"{opening}{done.what[:300]}.")
    if done.lacking:
        more = f" and {len(done.lacking) - 1} more" if len(done.lacking) > 1 else ""
        flash(f"The draft is without what was deleted for good: {done.lacking[0][:100]}{more}.", "calm")


def _back_to(slug: str, address: str) -> ResponseReturnValue:
    """Goes to that page, if it is one of this study's."""
    of_this_study = re.escape(url_for("admin.studies.show", slug=slug)) + "/[!-~]*"
    if not re.fullmatch(of_this_study, address):
        return redirect(url_for(".page", slug=slug), 303)
    session[_MOVED] = slug
    return redirect(address, 303)


def _leave_a_page_that_is_gone(response: Response) -> BaseResponse:
    """Undo can take away the very task or questionnaire on whose page it was pressed."""
    if _MOVED not in session or not request.view_args or response.status_code in (302, 303):
        return response
    slug = session.pop(_MOVED)
    if request.method == "GET" and response.status_code in (400, 404, 405):
        return redirect(url_for("admin.history.page", slug=slug), 303)
    return response
