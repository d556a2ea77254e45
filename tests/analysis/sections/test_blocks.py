"""The numbers for a block's questionnaires, against sums by hand and the libraries' own tests."""

import csv

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import AnovaRM, anova_lm

from app.analysis.loading import read_data
from app.analysis.sections.block_orders import orders_table
from app.analysis.sections.reliability import block_reliability_table
from app.domain.base import Refused
from app.usecases.authoring.yaml_writing import to_yaml
from tests.support.designs import FRAMING, STYLE, block, design, form, number, text
from tests.support.made_up import analysed
from tests.support.made_up_blocks import analysis_of, blocks_of, people_of, ratings, saved
from tests.support.spreadsheets import SAVED_AS

FELT = {"id": "felt", "kind": "matrix", "text": "Well?", "labels": list("abcde"), "rows": ["calm", "tense"]}
MOOD = form("mood", number("load"), FELT)
MOOD["questionnaire"]["scales"] = [{"id": "ease", "items": ["felt"], "reversed": ["felt.tense"]}]
TONE = {"name": "tone", "within": True, "levels": ["cold", "mild", "warm"]}
# Under short, and under long.
LOAD = [[1, 3], [2, 3], [3, 6], [4, 4], [5, 9], [3, 5]]


@pytest.fixture(scope="module")
def by_style():
    return design(block(MOOD), factors=[STYLE])


@pytest.fixture(scope="module")
def by_both():
    return design(block(MOOD, factor=["style", "tone"]), factors=[STYLE, TONE])


def analysis_with(folder, study, orders=None, **answers):
    people = people_of(study, len(next(iter(answers.values()))))
    return analysis_of(folder, study, people, blocks_of(study, people, orders, **answers))


def test_levels_are_described_and_compared_within_the_included(tmp_path, by_style):
    people = people_of(by_style, 7, included=[1] * 6 + [0])
    analysis = analysis_of(tmp_path, by_style, people, blocks_of(by_style, people, load=[*LOAD, [90, 0]]))
    short, over_all = analysis.described("load", group="style=short"), analysis.described("load")
    assert (short["n"], short["mean"], short["sd"]) == pytest.approx((6, 3, 2**0.5))
    assert (over_all["n"], over_all["mean"]) == (6, 4)
    [key] = analysis.within_blocks("load")
    # The changes have a mean of 2 and a variance of 2, so t squared is 4 / (2 / 6).
    assert analysis.results[key]["F"] == pytest.approx(12)
    assert analysis.results[key]["p"] == pytest.approx(stats.ttest_rel(*np.transpose(LOAD)).pvalue)
    assert analysis.level_means(key) == {"short": 3, "long": 5}


def test_a_between_factor_is_tested_on_peoples_means(tmp_path):
    analysis = analysis_with(tmp_path, design(block(MOOD), factors=[FRAMING, STYLE]), load=LOAD)
    [key] = analysis.factorial("load")
    assert analysis.results[key]["n"] == 6
    assert analysis.results[key]["p"] == pytest.approx(stats.ttest_ind([2, 4.5, 7], [2.5, 4, 4]).pvalue)


def test_a_level_under_which_an_item_is_not_asked_is_left_out_of_its_test(tmp_path):
    study = design(block(MOOD, factor="tone"), factors=[TONE])
    analysis = analysis_with(tmp_path, study, load=[[one, None, other] for one, other in LOAD])
    [key] = analysis.within_blocks("load")
    assert analysis.results[key]["F"] == pytest.approx(12)
    assert analysis.one_way("ranks", "load", study.factor["tone"]).analysis == "wilcoxon"


def test_two_factors_and_their_interaction_are_tested_on_those_who_have_every_block(tmp_path, by_both):
    values = ratings(13, 6).astype(float)
    values[12, 0] = np.nan
    analysis = analysis_with(tmp_path, by_both, load=values)
    found = {key.term: analysis.results[key] for key in analysis.within_blocks("load")}
    complete = values[:12].reshape(12, 2, 3)
    assert found["style"]["p"] == pytest.approx(stats.ttest_rel(*complete.mean(axis=2).T).pvalue)
    for term, by_tone in (("tone", complete.mean(axis=1)), ("style:tone", complete[:, 0] - complete[:, 1])):
        changes = by_tone[:, 1:] - by_tone[:, :1]
        t_squared = 12 * changes.mean(0) @ np.linalg.inv(np.cov(changes.T)) @ changes.mean(0)
        numbers = found[term]
        assert (numbers["df1"], numbers["df2"], numbers["F"]) == pytest.approx((2, 10, t_squared * 10 / 22))
    assert analysis.described("load", group="style=long, tone=cold")["mean"] == values[:, 3].mean()


