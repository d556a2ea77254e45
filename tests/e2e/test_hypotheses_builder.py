"""In Chromium, a researcher declares a hypothesis through the forms."""

import pytest
from playwright.sync_api import expect

from app.usecases.authoring.studies import create_study
from tests.e2e.test_admin_pages import Researcher
from tests.support.studies import preset

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]


def test_a_hypothesis_is_declared_through_the_forms(installation, server, new_page):
    create_study(installation, preset("trust-interventions"), "own")
    researcher = Researcher(new_page(), server).log_in()
    page = researcher.page
    researcher.visit("/studies/own/design")
    researcher.go("hypotheses")
    researcher.press("clear:f.hypotheses")
    researcher.press("add:f.hypotheses")
    page.get_by_label("Outcome", exact=True).select_option("error_caught")
    researcher.settle()
    page.get_by_label("Compare", exact=True).select_option(
        label="Some levels of intervention against others…"
    )
    first, second = (page.get_by_role("group", name=f"{side} side") for side in ("First", "Second"))
    first.get_by_label("Checklist").check()
    first.get_by_label("Decide first").check()
    second.get_by_label("Control").check()
    expect(page.get_by_label("Direction")).to_be_hidden()
    page.get_by_text("More: direction").click()
    page.get_by_label("Direction").select_option("higher")
    researcher.click(page.get_by_role("button", name="Add covariate", exact=True))
    page.get_by_label("Covariate", exact=True).select_option("position")
    researcher.inspect("admin-hypothesis-form")
    researcher.press("save")
    saved = page.locator("[data-saved-hypotheses]")
    expect(saved).to_contain_text("higher with “Checklist or Decide first” than with “Control”")
    expect(saved).to_contain_text("position in the order as a covariate")
    researcher.inspect("admin-hypotheses")
