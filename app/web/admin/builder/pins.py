"""The pages on which a researcher records, reads, edits and pins the model's replies."""

from itertools import groupby
from typing import NamedTuple

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.assistant.faults import fault_in
from app.domain.base import Refused
from app.domain.study.pins import Pin
from app.domain.tasks.task import Task
from app.usecases.authoring.drafts import fingerprint
from app.usecases.authoring.pins.detours import detours, find_exchange
from app.usecases.authoring.pins.editing import as_fields, edit_reply, editable
from app.usecases.authoring.pins.paths import Path, why_wrong
from app.usecases.authoring.pins.recording import RECORDED, RecordingJob, Wanted, start_recording
from app.usecases.authoring.pins.replies import Replies, discard_recording, pin_replies, replies_of, unpin_all
from app.usecases.installation import NotFound
from app.usecases.jobs.runner import last_job
from app.web.admin.access import account_name
from app.web.admin.builder.pin_cards import shown
from app.web.admin.confirming import ask_first, is_confirmed
from app.web.admin.forms import AdminForm, CodeField, TextField, TickField
from app.web.admin.replies import redirect_with
from app.web.http.context import installation

blueprint = Blueprint("pins", __name__, url_prefix="/studies/<slug>/pins")

# Each takes a reading of someone's log. Any more are shown as text.
_MOST_DETOURS = 100
_CANNOT_BE_UNDONE = "This cannot be undone. Recording costs tokens, and the model may answer differently."
_HELP = {
    "plan": "Numbered lines, with 1.1 for a sub-step. A name in square brackets is the step's action.",
    "words": "The words that participants read.",
    "call": "The action's name, and below arguments one indented line for each of its values.",
    "fields": "One field to a line, as name: value. Keep the names and the indentation.",
}


class RecordForm(AdminForm):
    task = TextField()
    question = TextField()
    afresh = TickField()


class PinForm(AdminForm):
    """`seen` stands for the replies that the page counted."""

    seen = TextField()


class EditForm(AdminForm):
    text = CodeField("Reply")
    seen = TextField()


class TaskRow(NamedTuple):
    task: Task
    paths: list[Path]
    pins: list[Pin]
    unusable: int
    off_the_paths: int
    # The class of its tag, and the tag's words.
    status: tuple[str, str]


@blueprint.get("")
def page(slug: str) -> str:
    replies = replies_of(installation(), slug)
    # The paths take some working out, and this page asks again every few seconds.
    rows = [] if replies.is_being_recorded else _rows(replies)
    return _render("admin/design/pins.html", slug, replies, rows=rows)


@blueprint.get("/tasks/<task_id>")
def task(slug: str, task_id: str) -> str:
    replies = replies_of(installation(), slug)
    if task_id not in replies.study.task:
        abort(404, "The draft has no such task.")
    paths = [] if replies.is_being_recorded else replies.paths_of(task_id)
    others = [] if replies.is_being_recorded else replies.off_the_paths(task_id, paths)
    placed = detours(replies, others[:_MOST_DETOURS])
    return _render(
        "admin/design/pins_of_task.html",
        slug,
        replies,
        task=replies.study.task[task_id],
        paths=[
            (path, list(map(shown, path.exchanges)), why_wrong(installation().worlds, path)) for path in paths
        ],
        detours=[shown(exchange) for exchange in placed.values()],
        unplaced=[(pin, as_fields(pin)) for pin in others if pin.id not in placed],
    )


@blueprint.post("/record")
def record(slug: str) -> ResponseReturnValue:
    form = RecordForm()
    wanted = Wanted(form.task.data or None, form.question.data or None, form.afresh.data)
    if not is_confirmed() and (question := _ask_before_redrawing(slug, wanted)):
        return question
    start_recording(installation(), slug, account_name(), wanted)
    if wanted.task:
        return redirect(url_for(".task", slug=slug, task_id=wanted.task, recording=1), 303)
    return redirect(url_for(".page", slug=slug, recording=1), 303)


@blueprint.post("/pin")
def pin(slug: str) -> ResponseReturnValue:
    pin_replies(installation(), slug, account_name(), PinForm().seen.data)
    message = "The replies are pinned. Previews get them now, and participants once you open the draft."
    return redirect_with(message, ".page", slug=slug)


