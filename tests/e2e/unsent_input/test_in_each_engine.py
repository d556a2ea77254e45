"""Storage, history and reloading differ between browsers, so one short story runs in each."""

import pytest

from tests.support.studies import launch, short_study
from tests.support.waiting import wait_for

pytestmark = pytest.mark.slow


def test_an_edit_outlasts_back_and_leaving_and_is_not_passed_over(installation, url, visitor_in_each_engine):
    visitor = visitor_in_each_engine
    page = visitor.consent(f"{url}/s/{launch(installation, short_study('balance'))}").page
    address = page.evaluate("location.href")
    visitor.press("add:1:after", text="Saved")
    visitor.open("edit:1")
    visitor.box("text").fill("Sign in with care")
    page.evaluate("history.back()")
    page.locator("#trouble:not([hidden])").wait_for()
    assert page.evaluate("location.href") == address
    page.goto(f"{address}/withdraw")
    page.goto(address)
    visitor.box("text").wait_for()
    assert page.evaluate("document.querySelector('textarea').value") == "Sign in with care"
    visitor.press("accept_plan")
    page.locator("#unsent").wait_for()
    visitor.press("edit:1")
    assert visitor.plan[0] == "1 Sign in with care"
    wait_for(lambda: page.evaluate("sessionStorage.length") == 0)
