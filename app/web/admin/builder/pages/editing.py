"""The address of one page's form. What was typed follows its page, should that have moved meanwhile."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from app.domain.participation.pages.questionnaire import QuestionnairePage
from app.domain.participation.pages.stimuli import StimuliPage
from app.domain.participation.pages.trials import PracticePage, TasksPage
from app.domain.study.definition import Study
from app.domain.study.outline import PlacedPage
from app.usecases.authoring.arranging import nearest_place
from app.usecases.authoring.drafts import data_of, draft_of, fingerprint
from app.web.admin.builder.editing import Link, edit_section
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.pages.form import new_page_section, page_section, page_value
from app.web.admin.builder.pages.kinds import KINDS
from app.web.admin.builder.pages.places import find_page, overview_address, page_numbered, read_place
from app.web.http.context import installation

blueprint = Blueprint("page", __name__)


@blueprint.get("/pages")
def index(slug: str) -> ResponseReturnValue:
    return redirect(url_for("admin.design.section", slug=slug, _anchor="pages"), 303)


@blueprint.route("/page/<number>", methods=["GET", "POST"])
def form(slug: str, number: str) -> ResponseReturnValue:
    place = read_place(number)
    draft = draft_of(installation(), slug)
    # The kind of page that the form was opened for, and the kinds of all pages at that time.
    kind, _, shape = request.form.get("opened", "").partition(":")
    if kind not in KINDS:
        kind, shape = find_page(draft, number).page.kind, _shape(draft)

    def build(study: Study) -> Section:
        if placed := _page_meant(study, number, kind, shape):
            return page_section(study, placed)
        # Its page is gone. Saving is refused once, and then adds what was typed as a new page.
        return new_page_section(study, kind, nearest_place(data_of(study), place))

    placed = _page_meant(draft, number, kind, shape)
    return edit_section(
        slug,
        build,
        tab="pages",
        then=overview_address(slug, placed.number if placed else number),
        links=_links(slug, placed) if placed else [],
        hidden={"opened": f"{kind}:{shape}"},
    )


def _shape(study: Study) -> str:
    return fingerprint([(placed.number, placed.page.kind) for placed in study.outline])


def _page_meant(study: Study, number: str, kind: str, shape: str) -> PlacedPage | None:
    """The page that is as the form first showed it, or else the one at its number, if none has moved."""
    at_number = page_numbered(study, number)
    if seen := request.form.get("seen"):
        for placed in (at_number, *study.outline):
            if placed and placed.page.kind == kind and fingerprint(page_value(study, placed)) == seen:
                return placed
    return at_number if shape == _shape(study) else None


def _links(slug: str, placed: PlacedPage) -> list[Link]:
    """To the forms of what the page shows."""
    page, links = placed.page, []
    if isinstance(page, TasksPage):
        links.append(Link("Choose the tasks", url_for("admin.design.section", slug=slug, name="tasks")))
    if isinstance(page, PracticePage):
        links.append(Link("Edit the task", url_for("admin.design.task", slug=slug, name=page.task.id)))
    if isinstance(page, StimuliPage):
        links.append(Link("Edit the stimuli", url_for("admin.stimuli.list.page", slug=slug)))
    if isinstance(page, QuestionnairePage | StimuliPage) and page.questionnaire:
        address = url_for("admin.design.questionnaire", slug=slug, name=page.questionnaire.id)
        links.append(Link("Edit the questions", address))
    return links
