"""The section for a study's hypotheses, with the significance level and the correction."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import Any, NamedTuple

from flask import request
from pydantic import JsonValue

from app.domain.base import Refused
from app.domain.conditions import as_number
from app.domain.faults import FaultAt, Location
from app.domain.languages.english import capitalized
from app.domain.study.definition import Study
from app.domain.study.hypotheses import in_words
from app.domain.study.hypotheses.declaration import MAX_HYPOTHESES, Hypothesis
from app.domain.study.hypotheses.measures import Measure, Measures
from app.domain.study.hypotheses.planning import plan_for
from app.export.measures import measures_of
from app.usecases.authoring.drafts import data_of
from app.usecases.authoring.hypothesis_checks import has_participants, hypothesis_checks
from app.web.admin.builder.forms.comparison import Comparison
from app.web.admin.builder.forms.folds import folded
from app.web.admin.builder.forms.from_models import input_for
from app.web.admin.builder.forms.inputs import GroupedSelect, Input, OptionGroups, Select, plain_text
from app.web.admin.builder.forms.parts import Group, Part, Rows, ValueRows
from app.web.admin.builder.forms.rule import subset_part, value_ticks
from app.web.admin.builder.forms.section import ROOT, Section
from app.web.admin.builder.forms.sheet import Entered, Sheet
from app.web.admin.builder.forms.values import JsonObject, as_list, as_object
from app.web.admin.builder.sections import measure_options
from app.web.http.context import installation

_COMPARISONS = _FIRST, _SECOND = (
    Comparison("factor", "contrast"),
    Comparison("interaction", "interaction_contrast"),
)
_CORRECTIONS = [("holm", "Holm's, over all hypotheses"), ("none", "None")]


class Saved(NamedTuple):
    """A hypothesis of the draft, in words."""

    id: str
    claim: str | None
    comparison: str
    model: str


def hypotheses(study: Study) -> Section:
    measures = measures_of(study)
    rows = _Hypotheses(
        "hypotheses",
        noun="hypothesis",
        members=partial(_hypothesis, study, measures, measure_options.outcomes(study, measures)),
        summary=partial(_summary, measures) if study.hypotheses else None,
        clear_label="Remove all hypotheses" if study.hypotheses else "",
        study=study,
    )
    correction = replace(
        input_for(Study, "correction"), options=_CORRECTIONS, help="It keeps false positives rare"
    )
    listed = data_of(study).get("hypotheses", [])
    return Section(
        title="Hypotheses",
        intro="The report tests each of these, whatever comes out, and marks all else as exploratory. They"
        " are frozen with the version when you open the study.",
        members=[rows, input_for(Study, "alpha"), correction],
        value={"hypotheses": listed, "alpha": study.alpha, "correction": study.correction},
        template="admin/design/hypotheses.html",
        context=partial(_beside_the_form, study, measures),
    )


def _beside_the_form(study: Study, measures: Measures) -> dict[str, Any]:
    return {
        "saved": [_in_words(study, measures, hypothesis) for hypothesis in study.hypotheses],
        "decision_rule": in_words.correction(study),
        "warnings": [check for check in hypothesis_checks(study) if check.level == "warning"],
        "has_participants": has_participants(installation(), (request.view_args or {})["slug"]),
    }


def _in_words(study: Study, measures: Measures, hypothesis: Hypothesis) -> Saved:
    try:
        plan = plan_for(hypothesis, study, measures)
    except FaultAt as fault:
        return Saved(hypothesis.id, hypothesis.claim, f"It cannot be tested: {fault}.", "")
    return Saved(
        hypothesis.id, hypothesis.claim, in_words.comparison(study, plan), in_words.model(study, plan)
    )


def _summary(measures: Measures, row: Entered) -> str:
    outcome = measure_options.named(measures, row.text("outcome"))
    label = row.text("label") or (measure_options.label_of(outcome) if outcome else row.text("outcome"))
    return f"{row.text('id')} {row.text('claim') or label}"


def _hypothesis(study: Study, measures: Measures, outcomes: OptionGroups, entered: Entered) -> Iterator[Part]:
    yield replace(input_for(Hypothesis, "id"), label="Name", default=_free_id(entered.sheet))
    yield replace(input_for(Hypothesis, "claim"), label="What you expect", help="In a sentence of your own")
    yield GroupedSelect(
        "outcome",
        "Outcome",
        groups=measure_options.with_picked(outcomes, study, measures, entered.text("outcome")),
        help="What should differ between the conditions",
        refreshes=True,
    )
    for part in _FIRST.parts(study, entered, "Compare", "The estimate is the first less the second", True):
        yield replace(part, default=_only_comparison(study)) if isinstance(part, GroupedSelect) else part
    outcome = measure_options.named(measures, entered.text("outcome"))
    if (outcome and outcome.kind == "category") or (not outcome and entered.text("counts")):
        answers = measure_options.answers(study, outcome) if outcome else []
        ticks = value_ticks("counts", "Answers that count", answers, entered)
        yield replace(ticks, help="The share of these answers is compared")
    label = "More: direction, equivalence, interaction, covariates, subset, model"
    yield from folded(label, _more(study, measures, outcome, entered))


def _only_comparison(study: Study) -> str:
    """With one factor of two levels there is nothing to choose."""
    if len(study.factors) != 1 or len(study.factors[0].levels) != 2:
        return ""
    [factor] = study.factors
    pair: JsonObject = {"factor": factor.name, "contrast": [[level] for level in factor.levels]}
    return str(_FIRST.as_shown(pair, study)["factor"])


def _more(study: Study, measures: Measures, outcome: Measure | None, entered: Entered) -> Iterator[Part]:
    yield Select(
        "direction",
        "Direction",
        help="For a one-sided test. Without it, the test is two-sided",
        options=[("higher", "The first side is higher"), ("lower", "The first side is lower")],
        required=False,
    )
    yield _Bounds(
        "equivalence",
        "Bounds for equivalence",
        help="On the outcome's scale, like 0.5, or -0.3 to 0.5. For a share, 0.1 is 10 points",
        required=False,
    )
    help = "Tests whether the difference depends on a second factor"
    if len(study.factors) > 1:
        yield from _SECOND.parts(study, entered, "Interaction with", help, False)
    yield replace(input_for(Hypothesis, "label"), label="Outcome's label")
    models = [(name, capitalized(words)) for name, words in in_words.MODEL_NAMES.items()]
    yield replace(input_for(Hypothesis, "model"), options=models)
    yield replace(input_for(Hypothesis, "tasks_as_sample"), options=[("true", "Yes"), ("false", "No")])
    covariate = GroupedSelect(
        "covariate", "Covariate", groups=measure_options.covariates(study, measures, outcome)
    )
    help = "What the model adjusts for. Measure it before people meet their condition"
    yield ValueRows(
        "covariates", "Covariates", help=help, noun="covariate", members=[covariate], can_move=False
    )
    subset = subset_part("only", measure_options.subjects(study, measures, outcome))
    yield replace(subset, label="Subset", help="Use only the trials or people of which all of these hold")


def _free_id(sheet: Sheet) -> str:
    taken = {row.text("id").strip().upper() for row in Entered(sheet, ROOT).rows("hypotheses")}
    return next(name for number in count(1) if (name := f"H{number}") not in taken)


@dataclass(frozen=True, kw_only=True)
class _Bounds(Input):
    def to_text(self, value: JsonValue) -> str:
        return " to ".join(map(plain_text, as_list(value or [])))

    def from_text(self, text: str) -> JsonValue:
        if not text.strip():
            return None
        bounds: list[JsonValue] = [as_number(one) for one in text.replace("\N{MINUS SIGN}", "-").split("to")]
        if None in bounds or len(bounds) > 2:
            raise Refused("Give one number, like 0.5, or two, like -0.3 to 0.5")
        return bounds if len(bounds) == 2 else bounds[0]


@dataclass(frozen=True, kw_only=True)
class _Row(Group):
    study: Study

    def write(self, sheet: Sheet, path: str, value: JsonValue) -> None:
        shown = dict(as_object(value))
        for comparison in _COMPARISONS:
            shown |= comparison.as_shown(as_object(value), self.study)
        super().write(sheet, path, shown)

    def read(self, sheet: Sheet, path: str, location: Location) -> JsonObject:
        row = super().read(sheet, path, location)
        for comparison in _COMPARISONS:
            if comparison.factor in row:
                row |= comparison.as_stored(row)
                sheet.paths.setdefault((*location, comparison.sides), f"{path}.{comparison.factor}")
        return row


@dataclass(frozen=True, kw_only=True)
class _Hypotheses(Rows):
    max_rows = MAX_HYPOTHESES

    study: Study

    def write(self, sheet: Sheet, path: str, value: JsonValue) -> None:
        super().write(sheet, path, value)
        if self.study.factors and not value:
            sheet.add_row(path)

    def read(self, sheet: Sheet, path: str, location: Location) -> JsonValue:
        """A new row with no outcome and no claim is not saved."""
        sheet.paths[location] = path
        kept = sheet.kept_rows(path, len(self.study.hypotheses)).values()
        rows = [
            row
            for index, row in enumerate(Entered(sheet, ROOT).rows(self.name))
            if index in kept or row.text("outcome") or row.text("claim").strip()
        ]
        return [self._row.read(sheet, row.path, (*location, index)) for index, row in enumerate(rows)]

    @property
    def _row(self) -> Group:
        return _Row(self.noun, members=self.members, study=self.study)
