"""The report as a file, on the screen and on paper."""

import re

import pytest

from tests.support.browser import inspect
from tests.support.made_up import analysed
from tests.support.studies import launch, preset

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]


def pages_of(page):
    return len(re.findall(rb"/Type /Page\b", page.pdf(format="A4")))


def test_three_levels_and_two_hypotheses_print_on_three_pages(installation, planlab, new_page, tmp_path):
    study = preset("spot-the-error")
    assert (len(study.cells), len(study.hypotheses)) == (3, 2)
    launch(installation, study)
    planlab("simulate", "test", "--participants", 12, "--seed", 1)
    planlab("export", "test", "--out", tmp_path / "export", "--include-bots")
    page = new_page()
    page.goto((analysed(tmp_path / "export").out / "report.html").as_uri())

    assert page.get_by_role("heading", level=2).all_inner_texts() == [
        "Participants",
        "Hypotheses",
        "Methods",
        "Appendix: exploratory analyses",
    ]
    assert page.locator(".hypothesis svg").count() == 2
    assert 1 < pages_of(page) <= 3
    inspect(page, "report")

    assert not page.locator("#appendix-1").is_visible()
    page.get_by_role("link", name="Exploratory appendix").click()
    page.locator("#appendix-1").wait_for()
    assert pages_of(page) > 3
