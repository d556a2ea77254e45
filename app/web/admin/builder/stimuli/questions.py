"""The form for one question with its advice."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from app.domain.base import Refused
from app.domain.stimuli.stimulus import FOR_ALL
from app.domain.study.definition import Study
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.media.editing import listed_files
from app.usecases.authoring.renaming import carry_stimulus
from app.usecases.authoring.stimuli.editing import find_stimulus
from app.usecases.authoring.stimuli.naming import free_id
from app.usecases.authoring.stimuli.setting_up import advice_levels
from app.web.admin.builder.editing import edit_section
from app.web.admin.builder.forms.inputs import Input, Select, lines
from app.web.admin.builder.forms.parts import Group, KeyedRows, Part
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.values import JsonObject, as_list, as_object
from app.web.fields import plain_options
from app.web.http.context import installation

blueprint = Blueprint("question", __name__)


@blueprint.route("/question/<name>", methods=["GET", "POST"])
def page(slug: str, name: str) -> ResponseReturnValue:
    if request.method == "GET" and find_stimulus(draft_of(installation(), slug), name).run:
        return redirect(url_for("admin.stimuli.run.page", slug=slug, name=name))
    return edit_section(slug, lambda study: _question(study, name), tab="stimuli")


@blueprint.route("/new-question", methods=["GET", "POST"])
def new(slug: str) -> ResponseReturnValue:
    return edit_section(slug, _new_question, tab="stimuli")


def _question(study: Study, name: str) -> Section:
    stimulus = find_stimulus(study, name)
    if stimulus.run:
        raise Refused(f"Someone has replaced {name} by a run.")
    index = list(study.stimulus).index(name)
    value = stimulus.model_dump(mode="json")
    value["advice"] = {
        level: {"text": text, "advised": stimulus.advised_by_level.get(level, "")}
        for level, text in stimulus.advice.items()
    }

    def store(data: JsonObject, edited: JsonObject) -> None:
        as_list(data["stimuli"])[index] = _as_stored(edited)
        carry_stimulus(study, data, {name: str(edited["id"] or name)})

    return Section(
        title=f"Question: {name}",
        intro="One trial: what people are asked, its true answer, and what the assistant advises.",
        members=_members(study),
        value=value,
        location=("stimuli", index),
        preview=f"stimulus:{name}" if study.stimulus_pools else None,
        store=store,
    )


def _new_question(study: Study) -> Section:
    def store(data: JsonObject, edited: JsonObject) -> None:
        name = edited["id"] or free_id(f"q{len(study.stimuli) + 1}", study.stimulus)
        as_list(data.setdefault("stimuli", [])).append(_as_stored(edited) | {"id": name})

    advice: JsonObject = {level: {} for level in advice_levels(study) or [FOR_ALL]}
    return Section(
        title="New question",
        intro="It comes last in the list. Leave the short name empty to have one made.",
        members=_members(study),
        value={"advice": advice},
        location=("stimuli", len(study.stimuli)),
        preview="stimulus:" if study.stimulus_pools else None,
        store=store,
    )


def _members(study: Study) -> list[Part]:
    pictures = [file.name for file in listed_files(installation(), study) if file.is_picture]
    picture = [
        Select(
            "file",
            "Picture",
            help="Upload it under Pictures and media",
            options=plain_options(pictures),
            required=False,
        ),
        _text("alt", "What it shows", "For those who cannot see it", required=False),
    ]
    advice = [
        Input("text", "The assistant's words", control="paragraph", required=False, if_empty=""),
        _text(
            "advised",
            "Advised answer in this condition",
            "Only if it differs from the one above",
            required=False,
        ),
    ]
    level = Input("key", "Condition", help=f"Its short name, or “{FOR_ALL}” for everyone")
    return [
        Input("id", "Short name", help="For the export. Participants never see it"),
        Input("text", "Question or situation", control="paragraph", if_empty=""),
        Group("picture", members=picture),
        lines(
            "options", "Options", help="Without any, people say yes or no, or type an answer", required=False
        ),
        _text("answer", "True answer", "One of the options; yes or no; or what to type, as in USA | America"),
        _text("advised", "Advised answer", "The advice is right if this is the true answer", required=False),
        KeyedRows(
            "advice",
            "Advice",
            help="A condition without words gets no advice",
            noun="condition",
            members=[level, Group("value", members=advice)],
            can_move=False,
        ),
        KeyedRows(
            "tags",
            "Tags",
            help="Your own labels, such as a topic. They are exported, and a page can pick by them",
            noun="tag",
            members=[Input("key", "Name"), _text("value", "Value", "")],
            can_move=False,
        ),
    ]


def _text(name: str, label: str, help: str, required: bool = True) -> Input:
    return Input(name, label, help=help, required=required, if_empty="")


def _as_stored(edited: JsonObject) -> JsonObject:
    by_level = {level: as_object(row) for level, row in as_object(edited["advice"]).items()}
    return edited | {
        "picture": edited["picture"] if as_object(edited["picture"])["file"] else None,
        "options": [str(option).strip() for option in as_list(edited["options"])],
        "answer": str(edited["answer"]).strip(),
        "advised": str(edited["advised"]).strip(),
        "advice": {level: row["text"] for level, row in by_level.items() if row["text"]},
        "advised_by_level": {
            level: str(row["advised"]).strip() for level, row in by_level.items() if row["advised"]
        },
    }
