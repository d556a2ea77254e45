"""Starting a study: the gallery of presets, trying one, and the form that names the new study."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.study.definition import Study
from app.usecases.authoring.blank import BLANK
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.gallery import find_preset, presets
from app.usecases.authoring.media.intake import Intake, taking_in
from app.usecases.authoring.media.loading import preset_with_media, uploaded_study
from app.usecases.authoring.naming import checked_naming, create_named, free_slug
from app.usecases.authoring.service_building.starting import study_without_tasks
from app.usecases.fieldwork.overview import all_slugs
from app.usecases.participation.try_outs import obstacle_to_trying, try_preset
from app.web.admin.access import account_name
from app.web.admin.builder.media import warn_of_missing
from app.web.admin.builder.stimuli.starting import is_for_stimuli, start_with_stimuli
from app.web.admin.forms import AdminForm, SelectField, TextField, UploadField
from app.web.admin.replies import redirect_with
from app.web.admin.uploads import chosen_files, takes_media
from app.web.http.context import installation
from app.web.participant.redirects import to_page

blueprint = Blueprint("gallery", __name__)
_CREATED = "The study is created, as a draft. Nobody can take part until you open it."
_KINDS_OF_START = ("preset", "clone", "file", "stimuli", "service")


class NewStudyForm(AdminForm):
    """The address says what the study starts from, like `?source=preset:inbox` or `?source=file`."""

    original = SelectField("Study to clone")
    file = UploadField("File")
    name = TextField("Name of the study", description="Participants see it. You can change it later")
    slug = TextField(
        "End of the link",
        description="Lower-case letters, digits and hyphens, like pilot-1. It cannot be changed later",
        required=False,
    )

    def __init__(self, source: str) -> None:
        self.kind, _, chosen = source.partition(":")
        if self.kind not in _KINDS_OF_START:
            raise Refused("There is no such way to start a study.")
        self.preset = find_preset(chosen) if self.kind == "preset" else None
        has_title = self.preset and self.preset.name != BLANK
        super().__init__(original=chosen, name=self.preset.study.title if self.preset and has_title else "")
        if self.kind == "clone":
            self.original.options = [(slug, slug) for slug in reversed(all_slugs(installation()))]
        self.file.required = self.kind == "file"
        self.name.required = self.kind not in ("clone", "file")


class TryForm(AdminForm):
    preset = TextField()
    cell = TextField()


@blueprint.route("/new", methods=["GET", "POST"])
@takes_media
def new() -> ResponseReturnValue:
    """The gallery, or the form for the start that was picked in it."""
    if "source" not in request.args:
        return _gallery()
    form = NewStudyForm(request.args["source"])
    if form.validate_on_submit():
        try:
            return _create(form)
        except Refused as refusal:
            form.refuse(refusal)
    obstacle = form.preset and obstacle_to_trying(installation(), form.preset)
    return render_template("admin/new.html", form=form, obstacle=obstacle), form.http_status


@blueprint.get("/new/slug")
def slug_for_name() -> ResponseReturnValue:
    """For the form's script, which shows the link while the name is typed."""
    return {"slug": free_slug(installation(), request.args.get("name", ""))}


@blueprint.post("/new/try")
def try_out() -> ResponseReturnValue:
    form = TryForm()
    token = try_preset(installation(), form.preset.data, form.cell.data)
    return to_page(token)


def _gallery() -> str:
    return render_template(
        "admin/gallery.html",
        blank=presets()[BLANK],
        presets=[preset for preset in presets().values() if preset.name != BLANK],
        obstacles={name: obstacle_to_trying(installation(), preset) for name, preset in presets().items()},
        can_clone=bool(all_slugs(installation())),
    )


def _create(form: NewStudyForm) -> ResponseReturnValue:
    naming = checked_naming(installation(), form.name.data, form.slug.data)
    if form.kind in ("file", "stimuli"):
        uploads = chosen_files(form.file.name)
        if is_for_stimuli(uploads, form.kind == "stimuli"):
            return start_with_stimuli(naming, uploads)
    if form.kind == "service":
        slug = create_named(installation(), study_without_tasks(installation()), naming, account_name())
        return redirect_with(_CREATED, "admin.services.index", slug=slug)
    with taking_in(installation()) as intake:
        study = _starting_point(form, intake)
        slug = create_named(installation(), study, naming, account_name())
    warn_of_missing(study)
    return redirect_with(_CREATED, "admin.design.section", slug=slug)


def _starting_point(form: NewStudyForm, intake: Intake) -> Study:
    if form.preset:
        return preset_with_media(intake, form.preset.name)
    if form.kind == "clone":
        if form.original.data not in all_slugs(installation()):
            raise Refused.at("original", "Choose the study to clone.")
        # A clone must not hand out the codes of its original.
        return draft_of(installation(), form.original.data).without_exits()
    uploads = chosen_files(form.file.name)
    if not uploads:
        raise Refused.at("file", "Choose the file that holds the study.")
    try:
        return uploaded_study(intake, str(uploads[0].filename), uploads[0].stream, {})
    except Refused as refusal:
        raise Refused.at("file", str(refusal)) from None
