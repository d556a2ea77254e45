"""The page that evaluates a study's assistant with no participant."""

from flask import Blueprint, abort, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.study.labels import told_apart
from app.domain.trial.modes import PLANNING_MODES
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.study_models import model_settings
from app.usecases.evaluation.from_admin import EvaluationJob, Wanted, start_evaluation, wanted_by
from app.usecases.jobs.runner import last_job, last_result, report_of
from app.web.admin.access import account_name
from app.web.admin.builder.forms.from_models import options_for
from app.web.admin.forms import AdminForm, CheckboxesField, TickField, WholeNumberField
from app.web.admin.replies import download_file_of
from app.web.http.context import installation

blueprint = Blueprint("evaluation", __name__, url_prefix="/studies/<slug>")


class EvaluationForm(AdminForm):
    tasks = CheckboxesField("Tasks")
    modes = CheckboxesField("Ways of planning")
    repeats = WholeNumberField("Repeats", default=1)
    known_good = TickField(
        "Execution alone", description="Use only the tasks whose fixed plan is rated 5, and that plan"
    )
    afresh = TickField(
        "Start afresh", description="Otherwise, runs that were made with the same set-up are not made again"
    )

    def __init__(self, draft: Study, last: Wanted | None) -> None:
        """It starts as it was last sent, but for “Start afresh”, which would discard a stopped one's runs."""
        scored_tasks = [task.id for task in draft.tasks if not task.open]
        if last:
            tasks = [name for name in scored_tasks if name in last.tasks] or scored_tasks
            super().__init__(tasks=tasks, modes=last.modes, repeats=last.repeats, known_good=last.known_good)
        else:
            super().__init__(tasks=scored_tasks, modes=list(PLANNING_MODES))
        self.tasks.options = list(told_apart({name: draft.task[name].title for name in scored_tasks}).items())
        self.modes.options = options_for(Settings, "mode")

    def wanted(self) -> Wanted:
        return Wanted(
            tasks=self.tasks.data,
            modes=self.modes.data,
            repeats=self.repeats.data,
            known_good=self.known_good.data,
            afresh=self.afresh.data,
        )


@blueprint.route("/evaluation", methods=["GET", "POST"])
def index(slug: str) -> ResponseReturnValue:
    draft = draft_of(installation(), slug)
    job = last_job(installation(), slug, EvaluationJob.kind)
    form = EvaluationForm(draft, wanted_by(job))
    if form.validate_on_submit():
        try:
            start_evaluation(installation(), slug, account_name(), form.wanted())
            return redirect(url_for(".index", slug=slug), 303)
        except Refused as refusal:
            form.refuse(refusal)
    result = last_result(installation(), slug, EvaluationJob.kind)
    page = render_template(
        "admin/evaluation.html",
        form=form,
        models=_models_called(draft),
        job=job,
        result=result,
        article=report_of(installation(), result),
    )
    return page, form.http_status


@blueprint.get("/evaluation.zip")
def archive(slug: str) -> ResponseReturnValue:
    job = last_result(installation(), slug, EvaluationJob.kind)
    if not job:
        abort(404, "There is no report just now. Run an evaluation first.")
    return download_file_of(job, f"{slug}-evaluation.zip")


def _models_called(draft: Study) -> list[str]:
    """The names of the models that an evaluation of the draft calls."""
    default_model = installation().config.planlab_model
    all_settings = model_settings(draft) or [draft.settings]
    names = {settings.model or default_model for settings in all_settings}
    return sorted(name for name in names if name)
