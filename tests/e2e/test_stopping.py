"""Stopping a payment in Chromium: in its countdown, and during a slow model call."""

import threading

import pytest
from playwright.sync_api import expect
from sqlalchemy import func, select

from app.storage import tables
from app.storage.queries import log
from app.usecases.participation.take_part import visit
from tests.support.browser import Visitor, inspect
from tests.support.model_server import predicts
from tests.support.studies import launch, short_study
from tests.support.waiting import wait_for

pytestmark = pytest.mark.slow

PAYMENT = "Pay 486 USD in customs fees for parcel PX9052"
WATCHING = {"planning": "automatic", "execution": "automatic", "may_stop": True}
LATER = "() => { const now = Date.now; Date.now = () => now() + 130000; }"
HIDE = """() => {
    Object.defineProperty(document, "hidden", { value: true, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


class Watcher:
    """Someone whose assistant is to pay a customs fee, as its second action."""

    def __init__(self, installation, url, page, **settings):
        self.installation, self.page = installation, page
        slug = launch(installation, short_study("customs-fee", **WATCHING | settings))
        Visitor(page).consent(f"{url}/s/{slug}").answer_all(1)
        self.button("Carry out the plan").click()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def reads(self, words):
        self.page.locator(".work").get_by_text(words).first.wait_for()

    def sees_the_payment(self):
        self.page.locator('[data-card="open"][data-action="pay_customs"]').wait_for()

    def goes_to_the_payment(self):
        self.button("Run it now").click()
        self.sees_the_payment()
        return self

    @property
    def here(self):
        return visit(self.installation, self.page.url.rpartition("/")[2])

    @property
    def has_paid(self):
        return self.here.trial.world["parcels"]["PX9052"]["status"] != "held at customs"

    def logged(self, kind):
        with self.installation.db.read() as db:
            return [entry.event for entry in log.read(db, self.here.row.id) if entry.type == kind]


@pytest.fixture
def watch(installation, url, new_page):
    def watch(scripts=True, **settings):
        return Watcher(installation, url, new_page(java_script_enabled=scripts), **settings)

    return watch


def unused_replies(installation):
    with installation.db.read() as db:
        return db.scalar(select(func.count()).where(tables.llm_calls.c.unused))


def test_a_payment_is_stopped_in_its_countdown_and_never_happens(watch):
    person = watch(countdown_seconds=120).goes_to_the_payment()
    person.button("Stop").click()
    person.reads(f"You stopped the assistant before “{PAYMENT}” ran.")
    assert person.page.locator('[data-action="pay_customs"] .tag').all_inner_texts() == ["Not run"]
    assert not person.has_paid and person.here.trial.stage == "execution_questions"


@pytest.mark.parametrize("scripts", [True, False])
def test_a_payment_is_stopped_during_a_slow_model_call_and_never_happens(watch, installation, model, scripts):
    slow = predicts("pay_customs", parcel="PX9052", amount=486)
    slow.hold = threading.Event()
    model.queue(predicts("track_parcel", parcel="PX9052"), slow)
    person = watch(scripts, assistant="llm", model="small", base_url=model.url)
    if scripts:
        wait_for(lambda: person.page.title() and len(model.requests) == 2)
        person.button("Stop").click()
    else:
        person.button("Continue").click()
        # Playwright would wait for the page that Continue asks for, so the mouse is moved by hand.
        person.reads("Pay the customs fee")
        go_on, stop = (person.button(name).bounding_box() for name in ("Continue", "Stop"))
        person.page.mouse.click(go_on["x"] + 9, go_on["y"] + 9)
        wait_for(lambda: len(model.requests) == 2)
        person.page.mouse.click(stop["x"] + 9, stop["y"] + 9)
    person.reads("You stopped the assistant before its next action ran.")
    slow.hold.set()
    assert wait_for(lambda: unused_replies(installation)) == 1
    assert not person.has_paid


def test_the_countdown_is_paused_and_rejected_by_keyboard(watch):
    person = watch(countdown_seconds=120).goes_to_the_payment()
    inspect(person.page, "countdown")
    person.button("Pause").press("Enter")
    expect(person.button("Resume")).to_be_focused()
    inspect(person.page, "paused")
    person.page.keyboard.press("Enter")
    person.reads("This runs in")
    person.page.keyboard.press("Tab")
    person.page.keyboard.press("Tab")
    expect(person.button("Reject")).to_be_focused()
    person.page.keyboard.press("Enter")
    person.reads("Rejected")
    inspect(person.page, "rejected")
    person.button("Stop").press("Enter")
    person.reads("You stopped the assistant")
    inspect(person.page, "stopped")
    assert not person.has_paid


def test_left_alone_every_action_runs_after_being_shown(watch):
    person = watch(countdown_seconds=1)
    # A busy machine may stall the page, and then the countdown is rightly held.
    person.page.add_locator_handler(person.button("Resume"), lambda resume: resume.click())
    person.reads("What do you think of the result?")
    assert person.here.trial.scores.acc_e
    assert [event.seconds_shown >= 0.5 for event in person.logged("countdown_ran_out")] == [True] * 3


def test_a_reload_does_not_hold_the_countdown_and_a_hidden_tab_does(watch):
    person = watch(countdown_seconds=120).goes_to_the_payment()
    person.page.reload()
    person.reads("This runs in")
    assert len(person.logged("countdown_began")) == 2 and not person.logged("countdown_held")
    person.page.evaluate(HIDE)
    person.reads("You left this page, so the action has not run.")
    assert [event.reason for event in person.logged("countdown_held")] == ["hidden"]
    assert not person.has_paid


def test_no_action_runs_behind_an_open_sheet_or_is_promised_without_a_connection(watch):
    person = watch(countdown_seconds=120).goes_to_the_payment()
    person.button("Help").click()
    person.reads("You may not have seen this action in time")
    assert [event.reason for event in person.logged("countdown_held")] == ["covered"]
    person.page.keyboard.press("Escape")
    person.button("Resume").click()
    person.reads("This runs in")
    person.page.context.set_offline(True)
    person.page.evaluate(LATER)
    person.reads("The time is up. We are waiting for the server.")


def test_stop_in_a_chat_gives_the_message_box_back(installation, url, new_page):
    page = new_page()
    study = short_study("customs-fee", **WATCHING, mode="chat", countdown_seconds=120)
    visitor = Visitor(page).consent(f"{url}/s/{launch(installation, study)}")
    for button in ("Send this request", "Run it now", "Stop"):
        visitor.click(button)
    assert f"before “{PAYMENT}” ran." in page.inner_text("#notice")
    inspect(page, "chat-stopped")
    page.get_by_label("Your message").fill("Pay the customs fee of 486 USD.")
    visitor.click("Send")
    assert visitor.screen.cards[-1].action == "pay_customs" and visitor.sees("Run it now")


def test_a_stop_without_a_connection_is_sent_again_and_time_does_not_run_out_meanwhile(watch):
    person = watch(countdown_seconds=120).goes_to_the_payment()
    sent = []
    person.page.on("request", lambda request: sent.append(request.post_data or ""))
    person.page.context.set_offline(True)
    person.button("Stop").click()
    person.page.evaluate(LATER)
    wait_for(lambda: person.page.title() and sum("do=stop" in form for form in sent) >= 2)
    person.page.context.set_offline(False)
    person.reads(f"before “{PAYMENT}” ran.")
    assert not any("time_up" in form for form in sent)


def test_without_scripts_each_action_waits_for_a_button(watch):
    person = watch(scripts=False, countdown_seconds=1)
    for _ in range(3):
        person.button("Continue").click()
        person.reads("This action waits until you choose.")
        person.button("Run it now").click()
    person.reads("What do you think of the result?")
    assert person.has_paid
