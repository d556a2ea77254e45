"""The page on which an action is changed and tried."""

from contextlib import suppress

from flask import request
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.study.definition import Study
from app.domain.tasks.services.actions import TableAction
from app.domain.tasks.services.declaration import TableService
from app.usecases.authoring.documents import Faulty
from app.usecases.authoring.drafts import Conflict, draft_of
from app.usecases.authoring.service_building import editing
from app.usecases.authoring.service_building.editing import ServiceEditor
from app.usecases.authoring.trying import Tried
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.sheet import Sheet
from app.web.admin.builder.forms.values import JsonObject, pick
from app.web.admin.builder.saving import SaveState
from app.web.admin.builder.services.action_form import action_section
from app.web.admin.builder.services.saving import (
    ControlsForm,
    draw,
    dumped,
    faults_within,
    fingerprint_of,
    named,
    nothing_saved,
    refused,
    save,
)
from app.web.admin.builder.services.trying import trial_fields, try_action
from app.web.admin.replies import redirect_with
from app.web.http.context import installation


def action(slug: str, service: str, name: str) -> ResponseReturnValue:
    def stored_in(study: Study) -> TableAction:
        return named(editing.service_of(study, service).actions, name)

    draft = draft_of(installation(), slug)
    editor, stored = ServiceEditor(installation(), draft, service), stored_in(draft)
    location = (*editor.location, "actions", editor.service.actions.index(stored))
    section = action_section(editor.service, stored, location)
    controls = ControlsForm()
    sheet = Sheet.from_post(request.form) if controls.is_submitted() else section.filled_sheet()
    state = SaveState(controls.seen.data if controls.is_submitted() else fingerprint_of(stored))
    button = controls.do.data
    tried: Tried | None = None

    def change(study: Study) -> Study:
        stored_in(study)
        return ServiceEditor(installation(), study, service).with_action(name, _action_in(section, sheet))

    try:
        if button == "save":
            what = f"Changed the action {name} of the service {service}"
            save(slug, what, change, state.seen, lambda study: dumped(stored_in(study)))
            return redirect_with("Saved to the draft.", ".service", slug=slug, service=service)
        if button == "try":
            tried = try_action(installation().worlds, *_as_entered(editor, name, section, sheet), sheet)
        elif ":" in button:
            sheet.press_row_button(button)
    except Conflict as conflict:
        state = SaveState.after_conflict(conflict)
    except Refused as refusal:
        own = {(*location, *inside): why for inside, why in faults_within(refusal, location).items()}
        unmarked = section.mark_faults(sheet, own)
        state = refused(state, [nothing_saved(sheet), *unmarked], draft, refusal, besides=location)

    # The boxes for trying it follow the form, whenever that holds an action that would work.
    to_try = editor.service, name
    if controls.is_submitted():
        with suppress(Refused):
            to_try = _as_entered(editor, name, section, Sheet(sheet.texts))
    page = draw(
        "action",
        draft,
        service=editor.service,
        section=section,
        form=section.view(sheet),
        focus=sheet.focus,
        state=state,
        trial=trial_fields(*to_try, sheet),
        tried=tried,
        is_changed=section.read(Sheet(sheet.texts)) != section.read(section.filled_sheet()),
    )
    return page, state.http_status


def _action_in(section: Section, sheet: Sheet) -> JsonObject:
    edited = section.read(sheet)
    if sheet.errors:
        raise Faulty("", {})
    return pick(section.value, "does", "table") | edited


def _as_entered(editor: ServiceEditor, name: str, section: Section, sheet: Sheet) -> tuple[TableService, str]:
    """The service with the action as the form has it, and that action's name."""
    entered = _action_in(section, sheet)
    return editor.declared_with(name, entered), str(entered["name"])
