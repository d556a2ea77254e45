"""The builder's page that works out how many participants a study needs."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.study.definition import Study
from app.usecases.authoring.drafts import draft_of
from app.usecases.results import reports
from app.web.admin.forms import AdminForm, TextField
from app.web.http.context import installation

blueprint = Blueprint("sizing", __name__, url_prefix="/studies/<slug>/design")


def _with_decimal_point(text: str) -> str:
    return text.strip().replace(",", ".")


class SampleSizeForm(AdminForm):
    """Its fields are named as the options of `planlab power`."""

    effect_size = TextField(
        "Effect size (f)", name="effect-size", default="0.25", filters=[_with_decimal_point]
    )
    alpha = TextField("Significance level", filters=[_with_decimal_point])
    power = TextField("Power", default="0.8", filters=[_with_decimal_point])
    groups = TextField("Cells", filters=[_with_decimal_point])

    def __init__(self, draft: Study) -> None:
        super().__init__(alpha=str(draft.alpha), groups=str(max(2, len(draft.cells))))


@blueprint.route("/sample-size", methods=["GET", "POST"])
def sample_size(slug: str) -> ResponseReturnValue:
    draft = draft_of(installation(), slug)
    form = SampleSizeForm(draft)
    answer = ""
    if form.validate_on_submit():
        try:
            answer = reports.sample_size(installation(), {field.name: field.data for field in form})
        except Refused as refusal:
            form.refuse(refusal)
    page = render_template(
        "admin/design/sample_size.html",
        tab="sample-size",
        form=form,
        answer=answer,
        has_within_factor=any(factor.within for factor in draft.factors),
    )
    return page, form.http_status
