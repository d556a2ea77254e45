"""Chromium, with the features taken out that older browsers lack."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.browser import inspect
from tests.support.studies import launch, short_study

pytestmark = pytest.mark.slow

# What one or another of the oldest supported browsers lacks.
OLDEST_SUPPORTED = """
const Native = FormData;
window.FormData = class extends Native { constructor(form) { super(form); } };
delete HTMLFormElement.prototype.requestSubmit;
delete Array.prototype.at;
for (const name of ["inert", "popover", "showPopover", "hidePopover"]) delete HTMLElement.prototype[name];
"""
_UNKNOWN_SELECTORS = re.compile(r":(has|popover-open)\b")


def take_out_features(route):
    """Renames the newer selectors and attributes, in the page, its styles and its scripts."""
    response = route.fetch()
    text = _UNKNOWN_SELECTORS.sub(r":unknown-\1", response.text())
    route.fulfill(response=response, body=re.sub(r" popover(?=[ >])", "", text))


def test_the_oldest_supported_browsers_get_the_whole_study(enter, visitor, exported):
    page = visitor.page
    page.add_init_script(OLDEST_SUPPORTED)
    page.route("**/static/**", take_out_features)
    page.route("**/p/*", take_out_features)
    enter(short_study("currency"))
    page.reload()
    page.evaluate("window.neverReloaded = true")
    visitor.open("edit:1")
    visitor.box("text").fill("Sign in with care")
    visitor.sender("accept_plan").click()
    expect(page.locator("#unsent")).to_be_visible()
    visitor.press("edit:1")
    visitor.split("2.2", "Sell dollars")
    inspect(page, "no-popovers")
    page.set_viewport_size({"width": 390, "height": 700})
    work, help = (page.locator(part).bounding_box() for part in (".work", "#the-help"))
    assert help["y"] >= work["y"] + work["height"]
    visitor.finish()
    assert page.evaluate("window.neverReloaded")
    (trial,) = exported("trials")
    assert trial["acc_e"] == "1" and "Sign in with care" in trial["final_plan"]


@pytest.mark.parametrize("lack", ["SubmitEvent.prototype.submitter", "BroadcastChannel", "modules"])
def test_an_older_browser_gets_plain_forms_that_work(installation, url, visitor, exported, lack):
    def click(button):
        with page.expect_navigation():
            button.click()

    page = visitor.page
    if lack == "modules":
        page.route("**/participant.js", lambda route: route.fulfill(body="", content_type="text/javascript"))
    else:
        page.add_init_script(f"delete window.{lack}")
    study = short_study("balance", planning="automatic", execution="automatic", step_seconds=1)
    page.goto(f"{url}/s/{launch(installation, study)}")
    click(visitor.agree_button)
    visitor.choose(trust_p=1)
    click(visitor.sender("answer"))
    for _ in range(2):
        click(visitor.button("Continue"))
    visitor.choose(trust_e=1)
    click(visitor.sender("answer"))
    assert exported("participants")[0]["status"] == "completed"
