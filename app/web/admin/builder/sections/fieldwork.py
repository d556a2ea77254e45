"""The sections for running with paid participants: rules, recruiting and costs."""

from collections.abc import Iterator

from app.domain.measures.exclusion import Exclusions
from app.domain.measures.pay import Pay
from app.domain.participation.recruiting import Ending, Endings, Recruiting
from app.domain.study.definition import Study
from app.domain.study.spending import Spending
from app.usecases.authoring.drafts import data_of
from app.usecases.fieldwork.overview import all_slugs
from app.web.admin.builder.forms.from_models import help_for, inputs_for, paragraph_for, parts_for
from app.web.admin.builder.forms.inputs import Checkboxes, Input, lines
from app.web.admin.builder.forms.parts import Group, Part
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.forms.values import JsonObject, as_object, pick
from app.web.fields import plain_options
from app.web.http.context import installation
from simulated_apis.display import label

_RULES = (
    "accuracy",
    "alpha",
    "end_after_attention_failures",
    "idle_minutes",
    "outage_minutes",
    "record_focus",
    "record_paste",
)
_ENDING_HELP = {
    "screened_out": "After a failed screening check",
    "failed_checks": "Comprehension or attention. At Prolific, let this code ask for a return",
    "full": "When every cell has its target",
    "repeated": "For someone from a study that is kept out, or who starts anew after their data was erased",
    "missed_sitting": "For someone who comes back after a sitting's window has closed",
    "technical_failure": "After a long outage, or at a participant's cap on tokens. Pay these people",
}


def rules(study: Study) -> Section:
    exclusions = Group(
        "exclusions",
        "Exclusion from the analysis",
        help="It has no bearing on pay",
        members=parts_for(Exclusions),
    )
    return Section(
        title="Rules",
        intro="How the data is judged. Fix these before anyone takes part.",
        members=[*inputs_for(Study, *_RULES), exclusions],
        value=pick(data_of(study), *_RULES, "exclusions"),
    )


def recruiting(study: Study) -> Section:
    ending = [paragraph_for(Ending, "text"), *inputs_for(Ending, "code", "url")]
    endings = [
        Group(name, label(name), help=_ENDING_HELP.get(name, ""), members=ending)
        for name in Endings.model_fields
    ]
    help = "Copy each code from your recruiter. It is shown only once the participant's data is saved"
    return Section(
        title="Recruiting",
        intro="Where people come from, and how they get back. Monitor shows the link to paste.",
        members=[
            Group("recruiting", members=_entry),
            Group("endings", "Endings", help=help, members=endings),
        ],
        value=pick(data_of(study), "recruiting", "endings"),
    )


def _entry(entered: Entered) -> Iterator[Part]:
    yield from inputs_for(Recruiting, "platform", "signed", "workspace_id")
    yield lines("study_ids", "Study ids at Prolific", help=help_for(Recruiting, "study_ids"), required=False)
    yield from inputs_for(Recruiting, "id_parameter", "submission_parameter")
    # Those that are ticked come first, so that saving keeps their order.
    slugs = [*entered.ticked("keep_out"), *all_slugs(installation())]
    yield Checkboxes("keep_out", "Keep out people from", options=plain_options(slugs), required=False)


def costs(study: Study) -> Section:
    per_cell = [Input(cell, cell, required=False) for cell in study.grid]
    bonuses = [
        *inputs_for(Pay, "currency", "per_good_plan", "per_correct_execution", "per_correct_answer"),
        Group("per_cell", "Per cell", help="For a cell that takes longer", members=per_cell),
    ]
    return Section(
        title="Costs",
        intro="The recruiter handles base pay. Planlab works out bonuses.",
        members=[
            Group("pay", "Bonuses", members=bonuses),
            Group("spending", "Caps on the model", members=parts_for(Spending)),
        ],
        value=pick(data_of(study), "pay", "spending"),
        store=_store_costs,
    )


def _store_costs(data: JsonObject, edited: JsonObject) -> None:
    data.update(edited)
    pay = as_object(data["pay"])
    pay["per_cell"] = {cell: amount for cell, amount in as_object(pay["per_cell"]).items() if amount}
