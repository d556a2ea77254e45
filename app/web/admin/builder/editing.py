"""Shows a section's form, carries out its buttons, and saves it to the draft."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.study.definition import Study
from app.usecases.authoring.documents import Faulty
from app.usecases.authoring.drafts import Conflict, data_of, draft_of, fingerprint, revise, study_from_form
from app.usecases.authoring.side_effects import side_effects
from app.web.admin.access import account_name
from app.web.admin.builder import previews
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.sheet import Sheet
from app.web.admin.builder.forms.values import JsonObject
from app.web.admin.builder.inserts import Inserts
from app.web.admin.builder.row_names import RowsChanged, check_rows, note_rows
from app.web.admin.builder.saving import SaveState
from app.web.admin.forms import AdminForm, TextField
from app.web.http.context import installation

BuildSection = Callable[[Study], Section]


class ControlsForm(AdminForm):
    """What a section's page sends besides the section's own fields."""

    do = TextField()
    seen = TextField()


class Link(NamedTuple):
    label: str
    address: str


def edit_section(
    slug: str,
    build: BuildSection,
    tab: str,
    *,
    then: str = "",
    links: Sequence[Link] = (),
    hidden: Mapping[str, str] | None = None,
) -> ResponseReturnValue:
    """Shows a section's form, after carrying out the button that was pressed, if any.

    A save leads to the address `then`, or else to the page of `tab`. `links` stand above the form, and
    `hidden` are fields that it sends back as they are.
    """
    draft = draft_of(installation(), slug)
    section = build(draft)
    controls = ControlsForm()
    if controls.is_submitted():
        sheet = Sheet.from_post(request.form)
        state = SaveState(controls.seen.data)
    else:
        sheet = section.filled_sheet()
        note_rows(section, sheet)
        state = SaveState(fingerprint(section.value))

    button = controls.do.data
    if button == previews.BUTTON:
        return previews.of_unsaved(slug, draft, section.preview, partial(edited_study, build, sheet))
    try:
        if button == "save":
            _save(slug, build, sheet, section.title, state.seen)
            flash(" ".join(["Saved to the draft.", *sheet.notes]))
            return redirect(then or url_for("admin.design.section", slug=slug, name=tab), 303)
        if button in section.buttons:
            section.buttons[button](sheet)
        elif ":" in button:
            sheet.press_row_button(button)
    except Conflict as conflict:
        state = SaveState.after_conflict(conflict)
    except RowsChanged as refusal:
        state = SaveState(state.seen, [str(refusal)], http_status=409)
        links = [Link("Open the form as it is now", request.full_path.rstrip("?")), *links]
    except Faulty as faulty:
        state = state.after_faults(section, sheet, faulty)
    except Refused as refusal:
        state = SaveState(state.seen, [str(refusal)], http_status=422)

    form = section.view(sheet)
    inserts = Inserts.of(draft, section, sheet)
    page = render_template(
        section.template,
        tab=tab,
        study=draft,
        section=section,
        form=inserts.offered_in(form),
        inserts=inserts,
        focus=sheet.focus,
        state=state,
        links=links,
        hidden=hidden or {},
        **section.context(),
    )
    return page, state.http_status


def edited_study(build: BuildSection, sheet: Sheet, study: Study) -> Study:
    """The study as a form would leave it. Raises `Faulty` if it could not be saved."""
    # The draft may have changed since the page was built, so the section is built again.
    section = build(study)
    check_rows(section, sheet)
    edited = section.read(sheet)
    if sheet.errors:
        raise Faulty("", {})
    data = data_of(study)
    section.apply(data, edited)
    if section.carry_names:
        section.carry_names(data, sheet)
    changed = study_from_form(installation(), data)
    notes = (*section.losses(sheet), *side_effects(study, changed))
    sheet.notes += [note for note in notes if note not in sheet.notes]
    return changed


def _save(slug: str, build: BuildSection, sheet: Sheet, title: str, seen: str) -> None:
    def edited_part(study: Study) -> JsonObject:
        return build(study).value

    change = partial(edited_study, build, sheet)
    revise(installation(), slug, account_name(), f"Edited the draft: {title}", change, seen, edited_part)
