"""The labelled points of a rating scale or a matrix: a common set, or the researcher's own."""

from collections.abc import Iterator

from app.domain.languages.codes import ENGLISH, language_name
from app.web.admin.builder.forms.inputs import Select, lines
from app.web.admin.builder.forms.parts import Part
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.forms.values import JsonObject
from app.web.admin.builder.sections.questionnaire.common_points import COMMON, Points

KINDS = ("likert", "matrix")
_OWN = "own"


def parts(item: Entered, language: str) -> Iterator[Part]:
    """A study in a language that has no common sets starts with its own, and can pick the English ones."""
    language = language.partition("-")[0]
    in_language = [key for key, one in COMMON.items() if one.language == language]
    default = in_language[0] if in_language else _OWN
    chosen = item.text("points") or default
    offered = in_language or [key for key, one in COMMON.items() if one.language == ENGLISH]
    common = [(key, _name_of(one, language)) for key, one in COMMON.items() if key in (*offered, chosen)]
    yield Select(
        "points",
        "Scale points",
        options=[*common, (_OWN, "Type my own")],
        default=default,
        help=_help_for(COMMON[chosen]) if chosen in COMMON else "",
        refreshes=True,
    )
    if item.text("points") not in COMMON:
        yield lines("labels", "Your scale points", help="From the lowest, which counts 1, to the highest")


def _name_of(points: Points, language: str) -> str:
    name = f"{points.name}, {len(points.labels)} points"
    return name if points.language == language else f"{name}, in {language_name(points.language)}"


def _help_for(points: Points) -> str:
    ends = f"From “{points.labels[0]}” to “{points.labels[-1]}”"
    return ends if points.language == ENGLISH else f"{ends}. Model-translated, so have a speaker check them"


def labels_in(item: Entered) -> list[str]:
    if common := COMMON.get(item.text("points")):
        return common.labels
    return [line.strip() for line in item.text("labels").split("\n") if line.strip()]


def as_shown(item: JsonObject) -> JsonObject:
    if item["kind"] not in KINDS:
        return item
    return item | {"points": next((key for key, one in COMMON.items() if one.labels == item["labels"]), _OWN)}


def as_stored(item: JsonObject) -> JsonObject:
    stored = dict(item)
    if common := COMMON.get(str(stored.pop("points", ""))):
        stored["labels"] = [*common.labels]
    return stored
