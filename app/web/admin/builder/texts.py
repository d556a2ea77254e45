"""Parts of a draft as text or files: the study's YAML, a task's, a bank, and a questionnaire's wording."""

import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from flask import Blueprint, Response, flash, render_template
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.questionnaires.statements import numbered_ids, statements_of
from app.domain.questionnaires.wording import reword
from app.domain.study.definition import Study
from app.domain.tables.rows import SuppliedTable
from app.table_files import read_table
from app.usecases.authoring.banks import bank_text, read_bank
from app.usecases.authoring.documents import MAX_BYTES, Document, Faulty, read_document
from app.usecases.authoring.drafts import Conflict, data_of, draft_of, fingerprint, revise, study_from_form
from app.usecases.authoring.media.intake import Intake, taking_in
from app.usecases.authoring.media.loading import pasted_study, uploaded_study, yaml_to_edit
from app.usecases.authoring.study_files import task_from
from app.usecases.authoring.yaml_writing import to_yaml
from app.usecases.installation import NotFound
from app.web.admin.access import account_name, also_open_to
from app.web.admin.builder.forms.values import put_at
from app.web.admin.builder.media import warn_of_missing
from app.web.admin.builder.saving import SaveState
from app.web.admin.builder.sections.embedded import copies_of_questionnaire
from app.web.admin.forms import AdminForm, CodeField, TextField, TickField, Upload, UploadField
from app.web.admin.replies import download, download_table, redirect_with
from app.web.admin.uploads import chosen_files, takes_media
from app.web.http.context import installation

blueprint = Blueprint("texts", __name__, url_prefix="/studies/<slug>/design")
# What a message calls pasted text, where it would name a file.
_PASTED = "The text"


class TextForm(AdminForm):
    """A file or pasted text. If both are given, the file counts."""

    file = UploadField("Upload a file", required=False)
    text = CodeField("Or paste and edit here")
    seen = TextField()

    @cached_property
    def upload(self) -> Upload | None:
        return self.file.read(MAX_BYTES)

    @property
    def source_name(self) -> str:
        return self.upload.name if self.upload else _PASTED

    def document(self) -> Document:
        return read_document(self.source_name, self.upload.content if self.upload else self.text.data)

    def table(self) -> SuppliedTable:
        if self.upload:
            return read_table(self.upload.name, io.BytesIO(self.upload.content), MAX_BYTES)
        if len(self.text.data) > MAX_BYTES:
            raise Refused(f"{_PASTED} is larger than {MAX_BYTES:,} bytes.")
        return self.text.data


class WordingForm(TextForm):
    published = TickField("This is the published wording", description="The codebook will say so")


@dataclass(frozen=True, kw_only=True)
class TextEdit:
    """A change to the draft that is given as text."""

    template: str
    # The builder's page that it belongs to, and returns to.
    tab: str
    audit_note: str
    change: Callable[[Study], Study]
    # The part of the draft that it overwrites. Two people's edits conflict only if this has changed.
    part: Callable[[Study], object]
    # `change` may add to these. They are shown once it is saved.
    warnings: Sequence[str] = ()
    when_saved: Callable[[], None] = lambda: None


@blueprint.get("/study.yaml")
@also_open_to("analyst")
def study_file(slug: str) -> Response:
    return download(f"{slug}.yaml", to_yaml(draft_of(installation(), slug)))


@blueprint.route("/file", methods=["GET", "POST"])
@takes_media
def yaml(slug: str) -> ResponseReturnValue:
    form = TextForm(text=yaml_to_edit(draft_of(installation(), slug)))

    def given_study(intake: Intake, draft: Study) -> Study:
        if uploads := chosen_files(form.file.name):
            return uploaded_study(intake, str(uploads[0].filename), uploads[0].stream, draft.media)
        return pasted_study(intake, _PASTED, form.text.data, draft.media, draft.stimuli)

    with taking_in(installation()) as intake:
        edit = TextEdit(
            template="admin/design/yaml.html",
            tab="file",
            audit_note="Replaced the draft from YAML",
            change=lambda draft: given_study(intake, draft),
            part=data_of,
            when_saved=lambda: warn_of_missing(draft_of(installation(), slug)),
        )
        return _save_or_show(slug, form, edit)


@blueprint.get("/task/<name>/task.yaml")
def task_file(slug: str, name: str) -> Response:
    task = draft_of(installation(), slug).task.get(name)
    if not task:
        raise NotFound(f"The draft has no task “{name}”.")
    return download(f"{name}.yaml", to_yaml(task))


