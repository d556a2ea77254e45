"""The builder's sections for running with paid participants: rules, recruiting and costs."""

from pydantic import BaseModel

from app.domain.participation.recruiting import Ending, Endings, Recruiting
from app.domain.study.costs import Pay, Spending
from app.domain.study.definition import Exclusions, Study
from app.usecases.authoring.drafts import data_of
from app.usecases.fieldwork.overview import all_slugs
from app.web.admin.builder.forms.inputs import inputs, prose, ticks
from app.web.admin.builder.forms.parts import Get, Group, Input, Members
from app.web.admin.builder.forms.section import Data, Section, pick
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
_WHEN = {
    "screened_out": "After a failed screening check",
    "failed_checks": "Comprehension or attention. At Prolific, let this code ask for a return",
    "full": "When every cell has its target",
    "repeated": "For someone from a study that is kept out, or whose data here is erased",
    "missed_sitting": "For someone who comes back after a sitting's window has closed",
    "technical_failure": "After a long outage, or at a participant's cap on tokens. Pay these people",
}


def _whole(model: type[BaseModel], title: str, help: str = "") -> Group:
    return Group(lambda _: inputs(model, *model.model_fields), title, help)


def rules(study: Study) -> Section:
    exclusions = _whole(Exclusions, "Exclusion from the analysis", "It has no bearing on pay")
    form = Group(lambda _: [*inputs(Study, *_RULES), ("exclusions", exclusions)])
    intro = "How the data is judged. Fix these before anyone takes part."
    return Section("Rules", intro, form, pick(data_of(study), *_RULES, "exclusions"), dict.update)


def recruiting(study: Study) -> Section:
    def entry(get: Get) -> Members:
        yield from inputs(Recruiting, "platform", "signed", "id_parameter", "submission_parameter")
        yield (
            "keep_out",
            ticks("Keep out people from", all_slugs(installation()), get("keep_out"), required=False),
        )

    def endings(get: Get) -> Members:
        for name in Endings.model_fields:
            yield (
                name,
                Group(
                    lambda _: [*prose(Ending, "text"), *inputs(Ending, "code", "url")],
                    label(name),
                    _WHEN.get(name, ""),
                ),
            )

    help = "Copy each code from your recruiter. It is shown only once the participant's data is saved"
    form = Group(lambda _: [("recruiting", Group(entry)), ("endings", Group(endings, "Endings", help))])
    intro = "Where people come from, and how they get back. Monitor shows the link to paste."
    return Section("Recruiting", intro, form, pick(data_of(study), "recruiting", "endings"), dict.update)


def costs(study: Study) -> Section:
    def pay(get: Get) -> Members:
        yield from inputs(Pay, "currency", "per_good_plan", "per_correct_execution", "per_correct_answer")
        yield (
            "per_cell",
            Group(
                lambda _: ((cell, Input(cell, required=False)) for cell in study.grid),
                "Per cell",
                "For a cell that takes longer",
            ),
        )

    def put(data: Data, value: Data) -> None:
        data |= value
        data["pay"]["per_cell"] = {
            cell: amount for cell, amount in value["pay"]["per_cell"].items() if amount
        }

    form = Group(
        lambda _: [("pay", Group(pay, "Bonuses")), ("spending", _whole(Spending, "Caps on the model"))]
    )
    return Section(
        "Costs",
        "The recruiter handles base pay. Planlab works out bonuses.",
        form,
        pick(data_of(study), "pay", "spending"),
        put,
    )
