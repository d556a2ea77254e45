"""The result of a hypothesis, as one sentence for a paper."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from app.analysis.declared.finding import Interval
from app.analysis.declared.units import Unit, p_equals, ratio_of, statistic_of, unit_of
from app.analysis.declared.verdicts import Verdict
from app.analysis.report.phrases import listed, significance_level
from app.domain.base import counted
from app.domain.study.definition import Study
from app.domain.study.hypotheses import in_words
from app.domain.study.hypotheses.plan import Plan, Side
from app.domain.study.labels import factor_label

_USUAL_ALPHA = 0.05
_MOST_MEANS_LISTED = 6


def paper_sentence(study: Study, verdict: Verdict) -> str:
    """Its subject is never the outcome's label, which may be a plural or a whole clause."""
    plan, difference = verdict.plan, verdict.finding.difference
    unit = unit_of(plan, verdict.finding)
    if difference:
        result = f"{_two_sides(study, verdict, unit)}, {_difference(verdict, difference, unit)}"
    elif len(plan.compared) == 2:
        first, second = (factor_label(study.factor[side.factor]) for side in plan.compared)
        result = f"the interaction of {first} and {second} was {_significant(verdict)}"
    else:
        result = f"{_all_levels(study, verdict, unit)}; the omnibus test was {_significant(verdict)}"
    return f"For {_topic(study, plan)}, {result}, {', '.join(_test(verdict))}."


def _topic(study: Study, plan: Plan) -> str:
    limits = []
    if plan.filters:
        limits.append(f"where {in_words.subset(study, plan)}")
    if plan.covariates:
        limits.append(f"adjusted for {listed(one.label for one in plan.covariates)}")
    label = in_words.outcome_label(plan)
    return f"{label} ({'; '.join(limits)})" if limits else label


def _names(study: Study, side: Side) -> list[str]:
    return [f"“{label}”" for label in in_words.side_labels(study, side)]


def _mean(verdict: Verdict, *sides: Sequence[str]) -> float:
    """The model's mean for these levels of each compared factor. Pooled levels weigh equally."""
    return fmean(
        found.mean.estimate
        for group, found in verdict.finding.groups.items()
        if all(level in levels for level, levels in zip(group, sides, strict=True))
    )


def _two_sides(study: Study, verdict: Verdict, unit: Unit) -> str:
    first, *others = verdict.plan.compared
    one, other = _names(study, first)
    if not others:
        means = [unit.mean(_mean(verdict, levels)) for levels in first.sides]
        return f"the estimated {unit.noun} was {means[0]} with {one} and {means[1]} with {other}"
    second = others[0]
    gaps = []
    for at, name in zip(second.sides, _names(study, second), strict=True):
        gap = _mean(verdict, first.sides[0], at) - _mean(verdict, first.sides[1], at)
        gaps.append(f"{unit.difference(gap)} with {name}")
    return f"the estimated difference ({one} less {other}) was {gaps[0]} and {gaps[1]}"


def _all_levels(study: Study, verdict: Verdict, unit: Unit) -> str:
    side = verdict.plan.compared[0]
    means = [verdict.finding.groups[levels].mean for levels in side.sides]
    if len(means) > _MOST_MEANS_LISTED:
        least, most = min(means).estimate, max(means).estimate
        levels = f"the {len(means)} levels of {factor_label(study.factor[side.factor])}"
        return f"the estimated {unit.noun} ran from {unit.mean(least)} to {unit.mean(most)} over {levels}"
    each = [
        f"{unit.mean(mean.estimate)} {unit.ends(mean)} with {name}"
        for mean, name in zip(means, _names(study, side), strict=True)
    ]
    return f"the estimated {unit.noun} [95% CI] was {listed(each)}"


def _difference(verdict: Verdict, difference: Interval, unit: Unit) -> str:
    plan, ratio = verdict.plan, verdict.finding.ratio
    noun = "an interaction" if len(plan.compared) == 2 else "a difference"
    size = f"{noun} of {unit.difference(difference.estimate)}, 95% CI {unit.ends(difference)}"
    if ratio:
        ends = f"[{ratio_of(ratio.low)}, {ratio_of(ratio.high)}]"
        name = "odds ratio" if plan.model == "binary" else "ratio of means"
        size += f" ({name} = {ratio_of(ratio.estimate)}, 95% CI {ends})"
    if plan.hypothesis.equivalence:
        return f"{size}; {_equivalence(verdict, plan.hypothesis.equivalence, unit)}"
    if verdict.is_opposite and not difference.low < 0 < difference.high:
        return f"{size}, which was opposite to the predicted direction"
    return f"{size}, which was {_significant(verdict)}"


def _equivalence(verdict: Verdict, bounds: tuple[float, float], unit: Unit) -> str:
    shown = "established" if verdict.is_supported else "not established"
    clause = (
        f"equivalence within {unit.plain(bounds[0])} and {unit.difference(bounds[1])} was"
        f" {shown}{_by_what_rule(verdict)}"
    )
    if narrower := verdict.finding.equivalence_interval:
        clause += f", {100 - 200 * verdict.alpha:g}% CI {unit.ends(narrower)}"
    return clause


def _significant(verdict: Verdict) -> str:
    return ("significant" if verdict.is_supported else "not significant") + _by_what_rule(verdict)


def _by_what_rule(verdict: Verdict) -> str:
    """What a reader who goes by p < .05 would not expect."""
    rule = " after correction" if verdict.is_lost_to_correction else ""
    if verdict.alpha != _USUAL_ALPHA:
        rule += f" at \N{GREEK SMALL LETTER ALPHA} = {significance_level(verdict.alpha)}"
    return rule


def _test(verdict: Verdict) -> Iterator[str]:
    plan, finding = verdict.plan, verdict.finding
    p = p_equals(finding.p, verdict.alpha)
    if plan.hypothesis.equivalence:
        # The finding's t is against no difference, so it does not go with this p.
        yield f"{p} by two one-sided tests"
    else:
        yield statistic_of(plan, finding)
        yield f"one-sided {p}" if plan.hypothesis.direction else p
    if verdict.is_corrected:
        yield f"Holm-corrected {p_equals(verdict.p_holm, verdict.alpha)}"
    rows = (
        "" if plan.table == "participants" else f" ({counted(finding.rows, in_words.ROW_NOUNS[plan.table])})"
    )
    yield f"n = {finding.people:,}{rows}"
