"""Adding a page at any place: the choice of its kind, and then its form."""

from dataclasses import replace

from flask import Blueprint, abort, render_template, url_for
from flask.typing import ResponseReturnValue

from app.domain.study.definition import Study
from app.usecases.authoring import arranging
from app.usecases.authoring.arranging import Place, nearest_place, number_of
from app.usecases.authoring.drafts import data_of, draft_of
from app.web.admin.builder.editing import edit_section
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.values import JsonObject, as_list, as_object
from app.web.admin.builder.pages.form import listed_pages, location_of, new_page_section
from app.web.admin.builder.pages.in_words import page_name
from app.web.admin.builder.pages.kinds import KINDS, why_not
from app.web.admin.builder.pages.own_copies import unused_questionnaires
from app.web.admin.builder.pages.places import (
    overview_address,
    page_numbered,
    pages_in,
    pages_seen,
    read_place,
)
from app.web.admin.builder.sections.questionnaire import new_questionnaire_section
from app.web.http.context import installation

blueprint = Blueprint("new_page", __name__, url_prefix="/new-page/<number>")


@blueprint.get("")
def choose(slug: str, number: str) -> str:
    draft = draft_of(installation(), slug)
    place = nearest_place(data_of(draft), read_place(number))
    return render_template(
        "admin/design/pages/choose.html",
        tab="pages",
        number=number_of(place),
        where=_where(draft, place),
        kinds=[(name, kind, why_not(draft, name, place)) for name, kind in KINDS.items()],
        questionnaires=unused_questionnaires(draft),
        seen=pages_seen(draft),
    )


@blueprint.route("/<kind>", methods=["GET", "POST"])
def form(slug: str, number: str, kind: str) -> ResponseReturnValue:
    if kind not in KINDS:
        abort(404)

    def build(study: Study) -> Section:
        place = nearest_place(data_of(study), read_place(number))
        if kind == "questionnaire":
            return _new_questionnaire(study, place)
        return new_page_section(study, kind, place)

    return edit_section(slug, build, tab="pages", then=_after_adding(slug, number, kind))


def _where(study: Study, place: Place) -> str:
    holder = page_numbered(study, number_of(place[:-1]))
    inside = f", inside the {holder.page.kind}" if holder else ""
    if place[-1] == 1:
        return f"It comes first{inside or ', right after consent'}."
    return f"It comes after “{page_name(pages_in(study, place[:-1])[place[-1] - 2].page)}”{inside}."


def _new_questionnaire(study: Study, place: Place) -> Section:
    """The usual form, whose page goes to this place rather than to the end."""
    section = new_questionnaire_section(len(study.pages), study)

    def store(data: JsonObject, edited: JsonObject) -> None:
        section.apply(data, edited)
        arranging.insert(data, place, as_object(as_list(data["pages"]).pop()))

    return replace(
        section,
        intro=_where(study, place),
        value=section.value | {"among": listed_pages(study)},
        location=(*location_of(place), "questionnaire"),
        store=store,
        preview=f"new:page:{number_of(place)}",
    )


def _after_adding(slug: str, number: str, kind: str) -> str:
    """A page that has nothing to show yet leads to where that is added."""
    draft = draft_of(installation(), slug)
    if kind == "tasks" and not draft.tasks:
        return url_for("admin.design.section", slug=slug, name="tasks")
    if kind == "stimuli" and not draft.stimuli:
        return url_for("admin.stimuli.list.page", slug=slug)
    if kind == "questions" and not draft.questions:
        return url_for("admin.texts.bank", slug=slug)
    # A new block or group takes in pages that stood before it, so its number is not known yet.
    return overview_address(slug, "" if kind in ("block", "group") else number)
