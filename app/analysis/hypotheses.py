"""The questions that a design asks. The paper's four follow whichever factors set planning and execution."""

from typing import NamedTuple

from app.analysis.data import StudyData
from app.analysis.inference import NOT_WORSENED, Analysis, Method
from app.analysis.results import ALL, ResultKey
from app.domain.study.definition import Factor

_CONFIDENCE = ("confidence_p", "confidence_e")
_RATED = ("plan_quality", "initial_plan_quality")


class Hypothesis(NamedTuple):
    """If it is `filtered`, trials whose plan got worse are left out."""

    name: str
    title: str
    kind: Method
    measures: tuple[str, ...]
    factor: Factor
    filtered: bool = False

    @property
    def rests_on_ratings(self) -> bool:
        return self.filtered or "plan_quality" in self.measures

    def view(self, analysis: Analysis) -> Analysis:
        return analysis.on(analysis.data.not_worsened, NOT_WORSENED) if self.filtered else analysis

    def test(self, analysis: Analysis, measure: str, task: str = ALL) -> ResultKey:
        return self.view(analysis).one_way(self.kind, measure, self.factor, task)


def questions(analysis: Analysis) -> list[Hypothesis]:
    """Those that the data can answer, with the measures that it has."""
    found = []
    for each in (question for factor in analysis.data.factors for question in _about(factor, analysis.data)):
        measures = tuple(name for name in each.measures if analysis.needs(f"{each.title}: {name}", name))
        if measures and (not each.filtered or analysis.needs(each.title, *_RATED)):
            found.append(each._replace(measures=measures))
    return sorted(found, key=lambda question: question.name)


def self_reports(data: StudyData) -> dict[str, list[str]]:
    """What people said once a factor could have affected them, by questionnaire."""
    found = {block.id: block.measures for block in data.blocks if block.follows_tasks}
    confidence = [name for name in _CONFIDENCE if name in data.outcomes]
    return found | ({"mean_confidence": confidence} if confidence else {})


def _about(factor: Factor, data: StudyData) -> list[Hypothesis]:
    if not data.study.tasks:
        return []
    sets, by = set().union(*factor.levels.values()), f"by {factor.name}"
    accuracy = tuple(dict.fromkeys(("acc_s", data.study.accuracy)))
    found = []
    if "planning" in sets:
        found.append(
            Hypothesis("H1", f"H1: plans and trust in them, {by}", "anova", ("ct_p", "plan_quality"), factor)
        )
        found.append(Hypothesis("H2", f"H2: accuracy {by}", "kruskal", accuracy, factor))
    if "execution" in sets:
        found.append(Hypothesis("H3", f"H3: trust in executions, {by}", "anova", ("ct_e",), factor, True))
        found.append(Hypothesis("H4", f"H4: accuracy {by}", "kruskal", accuracy, factor, True))
    return found or [
        Hypothesis(
            f"trust_by_{factor.name}",
            f"Trust and plans {by}",
            "anova",
            ("ct_p", "ct_e", "plan_quality"),
            factor,
        ),
        Hypothesis(f"accuracy_by_{factor.name}", f"Accuracy {by}", "kruskal", accuracy, factor),
    ]
