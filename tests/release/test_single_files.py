"""A single table is made from parts of each log, and a whole export from all of it. They must agree."""

import pytest

from app.export.selection import Selection
from app.usecases.results.export import export_study
from tests.release.releases import slugs


@pytest.mark.slow
def test_participants_csv_alone_is_that_of_the_whole_export(installation, kept, tmp_path):
    for slug in slugs(kept.name):
        written = []
        for wanted in (["participants.csv"], ["participants.csv", "trials.csv"]):
            export_study(installation, slug, tmp_path / "out", Selection(bots=True), wanted, tables_only=True)
            written.append((tmp_path / "out" / "participants.csv").read_text(encoding="utf-8"))
        assert written[0] == written[1], slug
