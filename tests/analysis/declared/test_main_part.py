"""What the report says of the declared hypotheses, and their rows in results.csv."""

from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from app.analysis.declared.finding import VALUE
from app.analysis.declared.history import Declared
from app.analysis.declared.provisional import pending_ratings
from app.analysis.declared.shown_data import ShownData
from app.analysis.loading import read_data
from app.analysis.run import analyse
from app.export.measures import plans_of
from tests.support.designs import STYLE, block, design, form, number
from tests.support.made_up import Analysed, analysed
from tests.support.three_tones import SCORES, WARM_OR_PLAIN, people_with, saved, three_tones

# Of t = 3 on 8 degrees of freedom, from a table.
TWO_SIDED_P = 0.01707
CHANGED = "Changed in version 2, after data collection began: the outcome."
WITHDRAWN = "H9 was declared in version 1, and withdrawn after data collection began."
HOSTILE = r"<b>$\x$ & 50%"


@pytest.fixture(scope="module")
def found(tmp_path_factory):
    """H1 holds, H2 has the wrong direction, and H3 has a constant outcome."""
    study = three_tones(
        WARM_OR_PLAIN | {"direction": "higher", "claim": HOSTILE, "label": HOSTILE},
        WARM_OR_PLAIN | {"direction": "lower"},
        WARM_OR_PLAIN | {"outcome": "flat"},
    )
    left_out = people_with({"warm": [-9, -8]}).assign(participant=["x", "y"], included=0)
    left_out["status"] = ["completed", "withdrawn"]
    people = pd.concat([people_with(SCORES), left_out]).assign(bot=1)
    folder = saved(tmp_path_factory.mktemp("tones"), study, people)
    declared = Declared(plans_of(study), {"H2": CHANGED}, [WITHDRAWN])
    analyse(folder, folder / "report", {1: study}, None, False, declared)
    return Analysed(folder / "report")


@pytest.mark.slow
class TestThreeHypotheses:
    def test_the_numbers_are_those_worked_out_by_hand(self, found):
        expected = {"difference": 3, "se": 1, "t": 3, "df": 8, "n": 10, "difference_low": 3 - 2.306}
        # The one that could not be computed counts among Holm's three.
        expected |= {"p": TWO_SIDED_P / 2, "p_holm": 3 * TWO_SIDED_P / 2}
        assert {name: found("hypothesis", "score", "H1", name) for name in expected} == pytest.approx(
            expected, rel=1e-3
        )
        assert found("hypothesis_mean", "score", "H1: warm", "mean") == pytest.approx(6)

    def test_each_has_its_row_whatever_was_found(self, found):
        assert [(row["Id"], row["Verdict"], row["Holm p"]) for row in found.table("hypotheses")] == [
            ("H1", "Supported", ".026"),
            ("H2", "Not supported", "> .999"),
            ("H3", "Not computed", "\N{EN DASH}"),
        ]
        assert "which was opposite to the predicted direction" in found.reads
        assert "This could not be computed: the outcome is always 1." in found.reads
        assert found("hypothesis", "flat", "H3", "computed") == 0
        assert found("hypothesis", "flat", "H3", "p") is None

    def test_a_change_is_marked_wherever_the_result_may_travel(self, found):
        assert [CHANGED in row["Hypothesis"] for row in found.table("hypotheses")] == [False, True, False]
        assert CHANGED in found.page.partition('id="hypothesis-H2"')[2]
        assert "[Bot data. Added or changed after data collection began] For score" in found.reads
        assert [found("hypothesis", "score", name, "changed_after_data") for name in ("H1", "H2")] == [0, 1]
        assert WITHDRAWN in found.reads
        methods = found.reads.partition("A draft from the frozen study")[2]
        assert f"H2 was {CHANGED[0].lower()}{CHANGED[1:]}" in methods and WITHDRAWN in methods

    def test_a_verdict_that_rests_on_the_exclusions_is_named(self, found):
        assert "With 1 excluded participant put back, the verdict changes to not supported" in found.reads
        assert found("hypothesis_no_exclusions", "score", "H1", "difference") == pytest.approx(21 / 6 - 3)

    def test_the_researchers_words_stay_text(self, found):
        assert "<b>" not in found.page
        figure = ElementTree.parse(found.out / "figures" / "hypothesis_H1.svg").getroot()
        assert {HOSTILE, "Warm", "Bot data"} <= set(figure.itertext())
        latex = (found.out / "tables" / "hypotheses.tex").read_text(encoding="utf-8")
        assert r"\$\textbackslash{}x\$ \& 50\%" in latex


