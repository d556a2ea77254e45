"""The section for a study's rubrics: which texts are rated, and how."""

from collections.abc import Iterator
from dataclasses import replace

from pydantic import JsonValue

from app.domain.study.definition import Study
from app.domain.study.rubrics.declaration import Code, Level, Rubric
from app.domain.study.rubrics.sources import answers_by_name
from app.usecases.authoring.renaming import carry_rubrics
from app.usecases.authoring.rubric_checks import text_parameters
from app.web.admin.builder.forms.folds import folded
from app.web.admin.builder.forms.from_models import help_for, input_for, inputs_for, paragraph_for, parts_for
from app.web.admin.builder.forms.inputs import Checkboxes, Select
from app.web.admin.builder.forms.parts import Part, Rows
from app.web.admin.builder.forms.section import ROOT, Section
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.forms.values import JsonObject, as_objects
from app.web.http.context import installation
from simulated_apis.display import label

# The form asks for this. A study file says it by having `levels` or `codes`, and by `several`.
_KIND = "kind"
_KINDS = [
    ("levels", "A score, such as 1 to 5"),
    ("code", "One code, such as a theme"),
    ("codes", "Any number of codes"),
]


def rubrics(study: Study) -> Section:
    def members(entered: Entered) -> Iterator[Part]:
        yield from inputs_for(Rubric, "id", "title")
        yield from _source(study, entered)
        yield paragraph_for(Rubric, "instructions")
        yield from _scheme(entered)
        yield from folded("More", [input_for(Rubric, "show_context")])

    help = (
        "A rubric also holds for earlier participants. Rating starts afresh if you change its short name,"
        " its text to rate, its levels or its codes"
    )
    rows = Rows(
        "rubrics",
        help=help if study.rubrics else "",
        noun="rubric",
        members=members,
        summary=lambda rubric: rubric.text("title") or rubric.text("id"),
    )
    return Section(
        title="Rubrics for free text",
        intro="A rubric tells raters how to judge what participants wrote, such as how polite it was. They do"
        " not see the condition, and their rating can be the outcome of a hypothesis.",
        members=[rows],
        value={"rubrics": [_shown(rubric) for rubric in study.rubrics]},
        store=_store,
        carry_names=lambda data, sheet: carry_rubrics(
            study, data, sheet.kept_rows(f"{ROOT}.rubrics", len(study.rubrics))
        ),
    )


def _source(study: Study, entered: Entered) -> Iterator[Part]:
    yield replace(input_for(Rubric, "source", refreshes=True), default="answer")
    source = entered.text("source")
    if source == "answer":
        options = [
            (name, f"{one.column.description} ({name})") for name, one in answers_by_name(study).items()
        ]
        help = help_for(Rubric, "item") if options else "The study has no text item yet"
        yield Select("item", "Item", help=help, options=options)
    elif source == "action":
        parameters = text_parameters(study, installation().worlds)
        actions = [(action, label(action)) for action, names in parameters.items() if names]
        yield Checkboxes(
            "actions", "Actions", help=help_for(Rubric, "actions"), options=actions, refreshes=True
        )
        names = (name for action in entered.ticked("actions") for name in parameters.get(action, ()))
        help = help_for(Rubric, "parameter")
        yield Select(
            "parameter",
            "Part to rate",
            help=help,
            options=[(name, label(name)) for name in dict.fromkeys(names)],
        )


def _scheme(entered: Entered) -> Iterator[Part]:
    yield Select(_KIND, "Raters give", options=_KINDS, default="levels", refreshes=True)
    if entered.text(_KIND) in ("code", "codes"):
        yield Rows("codes", "Codes", noun="code", members=parts_for(Code), starts_with=2)
    else:
        help = help_for(Rubric, "levels")
        members = [replace(part, help="") for part in parts_for(Level)]
        yield Rows("levels", "Levels", help=help, noun="level", members=members, starts_with=3)


def _shown(rubric: Rubric) -> JsonValue:
    kind = "codes" if rubric.several else "code"
    return rubric.model_dump(mode="json") | {_KIND: "levels" if rubric.levels else kind}


def _store(data: JsonObject, edited: JsonObject) -> None:
    for rubric in as_objects(edited["rubrics"]):
        rubric["several"] = rubric.pop(_KIND, None) == "codes"
    data.update(edited)
