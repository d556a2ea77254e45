"""A newcomer says what is compared, pastes a questionnaire and states a hypothesis, in few clicks."""

import re

import pytest
from playwright.sync_api import expect

from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from tests.rebuilding.researcher import Researcher
from tests.support.browser import inspect
from tests.support.studies import preset

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]


def test_conditions_with_a_text_a_scale_and_a_hypothesis_take_few_clicks(installation, admin, url, new_page):
    create_study(installation, preset("blank"), "test")
    newcomer = Researcher(new_page()).log_in(url)
    page, design = newcomer.page, f"{url}/admin/studies/test/design"

    page.goto(f"{design}/factors")
    newcomer.type("What is compared", "Warning")
    newcomer.type("Condition", "Warned")
    newcomer.type("Condition", "Not warned", nth=1)
    newcomer.press("Add text")
    newcomer.type("For Warned", "The assistant often makes mistakes.")
    newcomer.type("For Not warned", "The assistant is ready.")
    inspect(page, "factors-filled")
    newcomer.save()

    page.goto(f"{design}/new-questionnaire")
    newcomer.type("Title", "Your views")
    newcomer.type("Items to add", "1. I trust the assistant.\n2. I am wary of it. (R)")
    newcomer.type("Name of their scale (optional)", "Trust")
    previewed = page.frame_locator('iframe[title="Preview"]').frame_locator("#drawn")
    expect(previewed.get_by_text("I am wary of it.", exact=True)).to_be_visible(timeout=20_000)
    inspect(page, "questionnaire-pasted")
    newcomer.save()

    page.goto(f"{design}/hypotheses")
    newcomer.pick("Outcome", re.compile("^Trust:"))
    inspect(page, "hypothesis-first")
    newcomer.save()
    expect(page.locator("[data-saved-hypotheses]")).to_contain_text("“Warned” and “Not warned”")
    assert newcomer.clicks == 14

    page.goto(f"{design}/cells")
    newcomer.type("People per cell (optional)", "40")
    newcomer.type("Own number for Warned", "60")
    inspect(page, "cells")
    newcomer.save()
    draft = draft_of(installation, "test")
    assert {cell: draft.target_for(cell) for cell in draft.cells} == {"warned": 60, "not_warned": 40}
    assert draft.questionnaires[-1].scales[0].reversed == ("trust_2",)
