"""Rating texts by a study's own rubrics: the raters' blind queue, agreement, and settling."""

from functools import partial

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.study.rubrics.declaration import chosen_in
from app.usecases.installation import NotFound
from app.usecases.results import text_rating
from app.usecases.results.text_gathering import gather
from app.web.admin.access import account_name, also_open_to
from app.web.admin.forms import CheckboxesField
from app.web.admin.replies import redirect_refused, redirect_with
from app.web.admin.results.rater_notes import NoteForm
from app.web.admin.results.ratings import ContestedForm, QueueForm
from app.web.http.context import installation

blueprint = Blueprint("text_ratings", __name__, url_prefix="/studies/<slug>/rubrics/<rubric>")


class ChoiceForm(NoteForm):
    """`choice` is the button that was pressed, or the boxes that are ticked."""

    choice = CheckboxesField()

    @property
    def gives_rating(self) -> bool:
        """Enter in the note sends the form too, and gives none."""
        return self.is_submitted() and self.do.data in ("", "save")


@blueprint.get("")
@also_open_to("analyst")
def index(slug: str, rubric: str) -> str:
    text_rating.rubric_in_force(installation(), slug, rubric)
    if to_come := gather(installation(), slug):
        return render_template("admin/ratings/gathering.html", to_come=to_come)
    after = ContestedForm().after.data or 0
    summary = text_rating.summary(installation(), slug, rubric, after)
    return render_template("admin/ratings/rubric.html", summary=summary, after=after)


@blueprint.get("/rate")
@also_open_to("rater")
def queue(slug: str, rubric: str) -> ResponseReturnValue:
    """Leads to the rater's next text. New texts are gathered when they begin, and when they run out."""
    form, rater = QueueForm(), account_name()
    in_force = text_rating.rubric_in_force(installation(), slug, rubric)
    key = None
    if form.after.data:
        key = text_rating.next_text(installation(), in_force, rater, form.after.data, form.skip.data)
    if not key:
        # Were rating to begin sooner, the first texts would be those of the first participants.
        if to_come := gather(installation(), slug):
            return render_template("admin/ratings/gathering.html", to_come=to_come)
        key = text_rating.next_text(installation(), in_force, rater)
    if key:
        return redirect(url_for(".rate", slug=slug, rubric=rubric, key=key), 303)
    progress = text_rating.rater_progress(installation(), in_force, rater)
    return render_template("admin/ratings/done.html", progress=progress, rubric=in_force.rubric)


@blueprint.route("/rate/<key>", methods=["GET", "POST"])
@also_open_to("rater")
def rate(slug: str, rubric: str, key: str) -> ResponseReturnValue:
    form, rater = ChoiceForm(), account_name()
    try:
        to_rate = text_rating.text_to_rate(installation(), slug, rubric, key)
    except NotFound as gone:
        return redirect_refused(str(gone), ".queue", slug=slug, rubric=rubric)
    if form.gives_rating:
        try:
            text_rating.rate(installation(), slug, rater, rubric, key, form.choice.data, form.note.data)
            return redirect(url_for(".queue", slug=slug, rubric=rubric, after=key), 303)
        except Refused as refusal:
            form.refuse(refusal)
    elif form.is_submitted():
        form.keep_note(partial(text_rating.change_note, installation(), slug, rater, rubric, key))
    progress = text_rating.rater_progress(installation(), to_rate.in_force, rater, to_rate.row)
    if form.do.data == "skip" and not form.refusal:
        return redirect(url_for(".queue", slug=slug, rubric=rubric, after=key, skip=1), 303)
    if form.do.data == "back" and progress.previous and not form.refusal:
        return redirect(url_for(".rate", slug=slug, rubric=rubric, key=progress.previous), 303)
    earlier = to_rate.row.rating_by(rater)
    if earlier and not form.is_submitted():
        form.note.data = earlier.note
    # A button that is not pressed sends no choice, whereas boxes do.
    if earlier and not (form.is_submitted() and to_rate.in_force.rubric.several):
        form.choice.data = chosen_in(earlier.value)
    page = render_template("admin/ratings/rate_text.html", to_rate=to_rate, form=form, progress=progress)
    return page, form.http_status


@blueprint.route("/settle/<key>", methods=["GET", "POST"])
def settle(slug: str, rubric: str, key: str) -> ResponseReturnValue:
    form = ChoiceForm()
    to_rate = text_rating.text_to_rate(installation(), slug, rubric, key)
    if form.gives_rating:
        try:
            text_rating.settle(installation(), slug, account_name(), rubric, key, form.choice.data)
            return redirect_with("The rating is settled.", ".index", slug=slug, rubric=rubric)
        except Refused as refusal:
            form.refuse(refusal)
    if to_rate.row.settled is not None and not form.is_submitted():
        form.choice.data = chosen_in(to_rate.row.settled)
    return render_template("admin/ratings/settle_text.html", to_rate=to_rate, form=form), form.http_status
