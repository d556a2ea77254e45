"""What the exploratory sections show, leave out and stress, and what they call things."""

import pytest
from scipy import stats

from app.analysis.results import ResultKey
from app.analysis.sections.appendix import exploratory_sections
from app.analysis.sections.questionnaires import anova_tables
from app.analysis.sections.tables import means_table
from app.analysis.traits import traits
from app.export.measures import plans_of
from tests.support.designs import FRAMING, design, form, number, text
from tests.support.made_up_blocks import analysis_of, people_of

pytestmark = pytest.mark.slow

AFTER = form("after", number("liking"), number("ease"))
TONE = {"name": "tone", "levels": ["cold", "a vs b", "warm"], "labels": {"cold": "Curt", "warm": "Kind"}}
# The cells take turns, so these are 1, 2, 3 under one level and 4, 5, 6 under the other.
APART = [1, 4, 2, 5, 3, 6]
ALIKE = [1, 2, 2, 3, 3, 1]


def tables_of(analysis, plans=()):
    sections = filter(None, exploratory_sections(analysis, plans, is_from_first_release=False))
    return {part.name: part for section in sections for part in section.parts if not part.is_empty}


@pytest.mark.parametrize(("others", "bold"), [(1, {0}), (2, set())])
def test_a_row_is_bold_only_if_it_holds_after_correction(tmp_path, others, bold):
    answers = {"liking": APART} | {f"other{index}": ALIKE for index in range(others)}
    study = design(form("after", *map(number, answers)), factors=[FRAMING])
    analysis = analysis_of(tmp_path, study, people_of(study, 6, **answers))
    table, _ = anova_tables(analysis, "after", "After", list(answers))
    # It is .0213, so twice that is below .05 and three times is not.
    p = stats.ttest_ind([1, 2, 3], [4, 5, 6]).pvalue
    assert float(table.rows[0][table.header.index("Holm p")]) == pytest.approx(p * len(answers), abs=1e-4)
    assert table.bold_rows == bold


def test_traits_are_described_and_what_follows_the_manipulation_is_tested(tmp_path):
    pages = [form("before", number("skill")), text("Meet your ${factor.framing}"), form("end", number("age"))]
    study = design(*pages, AFTER, factors=[FRAMING])
    people = people_of(study, 6, skill=APART, age=APART, liking=APART, ease=ALIKE)
    analysis = analysis_of(tmp_path, study, people)
    assert traits(analysis.data) == {"skill", "age"}
    tables = tables_of(analysis)
    assert [row[0] for row in tables["scores"].rows] == ["skill", "age", "liking", "ease"]
    assert [name for name in tables if "anova" in name or "correl" in name] == ["after_anova"]
    assert analysis.results[ResultKey("anova", "age", term="framing")]["p"] < 0.05


def test_what_a_hypothesis_tests_is_not_tested_again(tmp_path):
    hypothesis = {"id": "H1", "outcome": "liking", "factor": "framing"}
    study = design(AFTER, factors=[FRAMING], hypotheses=[hypothesis])
    analysis = analysis_of(tmp_path, study, people_of(study, 6, liking=APART, ease=ALIKE))
    assert [row[0] for row in tables_of(analysis, plans_of(study))["after_anova"].rows] == ["ease"]


def test_pairs_of_levels_go_by_their_labels(tmp_path):
    study = design(AFTER, factors=[TONE])
    analysis = analysis_of(tmp_path, study, people_of(study, 6, liking=[1, 11, 21, 2, 12, 22]))
    _, pairs = anova_tables(analysis, "after", "After", ["liking"])
    differences = {row[1]: row[3].split()[0] for row in pairs.rows}
    assert differences == {"a vs b vs Curt": "10.00", "Kind vs Curt": "20.00", "Kind vs a vs b": "10.00"}


def test_levels_with_one_label_stay_apart_and_a_constant_gets_no_row(tmp_path):
    study = design(AFTER, factors=[FRAMING | {"labels": {"tool": "Same", "partner": "Same"}}])
    analysis = analysis_of(tmp_path, study, people_of(study, 6, liking=APART, ease=3))
    table = means_table(analysis, "scores", "Scores", ["liking", "ease"], "")
    assert table.header[1:] == ["Same (tool)", "Same (partner)", "all"]
    assert table.rows == [["liking", "2.00 (1.00)", "5.00 (1.00)", "3.50 (1.87)"]]
    assert table.sentence == "The same throughout: ease (3.00)."
