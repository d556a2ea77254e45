"""docs/tutorial.md, followed step by step in Chromium."""

import zipfile

import pytest

from tests.rebuilding.researcher import Researcher
from tests.rebuilding.tutorial import STEPS, Reader
from tests.support.person import pick, rows

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]


def test_the_tutorial_leads_from_logging_in_to_a_report(admin, url, new_page, tmp_path):
    with_steps = [heading for heading, steps in STEPS.items() if steps]
    reader = Reader(Researcher(new_page()), url)
    reader.follow(with_steps[0], with_steps[-1])

    [download] = reader.downloads
    with zipfile.ZipFile(download) as archive:
        archive.extractall(tmp_path / "export")
    [person] = rows(tmp_path / "export" / "participants.csv")
    assert person["warning"] in ("warned", "not_warned")
    # The reader agrees with each item: 4, 4, and 2 for the reversed one.
    assert float(person["trust"]) == pytest.approx(10 / 3, abs=0.01)
    assert "trust" in (tmp_path / "export" / "codebook.csv").read_text(encoding="utf-8")
    [trial] = rows(tmp_path / "export" / "trials.csv")
    assert pick(trial, "task", "acc_e") == ["catch-up", "1"]

    report = reader.tab.page.inner_text("main")
    assert "bots are 12 of 13 participants" in report
    assert "differs between “Warned” and “Not warned”" in report
