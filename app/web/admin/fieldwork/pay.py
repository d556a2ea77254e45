"""Paying: bonuses owed, the ledger, recruiters' ids, and the comparison with Prolific's export."""

import io

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from app.domain.base import Refused, counted
from app.table_files import read_table
from app.usecases.fieldwork import earnings, pay
from app.usecases.fieldwork.reconcile import Replacement, Upload, reconcile
from app.web.admin.access import account_name
from app.web.admin.fieldwork.pay_lists import PayLists
from app.web.admin.forms import AdminForm, SelectField, TextField, TickField, UploadField, WholeNumberField
from app.web.admin.replies import download, download_table, redirect_refused, redirect_with
from app.web.http.context import installation

blueprint = Blueprint("pay", __name__, url_prefix="/studies/<slug>/pay")
MAX_EXPORT_BYTES = 3_900_000
_ID_COLUMNS = (
    "participant",
    "recruiter_id",
    "submission_id",
    "status",
    "failed_attention_checks",
    "bonus_earned",
    "bonus_paid",
)
# What each button beside a person says about paying them, and what the page then answers.
_CHOICES = {
    "leave-out": (False, "{} is left out of new bonus files."),
    "pay-anyway": (True, "{} will be paid, although Prolific lists them as rejected."),
    "undo": (None, "{} is paid by the usual rules again."),
}


class ProlificExportForm(AdminForm):
    file = UploadField(
        "Prolific's export",
        description="The demographic data from the study's page at Prolific, as CSV or .xlsx",
    )
    sitting = SelectField(
        "Sitting", description="Needed only if the submission ids do not tell", required=False
    )


class PayOutForm(AdminForm):
    """`seal` stands for the amounts that the researcher saw."""

    seal = TextField()
    index = WholeNumberField(default=0)


class ChoiceForm(AdminForm):
    """`choice` is a key of `_CHOICES`, a colon and a pseudonym."""

    choice = TextField()


class CancelForm(AdminForm):
    unsent = TickField()


@blueprint.get("")
def index(slug: str) -> ResponseReturnValue:
    return _pay_page(slug, ProlificExportForm())


@blueprint.post("")
def compare(slug: str) -> ResponseReturnValue:
    form = ProlificExportForm()
    try:
        return redirect_with(_summary_of(_upload(slug, form)), ".index", slug=slug)
    except Refused as refusal:
        form.refuse(Refused.at("file", str(refusal)))
    return _pay_page(slug, form)


@blueprint.post("/work-out")
def work_out(slug: str) -> ResponseReturnValue:
    """Tries again after the job has failed."""
    try:
        pay.books(installation(), slug, in_request=True)
    except earnings.NotWorkedOut:
        earnings.have_worked_out(installation(), slug, again=True)
    return redirect(url_for(".index", slug=slug), 303)


@blueprint.post("/choices")
def choose(slug: str) -> ResponseReturnValue:
    name, _, pseudonym = ChoiceForm().choice.data.partition(":")
    if name not in _CHOICES:
        raise Refused("This form is incomplete. Please reload the page.")
    pays, message = _CHOICES[name]
    pay.choose(installation(), slug, account_name(), pseudonym, pays)
    return redirect_with(message.format(pseudonym), ".index", slug=slug, **PayLists.place_in(request.args))


@blueprint.post("/bonuses")
def pay_out(slug: str) -> ResponseReturnValue:
    form = PayOutForm()
    try:
        number = pay.pay_out(
            installation(), slug, account_name(), form.seal.data, form.index.data, in_request=True
        )
    except Refused as refusal:
        return redirect_refused(str(refusal), ".index", slug=slug)
    return redirect_with(f"Bonus file {number} is ready below. Send it once.", ".index", slug=slug)


@blueprint.get("/bonuses/<int:number>")
def bonus_file(slug: str, number: int) -> Response:
    return download(f"{slug}-bonuses-{number}.csv", pay.bonus_file(installation(), slug, number))


@blueprint.post("/bonuses/<int:number>")
def cancel(slug: str, number: int) -> ResponseReturnValue:
    if not CancelForm().unsent.data:
        reason = "Nothing was cancelled. Tick the box to confirm that the file was never sent."
        return redirect_refused(reason, ".index", slug=slug)
    pay.cancel_payout(installation(), slug, account_name(), number)
    message = f"Bonus file {number} is cancelled, and its amounts are owed again."
    return redirect_with(message, ".index", slug=slug)


@blueprint.get("/ids.csv")
def ids(slug: str) -> ResponseReturnValue:
    try:
        accounts = pay.books(installation(), slug, in_request=True).accounts
    except earnings.NotWorkedOut as refusal:
        return redirect_refused(str(refusal), ".index", slug=slug)
    rows = [
        (
            account.row.pseudonym,
            account.row.person,
            account.row.submission,
            account.row.status,
            account.attention_failures,
            account.earned,
            account.paid,
        )
        for account in accounts
    ]
    return download_table(f"{slug}-ids.csv", _ID_COLUMNS, rows)


def _upload(slug: str, form: ProlificExportForm) -> Upload:
    file = form.file.read(MAX_EXPORT_BYTES)
    if not file:
        raise Refused("Please choose a file.")
    table = read_table(file.name, io.BytesIO(file.content), MAX_EXPORT_BYTES)
    return reconcile(installation(), slug, account_name(), table, request.form.get("sitting", type=int))


def _summary_of(upload: Upload) -> str:
    has = "has" if upload.matched == 1 else "have"
    sentences = [f"Of the export's people, {upload.matched:,} of {upload.people:,} {has} a record here."]
    if upload.matched:
        sentences.append("Their demographics are now in participants.csv.")
    if upload.replacement:
        sentences += _what_was_replaced(upload.replacement)
    if upload.erased:
        sentences.append(f"Passed over, since their data is erased: {upload.erased:,}.")
    if upload.unknown_statuses:
        unknown = ", ".join(upload.unknown_statuses[:5])
        sentences.append(f"Planlab does not know these statuses, and takes them for not complete: {unknown}.")
    return " ".join(sentences)


def _what_was_replaced(earlier: Replacement) -> list[str]:
    sentences = [f"There was an earlier upload, of {earlier.at:%d %b %Y, %H:%M} UTC."]
    if earlier.replaced:
        people = counted(earlier.replaced, "person", "people")
        sentences.append(f"This one replaces it for {people}, with a new status for {earlier.changed:,}.")
    if earlier.kept:
        people = counted(earlier.kept, "person", "people")
        sentences.append(f"It still holds for {people} whom this one does not list.")
    if earlier.removed:
        people = counted(earlier.removed, "person", "people")
        sentences.append(f"The comparison no longer lists {people} with no record here.")
    return sentences


def _pay_page(slug: str, form: ProlificExportForm) -> ResponseReturnValue:
    try:
        books = pay.books(installation(), slug, in_request=True)
    except earnings.NotWorkedOut:
        job = earnings.have_worked_out(installation(), slug)
        page = render_template("admin/pay_waiting.html", job=job, failure=earnings.failure_of(job), form=form)
        return page, form.http_status
    form.sitting.options = [(str(number), f"Sitting {number}") for number in range(1, books.sittings + 1)]
    lists = PayLists(books, request.args)
    return render_template("admin/pay.html", books=books, lists=lists, form=form), form.http_status