def test_a_two_by_two_block_agrees_with_the_univariate_anova(tmp_path):
    factors = [STYLE, TONE | {"levels": ["cold", "warm"]}]
    analysis = analysis_with(
        tmp_path, design(block(MOOD, factor=["tone", "style"]), factors=factors), load=ratings(8, 4)
    )
    rows = analysis.data.blocks.rows.reset_index()
    expected = AnovaRM(rows, "load", "participant", ["style", "tone"]).fit().anova_table["F Value"]
    found = {key.term: analysis.results[key]["F"] for key in analysis.within_blocks("load")}
    assert found == pytest.approx(dict(expected))


def test_position_is_tested_given_the_person_and_the_level(tmp_path):
    values = ratings(10, 3).astype(float)
    values[0, 1] = values[1, :2] = np.nan
    study = design(block(MOOD, factor="tone"), factors=[TONE])
    analysis = analysis_with(tmp_path, study, [0, 0, 0, 0, 1, 1, 2, 3, 4, 5], load=values)
    rows = analysis.data.blocks.rows.reset_index()
    expected = anova_lm(ols("load ~ participant + tone + C(block)", rows).fit(), typ=2)
    found = analysis.results[analysis.block_position("load")]
    assert (found["F"], found["p"]) == pytest.approx(tuple(expected.loc["C(block)", ["F", "PR(>F)"]]))
    assert (found["n"], found["df1"], found["df2"]) == (9, 2, expected.loc["Residual", "df"])


def test_position_has_no_test_if_everyone_had_one_order(tmp_path, by_style):
    analysis = analysis_with(tmp_path, by_style, [0] * 6, load=LOAD)
    assert "cannot be told apart" in analysis.results.not_computed[analysis.block_position("load")]
    assert orders_table(analysis).rows == [["short > long", "6"], ["long > short", "0"]]


def test_a_scale_is_derived_and_has_a_reliability_under_each_level_and_none_over_all(tmp_path, by_style):
    calm = [[1, 1], [2, 2], [3, 3], [4, 4], [5, 5]]
    tense = [[5, 4], [4, 5], [3, 3], [2, 1], [1, 2]]
    analysis = analysis_with(tmp_path, by_style, **{"felt.calm": calm, "felt.tense": tense})
    assert list(analysis.data.blocks.by_block("ease")["style=long"]) == [1.5, 1.5, 3, 4.5, 4.5]
    block_reliability_table(analysis)
    alphas = {key.term: one["alpha"] for key, one in analysis.results.numbers.items() if "alpha" in one}
    # Under long, each item has a variance of 2.5, and their sum one of 9.
    assert alphas == pytest.approx({"style=short": 1, "style=long": 2 * (1 - 5 / 9)})


def test_an_item_that_a_page_asks_too_is_another_measure(tmp_path):
    study = design(form("before", number("load")), block(MOOD), factors=[STYLE])
    people = people_of(study, 6, load=10)
    analysis = analysis_of(tmp_path, study, people, blocks_of(study, people, load=LOAD))
    assert (analysis.described("load")["mean"], analysis.described("blocks.load")["mean"]) == (10, 4)
    assert not analysis.data.questionnaires[0].follows_tasks


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("style", "short", "Line 3: participant p00, style short is already on line 2"),
        ("style", "", "Line 3: style is empty"),
        ("style", "medium", "Line 3: style “medium” is not one of short, long"),
        ("block", 1, "Line 3: participant p00, block 1 is already on line 2"),
        ("participant", "nobody", "Line 3: participant nobody is not in participants.csv"),
    ],
)
def test_a_spoiled_row_is_refused_with_its_line(tmp_path, by_style, column, value, message):
    people = people_of(by_style, 2)
    blocks = blocks_of(by_style, people, load=LOAD)
    blocks.loc[1, column] = value
    with pytest.raises(Refused, match=f"blocks.csv: {message}"):
        analysis_of(tmp_path, by_style, people, blocks)


