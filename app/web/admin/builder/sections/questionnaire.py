"""The form for one questionnaire."""

from collections.abc import Callable

from app.domain.questionnaires.items import ITEM_KINDS, UnknownItem
from app.domain.questionnaires.items.item import Item, Option
from app.domain.questionnaires.questionnaire import Questionnaire, Scale
from app.usecases.authoring.documents import Location
from app.web.admin.builder.forms.inputs import inputs, lines, prose, some_settings, ticks
from app.web.admin.builder.forms.parts import Get, Group, Members, Rows
from app.web.admin.builder.forms.section import Data, Section, replace_at

_LABELS = {"likert": "The points, from 1 up", "slider": "The low end, then the high end"}


def questionnaire_section(value: Data, at: Location) -> Section:
    in_trial = len(at) == 1

    def item(get: Get) -> Members:
        yield from inputs(Item, "id")
        yield from inputs(UnknownItem, "kind", refreshes=True)
        yield from prose(Item, "text")
        for name in ITEM_KINDS.get(get("kind"), Item).own_fields:
            if name == "labels":
                yield name, lines("Labels", _LABELS[get("kind")])
            elif name == "options":
                yield (
                    name,
                    Rows("Options", "option", Group(lambda _: inputs(Option, "value", "label")), start=2),
                )
            else:
                yield from inputs(Item, name, help="", required=get("kind") == "slider")
        yield from inputs(Item, "required")
        yield from inputs(Item, "check", refreshes=True)
        if get("check"):
            yield from inputs(Item, "correct", required=True)
        if in_trial or any(each["position"] for each in value.get("items", ())):
            yield from inputs(Item, "position")
        yield "when", some_settings("", "condition")

    def form(get: Get) -> Members:
        yield from inputs(Questionnaire, "id", "title", "wording", "source")
        yield from prose(Questionnaire, "intro")
        yield (
            "items",
            Rows("Items", "item", Group(item), start=1, summary=lambda get: f"{get('id')} {get('text')}"),
        )
        rows = (f"items.{key}" for key in get("items").split())
        scored = [get(f"{row}.id") for row in rows if get(f"{row}.kind") in _LABELS]
        help = "A scale's score is the mean of its items"
        yield "scales", Rows("Scales", "scale", Group(_scale(scored)), help, summary=lambda get: get("id"))

    def on_new_page(data: Data, new: Data) -> None:
        data["pages"].append({"kind": "questionnaire", "questionnaire": new})

    if not value:
        return Section(
            "New questionnaire",
            "It becomes the last page. Move it under Pages.",
            Group(form),
            {},
            on_new_page,
            at,
        )
    intro = "Asked inside every task." if in_trial else "A page of questions."
    return Section(f"Questionnaire {value['id']}", intro, Group(form), value, replace_at(at), at)


def _scale(scored: list[str]) -> Callable[[Get], Members]:
    def scale(get: Get) -> Members:
        yield from inputs(Scale, "id")
        yield "items", ticks("Items", scored, get("items"), refreshes=True)
        yield "reversed", ticks("Reversed", get("items").split(", "), get("reversed"), required=False)

    return scale
