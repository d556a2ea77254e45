"""The tables of how reliable the scales are."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import pandas as pd

from app.analysis import derived
from app.analysis.inference import Analysis
from app.analysis.report.parts import ReportTable
from app.analysis.report.phrases import DASH, estimate, listed, number
from app.analysis.results import ALL, ResultKey, Results
from app.analysis.statistics.estimates import cronbach, item_rest
from app.analysis.variables import label
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.study.judged import Judged

_ANALYSIS = "reliability"
_HEADINGS = ("Items", "n", "Cronbach's alpha [95% CI]", "Items against the scale")


def reliability_table(analysis: Analysis) -> ReportTable:
    """The scales on pages, and then those in trials."""
    data = analysis.data
    on_pages = [(study.questionnaires, rows) for study, rows in data.by_version(data.people)]
    in_trials = [(study.trial_questionnaires, rows) for study, rows in data.by_version(data.trials)]
    scored = _scored_items([*reversed(on_pages), *reversed(in_trials)])
    by_key = {ResultKey(_ANALYSIS, scale): items for scale, items in scored.items()}
    return _table(analysis, "reliability", "Reliability of the scales", ["Scale"], by_key)


def judgement_reliability_table(analysis: Analysis) -> ReportTable:
    """The scales that go with stimuli."""
    data = analysis.data
    answers = [(Judged(study).questionnaires, rows) for study, rows in data.by_version(data.judgements.rows)]
    scored = _scored_items(reversed(answers))
    by_key = {
        ResultKey(_ANALYSIS, data.judgements.measure_name(scale)): items for scale, items in scored.items()
    }
    title = "Reliability of the scales, on people's means over the stimuli"
    return _table(analysis, "reliability_in_judgements", title, ["Scale"], by_key)


def block_reliability_table(analysis: Analysis) -> ReportTable:
    """The scales in blocks, level by level. Pooled blocks would count each person several times."""
    data = analysis.data
    by_scale: dict[str, dict[str, pd.DataFrame]] = defaultdict(dict)
    for block, in_block in data.blocks.groups(data.blocks.rows):
        answers = [(study.block_questionnaires, rows) for study, rows in data.by_version(in_block)]
        for scale, items in _scored_items(reversed(answers)).items():
            by_scale[data.blocks.measure_name(scale)][block] = items
    by_key = {
        ResultKey(_ANALYSIS, scale, ALL, block): items
        for scale, by_block in by_scale.items()
        for block, items in by_block.items()
    }
    title = "Reliability of the scales, by level"
    return _table(analysis, "reliability_in_blocks", title, ["Scale", "Level"], by_key)


def _table(
    analysis: Analysis,
    name: str,
    title: str,
    headings: Sequence[str],
    scored: Mapping[ResultKey, pd.DataFrame],
) -> ReportTable:
    results, groups = analysis.results, analysis.names.groups(key.term for key in scored)
    rows: list[list[str]] = []
    bold_rows = set()
    all_against: list[str] = []
    for key, items in scored.items():
        reliability = results.compute(key, partial(cronbach, items))
        if not reliability:
            continue
        against = _items_against_the_rest(results, key, items)
        if against:
            bold_rows.add(len(rows))
            all_against += against
        named = ", ".join(f"{item} (r = {number(r)})" for item, r in against.items())
        people, item_count = items.shape
        words = [label(key.measure)] if key.term == ALL else [label(key.measure), groups[key.term]]
        rows.append([*words, str(item_count), str(people), estimate(reliability, "alpha"), named or DASH])
    header = [*headings, *_HEADINGS]
    if all_against:
        sentence = (
            f"Running against the rest of its scale: {listed(all_against)}. Check whether the study reverses"
            " the right items."
        )
    else:
        sentence = "No item was found to run against the rest of its scale."
        header, rows = header[:-1], [row[:-1] for row in rows]
    return ReportTable(name, title, header, rows, sentence, word_columns=len(headings), bold_rows=bold_rows)


def _items_against_the_rest(results: Results, scale: ResultKey, items: pd.DataFrame) -> dict[str, float]:
    """The items whose correlation with the sum of the others is negative, each with that correlation."""
    against = {}
    for item in items:
        term = item if scale.term == ALL else f"{scale.term}: {item}"
        key = ResultKey("item_rest", scale.measure, ALL, term)
        numbers = results.compute(key, partial(item_rest, items, item))
        if numbers.get("r", 0) < 0:
            against[label(item)] = numbers["r"]
    return against


def _scored_items(
    newest_first: Iterable[tuple[Sequence[Questionnaire], pd.DataFrame]],
) -> dict[str, pd.DataFrame]:
    """Each scale's scored items, with a row for each person who answered all of them.

    It takes each version's questionnaires with the rows that answer them. A scale that is asked in every
    trial has the person's means. Where a scale's items changed between versions, only the newest set counts.
    """
    by_scale = defaultdict(list)
    for asked, rows in newest_first:
        for scoring in derived.keys(asked):
            items = scoring.scored(rows).dropna()
            if len(items):
                by_scale[scoring.name].append(items.groupby(level=0).mean())
    pooled = {}
    for scale, versions in by_scale.items():
        newest_items = set(versions[0])
        pooled[scale] = pd.concat(items for items in versions if set(items) == newest_items)
    return pooled
