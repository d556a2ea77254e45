"""The list of studies, starting a new one, and each study's monitor."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.study.definition import Study
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.media.intake import Intake, taking_in
from app.usecases.authoring.media.loading import preset_with_media, uploaded_study
from app.usecases.authoring.service_building.starting import study_without_tasks
from app.usecases.authoring.studies import check_slug, create_study
from app.usecases.authoring.study_files import built_in
from app.usecases.fieldwork.monitor import RECENT, monitor
from app.usecases.fieldwork.overview import all_slugs, overviews
from app.usecases.fieldwork.rehearsal import last_rehearsal
from app.usecases.participation.enrol import start_preview
from app.usecases.results import rating, text_rating
from app.web.admin.access import account_name, also_open_to, may
from app.web.admin.builder.media import warn_of_missing
from app.web.admin.builder.stimuli.starting import is_for_stimuli, start_with_stimuli
from app.web.admin.forms import AdminForm, SelectField, TextField, UploadField
from app.web.admin.replies import redirect_with
from app.web.admin.uploads import chosen_files, takes_media
from app.web.http.context import installation

blueprint = Blueprint("studies", __name__)
_OWN_STIMULI = "stimuli"
_OWN_SERVICE = "service"


class NewStudyForm(AdminForm):
    slug = TextField("Slug", description="The study's name in links, like pilot-1")
    source = SelectField("Start from")
    file = UploadField(
        "Or upload a file",
        description="A study: YAML up to 1 MB, or a ZIP file with its media."
        " Or your own stimuli: recorded runs, or a table of trials",
        required=False,
    )

    def __init__(self) -> None:
        super().__init__(source=request.args.get("source", "preset:plan-then-execute"))
        presets = [(f"preset:{name}", f"Preset {name}") for name in built_in(Study)]
        clones = [(f"clone:{slug}", f"A clone of {slug}") for slug in all_slugs(installation())]
        self.source.options = [
            (_OWN_STIMULI, "Your own stimuli: recorded runs, or a table"),
            (_OWN_SERVICE, "Your own service: tables, and tasks on them"),
            *presets,
            *clones,
        ]


class PreviewForm(AdminForm):
    cell = TextField()


@blueprint.get("")
@blueprint.get("/")
@also_open_to("analyst", "rater")
def index() -> str:
    """The list of studies. A rater sees only what each has to rate."""
    studies = overviews(installation())
    if may("admin.studies.show"):
        return render_template("admin/studies.html", overviews=studies)
    slugs = [overview.row.slug for overview in studies]
    progress = {slug: rating.rater_progress(installation(), slug, account_name()) for slug in slugs}
    rubrics = {slug: text_rating.rated_so_far(installation(), slug, account_name()) for slug in slugs}
    return render_template("admin/ratings/studies.html", progress_by_study=progress, rubrics_by_study=rubrics)


@blueprint.route("/new", methods=["GET", "POST"])
@takes_media
def new() -> ResponseReturnValue:
    form = NewStudyForm()
    if form.validate_on_submit():
        slug = form.slug.data.strip()
        try:
            check_slug(installation(), slug)
            uploads = chosen_files(form.file.name)
            if is_for_stimuli(uploads, form.source.data == _OWN_STIMULI):
                return start_with_stimuli(slug, uploads)
            if form.source.data == _OWN_SERVICE and not uploads:
                create_study(installation(), study_without_tasks(installation()), slug, account_name())
                return redirect_with("The study is created, as a draft.", "admin.services.index", slug=slug)
            with taking_in(installation()) as intake:
                study = _starting_point(form, intake)
                create_study(installation(), study, slug, account_name())
            warn_of_missing(study)
            return redirect_with("The study is created, as a draft.", "admin.design.section", slug=slug)
        except Refused as refusal:
            form.refuse(refusal)
    return render_template("admin/new.html", form=form), form.http_status


@blueprint.get("/studies/<slug>")
@also_open_to("analyst")
def show(slug: str) -> str:
    """The monitor, of participants or of bots."""
    bots = request.args.get("bots")
    return render_template(
        "admin/monitor.html",
        monitor=monitor(installation(), slug, "bot" if bots else "participant"),
        recent=RECENT,
        bots=bots,
        rehearsal=last_rehearsal(installation(), slug),
    )


@blueprint.post("/studies/<slug>/preview")
def preview(slug: str) -> ResponseReturnValue:
    token = start_preview(installation(), slug, PreviewForm().cell.data)
    return redirect(url_for("pages.show", token=token), 303)


def _starting_point(form: NewStudyForm, intake: Intake) -> Study:
    """The uploaded study if there is one, and else the chosen preset or clone."""
    uploads = chosen_files(form.file.name)
    try:
        if uploads:
            return uploaded_study(intake, str(uploads[0].filename), uploads[0].stream, {})
        return _preset_or_clone(form.source.data, intake)
    except Refused as refusal:
        raise Refused.at("file" if uploads else "source", str(refusal)) from None


def _preset_or_clone(source: str, intake: Intake) -> Study:
    kind, _, name = source.partition(":")
    if kind != "clone":
        return preset_with_media(intake, name)
    original = draft_of(installation(), name)
    # A clone must not hand out the codes of its original.
    return original.without_exits()
