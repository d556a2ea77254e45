"""The section for a study's rubrics: which texts are rated, and how."""

from collections.abc import Iterator

from pydantic import JsonValue

from app.domain.study.definition import Study
from app.domain.study.rubrics.declaration import Code, Level, Rubric
from app.domain.study.rubrics.sources import answers_by_name
from app.usecases.authoring.renaming import carry_rubrics
from app.usecases.authoring.rubric_checks import text_parameters
from app.web.admin.builder.forms.from_models import help_for, input_for, inputs_for, paragraph_for, parts_for
from app.web.admin.builder.forms.inputs import Checkboxes, Select
from app.web.admin.builder.forms.parts import Part, Rows
from app.web.admin.builder.forms.section import ROOT, Section
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.forms.values import JsonObject, as_objects
from app.web.fields import plain_options
from app.web.http.context import installation

_SOURCES = [
    ("answer", "The answer to a text item"),
    ("messages", "The participant's messages in a task"),
    ("feedback", "The participant's feedback in a task"),
    ("request", "The participant's request in an open task"),
    ("action", "Something written in a task, such as an e-mail"),
]
# The form asks for this. A study file says it by having `levels` or `codes`, and by `several`.
_KIND = "kind"
_KINDS = [("levels", "One of ordered levels"), ("code", "One code"), ("codes", "Any number of codes")]


def rubrics(study: Study) -> Section:
    def members(entered: Entered) -> Iterator[Part]:
        yield from inputs_for(Rubric, "id", "title")
        yield from _source(study, entered)
        yield paragraph_for(Rubric, "instructions")
        yield from _scheme(entered)

    rows = Rows("rubrics", noun="rubric", members=members, summary=lambda rubric: rubric.text("id"))
    return Section(
        title="Rubrics",
        intro="Raters judge what people wrote, blind to the condition, and the result can be an outcome."
        " A rubric also holds for those who took part before it was written. If you change its id, its"
        " text to rate, its levels or its codes, rating starts afresh.",
        members=[rows],
        value={"rubrics": [_shown(rubric) for rubric in study.rubrics]},
        store=_store,
        carry_names=lambda data, sheet: carry_rubrics(
            study, data, sheet.kept_rows(f"{ROOT}.rubrics", len(study.rubrics))
        ),
    )


def _source(study: Study, entered: Entered) -> Iterator[Part]:
    yield Select("source", "Text to rate", options=_SOURCES, default="answer", refreshes=True)
    source = entered.text("source")
    if source == "answer":
        options = [
            (name, f"{name}: {one.column.description}") for name, one in answers_by_name(study).items()
        ]
        help = help_for(Rubric, "item") if options else "The study has no text item yet"
        yield Select("item", "Item", help=help, options=options)
    elif source == "action":
        parameters = text_parameters(study, installation().worlds)
        actions = plain_options([action for action, names in parameters.items() if names])
        yield Checkboxes(
            "actions", "Actions", help=help_for(Rubric, "actions"), options=actions, refreshes=True
        )
        names = (name for action in entered.ticked("actions") for name in parameters.get(action, ()))
        help = help_for(Rubric, "parameter")
        yield Select("parameter", "Parameter", help=help, options=plain_options(list(dict.fromkeys(names))))
    yield input_for(Rubric, "show_context")


def _scheme(entered: Entered) -> Iterator[Part]:
    yield Select(_KIND, "Raters give", options=_KINDS, default="levels", refreshes=True)
    if entered.text(_KIND) in ("code", "codes"):
        yield Rows("codes", "Codes", noun="code", members=parts_for(Code), starts_with=2)
    else:
        help = help_for(Rubric, "levels")
        yield Rows("levels", "Levels", help=help, noun="level", members=parts_for(Level), starts_with=3)


def _shown(rubric: Rubric) -> JsonValue:
    kind = "codes" if rubric.several else "code"
    return rubric.model_dump(mode="json") | {_KIND: "levels" if rubric.levels else kind}


def _store(data: JsonObject, edited: JsonObject) -> None:
    for rubric in as_objects(edited["rubrics"]):
        rubric["several"] = rubric.pop(_KIND, None) == "codes"
    data.update(edited)
