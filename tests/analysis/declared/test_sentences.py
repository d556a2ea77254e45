"""The sentence for a paper, from findings that are written down here."""

import pytest

from app.analysis.declared.finding import Finding, GroupMean, Interval
from app.analysis.declared.sentence import paper_sentence
from app.analysis.declared.units import exact_p
from app.analysis.declared.verdicts import Verdict
from app.export.measures import plans_of
from tests.support.designs import FRAMING
from tests.support.studies import changed, preset
from tests.support.three_tones import TONE, WARM_OR_PLAIN, three_tones


def sentence(study, means, difference=None, p=0.004, p_holm=None, **more):
    """`means` are in the order of the plan's groups."""
    plan = plans_of(study)[0]
    groups = {
        group: GroupMean(Interval(mean, mean - 0.5, mean + 0.5), 20, 20)
        for group, mean in zip(plan.groups, means, strict=True)
    }
    interval = difference and Interval(*difference)
    finding = Finding(40, 120, groups, p, 3.1, 37.52, len(plan.weights), interval, **more)
    return paper_sentence(study, Verdict(plan, finding, p_holm or p, p_holm is not None, study.alpha))


def test_a_difference_that_the_correction_takes_away():
    assert sentence(three_tones(WARM_OR_PLAIN), [6, 3], (3, 0.7, 5.3), p=0.03, p_holm=0.06) == (
        "For score, the estimated mean was 6.00 with “Warm” and 3.00 with “Plain”, a difference of 3.00,"
        " 95% CI [0.70, 5.30], which was not significant after correction, t(37.5) = 3.10, p = .030,"
        " Holm-corrected p = .060, n = 40."
    )


def test_shares_of_pooled_levels_are_in_percentage_points():
    pooled = {"outcome": "again", "counts": "yes", "contrast": [["warm", "cold"], "plain"]}
    study = three_tones(WARM_OR_PLAIN | pooled | {"direction": "higher"})
    means = [{"plain": 0.4, "warm": 0.7, "cold": 0.5}[level] for (level,) in plans_of(study)[0].groups]
    assert (
        "share was 60.0% with “Warm or Cold” and 40.0% with “Plain”, a difference of 20.0 percentage points,"
        " 95% CI [5.0, 35.0] (odds ratio = 2.25, 95% CI [0.004, 9.00]), which was significant,"
        " t(37.5) = 3.10, one-sided p = .004, n"
    ) in sentence(study, means, (0.2, 0.05, 0.35), ratio=Interval(2.25, 0.004, 9))


def test_times_are_in_seconds_and_an_unusual_alpha_is_named():
    timed = {"id": "H1", "outcome": "seconds", "factor": "planning", "contrast": ["AP", "UP"]}
    written = sentence(changed(preset(), hypotheses=[timed]), [60, 75], (-15, -28, -2), p=0.02)
    assert "60.0 s with" in written
    assert "of \N{MINUS SIGN}15.0 s" in written
    assert "not significant at \N{GREEK SMALL LETTER ALPHA} = .0125" in written
    assert written.endswith("n = 40 (120 trials).")


@pytest.mark.parametrize(("p", "verdict"), [(0.01, "was established"), (0.2, "was not established")])
def test_equivalence_gives_its_bounds_and_no_t_against_nought(p, verdict):
    study = three_tones(WARM_OR_PLAIN | {"equivalence": 1})
    written = sentence(study, [3, 3], (0, -0.9, 0.9), p, equivalence_interval=Interval(0, -0.7, 0.7))
    assert f"and 1.00 {verdict}, 90% CI [\N{MINUS SIGN}0.70, 0.70]" in written
    assert "t(" not in written


def test_all_levels_are_given_with_their_intervals():
    written = sentence(three_tones({"outcome": "score", "factor": "tone"}), [3, 6, 4])
    assert "3.00 [2.50, 3.50] with “Plain”, 6.00 [5.50, 6.50] with “Warm” and 4.00" in written
    assert "F(2, 37.5) = 3.10" in written


def test_an_interaction_gives_the_difference_at_each_level_of_the_second_factor():
    study = three_tones(WARM_OR_PLAIN | {"interaction": "framing"}, factors=[TONE, FRAMING])
    by_group = {("warm", "tool"): 6, ("plain", "tool"): 2, ("warm", "partner"): 4, ("plain", "partner"): 3}
    written = sentence(study, [by_group[group] for group in plans_of(study)[0].groups], (3, 1, 5))
    assert (
        "(“Warm” less “Plain”) was 4.00 with “tool” and 1.00 with “partner”, an interaction of 3.00"
        in written
    )


@pytest.mark.parametrize(
    ("p", "alpha", "written"),
    [
        (0.0321, 0.05, ".032"),
        (0.04996, 0.05, ".04996"),
        (0.0004, 0.05, "< .001"),
        (0.0007, 0.0005, ".0007"),
        (0.0004, 0.0005, ".0004"),
        (0.0, 0.05, "< .001"),
        (1.0, 0.05, "> .999"),
    ],
)
def test_rounding_leaves_a_p_on_its_side_of_alpha(p, alpha, written):
    assert exact_p(p, alpha) == written
