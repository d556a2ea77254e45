"""The section on the questionnaires that every block asks: by level, by cell and by position."""

import itertools
from collections.abc import Iterator, Mapping, Sequence

from app.analysis.blocks import BlockQuestionnaire
from app.analysis.inference import Analysis
from app.analysis.reading import BLOCKS
from app.analysis.report.parts import (
    MOST_SIDE_BY_SIDE,
    Chart,
    Panel,
    ReportPart,
    ReportSection,
    ReportTable,
)
from app.analysis.report.phrases import listed, mean_sd
from app.analysis.results import ALL, Numbers, ResultKey
from app.analysis.sections.block_orders import orders_table
from app.analysis.sections.choices import choice_table
from app.analysis.sections.questionnaires import anova_tables, file_anovas, questionnaire_title
from app.analysis.sections.reliability import block_reliability_table
from app.analysis.sections.significance import file_family, tests_table, tests_tables
from app.analysis.sections.tables import by_range, group_table, on_ranks
from app.analysis.statistics.estimates import describe, present
from app.analysis.variables import label

_ON_MEANS = (
    " A factor that varies between participants is tested on each person's mean over their blocks. Whether"
    " it changes the blocks' effect is not tested."
)
_ON_WITHIN = "Each F is a repeated-measures test, of the people who have a value under every level."
_ON_POSITION = (
    "Each F is from a crossover ANOVA, which allows for the participant and the level. It assumes equal"
    " variances of change, and no carry-over from one level into the next block."
)
# By a group's name, the descriptives of each measure.
_Described = Mapping[str, Mapping[str, Numbers]]


def blocks(analysis: Analysis) -> ReportSection | None:
    data = analysis.data
    if not data.blocks.factors:
        return None
    parts: list[ReportPart] = [orders_table(analysis)]
    for page in data.blocks.questionnaires:
        parts += _parts(analysis, page)
    parts += [_position_table(analysis), choice_table(analysis, "blocks"), block_reliability_table(analysis)]
    names = listed(analysis.names.factor(factor.name) for factor in data.blocks.factors)
    each = "level" if len(data.blocks.factors) == 1 else "combination of the levels"
    intro = f"The study has a block for each {each} of {names}."
    if data.between_factors and data.blocks.questionnaires:
        intro += _ON_MEANS
    intro += on_ranks(data.study.block_questionnaires)
    return ReportSection("Blocks", intro, parts)


def _parts(analysis: Analysis, page: BlockQuestionnaire) -> Iterator[ReportPart]:
    data = analysis.data
    title = questionnaire_title(data, page.id)
    by_block = _described_by_block(analysis, page.measures)
    yield _level_table(analysis, page, title, by_block)
    yield from _charts(analysis, page, title, by_block)
    yield from _within_tables(analysis, page, title)
    if data.cells:
        by_cell = _described_by_cell(analysis, page.measures)
        name = f"{page.id}_by_cell_and_level"
        yield _means_table(analysis, name, f"{title} by cell and level", page.scores, by_cell, "")
        file_anovas(analysis, page.scores)
        yield from anova_tables(analysis, f"{page.id}_between", f"{title}, between participants", page.scores)
        for measure in page.scale_items:
            analysis.factorial(measure)
    if "block" in data.blocks.rows:
        _file_positions(analysis, page)
    else:
        analysis.results.skipped["The effect of block position"] = f"{BLOCKS} has no column block"


def _described_by_block(analysis: Analysis, measures: Sequence[str]) -> _Described:
    return {
        name: {measure: analysis.described(measure, ALL, name) for measure in measures}
        for name in analysis.data.blocks.levels
    }


def _described_by_cell(analysis: Analysis, measures: Sequence[str]) -> _Described:
    data = analysis.data
    described = {}
    for cell in data.cells:
        in_cell = data.blocks.answers[data.blocks.answers["condition"] == cell]
        for name, rows in data.blocks.groups(in_cell):
            group = f"{cell}, {name}"
            described[group] = {
                measure: _filed(analysis, measure, group, describe(present(rows[measure])))
                for measure in measures
            }
    return described


def _filed(analysis: Analysis, measure: str, group: str, numbers: Numbers) -> Numbers:
    return analysis.results.add(ResultKey("descriptives", measure, ALL, group), numbers)


