"""That menus, tables and values show whole in Chromium, on a wide screen and on a phone."""

import json

import pytest
from playwright.sync_api import expect

from tests.support.browser import WIDTHS, inspect
from tests.support.studies import changed, short_study

pytestmark = pytest.mark.slow

MAIL_SERVICE = '''
from simulated_apis import Receipt, Service, World

WIDE = [{f"Column {number}": f"Unbreakable{number}" for number in range(9)}] * 2

class Outbox(World):
    sent: list[str] = []

    def facts(self):
        return self.sent

    def panel(self):
        sent = Receipt(message="Sent:", rows=[{"Text": body} for body in self.sent])
        return [sent, Receipt(message="Drafts:", rows=WIDE)]

mail = Service("mail", Outbox)

@mail.action(says="Send a letter", writes=True)
def send(outbox: Outbox, body: str) -> Receipt:
    """Send a letter."""
    outbox.sent.append(body)
    return Receipt(message="Sent.\\nThank you.", details={"Copy": body}, rows=WIDE)
'''
LETTER = "Dear Ann,\nsee you soon.\n\nBo"
SENDING = {"action": "send", "arguments": {"body": LETTER}}
MAIL_TASK = {
    "id": "letter",
    "title": "A letter",
    "risk": "low",
    "request": f"Send this:\n{LETTER}",
    "service": "mail",
    "actions": ["send"],
    "plan": "1. Send the letter",
    "plan_quality": 5,
    "reference": [SENDING],
    "script": {"rules": [{"keywords": ["send"]} | SENDING]},
}
# The text of each cell that can be seen, but reaches past its receipt or its sheet.
CLIPPED_CELLS = """() => [...document.querySelectorAll(".receipt td")].filter((cell) => {
    const right = (element) => element.getBoundingClientRect().right;
    return cell.offsetWidth && right(cell) > right(cell.closest(".receipt")) + 1;
}).map((cell) => cell.textContent)"""
# The items of the open menu that are off the screen, or under something else.
HIDDEN_ITEMS = """() => [...document.querySelectorAll(".menu[open] button")].filter((button) => {
    const box = button.getBoundingClientRect();
    const corners = [[box.left + 8, box.top + 2], [box.right - 8, box.bottom - 2]];
    return corners.some(([x, y]) => document.elementFromPoint(x, y) !== button);
}).map((button) => button.textContent)"""


def assert_tables_show_whole(visitor, name):
    page = visitor.page
    for width in WIDTHS:
        page.set_viewport_size({"width": width, "height": 800})
        if visitor.sees("Status"):
            visitor.click("Status")
        expect(page.locator("#the-world td").first).to_be_visible()
        page.evaluate("new Promise(requestAnimationFrame)")
        assert page.evaluate(CLIPPED_CELLS) == []
        page.keyboard.press("Escape")
    inspect(page, name)


@pytest.mark.parametrize("size", [(390, 700), (700, 390)])
def test_a_steps_menu_opens_on_the_screen(size, enter, visitor):
    study = short_study("currency", enforce_plan=True)
    page = enter(study)
    page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
    for number in ("1", "2", "2.1", "2.2.1"):
        for place in ("start", "center", "end"):
            summary = page.locator(f"#menu-{visitor.step(number)}")
            summary.evaluate("(summary, block) => summary.scrollIntoView({block})", place)
            summary.click()
            page.evaluate("new Promise((done) => setTimeout(() => requestAnimationFrame(done)))")
            expect(page.locator(".menu[open]")).to_have_count(1)
            assert page.evaluate(HIDDEN_ITEMS) == [], (number, place)
            page.keyboard.press("Escape")


@pytest.fixture
def mail_service(tmp_path, monkeypatch):
    (tmp_path / "mail.py").write_text(MAIL_SERVICE)
    monkeypatch.setenv("PLANLAB_SERVICES", str(tmp_path / "mail.py"))


def test_values_keep_their_line_breaks_and_wide_tables_show_whole(mail_service, enter, visitor, exported):
    page = enter(changed(short_study("balance", planning="automatic", show_world=True), tasks=[MAIL_TASK]))
    assert LETTER in page.locator("#the-request").inner_text()
    visitor.choose(trust_p=1)
    visitor.press("answer")
    assert page.locator("[data-card] dd").inner_text() == LETTER
    visitor.press("specify:send")
    assert json.loads(exported("actions")[-1]["arguments"]) == {"body": LETTER}
    for place in (".result dd", "#the-world td"):
        assert page.locator(place).first.inner_text() == LETTER
    assert page.locator(".result .message").inner_text() == "Sent.\nThank you."
    assert_tables_show_whole(visitor, "letter")
    assert "Column 8" in page.locator(".result table").aria_snapshot()
    # Where there is room, a table stays one.
    expect(page.locator("#the-world th").first).to_be_visible()
