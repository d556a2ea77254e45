"""The columns that the analysis reads: what each may hold, and what the report calls it."""

import math
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, get_args

from app.domain.measures.rating import Basis
from app.domain.participation.events import STATUSES, EditKind
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.items.points import PointsItem
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.study.definition import Study
from app.domain.tasks.scoring import Failure

Kind = Literal["text", "word", "name", "whole", "number", "yes/no"]


@dataclass(frozen=True)
class Variable:
    """A `word` is text whose letter case means nothing. So is a `name`, which may even be “na”.

    `words` are the only ones that a `word` may be, if there are any. `largest` bounds a number's size.
    """

    kind: Kind
    low: float = -math.inf
    high: float = math.inf
    options: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    largest: float = 1e15

    @property
    def is_numeric(self) -> bool:
        return self.kind not in ("text", "word", "name")

    def widened(self, other: "Variable") -> "Variable":
        """What a column can hold when its item changed between versions."""
        if self.is_numeric != other.is_numeric or bool(self.options) != bool(other.options):
            return TEXT
        return replace(
            self,
            kind=self.kind if self.kind == other.kind else "number",
            low=min(self.low, other.low),
            high=max(self.high, other.high),
            options=tuple(dict.fromkeys(self.options + other.options)),
            largest=max(self.largest, other.largest),
        )


Variables = dict[str, Variable]
TEXT, WORD, YES_NO = Variable("text"), Variable("word"), Variable("yes/no", 0, 1)
_COUNT, _QUALITY, _SECONDS = Variable("whole", 0), Variable("whole", 1, 5), Variable("number", 0)

EDITS = tuple(f"edits_{kind}" for kind in get_args(EditKind))
INTERVENTIONS = ("proceeds", "feedbacks", "specified_actions", "retries", "skips")
TIMES = ("seconds", "planning_seconds", "execution_seconds")
EFFORT = ("edits", *INTERVENTIONS, *TIMES)
OUTCOMES: Variables = {
    "plan_quality": _QUALITY,
    **dict.fromkeys(("ct_p", "ct_e", "acc_s", "acc_e", "acc_e_ordered"), YES_NO),
    "recall": Variable("number", 0, 1),
    "wrong_writes": _COUNT,
}
_OF_TRIALS: Variables = {
    **OUTCOMES,
    **dict.fromkeys(("edits", *EDITS, *INTERVENTIONS), _COUNT),
    **dict.fromkeys(TIMES, _SECONDS),
    **dict.fromkeys(
        (
            "finished",
            "acc_e_unaided",
            "plan_preserved",
            "error_met",
            "error_caught",
            "error_mended",
            "false_alarm",
        ),
        YES_NO,
    ),
    **dict.fromkeys(("task", "assistant", "executor", "mode_source", "failure_origin"), WORD),
    "plan_quality_basis": Variable("word", words=get_args(Basis)),
    "sitting": Variable("whole", 1, 1000),
    "position": Variable("whole", 1, 1000),
    "initial_plan_quality": _QUALITY,
    "failure_cause": Variable("text", options=get_args(Failure)),
}
_OF_PEOPLE: Variables = {
    "status": Variable("word", words=STATUSES),
    "exclusion_reason": WORD,
    **dict.fromkeys(("included", "bot"), YES_NO),
    "study_version": _COUNT,
    "last_page": TEXT,
}
_LABELS = {
    "ct_p": "calibrated trust in plans",
    "ct_e": "calibrated trust in executions",
    "plan_quality": "plan quality",
    "acc_s": "sequence accuracy",
    "acc_e": "execution accuracy",
    "acc_e_ordered": "ordered execution accuracy",
    "wrong_writes": "wrong writes",
    "trust_p": "trust in plans",
    "trust_e": "trust in executions",
    "confidence_p": "confidence at planning",
    "confidence_e": "confidence at execution",
    "risk": "felt risk",
    "seconds": "seconds per task",
    "planning_seconds": "seconds planning",
    "execution_seconds": "seconds executing",
    "llm_expertise": "LLM expertise",
    "assistant_expertise": "assistant expertise",
    "tlx_mental": "mental demand",
    "tlx_physical": "physical demand",
    "tlx_temporal": "temporal demand",
    "tlx_performance": "poor performance",
    "tlx_effort": "effort",
    "tlx_frustration": "frustration",
    "tia_reliability": "reliability",
    "tia_understanding": "understanding",
    "tia_familiarity": "familiarity",
    "tia_intention": "makers' intention",
    "tia_propensity": "propensity to trust",
    "tia_trust": "trust in automation",
}


def label(name: str) -> str:
    return _LABELS.get(name, name)


def of_people(versions: Sequence[Study]) -> Variables:
    asked = _asked(each for study in versions for each in study.questionnaires)
    return asked | _OF_PEOPLE | _design(versions[-1], within=False)


def of_trials(versions: Sequence[Study]) -> Variables:
    asked = _asked(each for study in versions for each in in_trials(study))
    return asked | _OF_TRIALS | _design(versions[-1], within=True)


def in_trials(study: Study) -> list[Questionnaire]:
    return [study.plan_questions, study.execution_questions]


def scores_of(questionnaire: Questionnaire) -> list[str]:
    """What a questionnaire measures: its scales, and the items that are in none."""
    in_scales = {item for scale in questionnaire.scales for item in scale.items}
    alone = [item.id for item in questionnaire.items if item.id not in in_scales and _is_measure(item)]
    return [scale.id for scale in questionnaire.scales] + alone


def _design(study: Study, within: bool) -> Variables:
    factors = {
        factor.name: Variable("text", options=tuple(factor.levels))
        for factor in study.factors
        if within or not factor.within
    }
    return {"participant": TEXT, "condition": Variable("text", options=tuple(study.grid)), **factors}


def _asked(questionnaires: Iterable[Questionnaire]) -> Variables:
    """What any version measures. Its column also holds the answers of versions in which it is no measure."""
    found: Variables = {}
    measured = set[str]()
    for each in questionnaires:
        own = {item.id: _of_item(item) for item in each.items}
        measured.update(item.id for item in each.items if _is_measure(item))
        for scale in each.scales:
            parts = [own[item] for item in scale.items]
            own[scale.id] = Variable(
                "number", min(part.low for part in parts), max(part.high for part in parts)
            )
            measured.update((scale.id, *scale.items))
        found |= {name: found[name].widened(new) if name in found else new for name, new in own.items()}
    return {name: variable for name, variable in found.items() if name in measured}


def _is_measure(item: Item) -> bool:
    return item.kind != "text" and not item.check


def _of_item(item: Item) -> Variable:
    if isinstance(item, PointsItem):
        return Variable("whole", item.points[0], item.points[-1])
    if item.kind == "choice":
        values = tuple(option.value for option in item.options)
        return YES_NO if item.is_binary else Variable("text", options=values)
    if item.kind == "text":
        return TEXT
    low, high = -math.inf if item.min is None else item.min, math.inf if item.max is None else item.max
    return Variable("number", low, high, largest=sys.float_info.max)
