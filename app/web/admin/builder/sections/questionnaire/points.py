"""The labelled points of a rating scale or a matrix: a common set, or the researcher's own."""

from collections.abc import Iterator
from typing import NamedTuple

from app.domain.languages.codes import ENGLISH
from app.web.admin.builder.forms.inputs import Select, lines
from app.web.admin.builder.forms.parts import Part
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.forms.values import JsonObject

KINDS = ("likert", "matrix")
_OWN = "own"
_NEITHER = "Neither agree nor disagree"


class _Points(NamedTuple):
    name: str
    labels: list[str]


_COMMON = {
    "agreement-5": _Points(
        "Agreement", ["Strongly disagree", "Disagree", _NEITHER, "Agree", "Strongly agree"]
    ),
    "agreement-7": _Points(
        "Agreement",
        [
            *("Strongly disagree", "Disagree", "Somewhat disagree", _NEITHER),
            *("Somewhat agree", "Agree", "Strongly agree"),
        ],
    ),
    "intensity-5": _Points("Intensity", ["Not at all", "Slightly", "Moderately", "Very", "Extremely"]),
    "frequency-5": _Points("Frequency", ["Never", "Rarely", "Sometimes", "Often", "Always"]),
    "likelihood-5": _Points(
        "Likelihood", ["Very unlikely", "Unlikely", "Neither likely nor unlikely", "Likely", "Very likely"]
    ),
    "difficulty-5": _Points(
        "Difficulty", ["Very easy", "Easy", "Neither easy nor difficult", "Difficult", "Very difficult"]
    ),
}


def parts(item: Entered, language: str) -> Iterator[Part]:
    """The common sets are in English, so a study in another language starts with its own."""
    common = [(key, f"{one.name}, {len(one.labels)} points") for key, one in _COMMON.items()]
    default = next(iter(_COMMON)) if language.partition("-")[0] == ENGLISH else _OWN
    picked = _COMMON.get(item.text("points") or default)
    yield Select(
        "points",
        "Scale points",
        options=[*common, (_OWN, "Type my own")],
        default=default,
        help=f"From “{picked.labels[0]}” to “{picked.labels[-1]}”" if picked else "",
        refreshes=True,
    )
    if item.text("points") not in _COMMON:
        yield lines("labels", "Your scale points", help="From the lowest, which counts 1, to the highest")


def labels_in(item: Entered) -> list[str]:
    if common := _COMMON.get(item.text("points")):
        return common.labels
    return [line.strip() for line in item.text("labels").split("\n") if line.strip()]


def as_shown(item: JsonObject) -> JsonObject:
    if item["kind"] not in KINDS:
        return item
    return item | {
        "points": next((key for key, one in _COMMON.items() if one.labels == item["labels"]), _OWN)
    }


def as_stored(item: JsonObject) -> JsonObject:
    stored = dict(item)
    if common := _COMMON.get(str(stored.pop("points", ""))):
        stored["labels"] = [*common.labels]
    return stored