def _level_table(
    analysis: Analysis, page: BlockQuestionnaire, title: str, by_block: _Described
) -> ReportTable:
    over_all = {measure: analysis.described(measure) for measure in page.measures}
    sentence = "Under “all”, each participant counts once, with their mean over the blocks."
    described = {**by_block, ALL: over_all}
    return _means_table(
        analysis, f"{page.id}_by_level", f"{title} by level", page.scores, described, sentence
    )


def _means_table(
    analysis: Analysis, name: str, title: str, measures: Sequence[str], described: _Described, sentence: str
) -> ReportTable:
    """The mean and standard deviation of each measure in each group, with n wherever that varies."""
    sizes = {by_measure[measure]["n"] for by_measure in described.values() for measure in measures} - {0}

    def entry(measure: str, group: str) -> str:
        numbers = described[group][measure]
        if len(sizes) > 1 and numbers["n"]:
            return f"{mean_sd(numbers)}, n = {numbers['n']:.0f}"
        return mean_sd(numbers)

    if len(sizes) == 1:
        sentence += f" Each mean has n = {min(sizes):.0f}."
    return group_table(
        analysis,
        name,
        title,
        corner="Mean (SD)",
        rows={measure: label(measure) for measure in measures},
        groups=list(described),
        entry=entry,
        sentence=sentence.strip(),
    )


def _charts(
    analysis: Analysis, page: BlockQuestionnaire, title: str, by_block: _Described
) -> Iterator[Chart]:
    names = analysis.names.groups(analysis.data.blocks.levels)
    for number, measures in enumerate(_charted_together(analysis, page.scores), 1):
        if len(names) <= MOST_SIDE_BY_SIDE:
            ticks = [label(measure) for measure in measures]
            series = {names[name]: [by_block[name][measure] for measure in measures] for name in names}
        else:
            ticks = list(names.values())
            series = {label(measure): [by_block[name][measure] for name in names] for measure in measures}
        yield Chart(
            name=f"{page.id}_by_level" if number == 1 else f"{page.id}_by_level_{number}",
            title=f"{title} by level" if number == 1 else f"{title} by level, part {number}",
            y_label="Mean",
            panels=[Panel("", ticks, series)],
            sentence=(
                "Each point is a mean, with its 95% interval. The same people stand behind every level, so"
                " levels can differ even where their intervals overlap."
            ),
        )


def _charted_together(analysis: Analysis, measures: Sequence[str]) -> Iterator[list[str]]:
    """The measures in sets that fit one chart, and that have the same range of answers."""
    for alike in by_range(analysis, measures):
        for start in range(0, len(alike), MOST_SIDE_BY_SIDE):
            yield alike[start : start + MOST_SIDE_BY_SIDE]


def _within_tables(analysis: Analysis, page: BlockQuestionnaire, title: str) -> Iterator[ReportTable]:
    """The scores' tests. Those of the items of scales are only in results.csv, as a family of their own."""
    of_scores = [key for measure in page.scores for key in analysis.within_blocks(measure)]
    of_items = [key for measure in page.scale_items for key in analysis.within_blocks(measure)]
    for keys in (of_scores, of_items):
        file_family(analysis, keys)
        _file_pairs(analysis, keys)
    for measure, factor in itertools.product(page.measures, analysis.data.blocks.factors):
        analysis.one_way("ranks", measure, factor)
    return tests_tables(analysis, f"{page.id}_within", f"{title}, within participants", of_scores, _ON_WITHIN)


def _file_pairs(analysis: Analysis, keys: Sequence[ResultKey]) -> None:
    """Test the pairs of levels that may differ. A single pair costs little, so it is always tested."""
    factors = {factor.name: factor for factor in analysis.data.blocks.factors}
    for key in keys:
        if key.term in factors and (analysis.is_significant(key) or analysis.results[key].get("df1") == 1):
            analysis.level_pairs("means", key.measure, factors[key.term])


def _file_positions(analysis: Analysis, page: BlockQuestionnaire) -> None:
    for position, rows in analysis.data.blocks.answers.groupby("block"):
        for measure in page.measures:
            _filed(analysis, measure, f"block={position:.0f}", describe(present(rows[measure])))
    file_family(analysis, [analysis.block_position(measure) for measure in page.scores])
    for measure in page.scale_items:
        analysis.block_position(measure)


def _position_table(analysis: Analysis) -> ReportTable:
    blocks = analysis.data.blocks
    keys = [analysis.block_position(measure) for measure in blocks.scores if "block" in blocks.rows]
    return tests_table(analysis, "block_position", "Effect of a block's position", keys, _ON_POSITION)
