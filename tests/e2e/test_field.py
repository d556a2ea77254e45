"""Failures met in other study tools, by number: those of browsers. And paying, from link to bonus file."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import Browsing, Visitor, inspect
from tests.support.model_server import Reply
from tests.support.person import pick
from tests.support.studies import (
    changed,
    from_prolific,
    launch,
    on_prolific,
    preset,
    prolific_id,
    short_study,
)

pytestmark = pytest.mark.slow

TRANSLATOR = """
const done = new WeakSet();
function translate() {
  const walker = document.createTreeWalker(document, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  for (const node of nodes) {
    if (done.has(node) || !node.data.trim() || node.parentElement.closest("[translate=no]")) continue;
    const font = document.createElement("font");
    font.textContent = [...node.data].reverse().join("");
    done.add(font.firstChild);
    node.replaceWith(font);
  }
}
new MutationObserver(translate).observe(document, { childList: true, subtree: true });
"""


def test_14_a_translator_changes_nothing_that_is_stored(installation, server, visitor, exported):
    page = visitor.page
    page.add_init_script(TRANSLATOR)
    visitor.consent(f"{server.url}/s/{launch(installation, short_study('currency'))}")
    assert visitor.heading == "Trade currencies"[::-1]
    visitor.press("edit:1")
    visitor.press("accept_plan")
    visitor.choose(trust_p=1)
    for button in ("answer", "proceed", "next_step", "specify:buy_currency", "next_step"):
        visitor.press(button)
    visitor.choose(trust_e=0)
    visitor.press("answer")
    (row,) = exported("trials")
    assert pick(row, "edits", "trust_p", "trust_e", "final_plan") == ["0", "1", "0", row["initial_plan"]]
    assert '"currency": "EUR", "amount": "10000"' in exported("actions")[-1]["arguments"]


def test_15_the_study_works_with_cookies_blocked(installation, server, visitor, exported):
    def without_cookies(route):
        route.request.frame.page.context.clear_cookies()
        route.continue_()

    visitor.page.route("**/*", without_cookies)
    study = changed(
        short_study("balance"),
        recruiting={"platform": "sona"},
        endings={"completed": {"url": "http://127.0.0.1:9/credit?survey_code=$id"}},
    )
    visitor.consent(f"{server.url}/s/{launch(installation, study)}?id=4711").finish()
    expect(visitor.exit_link).to_have_text("Return to SONA")
    expect(visitor.exit_link).to_have_attribute("href", "http://127.0.0.1:9/credit?survey_code=4711")
    assert exported("participants")[0]["status"] == "completed"
    assert not visitor.page.context.cookies()


def test_focus_and_pasting_are_recorded_in_another_time_zone(installation, server, new_page, exported):
    visitor = Visitor(new_page(timezone_id="Pacific/Auckland"))
    slug = launch(installation, changed(short_study("balance"), record_focus=True, record_paste=True))
    page = visitor.consent(f"{server.url}/s/{slug}").page
    # A headless browser has no other window to switch to.
    page.evaluate("dispatchEvent(new Event('blur'))")
    page.wait_for_timeout(300)
    page.evaluate("dispatchEvent(new Event('focus'))")
    visitor.open("edit:1")
    page.get_by_role("textbox").fill("Log in")
    for keys in ("Control+a", "Control+c", "Control+v"):
        page.keyboard.press(keys)
    visitor.press("edit:1")
    visitor.finish()
    (row,) = exported("pages")
    assert (row["focus_losses"], row["pastes"], row["pasted_characters"]) == ("1", "1", "6")
    assert 0.29 <= float(row["seconds_away"]) < float(row["seconds"]) < 600


def test_from_rehearsal_to_payment(installation, server, visitor, new_page, tmp_path):
    launch(
        installation,
        changed(on_prolific(short_study("balance")), pay=preset().pay.model_dump(), debrief=preset().debrief),
    )
    admin = Browsing(new_page()).log_in(server.url)

    def look(part, name=None):
        admin.page.goto(f"{server.url}/admin/studies/test/{part}".rstrip("/"))
        inspect(admin.page, f"admin-{name or part.replace('/', '-')}")

    look("launch", "launch-paid")
    admin.page.get_by_label("Bots").fill("6")
    admin.button("Rehearse").click()
    for_prolific = admin.page.locator("#link").inner_text()
    link = for_prolific.replace("{{%PROLIFIC_PID%}}", prolific_id(1)).replace("{{%SESSION_ID%}}", "s1")
    visitor.page.goto(for_prolific)
    inspect(visitor.page, "bad-link")
    visitor.consent(link).finish()
    inspect(visitor.page, "ending-code")
    expect(visitor.exit_link).to_have_text("Return to Prolific")
    assert visitor.exit_link.get_attribute("href").endswith("?cc=CODE-completed")
    visitor.consent(f"{server.url}/s/{from_prolific(2)}")
    visitor.page.get_by_role("contentinfo").get_by_role("link").click()
    inspect(visitor.page, "withdraw")
    visitor.press("erase")
    expect(visitor.page.get_by_text("Your data has been erased")).to_be_visible()
    expect(admin.page.get_by_text("Of 6 simulated")).to_be_visible(timeout=60_000)
    inspect(admin.page, "admin-bots")

    look("pay", "pay-owed")
    admin.click("Make a bonus file")
    with admin.page.expect_download() as download:
        admin.page.get_by_role("link", name="Bonus file 1").click()
    assert download.value.path().read_text() == f"{prolific_id(1)},0.10\n"
    (tmp_path / "export.csv").write_text(
        f"Submission id,Participant id,Status\ns1,{prolific_id(1)},TIMED-OUT\ns3,{prolific_id(3)},APPROVED"
    )
    admin.page.get_by_label("Prolific's export").set_input_files(tmp_path / "export.csv")
    admin.click("Compare")
    inspect(admin.page, "admin-pay")
    for part in ("design/recruiting", "design/costs", "design/rules"):
        look(part)
    admin.page.goto(f"{server.url}/admin/studies/test/participants/p0001")
    admin.page.get_by_text("Identity and erasure").click()
    inspect(admin.page, "admin-identity")


def test_a_long_outage_can_be_left_even_while_a_retry_hangs(installation, server, visitor, model):
    model.otherwise = lambda _: Reply({}, 503)
    study = short_study("balance", assistant="llm", plan_source="live", model="m", base_url=model.url)
    launch(installation, changed(on_prolific(study), outage_minutes=0))
    visitor.consent(f"{server.url}/s/{from_prolific(1)}")
    inspect(visitor.page, "long-outage")
    model.queue(Reply({"slow": "x" * 400}, trickle=True))
    visitor.page.locator("#retry").click()
    visitor.press("give_up")
    expect(visitor.page.get_by_text("CODE-technical_failure")).to_be_visible()