@blueprint.post("/discard")
def discard(slug: str) -> ResponseReturnValue:
    replies = replies_of(installation(), slug)
    replies.require_rest()
    if replies.recorded and not is_confirmed():
        edited = sum(pin.edited for pin in replies.recorded.values())
        consequences = [
            f"Replies that are recorded and not pinned: {len(replies.recorded):,}, of which you edited"
            f" {edited:,}. They are all deleted. The pinned replies stay.",
            _CANNOT_BE_UNDONE,
        ]
        back = url_for(".page", slug=slug)
        return ask_first("Discard the replies that are not pinned?", consequences, "Discard them", back)
    discard_recording(installation(), slug)
    return redirect_with("The replies that were not pinned are discarded.", ".page", slug=slug)


@blueprint.post("/unpin")
def unpin(slug: str) -> ResponseReturnValue:
    unpin_all(installation(), slug, account_name())
    return redirect_with("The draft has no pins now. Its replies are still recorded.", ".page", slug=slug)


@blueprint.route("/tasks/<task_id>/<question>", methods=["GET", "POST"])
def edit(slug: str, task_id: str, question: str) -> ResponseReturnValue:
    replies, form = replies_of(installation(), slug), EditForm()
    try:
        exchange = find_exchange(replies, task_id, question)
    except NotFound as gone:
        if not form.is_submitted():
            raise
        form.refuse(gone)
        return render_template("admin/design/pin.html", form=form, task_id=task_id, reply=None), 409
    original = editable(exchange)
    form.text.description = _HELP[original.form]
    if not form.is_submitted():
        form.text.data = original.text
    elif form.validate():
        try:
            is_changed = edit_reply(replies, exchange, form.text.data, form.seen.data)
            message = "The reply is edited, and not pinned yet." if is_changed else "The reply is as it was."
            return redirect_with(message, ".task", slug=slug, task_id=task_id)
        except Refused as refusal:
            form.refuse(refusal)
    html = render_template(
        "admin/design/pin.html",
        form=form,
        task_id=task_id,
        reply=shown(exchange),
        seen=fingerprint(exchange.pin.text),
        actions={} if original.form == "words" else exchange.asker.worlds.actions(exchange.asker.page.task),
    )
    return html, form.http_status


def _ask_before_redrawing(slug: str, wanted: Wanted) -> str | None:
    """Gives None unless a whole task's replies, or an edit that is not pinned, would be replaced."""
    if wanted.afresh:
        question = "Redraw every reply?"
        loss = "The model's new replies replace all that are not pinned, and any edits of them."
    else:
        recorded = replies_of(installation(), slug).recorded.get(wanted.question or "")
        if not recorded or not recorded.edited:
            return None
        question = "Redraw the reply that you edited?"
        loss = "Your edit is not pinned, and the model's new reply replaces it."
    back = url_for(".task", slug=slug, task_id=wanted.task) if wanted.task else url_for(".page", slug=slug)
    stays = "What is pinned stays in the draft until you pin again."
    return ask_first(question, [f"{loss} {stays}", _CANNOT_BE_UNDONE], "Redraw", back)


def _render(template: str, slug: str, replies: Replies, **values: object) -> str:
    """A page that shows how a recording stands. How one has ended is told to whoever waited for it."""
    job = last_job(installation(), slug, RecordingJob.kind)
    went_well = bool(job and job.outcome and job.outcome.startswith(RECORDED))
    has_waited = "recording" in request.args
    return render_template(
        template, replies=replies, job=job, went_well=went_well, has_waited=has_waited, **values
    )


def _rows(replies: Replies) -> list[TaskRow]:
    rows = []
    outdated = {pin.task for pin in replies.outdated}
    for task_id, group in groupby(replies.paths, lambda path: path.task_id):
        paths = list(group)
        exchanges = {one.pin.id: one for path in paths for one in path.exchanges}.values()
        pins = [exchange.pin for exchange in exchanges]
        if any(path.is_cut_short for path in paths):
            status = (
                "warning",
                "Outdated" if task_id in outdated else "Incomplete" if pins else "Not recorded",
            )
        elif not pins:
            status = "", "Always live"
        elif all(map(replies.is_pinned, pins)):
            status = "good", "Pinned"
        else:
            status = "in_progress", "Not pinned yet"
        unusable = sum(1 for exchange in exchanges if fault_in(exchange.event))
        others = len(replies.off_the_paths(task_id, paths))
        rows.append(TaskRow(replies.study.task[task_id], paths, pins, unusable, others, status))
    return rows
