"""Says in plain words what a table of tests found."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from app.analysis.inference import Analysis
from app.analysis.report.phrases import listed, significance_level, term
from app.analysis.results import ALL, ResultKey
from app.analysis.variables import label


def finding(analysis: Analysis, keys: Sequence[ResultKey]) -> str:
    """Which terms affect which measures, and whether that holds after Holm's correction."""
    alpha = significance_level(analysis.alpha)
    tested = [key for key in keys if "p" in analysis.results[key] and not key.is_pair]
    if not tested:
        return "None of these tests could be computed."
    significant = [key for key in tested if analysis.is_significant(key)]
    if not significant:
        return f"No test here finds a difference at {alpha}. That does not show that there is none."
    name_tasks = any(key.task != ALL for key in keys)
    effects = ". Also, ".join(_effects(analysis, significant, name_tasks))
    return f"At {alpha}, {effects}. After Holm's correction, {_what_holds(analysis, significant)}."


def _effects(analysis: Analysis, keys: Sequence[ResultKey], name_tasks: bool) -> Iterator[str]:
    """A clause for each term, such as “planning affects effort (higher under UP)”."""
    for term_name, keys_of_term in _grouped(keys, term).items():
        affected = []
        for measure, keys_of_measure in _grouped(keys_of_term, lambda key: key.measure).items():
            direction = _direction(analysis, keys_of_measure, name_tasks)
            affected.append(f"{label(measure)} ({direction})" if direction else label(measure))
        yield f"{term_name} affects {listed(affected)}"


def _direction(analysis: Analysis, keys: Sequence[ResultKey], name_tasks: bool) -> str:
    """Which level is ahead in one measure, and in which tasks."""
    by_level_ahead = _grouped(keys, partial(_level_ahead, analysis))
    if not name_tasks:
        return "; ".join(by_level_ahead)
    clauses = []
    for ahead, keys_of_level in by_level_ahead.items():
        tasks = ["all tasks together" if key.task == ALL else key.task for key in keys_of_level]
        clauses.append(f"{ahead} in {listed(tasks)}".strip())
    return "; ".join(clauses)


def _level_ahead(analysis: Analysis, key: ResultKey) -> str:
    """Such as “higher under UP”. It is empty if the test has no means that differ."""
    means = analysis.level_means(key)
    if len(set(means.values())) < 2:
        return ""
    comparative = "higher" if len(means) == 2 else "highest"
    return f"{comparative} under {max(means, key=lambda level: means[level])}"


def _what_holds(analysis: Analysis, significant: Sequence[ResultKey]) -> str:
    holding = [key for key in significant if analysis.is_significant(key, "p_holm")]
    if len(significant) == 1:
        return "this holds" if holding else "this does not hold"
    if not holding:
        return f"none of these {len(significant)} holds"
    verb = "holds" if len(holding) == 1 else "hold"
    return f"{len(holding)} of these {len(significant)} {verb}"


def _grouped(keys: Sequence[ResultKey], by: Callable[[ResultKey], str]) -> dict[str, list[ResultKey]]:
    groups = defaultdict(list)
    for key in keys:
        groups[by(key)].append(key)
    return groups
