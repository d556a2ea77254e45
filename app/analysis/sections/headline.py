"""The main results in one table, and whether they depend on the exclusions."""

from collections.abc import Sequence

from app.analysis.data import StudyData
from app.analysis.hypotheses import Hypothesis, self_reports
from app.analysis.inference import Analysis
from app.analysis.report import phrases
from app.analysis.report.parts import ReportSection, ReportTable
from app.analysis.results import ResultKey
from app.analysis.sections.findings import finding
from app.analysis.sections.tables import listing
from app.analysis.variables import label


def headline(analysis: Analysis, asked: Sequence[Hypothesis], without_exclusions: StudyData) -> ReportSection:
    """It repeats tests from other sections, so it must run after them."""
    keys = _main_tests(analysis, asked)
    if not keys:
        return ReportSection("Main results", "", [])
    found = [key for key in keys if analysis.significant(key)]
    tested = sum("p" in analysis.results[key] for key in keys)
    intro = (
        f"The main tests compare the levels of each factor over all tasks: {tested} could be computed. "
        f"Each Holm p is corrected within the test's own table, further down. {finding(analysis, keys)}"
    )
    if analysis.data.pending_ratings and any(question.rests_on_ratings for question in asked):
        intro += " The tests that rest on plan ratings are provisional."
    sentence = "The sections below have every test, and each task by itself."
    tables = [listing(analysis, "main_results", "Main tests that found a difference", found, sentence)]
    if len(without_exclusions.people) > len(analysis.data.people):
        again = _sensitivity(analysis, analysis.on(without_exclusions, "_no_exclusions"), asked, keys)
        tables.append(again)
        intro += "" if again.rows else f"\n{again.sentence}"
    else:
        intro += (
            "\nThe data holds nobody excluded who could be put back, so the tests are not repeated without"
            " the exclusions."
        )
    return ReportSection("Main results", intro, tables)


def _main_tests(analysis: Analysis, asked: Sequence[Hypothesis]) -> list[ResultKey]:
    keys = [question.test(analysis, measure) for question in asked for measure in question.measures]
    reported = [measure for measures in self_reports(analysis.data).values() for measure in measures]
    return list(dict.fromkeys(keys + [key for measure in reported for key in analysis.factorial(measure)]))


def _sensitivity(
    analysis: Analysis, again: Analysis, asked: Sequence[Hypothesis], keys: list[ResultKey]
) -> ReportTable:
    results, rows, changed = analysis.results, list[list[str]](), {}
    _main_tests(again, asked)
    for key in keys:
        other = key._replace(analysis=key.analysis + again.suffix)
        pair = [results[key], results[other]]
        cells = [
            text
            for each in pair
            for text in (phrases.number(each.get("n"), 0), phrases.p_value(each.get("p")))
        ]
        found = analysis.significant(key), again.significant(other)
        if all(pair) and found[0] != found[1]:
            changed[len(rows)] = f"{label(key.measure)} by {phrases.term(key)}"
        if any(found):
            rows.append([label(key.measure), phrases.term(key), *cells])
    more = phrases.counted(len(again.data.people) - len(analysis.data.people), "excluded participant")
    verdict = (
        f"the conclusion changes for {phrases.listed(changed.values())}"
        if changed
        else "no test that could be computed both ways changes its conclusion"
    )
    header = ["Measure", "Term", "n", "p", "n without exclusions", "p without exclusions"]
    sentence = f"With {more} put back, {verdict}. People who withdrew stay out."
    title = "Main tests that find a difference, with or without the exclusions"
    return ReportTable("without_exclusions", title, header, rows, sentence, 2, changed)
