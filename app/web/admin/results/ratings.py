"""Rating plans: the raters' blind queue, agreement, settling, and the model's proposals."""

from functools import partial

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.measures.rating import RUBRIC
from app.domain.plans.differences import plan_difference
from app.usecases.results import rating, text_rating
from app.web.admin.access import account_name, also_open_to
from app.web.admin.forms import (
    AdminForm,
    FlagField,
    QueryForm,
    RowIdField,
    TextField,
    TickField,
    WholeNumberField,
)
from app.web.admin.replies import redirect_with
from app.web.admin.results.rater_notes import NoteForm
from app.web.http.context import installation

blueprint = Blueprint("ratings", __name__, url_prefix="/studies/<slug>")


class SettleForm(AdminForm):
    quality = WholeNumberField()


class ContestedForm(QueryForm):
    """`after` is how many disagreements the earlier pages have shown."""

    after = RowIdField()


class QueueForm(QueryForm):
    """`after` is the plan that the rater has just rated, or wants to skip."""

    after = TextField()
    skip = FlagField()


class RatingForm(NoteForm):
    quality = WholeNumberField()
    saw = TickField()

    @property
    def gives_rating(self) -> bool:
        """Whether a level of the rubric was pressed, and not some other button."""
        return bool(self.quality.raw_data)

    @property
    def saw_difference(self) -> bool:
        """Whether the rater has asked for the difference from the initial plan, now or before."""
        return self.saw.data or self.do.data == "difference"


@blueprint.get("/ratings")
@also_open_to("analyst")
def index(slug: str) -> str:
    return _ratings_page(slug)


@blueprint.post("/ratings")
def propose(slug: str) -> ResponseReturnValue:
    """Has the model rate one plan. The page then asks again, so that the work can stop at any point."""
    try:
        return _ratings_page(slug, goes_on=rating.propose_next(installation(), slug))
    except Refused as refusal:
        return _ratings_page(slug, problem=str(refusal)), 422


@blueprint.route("/ratings/<digest>", methods=["GET", "POST"])
def settle(slug: str, digest: str) -> ResponseReturnValue:
    form = SettleForm()
    if form.validate_on_submit():
        rating.settle(installation(), slug, account_name(), digest, form.quality.data)
        return redirect_with("The rating is settled.", ".index", slug=slug)
    to_rate = rating.plan_to_rate(installation(), slug, digest)
    return _plan_page("admin/ratings/settle.html", to_rate, shows_difference=True)


@blueprint.get("/rate")
@also_open_to("rater")
def queue(slug: str) -> ResponseReturnValue:
    """Leads to the rater's next plan."""
    form = QueueForm()
    if digest := rating.next_plan(installation(), slug, account_name(), form.after.data, form.skip.data):
        return redirect(url_for(".rate", slug=slug, digest=digest), 303)
    progress = rating.rater_progress(installation(), slug, account_name())
    return render_template("admin/ratings/done.html", progress=progress)


@blueprint.route("/rate/<digest>", methods=["GET", "POST"])
@also_open_to("rater")
def rate(slug: str, digest: str) -> ResponseReturnValue:
    form = RatingForm()
    if form.validate_on_submit() and form.gives_rating:
        try:
            rating.rate(
                installation(),
                slug,
                account_name(),
                digest,
                form.quality.data,
                form.note.data,
                form.saw_difference,
            )
            return redirect(url_for(".queue", slug=slug, after=digest), 303)
        except Refused as refusal:
            form.refuse(refusal)
    elif form.is_submitted():
        form.keep_note(partial(rating.change_note, installation(), slug, account_name(), digest))
    to_rate = rating.plan_to_rate(installation(), slug, digest)
    progress = rating.rater_progress(installation(), slug, account_name(), to_rate.row)
    if form.do.data == "skip" and not form.refusal:
        return redirect(url_for(".queue", slug=slug, after=digest, skip=1), 303)
    if form.do.data == "back" and progress.previous and not form.refusal:
        return redirect(url_for(".rate", slug=slug, digest=progress.previous), 303)
    earlier_rating = progress.their_rating
    if earlier_rating and not form.is_submitted():
        form.note.data = earlier_rating.note
    page = _plan_page(
        "admin/ratings/rate.html",
        to_rate,
        shows_difference=form.saw_difference,
        form=form,
        progress=progress,
        earlier_rating=earlier_rating,
    )
    return page, form.http_status


def _ratings_page(slug: str, goes_on: bool = False, problem: str = "") -> str:
    after = ContestedForm().after.data or 0
    summary = rating.summary(installation(), slug, after)
    return render_template(
        "admin/ratings/index.html",
        summary=summary,
        rubrics=text_rating.rubrics_of(installation(), slug),
        after=after,
        has_model=rating.can_propose(installation(), slug),
        goes_on=goes_on,
        problem=problem,
    )


def _plan_page(template: str, to_rate: rating.PlanToRate, shows_difference: bool, **more: object) -> str:
    worlds = installation().worlds
    # A plan can still be rated after its service has been taken off the server.
    has_service = worlds.has_service(to_rate.task)
    return render_template(
        template,
        to_rate=to_rate,
        actions=worlds.actions(to_rate.task) if has_service else {},
        difference=plan_difference(to_rate.initial, to_rate.plan),
        shows_difference=shows_difference,
        rubric=RUBRIC,
        **more,
    )
