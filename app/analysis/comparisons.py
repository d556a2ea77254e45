"""The exploratory comparisons that every study with tasks gets, by what its factors set."""

from typing import NamedTuple

from app.analysis.data import StudyData
from app.analysis.inference import Analysis, Compares
from app.analysis.results import ALL, ResultKey
from app.analysis.variables import label
from app.domain.study.definition import Study
from app.domain.study.factors import Factor

# Stands beside the ids of the questionnaires, for the confidence that people gave in each trial.
MEAN_CONFIDENCE = "mean_confidence"
_CONFIDENCE = ("confidence_p", "confidence_e")
_RATINGS = ("plan_quality", "initial_plan_quality")
_WITHOUT_WORSENED = "Tests without the plans that got worse"


class Comparison(NamedTuple):
    """Some measures of trials, compared between the levels of a factor."""

    name: str
    subject: str
    compares: Compares
    measures: tuple[str, ...]
    factor: Factor
    # Whether trials whose plan got worse are left out.
    not_worsened: bool = False

    @property
    def rests_on_ratings(self) -> bool:
        return self.not_worsened or "plan_quality" in self.measures

    def narrowed(self, analysis: Analysis) -> Analysis:
        """The analysis of only those trials that this comparison is about."""
        return analysis.on_plans_not_worsened() if self.not_worsened else analysis

    def test(self, analysis: Analysis, measure: str, task: str = ALL) -> ResultKey:
        return self.narrowed(analysis).one_way(self.compares, measure, self.factor, task)


def possible_comparisons(analysis: Analysis) -> list[Comparison]:
    """Those that the data allows, each with only the measures that the data has."""
    study = analysis.data.study
    if not study.tasks:
        return []
    possible = []
    for factor in analysis.data.factors:
        for comparison in _comparisons_by(factor, study):
            measures = [
                name
                for name in comparison.measures
                if analysis.has_columns_for(f"Tests of {label(name)}", name)
            ]
            if not measures:
                continue
            if comparison.not_worsened and not analysis.has_columns_for(_WITHOUT_WORSENED, *_RATINGS):
                continue
            possible.append(comparison._replace(measures=tuple(measures)))
    return possible


def self_reports(data: StudyData) -> dict[str, list[str]]:
    """What people reported once a factor could have affected them: the measures of each questionnaire."""
    measures = {page.id: page.measures for page in data.questionnaires if page.follows_tasks}
    if confidence := [name for name in _CONFIDENCE if name in data.outcomes]:
        measures[MEAN_CONFIDENCE] = confidence
    return measures


def _comparisons_by(factor: Factor, study: Study) -> list[Comparison]:
    settings = factor.setting_names
    accuracy = Comparison(
        f"accuracy_by_{factor.name}", "Accuracy", "ranks", ("acc_s", study.accuracy), factor
    )
    found = []
    if "planning" in settings:
        plans = ("ct_p", "plan_quality")
        found += [
            Comparison(f"plans_by_{factor.name}", "Plans and trust in them", "means", plans, factor),
            accuracy,
        ]
    if "execution" in settings:
        trust = Comparison(f"trust_by_{factor.name}", "Trust in executions", "means", ("ct_e",), factor)
        found += [
            one._replace(name=f"{one.name}_not_worsened", not_worsened=True) for one in (trust, accuracy)
        ]
    if found:
        return found
    trust_and_plans = ("ct_p", "ct_e", "plan_quality")
    return [
        Comparison(f"trust_by_{factor.name}", "Trust and plans", "means", trust_and_plans, factor),
        accuracy,
    ]
