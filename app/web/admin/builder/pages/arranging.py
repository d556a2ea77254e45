"""The buttons that move, duplicate and remove a page, or add a built-in questionnaire."""

from collections.abc import Callable
from functools import partial

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.study.definition import Study
from app.usecases.authoring import arranging, task_pages
from app.usecases.authoring.arranging import Place, nearest_place, number_of
from app.usecases.authoring.documents import Faulty
from app.usecases.authoring.drafts import data_of, draft_of, revise, study_from_form
from app.usecases.authoring.page_data import Data
from app.web.admin.access import account_name
from app.web.admin.builder import saving
from app.web.admin.builder.overview.page import show_overview
from app.web.admin.builder.pages.in_words import page_name
from app.web.admin.builder.pages.losses import losses
from app.web.admin.builder.pages.own_copies import built_in_questionnaires
from app.web.admin.builder.pages.places import find_page, pages_seen, read_place
from app.web.http.context import installation

blueprint = Blueprint("arrange", __name__)

_STALE = "The pages have changed since you looked, so nothing was done. Here they are as they stand now."
_WOULD_BREAK = "Nothing was changed, since the study would no longer hold together."


class _Stale(Refused):
    """A button was pressed on a page that showed the pages as they no longer are."""


@blueprint.post("/arrange")
def press(slug: str) -> ResponseReturnValue:
    """A button's value is a verb, a page's number, and what else the verb needs, as in `move:3:2.1`."""
    verb, number, more, *_ = [*request.form.get("do", "").split(":"), "", ""]
    place = read_place(number)
    draft = draft_of(installation(), slug)
    try:
        _check_seen(draft)
        marked = _carry_out(slug, draft, verb, place, more)
    except _Stale as stale:
        return show_overview(slug, [str(stale)]), 409
    except Faulty as faulty:
        return show_overview(slug, [_WOULD_BREAK], saving.placed(faulty.faults, faulty.data)), 422
    except Refused as refusal:
        return show_overview(slug, [str(refusal)]), 422
    # The cursor stays on the arrow, so that pressing again moves the page on.
    arrow = verb if verb in ("up", "down") else None
    cell = request.args.get("cell")
    return redirect(url_for("admin.design.section", slug=slug, marked=marked, arrow=arrow, cell=cell), 303)


@blueprint.get("/page/<number>/remove")
def remove(slug: str, number: str) -> str:
    """Says what would go."""
    draft = draft_of(installation(), slug)
    placed = find_page(draft, number)
    return render_template(
        "admin/design/pages/remove.html",
        tab="pages",
        study=draft,
        placed=placed,
        name=page_name(placed.page),
        losses=list(dict.fromkeys(losses(draft, placed))),
        seen=pages_seen(draft),
    )


def _check_seen(study: Study) -> None:
    if request.form.get("seen") != pages_seen(study):
        raise _Stale(_STALE)


def _carry_out(slug: str, draft: Study, verb: str, place: Place, more: str) -> str | None:
    """Gives the number that the page then has, if it is still there."""
    if verb == "add" and more in built_in_questionnaires():
        place = nearest_place(data_of(draft), place)
        page = {"kind": "questionnaire", "questionnaire": more}
        name = f"“{built_in_questionnaires()[more].title}”"
        _change(slug, f"Added the page {name}", lambda data: arranging.insert(data, place, dict(page)))
        flash(f"{name} is added.")
        return number_of(place)
    placed = find_page(draft, number_of(place))
    name = f"“{page_name(placed.page)}”"
    if verb in ("up", "down", "move"):
        to = nearest_place(data_of(draft), read_place(more))
        if task_pages.moves_with_others(draft, placed, to):
            move_all = partial(task_pages.move_all, draft, placed=placed, to=to)
            number = _change(slug, "Moved the pages of tasks", move_all)
            flash(
                "All pages of tasks have moved, since they are all in a block or none is. Check their counts."
            )
            return number
        return _change(slug, f"Moved the page {name}", lambda data: arranging.move(data, place, to))
    if verb == "duplicate":
        copy = _change(slug, f"Duplicated the page {name}", lambda data: arranging.duplicate(data, place))
        flash(f"Page {copy} is a copy of {name}.")
        return copy
    if verb == "remove":
        _change(slug, f"Removed the page {name}", lambda data: arranging.remove(data, place))
        flash(f"{name} is removed.")
    elif verb == "dissolve" and placed.page.inner_pages:
        _change(slug, f"Removed a {placed.page.kind}", lambda data: arranging.dissolve(data, place))
        flash(f"The {placed.page.kind} is removed. Its pages are still there.")
    else:
        abort(400)
    return None


def _change(slug: str, what: str, edit: Callable[[Data], Place | None]) -> str | None:
    """Saves an edit of the draft's data. Gives the number of the place that the edit gave."""
    place: Place | None = None

    def change(study: Study) -> Study:
        nonlocal place
        _check_seen(study)
        data = data_of(study)
        place = edit(data)
        return study_from_form(installation(), data)

    revise(installation(), slug, account_name(), what, change)
    return number_of(place) if place else None
