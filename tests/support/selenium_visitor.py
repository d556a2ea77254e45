"""A `Visitor` in a browser that Selenium drives, so that one test can run in every engine."""

import os
import time
from pathlib import Path

from selenium.webdriver.common.by import By

from tests.support.browser import Visitor
from tests.support.waiting import wait_for

# Neither driver passes on the console, so the page keeps its own list.
_NOTE_FAULTS = """
window.faults = [];
addEventListener("error", (event) => faults.push(event.message));
addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
addEventListener("securitypolicyviolation", (event) => faults.push(`Blocked: ${event.blockedURI}`));
"""


class SeleniumVisitor(Visitor):
    def __init__(self, driver):
        super().__init__(_Page(driver))
        self.driver = driver

    @property
    def heading(self):
        return self.driver.find_element(By.TAG_NAME, "h1").text

    @property
    def cards(self):
        return [heading.text for heading in self.driver.find_elements(By.CSS_SELECTOR, "[data-card] h3")]

    @property
    def faults(self):
        """The errors of scripts, and the resources that were blocked, since the page was loaded."""
        return self.page.evaluate("window.faults ?? []")

    def unfold(self, button):
        button.wait_for()
        for summary in button.element.find_elements(By.XPATH, "ancestor::details[not(@open)]/summary"):
            _click(summary)

    def photograph(self, name):
        """Saves a screenshot, if PLANLAB_TEST_SCREENSHOTS names a folder."""
        if folder := os.environ.get("PLANLAB_TEST_SCREENSHOTS"):
            # WebKit hands over the last frame that it painted, and does not tell when the next is done.
            time.sleep(2)
            self.driver.save_screenshot(Path(folder) / f"{name}-{self.driver.name}.png")


class _Page:
    """As much of Playwright's page as a `Visitor` uses."""

    def __init__(self, driver):
        self.driver = driver

    def goto(self, url):
        self.driver.get(url)
        self.driver.execute_script(_NOTE_FAULTS)

    def content(self):
        return self.driver.page_source

    def evaluate(self, expression):
        return self.driver.execute_script(f"return {expression}")

    def locator(self, selector):
        return _Locator(self.driver, selector)


class _Locator:
    """As much of Playwright's locator as a `Visitor` uses. It acts on the first match, with real input."""

    def __init__(self, driver, selector):
        self.driver, self.selector = driver, selector

    @property
    def first(self):
        return self

    @property
    def element(self):
        return self.driver.find_element(By.CSS_SELECTOR, self.selector)

    def count(self):
        return len(self.driver.find_elements(By.CSS_SELECTOR, self.selector))

    def wait_for(self):
        wait_for(self.count)

    def click(self):
        _click(self.element)

    def check(self):
        option = self.element
        _click(option)
        assert option.is_selected()

    def fill(self, text):
        box = self.element
        box.clear()
        box.send_keys(text)

    def evaluate_all(self, function):
        script = f"return ({function})([...document.querySelectorAll(arguments[0])])"
        return self.driver.execute_script(script, self.selector)


def _click(element):
    # WebKit's driver does not scroll to an element at the window's edge, and then misses it.
    element.parent.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
    element.click()