@blueprint.route("/task-file", methods=["GET", "POST"])
def task(slug: str) -> ResponseReturnValue:
    form = TextForm()

    def add_task(study: Study) -> Study:
        document = form.document()
        new_task = task_from(document, installation().worlds, study.services)
        try:
            return study_from_form(installation(), data_of(study.but(tasks=(*study.tasks, new_task))))
        except Faulty as faulty:
            for location, reason in faulty.faults.items():
                if location[:2] == ("tasks", len(study.tasks)):
                    raise document.fault(location[2:], reason) from None
            raise

    edit = TextEdit(
        template="admin/design/task_file.html",
        tab="tasks",
        audit_note="Added a task from YAML",
        change=add_task,
        part=lambda study: None,
    )
    return _save_or_show(slug, form, edit)


@blueprint.get("/bank.jsonl")
def bank_file(slug: str) -> Response:
    return download(f"{slug}-bank.jsonl", bank_text(draft_of(installation(), slug).questions))


@blueprint.route("/bank", methods=["GET", "POST"])
def bank(slug: str) -> ResponseReturnValue:
    form = TextForm()
    warnings: list[str] = []

    def replace_bank(study: Study) -> Study:
        questions = read_bank(form.source_name, form.table(), warnings.append, for_a_study=True)
        return study_from_form(installation(), data_of(study.but(questions=questions)))

    edit = TextEdit(
        template="admin/design/bank.html",
        tab="bank",
        audit_note="Replaced the question bank",
        change=replace_bank,
        part=lambda study: bank_text(study.questions),
        warnings=warnings,
    )
    return _save_or_show(slug, form, edit, questions=draft_of(installation(), slug).questions)


@blueprint.get("/questionnaire/<name>/wording.csv")
def wording_file(slug: str, name: str) -> Response:
    statements = statements_of(_questionnaire(draft_of(installation(), slug), name))
    rows = [(statement.id, statement.text, " | ".join(statement.labels)) for statement in statements]
    return download_table(f"{name}-wording.csv", ("id", "text", "labels"), rows)


@blueprint.route("/questionnaire/<name>/wording", methods=["GET", "POST"])
def wording(slug: str, name: str) -> ResponseReturnValue:
    form = WordingForm()

    def replace_wording(study: Study) -> Study:
        reworded = _reworded(_questionnaire(study, name), form)
        data = data_of(study)
        for location in copies_of_questionnaire(data, name):
            put_at(data, location, reworded.model_dump(mode="json"))
        return study_from_form(installation(), data)

    edit = TextEdit(
        template="admin/design/wording.html",
        tab="questionnaires",
        audit_note=f"Replaced the wording of {name}",
        change=replace_wording,
        part=lambda study: _questionnaire(study, name).model_dump(mode="json"),
    )
    questionnaire = _questionnaire(draft_of(installation(), slug), name)
    return _save_or_show(slug, form, edit, questionnaire=questionnaire, ids=numbered_ids(questionnaire))


def _save_or_show(slug: str, form: TextForm, edit: TextEdit, **more: object) -> ResponseReturnValue:
    seen = form.seen.data or fingerprint(edit.part(draft_of(installation(), slug)))
    state = SaveState(seen)
    if form.validate_on_submit():
        try:
            revise(
                installation(), slug, account_name(), edit.audit_note, edit.change, form.seen.data, edit.part
            )
            for warning in dict.fromkeys(edit.warnings):
                flash(warning, "calm")
            edit.when_saved()
            return redirect_with("Saved to the draft.", "admin.design.section", slug=slug, name=edit.tab)
        except Conflict as conflict:
            state = SaveState.after_conflict(conflict)
        except Refused as refusal:
            form.refuse(Refused.at("file" if form.upload else "text", str(refusal)))
            state = SaveState(seen, http_status=form.http_status)
    return render_template(edit.template, form=form, state=state, tab=edit.tab, **more), state.http_status


def _reworded(questionnaire: Questionnaire, form: WordingForm) -> Questionnaire:
    reworded, covered = reword(questionnaire, form.table())
    if not form.published.data:
        return reworded
    if missing := [name for name in numbered_ids(reworded) if name not in covered]:
        raise Refused(
            f"To mark the wording as published, give it for every item. Missing: {', '.join(missing)}."
        )
    return reworded.but(wording="published")


def _questionnaire(study: Study, name: str) -> Questionnaire:
    for questionnaire in study.all_questionnaires:
        if questionnaire.id == name:
            return questionnaire
    raise NotFound(f"The draft has no questionnaire “{name}”.")
