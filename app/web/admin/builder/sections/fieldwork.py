"""The sections for running with paid participants: rules, recruiting and costs.

Each leaves out what the study has no use for. A field that is left out keeps its value.
"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from pydantic import BaseModel

from app.domain.measures.exclusion import Exclusions
from app.domain.measures.pay import Pay
from app.domain.participation.recruiting import Ending, Endings, Recruiting
from app.domain.study.definition import Study
from app.domain.study.effects import has_tasks
from app.domain.study.labels import cell_label
from app.domain.study.spending import Spending
from app.usecases.authoring.drafts import data_of
from app.usecases.fieldwork.overview import all_slugs
from app.web.admin.builder.forms.folds import folded
from app.web.admin.builder.forms.from_models import (
    help_for,
    input_for,
    inputs_for,
    label_for,
    paragraph_for,
    parts_for,
)
from app.web.admin.builder.forms.inputs import Checkboxes, Input, lines
from app.web.admin.builder.forms.parts import Group, Part
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.forms.values import JsonObject, as_object, pick
from app.web.fields import plain_options
from app.web.http.context import installation

_RULES = (
    "accuracy",
    "alpha",
    "end_after_attention_failures",
    "idle_minutes",
    "outage_minutes",
    "record_focus",
    "record_paste",
)


def rules(study: Study) -> Section:
    has_checks = _has_attention_checks(study)
    has_plans = has_tasks(study) and not all(one.assistant_abilities.is_absent for one in study.all_settings)
    limits = _offered(
        study.exclusions,
        max_failed_attention_checks=has_checks,
        max_low_quality_plans=has_plans,
        low_quality=has_plans,
        min_seconds_per_stimulus=bool(study.stimuli),
    )
    exclusions = Group(
        "exclusions",
        "Who is left out of the analysis",
        help="Those who do not finish always are. None of this has a bearing on pay",
        members=inputs_for(Exclusions, *limits),
    )
    first = _offered(study, accuracy=has_tasks(study), end_after_attention_failures=has_checks)
    waits = _offered(study, idle_minutes=True, outage_minutes=_calls_model(study))
    return Section(
        title="Rules and exclusions",
        intro="How the data is judged. Fix these before anyone takes part.",
        members=[
            *inputs_for(Study, "alpha", *first),
            exclusions,
            *folded("What else is recorded", inputs_for(Study, "record_focus", "record_paste")),
            *folded("Advanced: waiting times", inputs_for(Study, *waits)),
        ],
        value=pick(data_of(study), *_RULES, "exclusions"),
        store=_store_shown,
    )


def recruiting(study: Study) -> Section:
    return Section(
        title="Recruiting",
        intro="Where people come from, and how they get back. Monitor shows the link to paste.",
        members=[
            Group("recruiting", members=partial(_entry, study.recruiting)),
            Group("endings", "When someone finishes", members=partial(_endings, study)),
        ],
        value=pick(data_of(study), "recruiting", "endings"),
    )


def _entry(saved: Recruiting, entered: Entered) -> Iterator[Part]:
    """Prolific's fields would be refused with another recruiter, so they alone go when out of view."""
    platform = input_for(Recruiting, "platform", refreshes=True)
    if saved.signed and entered.text("platform") != "prolific":
        help = "Saving turns signed links off and removes their ids. Choose Prolific again to keep them"
        platform = replace(platform, help=help)
    yield platform
    if entered.text("platform") == "prolific":
        yield input_for(Recruiting, "signed", refreshes=True)
        if entered.is_ticked("signed"):
            yield input_for(Recruiting, "workspace_id")
            title, help = label_for(Recruiting, "study_ids"), help_for(Recruiting, "study_ids")
            yield lines("study_ids", title, help=help, required=False)
    yield from folded(
        "Advanced: ids in the link", inputs_for(Recruiting, "id_parameter", "submission_parameter")
    )
    # Those that are ticked come first, so that saving keeps their order.
    slugs = [*entered.ticked("keep_out"), *all_slugs(installation())]
    help = f"{help_for(Recruiting, 'keep_out')}. This needs a recruiter whose link carries people's ids"
    keep_out = Checkboxes(
        "keep_out", label_for(Recruiting, "keep_out"), help=help, options=plain_options(slugs), required=False
    )
    yield from folded("Keep out earlier participants", [keep_out])


def _endings(study: Study, _: Entered) -> Iterator[Part]:
    usual = Endings.model_validate({})
    others = [name for name in Endings.model_fields if name != "completed"]
    is_used = any(getattr(study.endings, name) != getattr(usual, name) for name in others)
    yield replace(_ending("completed"), label="", help="")
    yield from folded("Other endings, such as being screened out", map(_ending, others), is_open=is_used)


def _ending(name: str) -> Group:
    members = [paragraph_for(Ending, "text"), *inputs_for(Ending, "code", "url")]
    return Group(name, label_for(Endings, name), help=help_for(Endings, name), members=members)


def costs(study: Study) -> Section:
    rates = _offered(
        study.pay,
        per_correct_execution=has_tasks(study),
        per_good_plan=has_tasks(study),
        per_correct_answer=bool(study.stimuli or study.questions),
    )
    members = [Group("pay", members=[*inputs_for(Pay, "currency", *rates), *_per_cell(study)])]
    if _calls_model(study) or study.spending != Spending():
        help = "A token is about three quarters of an English word. An empty cap sets no limit"
        members.append(Group("spending", "Caps on the model", help=help, members=parts_for(Spending)))
    return Section(
        title="Costs and bonuses",
        intro="The recruiter handles base pay. Planlab works out bonuses.",
        members=members,
        value=pick(data_of(study), "pay", "spending"),
        store=_store_costs,
    )


def _per_cell(study: Study) -> Iterable[Part]:
    if len(study.grid) == 1 and not study.pay.per_cell:
        return ()
    amounts = [
        Input(cell, cell_label(study.factors, levels), required=False) for cell, levels in study.grid.items()
    ]
    group = Group("per_cell", help=help_for(Pay, "per_cell"), members=amounts)
    return folded("A bonus for being in a condition", [group])


def _store_costs(data: JsonObject, edited: JsonObject) -> None:
    _store_shown(data, edited)
    pay = as_object(data["pay"])
    pay["per_cell"] = {cell: amount for cell, amount in as_object(pay["per_cell"]).items() if amount}


def _store_shown(data: JsonObject, edited: JsonObject) -> None:
    """Changes the fields that the form has, also within a group, and no others."""
    for name, value in edited.items():
        data[name] = as_object(data[name]) | value if isinstance(value, dict) else value


def _offered(saved: BaseModel, **applies: bool) -> list[str]:
    """Of these fields, those that apply to the study, and those that have been given a value all the same."""
    fields = type(saved).model_fields
    return [
        name for name, is_apt in applies.items() if is_apt or getattr(saved, name) != fields[name].default
    ]


def _has_attention_checks(study: Study) -> bool:
    items = (item for questionnaire in study.all_questionnaires for item in questionnaire.items)
    return any(check.kind == "attention" for item in items for check in item.checks)


def _calls_model(study: Study) -> bool:
    return any(settings.assistant_abilities.calls_model for settings in study.all_settings)