@pytest.mark.slow
@pytest.mark.parametrize(
    ("correction", "alpha", "supported"), [("holm", 0.03, 0), ("none", 0.03, 1), ("none", 0.01, 0)]
)
def test_the_studys_correction_and_the_given_alpha_decide(tmp_path, correction, alpha, supported):
    study = three_tones(WARM_OR_PLAIN, WARM_OR_PLAIN | {"outcome": "flat"}, correction=correction)
    found = analysed(saved(tmp_path, study), alpha=alpha)
    assert found("hypothesis", "score", "H1", "supported") == supported
    assert f"is below {str(alpha).removeprefix('0')}" in found.reads.partition("H1. ")[0]


@pytest.mark.slow
def test_without_hypotheses_all_is_exploratory_and_an_earlier_figure_goes(tmp_path):
    analysed(saved(tmp_path, three_tones(WARM_OR_PLAIN | {"id": "Hä"})))
    figure = tmp_path / "report" / "figures" / "hypothesis_Hä.svg"
    assert figure.exists()
    found = analysed(saved(tmp_path, three_tones()))
    assert "declares no hypotheses, so every result is exploratory" in found.reads
    assert not figure.exists()


def test_texts_that_await_a_rating_are_counted_for_the_hypotheses_that_need_them(tmp_path):
    levels = [{"value": value, "description": f"Level {value}"} for value in range(3)]
    rubric = {"id": "depth", "source": "answer", "item": "why", "levels": levels}
    study = three_tones(WARM_OR_PLAIN | {"outcome": "depth"}, WARM_OR_PLAIN, rubrics=[rubric])
    people = people_with(SCORES).assign(depth=[None] * 3 + [1] * 12, included=[0] + [1] * 14)
    people["depth.basis"] = ["pending", "pending", "disputed", *["agreed"] * 12]
    plans = plans_of(study)
    data = read_data(saved(tmp_path, study, people), {1: study}, plans)
    assert [pending_ratings(plan, data.included) for plan in plans] == [2, 0]


def drawn(study, rows):
    plan = plans_of(study)[0]
    shown = ShownData(plan, rows, {group: float(row) for row, group in enumerate(plan.groups)})
    axes = Figure().subplots()
    shown.draw(axes, dict.fromkeys(plan.groups, "black"))
    return axes


def test_the_figure_has_a_point_for_each_person_of_the_compared_levels():
    axes = drawn(three_tones(WARM_OR_PLAIN), people_with(SCORES).rename(columns={"score": VALUE}))
    points = [sorted(x.round() for x in line.get_xdata() if not np.isnan(x)) for line in axes.lines]
    assert points == [SCORES["warm"], SCORES["plain"]]


def test_single_ratings_are_drawn_as_their_distribution():
    study = three_tones(WARM_OR_PLAIN | {"outcome": "liking"})
    axes = drawn(study, people_with(SCORES).rename(columns={"liking": VALUE}))
    shares = [(round(text.get_position()[0]), text.get_text()) for text in axes.texts]
    assert shares == [(4, "20%"), (5, "80%"), *((point, "20%") for point in range(1, 6))]


def test_thousands_of_people_are_bars_with_some_lines_that_keep_their_slopes():
    hypothesis = {"id": "H1", "outcome": "load", "factor": "style", "contrast": ["short", "long"]}
    study = design(block(form("after", number("load"))), factors=[STYLE], hypotheses=[hypothesis])
    short = pd.DataFrame({"participant": range(5000), "style": "short", VALUE: np.arange(5000) % 10})
    axes = drawn(study, pd.concat([short, short.assign(style="long", **{VALUE: short[VALUE] + 2})]))
    assert (len(axes.lines), len(axes.patches)) == (0, 20)
    rises = [line[1, 0] - line[0, 0] for line in axes.collections[0].get_segments()]
    assert rises == pytest.approx([2] * 60)
