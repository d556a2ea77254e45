"""What a page says when the connection, the server, its own script or the model fails."""

import threading

import pytest
from playwright.sync_api import expect

from tests.support.browser import Visitor, inspect
from tests.support.model_server import Reply, says
from tests.support.studies import launch, one_question, short_study

pytestmark = pytest.mark.slow

COVERED = """banner => {
  const box = banner.getBoundingClientRect();
  const overlaps = (other) => other.width && other.left < box.right && box.left < other.right
    && other.top < box.bottom && box.top < other.bottom;
  return [...document.querySelectorAll("main :is(button, input, textarea, a, h1, h2, p, label, .text)")]
    .filter(other => other.checkVisibility() && !banner.contains(other) && !other.closest(".reference"))
    .filter(other => overlaps(other.getBoundingClientRect())).map(other => other.outerHTML);
}"""
PLAN = "1. Log in\n2. Read the balance"


def with_model(model):
    return short_study("balance", assistant="llm", plan_source="live", model="m", base_url=model.url)


def test_the_banner_covers_nothing_closes_and_goes_with_the_outage(enter, visitor):
    page = enter(short_study("balance"))
    banner = page.locator("#trouble")
    page.set_viewport_size({"width": 390, "height": 700})
    page.context.set_offline(True)
    for button in (f"delete:{visitor.step('1.1')}", "accept_plan"):
        visitor.press(button)
        expect(banner).to_contain_text("cannot be reached")
        expect(banner).to_be_in_viewport(ratio=0.99)
        page.keyboard.press("Escape")
        assert banner.evaluate(COVERED) == []
    expect(visitor.sender("accept_plan")).to_be_in_viewport(ratio=0.99)
    inspect(page, "offline")
    banner.get_by_role("button", name="Close").click()
    expect(banner).to_be_hidden()
    expect(visitor.sender("accept_plan")).to_be_focused()
    visitor.press("accept_plan")
    expect(banner).to_be_visible()
    page.context.set_offline(False)
    expect(banner).to_be_hidden()
    visitor.press("accept_plan")
    assert visitor.screen.stage == "plan_questions"


def test_the_banner_stays_while_the_server_is_down_and_a_silent_one_is_given_up_on(enter, visitor):
    visitor.page.clock.install()
    page = enter(one_question())
    banner = page.locator("#trouble")
    page.route("**/*", lambda route: route.fulfill(status=502, body="Bad Gateway"))
    visitor.press("start")
    with page.expect_response("**/icon.svg"):
        page.clock.fast_forward(6000)
    expect(banner).to_contain_text("cannot be reached")
    expect(banner).to_be_visible()
    page.unroute("**/*")
    page.clock.fast_forward(6000)
    expect(banner).to_be_hidden()

    held = []
    page.route("**/p/*", lambda route: held.append(route), times=1)
    visitor.sender("start").click()
    page.clock.fast_forward(9000)
    expect(banner).to_contain_text("taking longer than usual")
    page.clock.fast_forward(22_000)
    expect(banner).to_contain_text("cannot be reached")
    held[0].abort()
    visitor.press("start")
    expect(visitor.box("answer")).to_be_visible()
    expect(banner).to_be_hidden()


def test_a_script_error_never_reads_as_a_lost_connection(installation, url, browser):
    with browser.new_context() as context:
        visitor = Visitor(context.new_page())
        page = visitor.consent(f"{url}/s/{launch(installation, short_study('balance'))}").page
        breaks = "() => { Element.prototype.replaceWith = () => { throw new Error('Broken'); }; }"
        page.evaluate(breaks)
        visitor.sender("accept_plan").click()
        expect(visitor.option("trust_p", 1)).to_be_visible()
        page.wait_for_load_state()
        page.evaluate(breaks)
        visitor.press("answer")
        expect(page.locator("#trouble")).to_contain_text("could not be updated")
        page.evaluate("() => { window.URLSearchParams = undefined; }")
        visitor.choose(trust_p=1)
        visitor.sender("answer").click()
        expect(visitor.sender("proceed")).to_be_visible()


def test_a_hanging_model_is_explained(installation, url, visitor, model):
    page, answers = visitor.page, threading.Event()
    page.clock.install()
    model.queue(Reply(says(PLAN).body, hold=answers))
    page.goto(f"{url}/s/{launch(installation, with_model(model))}")
    visitor.agree_button.click()
    page.locator("[aria-busy] #waiting").wait_for()
    note = page.get_by_text("taking longer than usual")
    expect(note).to_be_hidden()
    page.clock.fast_forward(70_000)
    expect(note).to_be_visible()
    expect(page.locator("#trouble")).to_be_hidden()
    inspect(page, "slow-model")
    answers.set()
    visitor.settle()
    assert (visitor.screen.stage, len(model.requests)) == ("editing", 1)


def test_retry_during_a_pause_says_why_it_waits_and_for_how_long(enter, visitor, model):
    model.queue(Reply({}, 429, {"Retry-After": "100"}))
    page = enter(with_model(model))
    visitor.go_on()
    expect(page.get_by_text("It has asked us to pause")).to_be_visible()
    assert 60 < int(page.get_by_role("timer").inner_text().removesuffix(" seconds")) <= 100
    assert len(model.requests) == 1
    inspect(page, "asked-pause")


def test_a_retry_that_hangs_says_that_it_is_under_way(enter, visitor, model):
    answers = threading.Event()
    visitor.page.clock.install()
    model.queue(Reply({}, 503), Reply(says(PLAN).body, hold=answers))
    page = enter(with_model(model))
    page.clock.fast_forward(3000)
    expect(page.get_by_text("We are trying again now")).to_be_visible()
    expect(page.get_by_role("timer")).to_be_hidden()
    expect(page.get_by_text("It has asked us to pause")).to_be_hidden()
    answers.set()
    expect(visitor.sender("accept_plan")).to_be_visible()


def test_a_waiting_page_retries_by_itself_and_leaves_a_closed_banner_closed(enter, visitor, model):
    visitor.page.clock.install()
    model.otherwise = lambda _: Reply({}, 503)
    page = enter(with_model(model))
    page.context.set_offline(True)
    page.locator("#trouble").get_by_role("button", name="Close").click()
    with page.expect_event("requestfailed", lambda request: request.method == "POST"):
        page.clock.fast_forward(6000)
    visitor.settle()
    expect(page.locator("#trouble")).to_be_hidden()
    model.queue(says(PLAN))
    page.context.set_offline(False)
    page.clock.fast_forward(6000)
    expect(visitor.sender("accept_plan")).to_be_visible()
