"""The instructions with which a new block can begin: a text page with a passage for each condition."""

from collections.abc import Iterator

from app.domain.study.definition import Study
from app.domain.study.factors import Factor
from app.domain.study.labels import level_label
from app.web.admin.builder.forms.inputs import Input
from app.web.admin.builder.forms.parts import Group, Part
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.forms.values import JsonObject

OPENING = "opening"
_TITLE = "The next part"


def opening_part(study: Study, block: Entered) -> Part:
    members = [Input("title", "Title", default=_TITLE), *_passages(study, block.ticked("factor"))]
    help = "Each time round, people first read the text of their condition. Leave all empty for no such page"
    return Group(OPENING, "Instructions that open it", help=help, members=members)


def has_opening(study: Study, block: Entered) -> bool:
    passages = _passages(study, block.ticked("factor"))
    return any(block.text(f"{OPENING}.{passage.name}").strip() for passage in passages)


def opening_page(study: Study, typed: JsonObject) -> JsonObject | None:
    sections: list[JsonObject] = [
        {"text": text, "when": {f"factor.{factor.name}": level}}
        for factor in study.factors
        for index, level in enumerate(factor.levels)
        if (text := typed.get(_name(factor, index)))
    ]
    return {"kind": "text", "title": typed["title"] or _TITLE, "sections": [*sections]} if sections else None


def _passages(study: Study, ticked: list[str]) -> Iterator[Part]:
    for factor in study.factors:
        for index, level in enumerate(factor.levels if factor.name in ticked else ()):
            label = f"Text for “{level_label(factor, level)}”"
            yield Input(_name(factor, index), label, control="paragraph", required=False)


def _name(factor: Factor, index: int) -> str:
    """A level's own name can have a dot, which a field's cannot."""
    return f"{factor.name}-{index}"
