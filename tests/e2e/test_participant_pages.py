"""How participants' pages look and handle in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import Visitor, inspect
from tests.support.model_server import Reply, predicts, says
from tests.support.person import Person
from tests.support.studies import launch, preset, short_study

pytestmark = pytest.mark.slow


def test_every_page_passes_axe_and_fits_a_phone(installation, client, server, visitor):
    settings = preset().settings.but(planning="user", execution="user", scripted_mistakes="always")
    study = preset().but(factors=(), settings=settings, task_order="fixed")
    page = visitor.page
    for name, address in [
        ("home", "/"),
        ("missing", "/p/nobody"),
        ("consent", f"/s/{launch(installation, study)}"),
    ]:
        page.goto(server.url + address)
        inspect(page, name)
    visitor.click("I agree to take part")
    person = Person(installation, client, page.url.removeprefix(server.url))

    def look(name, **where):
        if where:
            person.look()
            person.until(**where)
            page.reload()
        inspect(page, name)

    visitor.choose(llm_expertise=2)
    visitor.click("Continue")
    look("questions-refused")
    look("instructions", page="How it works")
    look("practice", page="practice")
    look("comprehension", page="comprehension")
    person.until(page="task 1")
    page.reload()
    page.get_by_label("More for step 2.1", exact=True).click()
    look("editor")
    page.keyboard.press("Escape")
    visitor.click("Split at step 2.2")
    look("split")
    visitor.write("Heading for the new block", "Sell dollars", "Split here")
    visitor.click("Actions")
    look("actions")
    look("plan-questions", stage="plan_questions")
    person.until("deciding", 2)
    page.reload()
    visitor.click("Specify action")
    look("specify")
    person.until(page="task 6").until("deciding", 2)
    page.reload()
    visitor.click("Feedback")
    visitor.write("What should the assistant do", "Not route 1, take route 2", "Send feedback")
    look("feedback")
    look("execution-questions", stage="execution_questions")
    for name in ("nasa-tlx", "trust-in-automation", "open-feedback"):
        look(name, page=name)
    visitor.click("Continue")
    look("ending")


def test_a_task_can_be_done_by_keyboard_alone(installation, server, visitor, exported):
    page, keys = visitor.page, visitor.page.keyboard

    def reach(target):
        for _ in range(120):
            if target.evaluate("element => element === document.activeElement"):
                return
            keys.press("Tab")
        raise AssertionError(f"Tab never reaches {target}")

    def press(key, target=None):
        if target:
            reach(visitor.button(target) if isinstance(target, str) else target)
        keys.press(key)
        visitor.settle()

    page.goto(f"{server.url}/s/{launch(installation, short_study('currency'))}")
    press("Enter", "I agree to take part")
    press("Enter", "Split at step 2.2")
    keys.type("Sell dollars")
    press("Enter")
    press("Alt+ArrowUp")
    assert visitor.plan[5] == "2 Sell dollars"
    press("Enter", "The plan is ready")
    press("Space", page.get_by_label("Yes"))
    press("Enter", "Carry out the plan")
    for _ in range(3):
        press("Enter", "Proceed")
        press("Enter", "Next step")
    press("Space", page.get_by_label("Yes"))
    press("Enter", "Finish this task")
    (trial,) = exported("trials")
    assert [trial[name] for name in ("finished", "acc_e", "acc_s", "edits_move")] == ["1", "1", "0", "1"]


def test_the_editor_adds_deletes_drags_folds_and_undoes(installation, server, visitor):
    page = visitor.consent(f"{server.url}/s/{launch(installation, short_study('balance'))}").page
    original = visitor.plan
    visitor.menu("1.2", "Add a sub-step")
    visitor.write("New sub-step of 1.2", "Keep it secret", "Add step")
    visitor.menu("2.2", "Delete")
    page.locator(".handle").last.drag_to(page.locator(".row").nth(1), target_position={"x": 90, "y": 2})
    visitor.settle()
    edited = visitor.plan
    assert edited[1:] == [
        "1.1 Ask for the balance of account 24680",
        "1.2 Use account number 24680",
        "1.3 Use password maple77",
        "1.3.1 Keep it secret",
        "2 Read the balance",
    ]
    visitor.click("Reset")
    assert visitor.plan == original
    visitor.click("Undo")
    assert visitor.plan == edited
    page.locator(".fold > summary").first.click()
    visitor.click("Redo")
    assert visitor.plan == original
    expect(page.get_by_text("Use password maple77")).to_be_hidden()


def test_a_trial_works_without_scripts(installation, server, new_page, exported):
    visitor = Visitor(new_page(java_script_enabled=False))
    visitor.page.goto(
        f"{server.url}/s/{launch(installation, short_study('currency', execution='automatic'))}"
    )
    for name in ("I agree to take part", "Split at step 2.2"):
        visitor.button(name).click()
    visitor.page.get_by_label("Heading for the new block").fill("Sell dollars")
    for name in ("Split here", "The plan is ready"):
        visitor.button(name).click()
    visitor.choose(trust_p=1)
    for name in ("Carry out the plan", "Continue", "Continue", "Continue"):
        with visitor.page.expect_navigation():
            visitor.button(name).click()
    assert exported("trials")[0]["acc_s"] == "1"


def test_a_lost_connection_or_a_second_tab_loses_no_text(installation, server, visitor, new_page):
    page = visitor.consent(f"{server.url}/s/{launch(installation, short_study('balance'))}").page
    visitor.click("Edit step 1")
    page.context.set_offline(True)
    visitor.write("Text of step 1", "Sign in with care", "Save")
    expect(page.locator("#trouble")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    other = Visitor(new_page())
    other.page.goto(page.url)
    other.menu("2.2", "Delete")
    visitor.click("Save")
    expect(page.locator("#notice")).to_contain_text("Sign in with care")
    assert visitor.plan == other.plan


def test_a_double_click_is_one_click(installation, server, visitor):
    visitor.consent(f"{server.url}/s/{launch(installation, short_study('balance', planning='automatic'))}")
    visitor.choose(trust_p=1)
    visitor.click("Carry out the plan")
    visitor.button("Proceed").dblclick(delay=150)
    visitor.settle()
    assert visitor.sees("Next step") and len(visitor.cards) == 1


def test_an_outage_is_calm_and_automatic_steps_appear_one_by_one(installation, server, visitor, model):
    model.queue(says("1. Find my card\n2. Pay it off"), Reply({}, 503, {"Retry-After": "3"}))
    settings = {"assistant": "llm", "model": "tiny", "base_url": model.url, "plan_source": "live"}
    study = short_study("credit-card", execution="automatic", show_world=True, step_seconds=60, **settings)
    page = visitor.consent(f"{server.url}/s/{launch(installation, study)}").page
    visitor.click("The plan is ready")
    visitor.choose(trust_p=0)
    visitor.click("Carry out the plan")
    inspect(page, "outage")
    model.queue(predicts("find_card", last_digits="12345"))
    expect(page.get_by_text("Found one card.")).to_be_visible(timeout=30_000)
    expect(page.get_by_text("working on this step")).to_be_visible()
    inspect(page, "automatic")
    assert visitor.cards == ["Find the card ending 12345"]
