"""The page on which a table is given, read and corrected, and its download."""

from flask import Response, flash, request
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.study.definition import Study
from app.domain.tasks.services.tables import Table
from app.usecases.authoring.documents import Faulty
from app.usecases.authoring.drafts import Conflict, draft_of
from app.usecases.authoring.service_building import editing
from app.usecases.authoring.service_building.editing import ServiceEditor
from app.usecases.authoring.service_building.table_text import cells_of, headings_of
from app.usecases.authoring.service_files import MAX_TABLE_BYTES
from app.web.admin.builder.forms.sheet import Sheet
from app.web.admin.builder.saving import SaveState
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
from app.web.admin.builder.services.table_form import TableForm
from app.web.admin.replies import download_table, redirect_with
from app.web.admin.uploads import takes_media
from app.web.http.context import installation


@takes_media
def table(slug: str, service: str, name: str | None = None) -> ResponseReturnValue:
    def stored_in(study: Study) -> Table | None:
        return named(editing.service_of(study, service).tables, name) if name else None

    draft = draft_of(installation(), slug)
    editor = ServiceEditor(installation(), draft, service)
    controls = ControlsForm()
    form = TableForm(editor.service, stored_in(draft), Sheet.from_post(request.form))
    state = SaveState(controls.seen.data if controls.is_submitted() else fingerprint_of(form.stored))
    if not controls.is_submitted():
        form.fill()
        return draw("table", draft, service=editor.service, form=form, state=state)

    if upload := controls.file.read(MAX_TABLE_BYTES):
        form.take(upload)
    form.read()

    def change(study: Study) -> Study:
        stored_in(study)
        return ServiceEditor(installation(), study, service).with_table(name, form.data())

    try:
        if form.sheet.errors:
            raise Faulty("", {})
        if controls.do.data == "save":
            what = (
                f"{'Changed' if name else 'Added'} the table {form.data()['name']} of the service {service}"
            )
            save(slug, what, change, state.seen, lambda study: dumped(stored_in(study)))
            for note in form.notes[:3]:
                flash(f"{note}.", "calm")
            return redirect_with("Saved to the draft.", ".service", slug=slug, service=service)
    except Conflict as conflict:
        state = SaveState.after_conflict(conflict)
    except Refused as refusal:
        tables = list(editor.service.table)
        location = (*editor.location, "tables", tables.index(name) if name else len(tables))
        for inside, reason in faults_within(refusal, location).items():
            form.mark(inside, reason)
        state = refused(state, [nothing_saved(form.sheet)], draft, refusal, besides=location)
    return draw("table", draft, service=editor.service, form=form, state=state), state.http_status


def table_file(slug: str, service: str, name: str) -> Response:
    found = named(editing.service_of(draft_of(installation(), slug), service).tables, name)
    # A header holds only ASCII.
    return download_table(f"{name if name.isascii() else 'table'}.csv", headings_of(found), cells_of(found))
