"""Trouble and click latency, as a researcher sees them in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import Browsing, inspect
from tests.support.model_server import Reply
from tests.support.person import hidden

pytestmark = pytest.mark.slow


def test_an_open_monitor_comes_to_show_a_failing_model_and_click_latency(server, new_page, begin, model):
    model.otherwise = lambda _: Reply({"error": {"message": "The server is overloaded. " + "x" * 99}}, 503)
    person = begin("balance", assistant="llm", model="small", base_url=model.url)
    page = Browsing(new_page()).log_in(server.url).page
    page.goto(f"{server.url}/admin/studies/test")
    failing, latency = page.get_by_text("The model small is failing"), page.locator("[data-click-latency]")
    expect(latency).to_contain_text("No click has been timed yet.")
    expect(failing).to_be_hidden()

    with server.client() as client:
        for number in range(40):
            form = {"do": "edit:1", "typed.text": f"Edit {number}", "revision": person.here.row.revision}
            assert client.post(person.address, data=form).status_code == 303
        person.look()
        person.until("predicting")
        for _ in range(2):
            client.post(person.address, data={"do": "continue", "revision": hidden(person.page, "revision")})

    expect(failing).to_be_visible(timeout=20_000)
    whole_run = latency.get_by_role("row").filter(has_text="Whole run")
    expect(whole_run.get_by_role("cell").last).to_have_text("40", timeout=20_000)
    inspect(page, "admin-monitor-in-trouble")
    page.get_by_role("link", name="Accounts").click()
    expect(failing).to_be_visible()
