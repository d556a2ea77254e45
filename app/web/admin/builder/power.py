"""The builder's page that simulates the power of a hypothesis."""

from collections.abc import Mapping
from urllib.parse import urlencode

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.analysis.power_simulation import order as limits
from app.analysis.power_simulation.assumptions import NAMES, assumed
from app.analysis.power_simulation.shape import Shape
from app.analysis.power_simulation.wording import Meaning, level_of_test, meanings
from app.domain.base import Refused
from app.domain.study.hypotheses.in_words import comparison
from app.usecases.authoring.drafts import draft_of
from app.usecases.jobs.runner import last_job, report_of
from app.usecases.results.power_curve import PowerJob, shape_for, start_power, stop_power
from app.web.admin.access import account_name
from app.web.admin.replies import download_file_of
from app.web.fields import Field
from app.web.http.context import installation

blueprint = Blueprint("power", __name__, url_prefix="/studies/<slug>/design")

_OF_THE_RUN = ("power", "people", "runs", "seed")
_LONGEST_TEXT = 100


@blueprint.route("/power", methods=["GET", "POST"])
def page(slug: str) -> ResponseReturnValue:
    """What was typed travels in the address, so that the form still holds it when the result is there."""
    draft = draft_of(installation(), slug)
    job = last_job(installation(), slug, PowerJob.kind)
    ids = [hypothesis.id for hypothesis in draft.hypotheses]
    chosen = request.values.get("hypothesis") or (job.subject if job and job.subject in ids else None)
    typed = {
        name: text[:_LONGEST_TEXT] for name in (*NAMES, *_OF_THE_RUN) if (text := request.values.get(name))
    }
    refusal, shape, defaults = None, None, {}
    try:
        if ids:
            shape = shape_for(draft, chosen)
            defaults = vars(assumed(shape, {}))
        if shape and request.method == "POST":
            if "stop" in request.form:
                stop_power(installation(), slug)
            else:
                start_power(installation(), slug, account_name(), shape, typed)
            query = {"hypothesis": shape.plan.id, **typed}
            return redirect(f"{url_for('.page', slug=slug)}?{urlencode(query)}", 303)
    except Refused as error:
        refusal = error

    form = _form(shape, defaults, typed, refusal) if shape and defaults else {}
    is_about_it = bool(job and shape and job.subject == shape.plan.id)
    text = render_template(
        "admin/design/power.html",
        tab="sample-size",
        ids=ids,
        chosen=shape.plan.id if shape else None,
        typed=typed,
        refusal=refusal,
        form=form,
        job=job if is_about_it else None,
        article=report_of(installation(), job) if is_about_it else None,
    )
    return text, 422 if refusal and request.method == "POST" else 200


@blueprint.get("/power.zip")
def archive(slug: str) -> ResponseReturnValue:
    job = last_job(installation(), slug, PowerJob.kind)
    if not job or job.size is None:
        abort(404, "There is no result just now. Run a simulation first.")
    return download_file_of(job, f"{slug}-power.zip")


def _form(
    shape: Shape, defaults: Mapping[str, float], typed: Mapping[str, str], refusal: Refused | None
) -> dict[str, object]:
    def field(name: str, meaning: Meaning, default: str) -> Field:
        return Field(
            name=name,
            label=meaning.label,
            control="line",
            value=typed.get(name, "" if typed else default),
            error=refusal.fields.get(name, "") if refusal else "",
            help=meaning.text,
            required=name != "people",
        )

    sizes = f"from {limits.fewest_people(shape)} to {limits.most_people(shape)}"
    people = f"Up to {limits.MAX_SIZES} totals {sizes}, with commas between. If empty, Planlab picks them."
    runs = f"For each number of people, from {limits.FEWEST_RUNS} to {limits.MAX_RUNS}."
    return {
        "comparison": comparison(shape.study, shape.plan),
        "names": [*meanings(shape), *_OF_THE_RUN],
        "level": level_of_test(shape),
        "assumptions": [field(name, one, f"{defaults[name]:g}") for name, one in meanings(shape).items()],
        "run": [
            field("power", Meaning("Power wanted", "The chance of finding the effect."), str(limits.POWER)),
            field("people", Meaning("Numbers of people", people), ""),
            field("runs", Meaning("Runs", runs), str(limits.RUNS)),
            field("seed", Meaning("Seed", "The same seed gives the same numbers."), str(limits.SEED)),
        ],
    }
