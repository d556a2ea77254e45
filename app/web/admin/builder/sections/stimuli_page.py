"""The fields of a page of stimuli, and the questionnaire that such pages ask."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

from app.domain.participation.pages.stimuli import StimuliPage
from app.domain.study.definition import Study
from app.domain.study.plain_text import joined
from app.usecases.authoring.stimuli.naming import free_id
from app.web.admin.builder.forms.from_models import help_for, input_for
from app.web.admin.builder.forms.inputs import Checkboxes, Select, lines
from app.web.admin.builder.forms.parts import KeyedRows, Part
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.forms.values import JsonObject
from app.web.admin.builder.pages.in_words import opening
from app.web.fields import plain_options

# No questionnaire can have this id.
NEW = "+new"
_MOST_TO_TICK = 40


def stimuli_parts(study: Study, page: Entered) -> dict[str, Part]:
    tags = dict.fromkeys(name for stimulus in study.stimuli for name in stimulus.tags)
    balances = [("advice", "Right and wrong advice"), ("outcome", "Runs that went right and wrong")]
    asked = (one for one in study.all_questionnaires if one.id == page.text("questionnaire"))
    items = {item.id: opening(item.text) for questionnaire in asked for item in questionnaire.items}
    return {
        "ids": _picked(study, page),
        "tags": KeyedRows(
            "tags",
            help=help_for(StimuliPage, "tags") if tags else "",
            noun="tag to pick by",
            members=partial(_tag, study),
            can_move=False,
        ),
        "count": replace(input_for(StimuliPage, "count"), label="Stimuli per person"),
        "balance_by": Select(
            "balance_by",
            "Draw evenly over",
            required=False,
            options=[*balances, *((name, f"The values of the tag {name}") for name in tags)],
        ),
        "with_first_answer": Checkboxes(
            "with_first_answer",
            "Items that are asked with a first answer too",
            required=False,
            options=list((dict(plain_options(page.ticked("with_first_answer"))) | items).items()),
        ),
    }


def _picked(study: Study, page: Entered) -> Part:
    label, help = "Only these stimuli", "Without any, the page shows all that no other page picks"
    if len(study.stimuli) > _MOST_TO_TICK:
        return lines("ids", label, help=f"By their short names. {help}", required=False)
    offered = {one.id: f"{one.id}: {opening(one.text)}" for one in study.stimuli}
    # Those that are ticked come first, so that saving keeps their order.
    options = dict(plain_options(page.ticked("ids"))) | offered
    return Checkboxes("ids", label, help=help, required=False, options=list(options.items()))


def _tag(study: Study, row: Entered) -> Iterator[Part]:
    names = dict.fromkeys(name for stimulus in study.stimuli for name in stimulus.tags)
    yield Select("key", "Tag", options=[(name, name.replace("_", " ")) for name in names], refreshes=True)
    values = dict.fromkeys(one.tags[row.text("key")] for one in study.stimuli if row.text("key") in one.tags)
    yield lines("value", "Values", help=f"Such as {joined(values, 6)}" if values else "")


def new_questionnaire(taken: Collection[str]) -> JsonObject:
    """One without items."""
    return {"id": free_id("each-stimulus", taken), "title": "About this one"}
