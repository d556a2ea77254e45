"""Says in plain words what a table of tests found."""

from collections.abc import Sequence

from app.analysis.inference import Analysis
from app.analysis.report import phrases
from app.analysis.report.phrases import listed
from app.analysis.results import ALL, ResultKey
from app.analysis.variables import label


def finding(analysis: Analysis, keys: Sequence[ResultKey]) -> str:
    tested = [key for key in keys if "p" in analysis.results[key] and ": " not in key.term]
    found, alpha = [key for key in tested if analysis.significant(key)], phrases.level(analysis.alpha)
    if not tested:
        return "None of these tests could be computed."
    if not found:
        return f"No test here finds a difference at {alpha}. That does not show that there is none."
    by_term: dict[str, dict[str, list[ResultKey]]] = {}
    for key in found:
        by_term.setdefault(phrases.term(key), {}).setdefault(key.measure, []).append(key)
    by_task = any(key.task != ALL for key in keys)
    effects = [
        f"{term} affects"
        f" {listed(label(name) + _how(analysis, each, by_task) for name, each in measures.items())}"
        for term, measures in by_term.items()
    ]
    held = sum(analysis.significant(key, "p_holm") for key in found)
    if len(found) == 1:
        verdict = "this holds" if held else "this does not hold"
    else:
        verdict = f"{held or 'none'} of these {len(found)} {'holds' if held < 2 else 'hold'}"
    return f"At {alpha}, {'. Also, '.join(effects)}. After Holm's correction, {verdict}."


def _how(analysis: Analysis, keys: Sequence[ResultKey], by_task: bool) -> str:
    """Which level is ahead in one measure, and in which tasks."""
    places: dict[str, list[str]] = {}
    for key in keys:
        means, ahead = analysis.level_means(key), ""
        if len(set(means.values())) > 1:
            ahead = f"{'higher' if len(means) == 2 else 'highest'} under {max(means, key=means.__getitem__)}"
        places.setdefault(ahead, []).append("all tasks together" if key.task == ALL else key.task)
    said = "; ".join(
        f"{ahead} in {listed(tasks)}".strip() if by_task else ahead for ahead, tasks in places.items()
    )
    return f" ({said})" if said else ""
