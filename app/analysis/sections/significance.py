"""The tables of exploratory tests. Each shows a test once, and stresses only what holds after correction."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from app.analysis.inference import Analysis, Compares
from app.analysis.report.parts import ReportTable
from app.analysis.report.phrases import DASH, effect, estimate, number, p_value, statistic
from app.analysis.results import ALL, ResultKey
from app.analysis.variables import label

# Holm's p among the rows of a table on the page. `p_holm` is for a wider family, which results.csv has.
HOLM_ON_PAGE = "p_holm_table"
_OF_RANKS = ("kruskal", "wilcoxon", "friedman")
_MOST_MEANS_SHOWN = 2
_WORD_COLUMNS = {"Measure", "Task", "Factor", "Levels"}
_ON_PAIRS = (
    "Every pair of levels, for each bold row of the table before. Each p is corrected for the pairs of its"
    " measure and factor, by Tukey's method or Holm's."
)


def tests_tables(
    analysis: Analysis, name: str, title: str, keys: Sequence[ResultKey], note: str = ""
) -> Iterator[ReportTable]:
    """The tests that no hypothesis makes, and then the pairs of levels behind any that holds."""
    if any(map(analysis.is_declared, keys)):
        keys = [key for key in keys if not analysis.is_declared(key)]
        note += " What a hypothesis tests is left out."
    factors = {one.name: one for one in (*analysis.data.blocks.factors, *analysis.data.study.factors)}
    yield tests_table(analysis, name, title, keys, note)
    pairs = []
    for key in keys:
        if analysis.is_significant(key, HOLM_ON_PAGE) and len(analysis.level_means(key)) > 2:
            compares: Compares = "ranks" if key.analysis.startswith(_OF_RANKS) else "means"
            pairs += analysis.level_pairs(compares, key.measure, factors[key.term])
    rows = [_pair_row(analysis, key) for key in pairs]
    corrected = [_corrected_among_pairs(analysis, key) for key in pairs]
    bold = [p is not None and p < analysis.alpha for p in corrected]
    yield _table(f"{name}_pairs", f"{title}: pairs of levels", rows, bold, _ON_PAIRS)


def tests_table(
    analysis: Analysis, name: str, title: str, keys: Sequence[ResultKey], note: str = ""
) -> ReportTable:
    """A row for each test that has a result. The section on gaps says why the others have none."""
    results = analysis.results
    results.meant_for_page.update(keys)
    keys = [key for key in dict.fromkeys(keys) if "p" in results[key]]
    results.add_holm(keys, HOLM_ON_PAGE)
    rows = [_test_row(analysis, key) for key in keys]
    if len(keys) > 1:
        note += f" Holm p allows for these {len(keys)} tests."
    elif rows:
        del rows[0]["Holm p"]
    bold = [analysis.is_significant(key, HOLM_ON_PAGE) for key in keys]
    return _table(name, title, rows, bold, note.strip())


def interactions_table(
    analysis: Analysis, name: str, title: str, keys: Sequence[ResultKey], note: str
) -> ReportTable:
    """Only the interactions of some models, since another table tests each factor by itself."""
    wanted = [key for key in keys if key.is_interaction or key.term == ALL]
    # A model whose interactions failed has its reason under this term.
    wanted += [key.with_term("interactions") for key in keys]
    return tests_table(analysis, name, title, [key for key in wanted if not analysis.is_declared(key)], note)


def file_family(analysis: Analysis, keys: Sequence[ResultKey]) -> None:
    """Give results.csv the `p_holm` of one family of tests."""
    analysis.results.add_holm([key for key in keys if not key.is_pair])


def _test_row(analysis: Analysis, key: ResultKey) -> dict[str, str]:
    numbers = analysis.results[key]
    return {
        "Measure": label(key.measure),
        "Task": analysis.names.task(key.task),
        "Factor": _factor(analysis, key),
        "Means": _level_means(analysis, key),
        "n": number(numbers.get("n"), 0),
        "Test": statistic(numbers),
        "p": p_value(numbers["p"]),
        "Holm p": p_value(numbers[HOLM_ON_PAGE]),
        "Effect [95% CI]": effect(numbers),
    }


def _pair_row(analysis: Analysis, key: ResultKey) -> dict[str, str]:
    numbers = analysis.results[key]
    return {
        "Measure": label(key.measure),
        "Factor": _factor(analysis, key),
        "Levels": analysis.names.pair(key),
        "Corrected p": p_value(_corrected_among_pairs(analysis, key)),
        "Difference [95% CI]": estimate(numbers, "difference"),
        "Effect [95% CI]": effect(numbers),
    }


def _factor(analysis: Analysis, key: ResultKey) -> str:
    """It goes without saying in a study with one factor, and in the test of a block's position."""
    if len(analysis.data.study.factors) == 1 or key.analysis == "crossover":
        return DASH
    return analysis.names.term(key)


def _corrected_among_pairs(analysis: Analysis, key: ResultKey) -> float | None:
    """Tukey's p needs no correction, and so has none."""
    numbers = analysis.results[key]
    return numbers.get("p_holm", numbers.get("p"))


def _level_means(analysis: Analysis, key: ResultKey) -> str:
    means = analysis.level_means(key)
    if not 0 < len(means) <= _MOST_MEANS_SHOWN:
        return DASH
    return "; ".join(f"{analysis.names.level(key.term, level)} {number(one)}" for level, one in means.items())


def _table(
    name: str, title: str, rows: Sequence[dict[str, str]], bold: Sequence[bool], sentence: str
) -> ReportTable:
    """Columns that say nothing are left out."""
    columns: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        for heading, text in row.items():
            columns[heading].append(text)
    shown = {heading: texts for heading, texts in columns.items() if set(texts) - {DASH, ALL}}
    return ReportTable(
        name,
        title,
        list(shown),
        list(zip(*shown.values(), strict=True)),
        sentence,
        word_columns=len(shown.keys() & _WORD_COLUMNS),
        bold_rows={index for index, is_bold in enumerate(bold) if is_bold},
    )
