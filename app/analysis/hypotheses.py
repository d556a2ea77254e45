"""The hypotheses that a design can test.

The four of He, Demartini and Gadiraju (CHI 2025) follow whichever factors set planning and execution.
"""

from typing import NamedTuple

from app.analysis.data import StudyData
from app.analysis.inference import Analysis, Compares
from app.analysis.results import ALL, ResultKey
from app.domain.study.definition import Study
from app.domain.study.factors import Factor

# Stands beside the ids of the questionnaires, for the confidence that people gave in each trial.
MEAN_CONFIDENCE = "mean_confidence"
_CONFIDENCE = ("confidence_p", "confidence_e")
_RATINGS = ("plan_quality", "initial_plan_quality")


class Hypothesis(NamedTuple):
    """That a factor affects some measures."""

    name: str
    title: str
    compares: Compares
    measures: tuple[str, ...]
    factor: Factor
    # Whether trials whose plan got worse are left out.
    not_worsened: bool = False

    @property
    def rests_on_ratings(self) -> bool:
        return self.not_worsened or "plan_quality" in self.measures

    def narrowed(self, analysis: Analysis) -> Analysis:
        """The analysis of only those trials that this hypothesis is about."""
        return analysis.on_plans_not_worsened() if self.not_worsened else analysis

    def test(self, analysis: Analysis, measure: str, task: str = ALL) -> ResultKey:
        return self.narrowed(analysis).one_way(self.compares, measure, self.factor, task)


def testable_hypotheses(analysis: Analysis) -> list[Hypothesis]:
    """The hypotheses that the data can test, each with only the measures that the data has."""
    study = analysis.data.study
    if not study.tasks:
        return []
    testable = []
    for factor in analysis.data.factors:
        for hypothesis in _hypotheses_about(factor, study):
            title = hypothesis.title
            measures = [
                name for name in hypothesis.measures if analysis.has_columns_for(f"{title}: {name}", name)
            ]
            if not measures:
                continue
            if hypothesis.not_worsened and not analysis.has_columns_for(title, *_RATINGS):
                continue
            testable.append(hypothesis._replace(measures=tuple(measures)))
    return sorted(testable, key=lambda hypothesis: hypothesis.name)


def self_reports(data: StudyData) -> dict[str, list[str]]:
    """What people reported once a factor could have affected them: the measures of each questionnaire."""
    measures = {page.id: page.measures for page in data.questionnaires if page.follows_tasks}
    if confidence := [name for name in _CONFIDENCE if name in data.outcomes]:
        measures[MEAN_CONFIDENCE] = confidence
    return measures


def _hypotheses_about(factor: Factor, study: Study) -> list[Hypothesis]:
    settings = factor.setting_names
    accuracy = ("acc_s", study.accuracy)
    by = f"by {factor.name}"
    papers = []
    if "planning" in settings:
        papers += [
            Hypothesis("H1", f"H1: plans and trust in them, {by}", "means", ("ct_p", "plan_quality"), factor),
            Hypothesis("H2", f"H2: accuracy {by}", "ranks", accuracy, factor),
        ]
    if "execution" in settings:
        papers += [
            Hypothesis("H3", f"H3: trust in executions, {by}", "means", ("ct_e",), factor, not_worsened=True),
            Hypothesis("H4", f"H4: accuracy {by}", "ranks", accuracy, factor, not_worsened=True),
        ]
    if papers:
        return papers
    trust_and_plans = ("ct_p", "ct_e", "plan_quality")
    return [
        Hypothesis(f"trust_by_{factor.name}", f"Trust and plans {by}", "means", trust_and_plans, factor),
        Hypothesis(f"accuracy_by_{factor.name}", f"Accuracy {by}", "ranks", accuracy, factor),
    ]
