"""Rating plans: the raters' blind queue, agreement, settling, and the model's proposals."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.measures.rating import RUBRIC
from app.domain.plans.differences import plan_difference
from app.usecases.results import rating
from app.web.admin.access import also, who
from app.web.admin.replies import done, kept, status, typed
from app.web.http.context import installation

blueprint = Blueprint("ratings", __name__, url_prefix="/studies/<slug>")


@blueprint.get("/ratings")
@also("analyst")
def index(slug: str, labelling: bool = False, problem: str = "") -> str:
    return render_template(
        "admin/ratings/index.html",
        standing=rating.standing(installation(), slug),
        labelling=labelling,
        problem=problem,
    )


@blueprint.post("/ratings")
def propose(slug: str) -> ResponseReturnValue:
    """One plan for each request, and the page asks again, so that the work can stop at any point."""
    try:
        return index(slug, labelling=rating.propose_next(installation(), slug))
    except Refused as refusal:
        return index(slug, problem=str(refusal)), 422


@blueprint.route("/ratings/<digest>", methods=["GET", "POST"])
def settle(slug: str, digest: str) -> ResponseReturnValue:
    if request.method == "POST":
        rating.settle(installation(), slug, who(), digest, request.form.get("quality", 0, type=int))
        return done("The rating is settled.", ".index", slug=slug)
    return _case("settle", slug, rating.case(installation(), slug, digest))


@blueprint.get("/rate")
@also("rater")
def queue(slug: str) -> ResponseReturnValue:
    if digest := rating.next_plan(
        installation(), slug, who(), request.args.get("after", ""), "skip" in request.args
    ):
        return redirect(url_for(".rate", slug=slug, digest=digest), 303)
    return render_template("admin/ratings/done.html", desk=rating.desk(installation(), slug, who()))


@blueprint.route("/rate/<digest>", methods=["GET", "POST"])
@also("rater")
def rate(slug: str, digest: str) -> ResponseReturnValue:
    refusal, saw = None, bool(typed("saw")) or typed("do") == "difference"
    if "quality" in request.form:
        try:
            rating.rate(
                installation(),
                slug,
                who(),
                digest,
                request.form.get("quality", 0, type=int),
                typed("note"),
                saw,
            )
            return redirect(url_for(".queue", slug=slug, after=digest), 303)
        except Refused as refused:
            refusal = refused
    case = rating.case(installation(), slug, digest)
    desk = rating.desk(installation(), slug, who(), case.row)
    note = kept("note", "Note", "line", refusal, desk.own.note if desk.own else "", required=False)
    return _case("rate", slug, case, desk=desk, note=note, saw=saw), status(refusal)


def _case(template: str, slug: str, case: rating.Case, **more: object) -> str:
    loaded = case.task.service in installation().worlds.gateway.services
    return render_template(
        f"admin/ratings/{template}.html",
        case=case,
        actions=installation().worlds.actions(case.task) if loaded else {},
        difference=plan_difference(case.initial, case.plan),
        rubric=RUBRIC,
        **more,
    )