@pytest.mark.slow
@pytest.mark.parametrize("way", SAVED_AS)
def test_blocks_that_excel_saved_are_read_as_the_clean_ones(tmp_path, way):
    study = design(block(MOOD), factors=[STYLE | {"levels": ["Größe 1", "007"]}])
    clean = analysis_with(tmp_path, study, load=LOAD).data.blocks.rows
    file = tmp_path / "blocks.csv"
    header, *rows = csv.reader(file.read_text("utf-8").upper().replace("007", "7").splitlines())
    file.unlink()
    file.with_suffix(".xlsx" if way == "workbook" else ".csv").write_bytes(
        SAVED_AS[way]([header, *rows[::-1]])
    )
    pd.testing.assert_frame_equal(read_data(tmp_path, {1: study}).blocks.rows, clean)


@pytest.mark.slow
def test_a_study_of_blocks_alone_gets_a_whole_report(tmp_path):
    study = design(block(MOOD, factor=["style", "tone"]), factors=[FRAMING, STYLE, TONE])
    people = people_of(study, 24)
    blocks = blocks_of(study, people, load=ratings(24, 6) + np.repeat([0, 3], 3))
    found = analysed(saved(tmp_path, study, people, blocks[1:]))
    by_style = found.table("mood_within")[0]
    assert (by_style["Measure"], by_style["Factor"], by_style["Holm p"]) == ("load", "style", "<.0001")
    assert "blocks.csv lacks a block of 1 included participant: p00." in found.reads
    assert "blocks.csv has no values of this score, or of all its items ease" in found.reads
    assert "in 6 blocks" in found.reads
    assert "task" not in found.reads and "trial" not in found.reads
    in_cell = blocks[blocks["participant"].isin(people["participant"][1::2])]
    expected = in_cell.query("style == 'long' and tone == 'mild'")["load"].mean()
    assert found("descriptives", "load", "partner, style=long, tone=mild", "mean") == pytest.approx(expected)
    assert found("descriptives", "load", "block=2", "mean") == pytest.approx(blocks["load"][1::6].mean())
    assert found("paired_t", "load", "style: long vs short", "difference") > 2
    assert sum(int(row["all"]) for row in found.table("block_orders")) == 23


@pytest.mark.slow
def test_without_blocks_csv_the_report_lists_what_it_skipped_and_still_counts_the_orders(tmp_path, by_style):
    people = people_of(by_style, 3, block_order=["short > long", "LONG > SHORT", "long > short"])
    found = analysed(saved(tmp_path, by_style, people))
    assert found.table("skipped") == [{"Why": "there is no blocks.csv", "What": "ease; load"}]
    assert found("block_orders", "long > short", statistic="count") == 2
    assert "lacks a block" not in found.reads


@pytest.mark.slow
@pytest.mark.parametrize("rows", [0, 2])
def test_nobody_included_still_gives_a_report(tmp_path, by_style, rows):
    people = people_of(by_style, 2, included=0)
    blocks = blocks_of(by_style, people, load=LOAD)
    found = analysed(saved(tmp_path, by_style, people[:rows], blocks[: 2 * rows]))
    assert "0 participants are included" in found.reads


@pytest.mark.slow
def test_versions_without_blocks_or_with_others_are_kept_apart(tmp_path, by_both):
    people = people_of(by_both, 8, study_version=[3] * 6 + [2, 1])
    earlier = pd.DataFrame({"participant": "p06", "block": [1, 2], "style": ["short", "long"], "load": 99})
    blocks = pd.concat([blocks_of(by_both, people[:6], load=ratings(6, 6)), earlier])
    for version, page in ((1, text("Hello")), (2, block(MOOD))):
        study = design(page, factors=[STYLE, TONE])
        (tmp_path / f"study-version-{version}.yaml").write_text(to_yaml(study))
    found = analysed(saved(tmp_path, by_both, people, blocks))
    assert found("descriptives", "load", statistic="mean") == pytest.approx(ratings(6, 6).mean())
    assert (
        "Left out of blocks.csv: 2 rows from versions whose blocks were not for style and tone" in found.reads
    )
    assert "lacks a block" not in found.reads
