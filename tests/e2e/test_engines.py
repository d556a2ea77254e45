"""The parts of the plan editor that depend most on the browser, in Firefox and WebKit."""

import pytest
from selenium.webdriver import ActionChains, Keys

from tests.support.engines import ENGINES
from tests.support.studies import launch, short_study
from tests.support.waiting import wait_for


@pytest.mark.slow
@pytest.mark.parametrize("visitor_in_each_engine", ENGINES, indirect=True)
def test_keys_drafts_focus_and_dragging(installation, url, visitor_in_each_engine):
    visitor = visitor_in_each_engine
    page, driver = visitor.page, visitor.driver

    def press(key):
        ActionChains(driver).send_keys(key).perform()
        visitor.settle()

    def focused():
        return driver.switch_to.active_element.get_attribute("id")

    visitor.consent(f"{url}/s/{launch(installation, short_study('balance', show_world=True))}")
    edit = f"edit:{visitor.step('1.2')}"
    visitor.open(edit)
    visitor.box("text").fill("Half a thought")
    page.goto(driver.current_url)
    visitor.box("text").wait_for()
    visitor.photograph("editing")
    press(Keys.ESCAPE)
    assert not visitor.box("text").count()
    visitor.open(edit)
    press(Keys.ENTER)
    assert visitor.plan[2] == "1.2 Half a thought"

    following = visitor.step("1.2")
    visitor.unfold(visitor.sender(f"delete:{visitor.step('1.1')}"))
    visitor.photograph("menu")
    visitor.press(f"delete:{visitor.step('1.1')}")
    assert focused() == f"menu-{following}"
    press(Keys.END)
    assert focused() == "ready"

    handle = page.locator(f'[data-step="{visitor.step("2.1")}"] .handle').element
    ActionChains(driver).drag_and_drop(handle, page.locator(".row").element).perform()
    wait_for(lambda: visitor.plan[2].startswith("1.2 Ask for the balance"), seconds=20)

    visitor.press("accept_plan")
    visitor.photograph("questions")
    question, options = (page.locator(part).element.rect for part in ("fieldset", ".options"))
    assert question["y"] + question["height"] == pytest.approx(options["y"] + options["height"], abs=2)
    visitor.choose(trust_p=1)
    visitor.press("answer")
    visitor.open("specify:log_in")
    visitor.photograph("specify")
    press(Keys.ESCAPE)
    assert focused() == "open-specify"
