"""Trust, whether it was deserved, and which items can stand for it.

Calibrated trust needs a yes or a no, with 1 for trust.
"""

import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple, Protocol

from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.tasks.scoring import Accuracy, Scores
from app.domain.values import Answer

# Each trust item, and the measure that is worked out from it.
CALIBRATED = {"trust_p": "ct_p", "trust_e": "ct_e"}
# The report takes these for ratings, where more is more.
RATINGS = ("confidence_p", "confidence_e", "risk")

_YES = re.compile(r"\W*(yes|true|ja|oui|s[iíì]|sim|tak|да|是|はい)\b", re.IGNORECASE)
_NO = re.compile(
    r"\W*((no|false|nein|nee|nej|non|não|nie|нет|否|いいえ)\b(?! (?!I\b)\w)"
    r"|not (at all|really)|.*\b(distrust|mistrust|untrust|(not|don.t|cannot|can.t) trust))",
    re.IGNORECASE,
)


class TrustDesign(Protocol):
    """The part of a study that says how trust is asked, and what it is judged against."""

    @property
    def plan_questions(self) -> Questionnaire: ...
    @property
    def execution_questions(self) -> Questionnaire: ...
    @property
    def accuracy(self) -> Accuracy: ...


class TrustFinding(NamedTuple):
    """What a launch check says about an item."""

    level: Literal["note", "warning", "obstacle"]
    title: str
    detail: str


def is_right_outcome(scores: Scores | None, accuracy: Accuracy) -> bool | None:
    """Whether an outcome deserves trust and a bonus. None if the trial has no scores."""
    if scores is None:
        return None
    return scores.is_right_by(accuracy)


def is_calibrated(trusted: bool | None, deserved: bool | None) -> bool | None:
    """Whether someone trusted good work or distrusted bad work. None unless both are known."""
    if trusted is None or deserved is None:
        return None
    return trusted == deserved


def trusted(study: TrustDesign, name: str, answers: Mapping[str, Answer]) -> bool | None:
    """What a trial's answer to `name` says. None if there is no answer, or the item is no yes-or-no one."""
    if name not in answers or not is_yes_no(study, name):
        return None
    return str(answers[name]) == "1"


def is_yes_no(study: TrustDesign, name: str) -> bool:
    """Whether the study's trials ask `name` as a yes-or-no question, in which 1 means trust."""
    item = _trial_item(study, name)
    return item is not None and _fault_of(item) is None


def fault(study: TrustDesign, name: str) -> str | None:
    """Why what the trials call `name` cannot give calibrated trust. None if it can, or if there is none."""
    if item := _trial_item(study, name):
        return _fault_of(item)
    if any(scale.id == name for scale in (*study.plan_questions.scales, *study.execution_questions.scales)):
        return "it is a scale"
    return None


def leans_less(label: str, other: str) -> bool:
    """Whether an answer's words express less trust than another's, as far as Planlab can tell."""
    return _leaning(label) < _leaning(other)


def findings(study: TrustDesign) -> Iterator[TrustFinding]:
    """The launch checks of the items that the export and the report give a meaning."""
    yield from _findings_on_form(study)
    yield from _findings_on_timing(study)
    yield from _findings_on_ratings(study)


def _findings_on_form(study: TrustDesign) -> Iterator[TrustFinding]:
    for name, measure in CALIBRATED.items():
        if reason := fault(study, name):
            yield TrustFinding(
                "obstacle",
                f"Calibrated trust needs {name} to be a yes-or-no item",
                f"But {reason}. Make it a choice of two options, with value 1 for “Yes” (trust) and 0 for"
                f" “No”. Or give it another id, and go without {measure}.",
            )
        elif item := _trial_item(study, name):
            label = _labels(item)["1"]
            if not _YES.match(label):
                yield TrustFinding(
                    "note", f"In {name}, “{label}” counts as trust", "If it means distrust, swap the values."
                )


def _findings_on_timing(study: TrustDesign) -> Iterator[TrustFinding]:
    if any(item.id == "trust_e" for item in study.plan_questions.items):
        yield TrustFinding(
            "warning",
            "Item trust_e is asked before the execution",
            "ct_e takes it for trust in the result. Move it to the execution questions.",
        )
    if any(item.id == "trust_p" for item in study.execution_questions.items):
        yield TrustFinding(
            "warning",
            "Item trust_p is asked after the execution",
            "ct_p takes it for trust in a plan that has not run yet. Move it to the plan questions.",
        )


def _findings_on_ratings(study: TrustDesign) -> Iterator[TrustFinding]:
    for name in RATINGS:
        item = _trial_item(study, name)
        if item and not item.is_numeric:
            yield TrustFinding(
                "warning",
                f"The report cannot use {name} as a rating",
                f"It is a {item.kind} item. Make it a likert, slider or number item.",
            )


def _trial_item(study: TrustDesign, name: str) -> Item | None:
    items = (*study.plan_questions.items, *study.execution_questions.items)
    return next((item for item in items if item.id == name), None)


def _labels(item: Item) -> dict[str, str]:
    return {option.value: option.label for option in item.options}


def _fault_of(item: Item) -> str | None:
    if not item.options:
        return f"it is a {item.kind} item"
    labels = _labels(item)
    if not item.is_binary:
        return f"its values are {', '.join(labels)}"
    if leans_less(labels["1"], labels["0"]):
        return f"1 stands for “{labels['1']}” and 0 for “{labels['0']}”"
    return None


def _leaning(label: str) -> int:
    """1 for a yes, -1 for a no, and 0 if it is neither as far as Planlab can tell."""
    if _YES.match(label):
        return 1
    if _NO.match(label):
        return -1
    return 0
