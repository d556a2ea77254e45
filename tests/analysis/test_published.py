"""The analysis of the data that He, Demartini and Gadiraju released with their CHI 2025 paper."""

from decimal import Decimal

import pandas as pd
import pytest

from tests.support.made_up import analysed, save
from tests.support.person import rows
from tests.support.studies import outside_data


@pytest.mark.slow
def test_the_released_data_gives_the_papers_figures_and_findings(tmp_path):
    folder = outside_data("chi2025")
    found, expected = analysed(folder, tmp_path), rows(folder / "expected.csv")
    assert len(expected) == 62
    for row in expected:
        *key, printed = row.values()
        half = 10.0 ** Decimal(printed).as_tuple().exponent / 2
        assert found.numbers[tuple(key)] == pytest.approx(float(printed), abs=half + 1e-9), key
    assert {(measure, term) for measure, _, term in found.significant("two_way_anova", "tlx")} == {
        ("tlx_mental", "planning"), ("tlx_temporal", "planning"), ("tlx_frustration", "planning"),
        ("tlx_performance", "execution"), ("tlx_effort", "execution"),
    }  # fmt: skip
    assert found("two_way_anova", "tlx_effort", "execution") == pytest.approx(0.0113, abs=5e-5)
    assert found("two_way_anova", "tia_trust", "planning")
    assert not found.significant("two_way_anova", "tia")
    assert found("reliability", "tia_understanding", statistic="alpha") == pytest.approx(0.69, abs=0.005)
    assert "People trusted 88% of flawed plans and 90% of sound ones" in found.reads
    # As in the paper, editing the plan did not calibrate trust. The others need the unreleased action logs.
    assert found("hypothesis", "ct_p", "H1", "supported") == 0
    assert found("hypothesis", "ct_p", "H1", "difference") == pytest.approx(0.4959 - 0.5, abs=2e-4)
    assert found.reads.count("could not be computed: trials.csv has no values of") == 3
    assert "Scripted" not in found.reads
    assert "Bot data" not in found.reads


@pytest.mark.slow
def test_the_papers_counts_of_correct_runs_give_its_two_differences(tmp_path):
    trials = pd.DataFrame(
        {
            "participant": f"{row['condition']}{person}",
            "condition": row["condition"],
            "task": row["task"],
            "acc_s": int(person < int(row["n_acc_s"])),
            "acc_e": int(person < int(row["n_acc_e"])),
        }
        for row in rows(outside_data("chi2025") / "outcome_counts.csv")
        for person in range(int(row["n"]))
    )
    found = analysed(save(tmp_path, trials[["participant", "condition"]].drop_duplicates(), trials))
    by_planning = {
        key[:2] for key in found.significant("kruskal", "acc_e") if key[2] == "planning" and key[1] != "all"
    }
    assert by_planning == {("acc_e", "currency"), ("acc_e", "alarm")}
    assert found("hypothesis", "acc_e", "H2", "supported") == 0
    assert found("hypothesis", "acc_e", "H2", "difference") == pytest.approx(0.5128 - 0.5328, abs=2e-3)
