"""Does what docs/tutorial.md says, by reading its numbered steps.

`WAYS` lists the phrases that are acted on. Any other words in bold must be on the screen at that point.
"""

import re
from contextlib import suppress
from textwrap import dedent

from playwright.sync_api import Error, expect

from tests.rebuilding.researcher import Researcher
from tests.support.server import PASSWORD
from tests.support.studies import ROOT

TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
# A numbered line, and the indented lines that belong to it.
_STEP = re.compile(r"^\d+\. .*\n(?:(?: {3}.*)?\n)*", re.MULTILINE)
STEPS = {
    heading: _STEP.findall(text)
    for heading, text in (section.split("\n", 1) for section in TUTORIAL.split("\n## ")[1:])
}
_BOLD = r"\*\*([^*]+)\*\*"
_ADDRESS = r"go to <http://127\.0\.0\.1:8000(\S+)>"
# Bots and reports are worked out in a process of their own, which may share a core with other tests.
_PATIENCE_MS = 120_000


class Reader:
    """Leads a researcher through the tutorial. `photograph(page, file)` is called at each picture."""

    def __init__(self, researcher, url="", photograph=None):
        self.tabs = [researcher]
        self.url = url
        self.photograph = photograph
        self.downloads = []

    @property
    def tab(self):
        return self.tabs[-1]

    def follow(self, first, last):
        """Takes the steps from the heading `first` to the end of the part `last`."""
        headings = list(STEPS)
        for heading in headings[headings.index(first) : headings.index(last) + 1]:
            for step in STEPS[heading]:
                try:
                    self._take(step)
                except Exception as error:
                    error.add_note(f"In the tutorial, under “{heading}”: {step}")
                    raise

    def _take(self, step):
        while found := [(match, act) for phrase, act in WAYS.items() if (match := re.search(phrase, step))]:
            match, act = min(found, key=lambda one: one[0].start())
            act(self, *match.groups())
            step = step[match.end() :]

    def go_to(self, path):
        self.tab.page.goto(self.url + path)

    def open_tab(self, path):
        self.tabs.append(Researcher(self.tab.page.context.new_page()))
        self.go_to(path)

    def close_tab(self):
        self.tabs.pop().page.close()

    def type(self, label, text):
        self.tab.type(label, text)

    def type_in_one_of(self, which, label, text):
        self.tab.type(label, text, nth=["first", "second"].index(which))

    def paste(self, label, lines):
        self.tab.type(label, dedent(lines).strip())

    def type_password(self, label):
        self.tab.page.get_by_label(label).fill(PASSWORD)

    def tick(self, label):
        self.tab.tick(label)

    def choose(self, label, option):
        """An option may say more after a colon, and a page's begins with its number."""
        menu = self._find(lambda area: area.get_by_role("combobox", name=label, exact=True))
        words = re.compile(rf"^[\s\d.]*{re.escape(option)}\s*($|:)")
        menu.select_option(menu.locator("option").filter(has_text=words).first.get_attribute("value"))
        # The menu may be the preview's, which redraws by itself.
        menu.locator("xpath=ancestor::body[not(@aria-busy)]").wait_for()
        self.tab.clicks += 2

    def answer(self):
        for question in self.tab.area.locator("fieldset:has([type=radio])").all():
            question.get_by_role("radio").nth(3).check()

    def press(self, label):
        control = self._find(lambda area: _controls(area, label))
        page = self.tab.page
        if control.evaluate("control => control.form?.target == '_blank'"):
            with page.expect_popup() as popup:
                control.click()
            self.tabs.append(Researcher(popup.value))
            expect(self.tab.page.locator("[data-forward]")).to_be_visible()
        elif label.startswith("Download"):
            with page.expect_download(timeout=_PATIENCE_MS) as download:
                control.click()
            self.downloads.append(download.value.path())
        else:
            self.tab.use(control)

    def see(self, words):
        pattern = re.compile(rf"(^|\s){re.escape(words)}\b")
        self._find(lambda area: area.get_by_text(pattern), _PATIENCE_MS)

    def look(self, file):
        if self.photograph:
            self.photograph(self.tab.page, file)

    def _find(self, locate, milliseconds=30_000):
        """The first visible match on the page, or else in its preview."""
        page = self.tab.page
        for _ in range(milliseconds // 100):
            for area in (page.main_frame, *page.main_frame.child_frames):
                found = locate(area).locator("visible=true").first
                # A frame can be replaced while it is searched.
                with suppress(Error):
                    if found.count():
                        area.wait_for_load_state()
                        return found
            page.wait_for_timeout(100)
        raise AssertionError(f"{page.url} does not show {locate(page)}")


def _controls(area, label):
    """Buttons and links that show this label, perhaps with more to it below or for screen readers."""
    named = area.get_by_role("button", name=label, exact=True).or_(
        area.get_by_role("link", name=label, exact=True)
    )
    titled = area.get_by_role("link").filter(has=area.get_by_text(label, exact=True))
    return named.or_(titled).or_(area.get_by_role("link", name=re.compile(f"^{re.escape(label)} ?:")))


WAYS = {
    rf"In a new tab, {_ADDRESS}": Reader.open_tab,
    _ADDRESS: Reader.go_to,
    r"Close the tab": Reader.close_tab,
    rf"In {_BOLD}, type `([^`]+)`": Reader.type,
    rf"In the (first|second) {_BOLD}, type `([^`]+)`": Reader.type_in_one_of,
    rf"In {_BOLD}, paste these lines:\s+```text\n([^`]+)```": Reader.paste,
    rf"In {_BOLD}, type your password": Reader.type_password,
    rf"In {_BOLD}, choose {_BOLD}": Reader.choose,
    rf"Tick {_BOLD}": Reader.tick,
    r"answer (?:each|the) question": Reader.answer,
    rf"[Pp]ress (?:the small plus sign \()?{_BOLD}": Reader.press,
    r"!\[[^]]*\]\(([^)]+)\)": Reader.look,
    _BOLD: Reader.see,
}
