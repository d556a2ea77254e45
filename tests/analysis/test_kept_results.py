"""results.csv has every row that it had when the page showed every test.

kept_results/ has made-up data, and the results that Planlab gave for it before studies declared hypotheses.
"""

import csv
import gzip
from pathlib import Path

import pytest

from tests.support.made_up import analysed

FOLDER = Path(__file__).with_name("kept_results")


@pytest.mark.slow
def test_every_earlier_row_keeps_its_value(tmp_path):
    _, *rows = csv.reader(gzip.decompress((FOLDER / "results.csv.gz").read_bytes()).decode().splitlines())
    earlier = {tuple(key): float(value) for *key, value in rows}
    assert {"kruskal_not_worsened", "kruskal_no_exclusions", "spearman_trials", "gee"} < {
        key[0] for key in earlier
    }
    found = analysed(FOLDER, tmp_path)
    assert {key: found.numbers.get(key) for key in earlier} == pytest.approx(earlier, rel=1e-5, abs=1e-8)
    for absent in ("H1", "He et al", "Demartini", "the paper", "Correlations", "style="):
        assert absent not in found.reads
