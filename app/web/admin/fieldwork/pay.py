"""Paying: bonuses owed, the ledger, recruiters' ids, and the comparison with Prolific's export."""

import io

from flask import Blueprint, Response, render_template
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.table_files import read_table
from app.usecases.fieldwork import pay
from app.usecases.fieldwork.reconcile import Reconciliation, reconcile
from app.web.admin.access import account_name
from app.web.admin.forms import AdminForm, TextField, TickField, UploadField
from app.web.admin.replies import download, download_table, redirect_with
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


class ProlificExportForm(AdminForm):
    file = UploadField(
        "Prolific's export",
        description="The demographic data from the study's page at Prolific, as CSV or .xlsx",
    )


class PayOutForm(AdminForm):
    """`seal` stands for the amounts that the researcher saw."""

    seal = TextField()


class CancelForm(AdminForm):
    unsent = TickField()


@blueprint.get("")
def index(slug: str) -> ResponseReturnValue:
    return _pay_page(slug, ProlificExportForm())


@blueprint.post("")
def compare(slug: str) -> ResponseReturnValue:
    form = ProlificExportForm()
    comparison = None
    try:
        comparison = _compare_with_upload(slug, form)
    except Refused as refusal:
        form.refuse(Refused.at("file", str(refusal)))
    return _pay_page(slug, form, comparison)


@blueprint.post("/bonuses")
def pay_out(slug: str) -> ResponseReturnValue:
    try:
        number = pay.pay_out(installation(), slug, account_name(), PayOutForm().seal.data)
        message = f"Bonus file {number} is ready below. Send it once."
    except Refused as refusal:
        message = str(refusal)
    return redirect_with(message, ".index", slug=slug)


@blueprint.get("/bonuses/<int:number>")
def bonus_file(slug: str, number: int) -> Response:
    return download(f"{slug}-bonuses-{number}.csv", pay.bonus_file(installation(), slug, number))


@blueprint.post("/bonuses/<int:number>")
def cancel(slug: str, number: int) -> ResponseReturnValue:
    if CancelForm().unsent.data:
        pay.cancel_payout(installation(), slug, account_name(), number)
        message = f"Bonus file {number} is cancelled, and its amounts are owed again."
    else:
        message = "Nothing was cancelled. Tick the box to confirm that the file was never sent."
    return redirect_with(message, ".index", slug=slug)


@blueprint.get("/ids.csv")
def ids(slug: str) -> Response:
    rows = [
        (
            account.row.pseudonym,
            account.recruit.person,
            account.recruit.submission,
            account.row.status,
            account.attention_failures,
            account.earned,
            account.paid,
        )
        for account in pay.books(installation(), slug).accounts
    ]
    return download_table(f"{slug}-ids.csv", _ID_COLUMNS, rows)


def _compare_with_upload(slug: str, form: ProlificExportForm) -> Reconciliation:
    upload = form.file.read(MAX_EXPORT_BYTES)
    if not upload:
        raise Refused("Please choose a file.")
    table = read_table(upload.name, io.BytesIO(upload.content), MAX_EXPORT_BYTES)
    return reconcile(installation(), slug, account_name(), table)


def _pay_page(
    slug: str, form: ProlificExportForm, comparison: Reconciliation | None = None
) -> ResponseReturnValue:
    books = pay.books(installation(), slug)
    return render_template("admin/pay.html", books=books, comparison=comparison, form=form), form.http_status
