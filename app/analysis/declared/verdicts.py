"""Tests all of a study's hypotheses as one family, and decides on each."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
from statsmodels.stats.multitest import multipletests

from app.analysis.data import StudyData
from app.analysis.declared.finding import Finding, Interval, Uncomputable
from app.analysis.declared.fit import fit
from app.analysis.declared.rows import rows_for
from app.analysis.results import Numbers
from app.domain.study.definition import Study
from app.domain.study.hypotheses.plan import Plan
from app.domain.study.labels import level_label


@dataclass(frozen=True)
class Verdict:
    """A hypothesis that could be computed, with the rule that decides on it."""

    plan: Plan
    finding: Finding
    p_holm: float
    # Whether Holm's p decides, and not the plain one.
    is_corrected: bool
    alpha: float

    @property
    def is_opposite(self) -> bool:
        """Whether the estimate goes against the declared direction."""
        direction, difference = self.plan.hypothesis.direction, self.finding.difference
        if not direction or not difference:
            return False
        return difference.estimate < 0 if direction == "higher" else difference.estimate > 0

    @property
    def deciding_p(self) -> float:
        return self.p_holm if self.is_corrected else self.finding.p

    @property
    def is_supported(self) -> bool:
        return self.deciding_p < self.alpha and not self.is_opposite

    @property
    def is_lost_to_correction(self) -> bool:
        return self.finding.p < self.alpha <= self.deciding_p

    @property
    def numbers(self) -> Numbers:
        """Under their names in results.csv."""
        finding = self.finding
        numbers = with_interval("difference", finding.difference) | with_interval("ratio", finding.ratio)
        if finding.standard_error is not None:
            numbers["se"] = finding.standard_error
        if narrower := finding.equivalence_interval:
            numbers |= {"equivalence_low": narrower.low, "equivalence_high": narrower.high}
        if self.plan.is_single_contrast:
            numbers |= {"t": finding.statistic, "df": finding.df}
        else:
            numbers |= {"F": finding.statistic, "df1": finding.df_of_effect, "df2": finding.df}
        numbers |= {"p": finding.p, "p_holm": self.p_holm, "supported": self.is_supported}
        return numbers | {"n": finding.people, "rows": finding.rows}


@dataclass(frozen=True)
class Family:
    """By id: the verdicts, the rows behind them, and why the other hypotheses have none."""

    verdicts: dict[str, Verdict]
    rows: dict[str, pd.DataFrame]
    reasons: dict[str, str]


def family_of(study: Study, plans: Sequence[Plan], data: StudyData) -> Family:
    """Test each plan. A hypothesis that cannot be computed still counts in Holm's correction."""

    def label(factor: str, level: str) -> str:
        return level_label(study.factor[factor], level)

    findings, rows, reasons = {}, {}, {}
    for plan in plans:
        try:
            rows[plan.id] = rows_for(plan, data)
            findings[plan.id] = fit(plan, rows[plan.id], study.alpha, label)
        except Uncomputable as reason:
            reasons[plan.id] = str(reason)
    p_values = {one.id: findings[one.id].p if one.id in findings else 1.0 for one in study.hypotheses}
    if len(p_values) > 1:
        _, corrected, _, _ = multipletests(list(p_values.values()), method="holm")
        p_values = dict(zip(p_values, map(float, corrected), strict=True))
    is_corrected = study.correction == "holm" and len(p_values) > 1
    verdicts = {
        plan.id: Verdict(plan, findings[plan.id], p_values[plan.id], is_corrected, study.alpha)
        for plan in plans
        if plan.id in findings
    }
    return Family(verdicts, rows, reasons)


def with_interval(name: str, interval: Interval | None) -> Numbers:
    if interval is None:
        return {}
    return {name: interval.estimate, f"{name}_low": interval.low, f"{name}_high": interval.high}
