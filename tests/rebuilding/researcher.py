"""Someone who builds a study in Chromium by what the pages say, and counts their clicks.

A button, link, tick or fold counts one, and so does each field that is typed into. A drop-down or a file
counts two. What is already as it should be counts nothing, and neither do scrolling and logging in.
"""

import re
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.support.browser import Browsing

_BESIDE_THE_MENU = "main .builder > .stack, main:not(:has(.builder))"


def _named(label):
    """A label as a person would name it, which leaves out that it is optional."""
    if isinstance(label, re.Pattern):
        return label
    return re.compile(rf"^\s*{re.escape(label).replace('/', '[/]')}( \(optional\))?\s*$")


class Researcher(Browsing):
    """Names are exact, unless they are patterns. `nth` picks among the visible controls of one name."""

    def __init__(self, page):
        super().__init__(page)
        self.clicks = 0
        self.area = page.locator(_BESIDE_THE_MENU)

    @property
    def slug(self):
        return re.search(r"/studies/([^/?]+)", self.page.url)[1]

    def settle(self):
        self.page.wait_for_load_state()
        self.page.locator("body:not(:has([aria-busy]))").wait_for()

    def find(self, role, name, nth=0):
        return self.area.get_by_role(role, name=_named(name)).nth(nth)

    @contextmanager
    def within(self, name, nth=0, role="group"):
        """Looks only inside the box with this heading."""
        outer, self.area = self.area, self.find(role, name, nth)
        try:
            yield
        finally:
            self.area = outer

    # Single controls.

    def use(self, control):
        control.click()
        self.settle()
        self.clicks += 1

    def press(self, name, nth=0):
        self.use(self.find("button", name, nth))

    def follow(self, name, nth=0):
        self.use(self.find("link", name, nth))

    def unfold(self, name, nth=0):
        summary = self.area.locator("summary:visible").filter(has_text=name).nth(nth)
        if not summary.evaluate("summary => summary.parentElement.open"):
            self.use(summary)

    def tick(self, label, nth=0, on=True):
        box = self.find("checkbox", label, nth)
        if box.is_checked() != on:
            self.use(box)

    def choose(self, label, nth=0):
        """Chooses a radio button."""
        radio = self.find("radio", label, nth)
        if not radio.is_checked():
            self.use(radio)

    def type(self, label, text, nth=0):
        box = self.find("textbox", label, nth)
        if box.input_value() != str(text):
            box.fill(str(text))
            box.blur()
            self.settle()
            self.clicks += 1

    def pick(self, label, option, nth=0):
        """Picks the option with these words from a drop-down."""
        menu = self.find("combobox", label, nth)
        wanted = menu.locator("option").filter(has_text=_named(option)).first.get_attribute("value")
        if menu.input_value() != wanted:
            menu.select_option(wanted)
            self.settle()
            self.clicks += 2

    def upload(self, label, *paths):
        self.area.get_by_label(_named(label)).locator("visible=true").first.set_input_files(paths)
        self.settle()
        self.clicks += 2

    # What every study needs.

    def start(self, name):
        """Goes from the list of studies to the overview of a new blank one."""
        self.follow("New study")
        self.use(self.area.get_by_role("link", name="Use this").first)
        self.type("Name of the study", name)
        self.press("Create study")

    def go_to(self, entry):
        """Follows an entry of the builder's menu."""
        menu = self.page.get_by_role("navigation", name="Design", exact=True)
        link = menu.get_by_role("link", name=entry, exact=True)
        if not menu.is_visible():
            self.use(self.button("Design menu"))
        if not link.is_visible():
            self.use(menu.get_by_text("Advanced, or not in use"))
        self.use(link)

    def save(self, button="Save"):
        self.press(button)
        expect(self.page.locator("[data-message]")).to_contain_text("Saved to the draft")

    def open_study(self):
        self.go_to("Review and open")
        self.press("Open version 1")
        expect(self.page.locator("[data-message]")).to_contain_text("Version 1 is open")
