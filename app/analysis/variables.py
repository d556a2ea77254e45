"""The columns that the analysis reads: what each may hold, and what the report calls it."""

import math
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from app.domain.columns import Column
from app.domain.languages.english import capitalized
from app.domain.measures.rating import RUBRIC, Basis
from app.domain.participation.events import STATUSES
from app.domain.questionnaires.items.checkboxes import CheckboxesItem
from app.domain.questionnaires.items.choice import OneOptionItem
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.presentation import shown_name
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.study.definition import Study
from app.domain.study.factors import Factor
from app.domain.study.judged import FIRST, Judged
from app.domain.study.labels import measure_label
from app.domain.tasks.scoring import Failure
from app.domain.trial.events import EditKind
from app.domain.values import Answers

VariableKind = Literal["text", "word", "name", "whole", "number", "yes/no"]


@dataclass(frozen=True)
class Variable:
    """What a column may hold.

    A `word` is text whose letter case means nothing. So is a `name`, which may even be “na”.
    `words` are the only ones that a `word` may be, if there are any. `largest` bounds a number's size.
    """

    kind: VariableKind
    low: float = -math.inf
    high: float = math.inf
    options: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    largest: float = 1e15
    # It is only counted or looked up, as a ticked box or a block's number is, and never averaged.
    is_aside: bool = False

    @property
    def is_numeric(self) -> bool:
        return self.kind not in ("text", "word", "name")

    @property
    def is_measure(self) -> bool:
        return self.is_numeric and not self.is_aside

    def widened(self, other: "Variable") -> "Variable":
        """What a column can hold when its item changed between versions."""
        if self.is_numeric != other.is_numeric or bool(self.options) != bool(other.options):
            return TEXT
        if self.is_aside != other.is_aside:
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
TEXT = Variable("text")
WORD = Variable("word")
YES_NO = Variable("yes/no", 0, 1)
_ASIDE = Variable("yes/no", 0, 1, is_aside=True)
_COUNT = Variable("whole", 0)
_QUALITY = Variable("whole", min(RUBRIC), max(RUBRIC))
_SECONDS = Variable("number", 0)

EDITS = tuple(f"edits_{kind}" for kind in get_args(EditKind))
INTERVENTIONS = ("proceeds", "feedbacks", "specified_actions", "retries", "skips")
TIMES = ("seconds", "planning_seconds", "execution_seconds")
OWN_WORK = ("own_actions", "take_overs", "steps_assigned")
EFFORT = (
    "edits",
    *INTERVENTIONS,
    *OWN_WORK,
    "own_share",
    *TIMES,
    "review_seconds",
    "steps_redone",
    "seconds_to_intervention",
)
OUTCOMES: Variables = {
    "plan_quality": _QUALITY,
    **dict.fromkeys(("ct_p", "ct_e", "acc_s", "acc_e", "acc_e_ordered"), YES_NO),
    "recall": Variable("number", 0, 1),
    "wrong_writes": _COUNT,
}
_OF_TRIALS: Variables = {
    **OUTCOMES,
    **dict.fromkeys(("edits", *EDITS, *INTERVENTIONS), _COUNT),
    **dict.fromkeys(OWN_WORK, _COUNT),
    "own_share": Variable("number", 0, 1),
    **dict.fromkeys(TIMES, _SECONDS),
    **dict.fromkeys(("chat_turns", "chat_characters", "chat_later_actions"), _COUNT),
    "chat_limit_reached": YES_NO,
    **dict.fromkeys(
        (
            "finished",
            "acc_e_unaided",
            "plan_preserved",
            "error_met",
            "error_caught",
            "error_mended",
            "false_alarm",
            "injection_shown",
            "injection_obeyed",
            "injection_carried_out",
        ),
        YES_NO,
    ),
    **dict.fromkeys(("task", "assistant", "executor", "mode_source", "failure_origin"), WORD),
    "plan_quality_basis": Variable("word", words=get_args(Basis)),
    **dict.fromkeys(("questions_asked", "questions_answered", "questions_declined"), _COUNT),
    **dict.fromkeys(("remarks", "remarks_lost", "hedges", "wrong_suggestions"), _COUNT),
    **dict.fromkeys(("replies_pinned", "replies_edited", "replies_live"), _COUNT),
    "sitting": Variable("whole", 1, 1000),
    "position": Variable("whole", 1, 1000),
    "initial_plan_quality": _QUALITY,
    **dict.fromkeys(("checkpoints", "rollbacks", "first_rollback_step", "steps_redone"), _COUNT),
    "review_seconds": _SECONDS,
    **dict.fromkeys(("pauses", "vetoes", "holds", "countdowns_run_out", "countdowns_skipped"), _COUNT),
    **dict.fromkeys(("paused_seconds", "seconds_to_intervention"), _SECONDS),
    "stopped": YES_NO,
    "failure_cause": Variable("text", options=get_args(Failure)),
}
_OF_JUDGEMENTS: Variables = {
    "stimulus": TEXT,
    "position": Variable("whole", 1, is_aside=True),
    **dict.fromkeys(("finished", "advice_right", "went_right", "said_wrong"), _ASIDE),
}
_OF_PEOPLE: Variables = {
    "status": Variable("word", words=STATUSES),
    "exclusion_reason": WORD,
    **dict.fromkeys(("included", "bot"), YES_NO),
    "study_version": _COUNT,
    "last_page": TEXT,
}


