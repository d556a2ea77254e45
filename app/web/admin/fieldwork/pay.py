"""Paying: bonuses owed, the ledger, recruiters' ids, and the comparison with Prolific's export."""

from flask import Blueprint, Response, render_template
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.usecases.fieldwork import pay
from app.usecases.fieldwork.reconcile import Comparison, reconcile
from app.web.admin.access import who
from app.web.admin.replies import as_table, done, download, download_table, kept, status, typed, upload
from app.web.http.context import installation

blueprint = Blueprint("pay", __name__, url_prefix="/studies/<slug>/pay")
MAX_EXPORT_BYTES = 3_900_000


@blueprint.get("")
def index(
    slug: str, comparison: Comparison | None = None, refusal: Refused | None = None
) -> ResponseReturnValue:
    file = kept(
        "file",
        "Prolific's export",
        "file",
        refusal,
        help="The demographic data from the study's page at Prolific, as CSV or .xlsx",
    )
    return render_template(
        "admin/pay.html", books=pay.books(installation(), slug), comparison=comparison, file=file
    ), status(refusal)


@blueprint.post("")
def compare(slug: str) -> ResponseReturnValue:
    try:
        if not (file := upload(MAX_EXPORT_BYTES)):
            raise Refused("Please choose a file.")
        return index(slug, reconcile(installation(), slug, who(), as_table(*file, MAX_EXPORT_BYTES)))
    except Refused as refusal:
        return index(slug, refusal=Refused.at("file", str(refusal)))


@blueprint.post("/bonuses")
def pay_out(slug: str) -> ResponseReturnValue:
    try:
        number = pay.pay_out(installation(), slug, who(), typed("seal"))
        message = f"Bonus file {number} is ready below. Send it once."
    except Refused as refusal:
        message = str(refusal)
    return done(message, ".index", slug=slug)


@blueprint.get("/bonuses/<int:number>")
def bonus_file(slug: str, number: int) -> Response:
    return download(f"{slug}-bonuses-{number}.csv", pay.bonus_file(installation(), slug, number))


@blueprint.post("/bonuses/<int:number>")
def cancel(slug: str, number: int) -> ResponseReturnValue:
    if not typed("unsent"):
        return done(
            "Nothing was cancelled. Tick the box to confirm that the file was never sent.",
            ".index",
            slug=slug,
        )
    pay.cancel_payout(installation(), slug, who(), number)
    return done(f"Bonus file {number} is cancelled, and its amounts are owed again.", ".index", slug=slug)


@blueprint.get("/ids.csv")
def ids(slug: str) -> Response:
    header = "participant recruiter_id submission_id status failed_attention_checks bonus_earned bonus_paid"
    rows = [
        (
            each.row.pseudonym,
            *each.recruit[1:],
            each.row.status,
            each.attention_failures,
            each.earned,
            each.paid,
        )
        for each in pay.books(installation(), slug).accounts
    ]
    return download_table(f"{slug}-ids.csv", [header.split(), *rows])