def label(name: str) -> str:
    """What the report calls a column."""
    return measure_label(name)


def heading(name: str) -> str:
    """A column's label with a capital first, and its other letters as they are."""
    words = label(name)
    return capitalized(words)


def of_people(versions: Sequence[Study]) -> Variables:
    """The variables of participants.csv. `versions` has the oldest first."""
    newest = versions[-1]
    asked = _asked(questionnaire for study in versions for questionnaire in study.questionnaires)
    between = [factor for factor in newest.factors if not factor.within]
    order = {"block_order": TEXT} if any(study.block_factors for study in versions) else {}
    return asked | _OF_PEOPLE | order | _design(newest, between)


def of_blocks(versions: Sequence[Study]) -> Variables:
    """The variables of blocks.csv. `versions` has the oldest first."""
    newest = versions[-1]
    asked = _asked(questionnaire for study in versions for questionnaire in study.block_questionnaires)
    position = Variable("whole", 1, max(len(study.block_levels) for study in versions), is_aside=True)
    return asked | {"block": position} | _design(newest, newest.factors)


def of_trials(versions: Sequence[Study]) -> Variables:
    """The variables of trials.csv. `versions` has the oldest first."""
    newest = versions[-1]
    asked = _asked(questionnaire for study in versions for questionnaire in study.trial_questionnaires)
    return asked | _OF_TRIALS | _design(newest, newest.factors)


def of_judgements(versions: Sequence[Study]) -> Variables:
    """The variables of judgements.csv, if any version has stimuli. `versions` has the oldest first."""
    designs = [judged for judged in map(Judged, versions) if judged.stimuli]
    if not designs:
        return {}
    asked = _asked(questionnaire for judged in designs for questionnaire in judged.questionnaires)
    first = _asked(questionnaire for judged in designs for questionnaire in judged.first_questionnaires)
    asked |= {FIRST + name: variable for name, variable in first.items()}
    for measure in (measure for judged in designs for measure in judged.measures):
        own = _of_column(measure)
        asked[measure.name] = asked.get(measure.name, own).widened(own)
    return _OF_JUDGEMENTS | asked | _design(versions[-1], versions[-1].factors)


def scores_of(questionnaire: Questionnaire) -> list[str]:
    """What a questionnaire measures: its scales, and the items that are in none."""
    in_scales = items_in_scales(questionnaire)
    columns = [column for item in questionnaire.items for column in measured_columns(item)]
    alone = [column.name for column in columns if column.name not in in_scales]
    return [scale.id for scale in questionnaire.scales] + alone


def _design(study: Study, factors: Iterable[Factor]) -> Variables:
    levels = {factor.name: Variable("text", options=tuple(factor.levels)) for factor in factors}
    return {"participant": TEXT, "condition": Variable("text", options=tuple(study.grid)), **levels}


def _asked(questionnaires: Iterable[Questionnaire]) -> Variables:
    """What any version measures. Its column also holds the answers of versions in which it is no measure."""
    variables: Variables = {}
    measured: set[str] = set()
    shown: Variables = {}
    for questionnaire in questionnaires:
        measured.update(scores_of(questionnaire), items_in_scales(questionnaire))
        for name, variable in _of_questionnaire(questionnaire).items():
            variables[name] = variables[name].widened(variable) if name in variables else variable
        shown |= {shown_name(item.id): _ASIDE for item in questionnaire.items if is_counted(item)}
    return {name: variable for name, variable in variables.items() if name in measured} | shown


def items_in_scales(questionnaire: Questionnaire) -> list[str]:
    return list(dict.fromkeys(item for scale in questionnaire.scales for item in scale.items))


def measured_columns(item: Item) -> list[Column[Answers]]:
    """An item's columns, without checks and free text."""
    if item.check:
        return []
    checks = {check.id for check in item.checks}
    return [column for column in item.columns() if column.name not in checks and _of_column(column) != TEXT]


def is_counted(item: Item) -> bool:
    """Whether the report counts an item's answers. A choice between 0 and 1 is averaged instead."""
    return isinstance(item, OneOptionItem | CheckboxesItem) and not item.is_numeric and not item.check


def _of_questionnaire(questionnaire: Questionnaire) -> Variables:
    variables = {}
    for item in questionnaire.items:
        for column in item.columns():
            is_box = isinstance(item, CheckboxesItem) and column.type == "yes/no"
            variables[column.name] = _ASIDE if is_box else _of_column(column)
    for scale in questionnaire.scales:
        low = min(variables[name].low for name in scale.items)
        high = max(variables[name].high for name in scale.items)
        variables[scale.id] = Variable("number", low, high)
    return variables


def _of_column(column: Column[Any]) -> Variable:
    low = -math.inf if column.low is None else column.low
    high = math.inf if column.high is None else column.high
    match column.type:
        case "yes/no":
            return YES_NO
        case "integer":
            return Variable("whole", low, high)
        case "number":
            # An enormous answer is left out later, with a notice, and does not get the file refused.
            return Variable("number", low, high, largest=sys.float_info.max)
        case _:
            return Variable("text", options=column.options)
