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
    study = preset().but(factors=(), hypotheses=(), settings=settings, task_order="fixed")
    page = visitor.page
    for name, address in [
        ("home", "/"),
        ("missing", "/p/nobody"),
        ("consent", f"/s/{launch(installation, study)}"),
    ]:
        page.goto(server.url + address)
        inspect(page, name)
    visitor.consent(page.url)
    person = Person(installation, client, page.url.removeprefix(server.url))

    def look(name, **where):
        if where:
            person.look()
            person.until(**where)
            page.reload()
        inspect(page, name)

    visitor.choose(llm_expertise=2)
    visitor.press("answer")
    look("questions-refused")
    look("instructions", page="How it works")
    look("practice", page="practice")
    look("comprehension", page="comprehension")
    person.until(page="task 1")
    page.reload()
    visitor.unfold(visitor.sender(f"delete:{visitor.step('2.1')}"))
    look("editor")
    page.keyboard.press("Escape")
    visitor.open(f"split:{visitor.step('2.2')}")
    look("split")
    visitor.split("2.2", "Sell dollars")
    page.locator('[popovertarget="the-actions"]:not([popovertargetaction])').click()
    look("actions")
    look("plan-questions", stage="plan_questions")
    person.until("deciding", 2)
    page.reload()
    visitor.open("specify:buy_currency")
    look("specify")
    person.until(page="task 6").until("deciding", 2)
    page.reload()
    visitor.press("feedback", text="Not route 1, take route 2")
    look("feedback")
    look("execution-questions", stage="execution_questions")
    for name in ("nasa-tlx", "trust-in-automation", "open-feedback"):
        look(name, page=name)
    visitor.press("answer")
    look("ending")


def test_a_screen_reader_hears_which_step_a_button_or_box_is_for(installation, server, visitor):
    visitor.consent(f"{server.url}/s/{launch(installation, short_study('currency'))}")
    step = visitor.step("2.2")
    expect(visitor.opener(f"edit:{step}")).to_have_accessible_name("Edit step 2.2")
    expect(visitor.opener(f"split:{step}")).to_have_accessible_name("Split at step 2.2")
    expect(visitor.page.locator(f"#menu-{step}")).to_have_accessible_name("More for step 2.2")
    visitor.open(f"edit:{step}")
    expect(visitor.box("text")).to_have_accessible_name("Text of step 2.2")
    visitor.open("")
    visitor.open(f"add:{step}:inside")
    expect(visitor.box("text")).to_have_accessible_name("New sub-step of 2.2")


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
            reach(target)
        keys.press(key)
        visitor.settle()

    page.goto(f"{server.url}/s/{launch(installation, short_study('currency'))}")
    press("Enter", visitor.agree_button)
    press("Enter", visitor.opener(f"split:{visitor.step('2.2')}"))
    keys.type("Sell dollars")
    press("Enter")
    press("Alt+ArrowUp")
    assert visitor.plan[5] == "2 Sell dollars"
    press("Enter", visitor.sender("accept_plan"))
    press("Space", visitor.option("trust_p", 1))
    press("Enter", visitor.sender("answer"))
    for _ in range(3):
        press("Enter", visitor.sender("proceed"))
        press("Enter", visitor.sender("next_step"))
    press("Space", visitor.option("trust_e", 1))
    press("Enter", visitor.sender("answer"))
    (trial,) = exported("trials")
    assert [trial[name] for name in ("finished", "acc_e", "acc_s", "edits_move")] == ["1", "1", "0", "1"]


def test_the_editor_adds_deletes_drags_folds_and_undoes(installation, server, visitor):
    page = visitor.consent(f"{server.url}/s/{launch(installation, short_study('balance'))}").page
    original = visitor.plan
    visitor.press(f"add:{visitor.step('1.2')}:inside", text="Keep it secret")
    visitor.press(f"delete:{visitor.step('2.2')}")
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
    visitor.press("reset")
    assert visitor.plan == original
    visitor.press("undo")
    assert visitor.plan == edited
    page.locator(".fold > summary").first.click()
    visitor.press("redo")
    assert visitor.plan == original
    expect(page.get_by_text("Use password maple77")).to_be_hidden()


def test_a_trial_works_without_scripts(installation, server, new_page, exported):
    def click(button):
        with visitor.page.expect_navigation():
            button.click()

    visitor = Visitor(new_page(java_script_enabled=False))
    launch(installation, short_study("currency", execution="automatic"))
    visitor.page.goto(f"{server.url}/s/test")
    click(visitor.agree_button)
    split = f"split:{visitor.step('2.2')}"
    click(visitor.opener(split))
    visitor.box("text").fill("Sell dollars")
    click(visitor.sender(split))
    click(visitor.sender("accept_plan"))
    visitor.choose(trust_p=1)
    click(visitor.sender("answer"))
    for _ in range(3):
        click(visitor.page.locator("[data-after]").get_by_role("button"))
    assert exported("trials")[0]["acc_s"] == "1"


def test_a_lost_connection_or_a_second_tab_loses_no_text(installation, server, visitor, new_page):
    page = visitor.consent(f"{server.url}/s/{launch(installation, short_study('balance'))}").page
    visitor.open("edit:1")
    page.context.set_offline(True)
    visitor.press("edit:1", text="Sign in with care")
    expect(page.locator("#trouble")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    other = Visitor(new_page())
    other.page.goto(page.url)
    other.press(f"delete:{other.step('2.2')}")
    visitor.press("edit:1")
    expect(page.locator("#notice")).to_contain_text("Sign in with care")
    assert visitor.plan == other.plan


def test_a_double_click_is_one_click(installation, server, visitor):
    visitor.consent(f"{server.url}/s/{launch(installation, short_study('balance', planning='automatic'))}")
    visitor.choose(trust_p=1)
    visitor.press("answer")
    visitor.sender("proceed").dblclick(delay=150)
    visitor.settle()
    assert visitor.screen.stage == "reviewing"
    assert len(visitor.cards) == 1


def test_an_outage_is_calm_and_automatic_steps_appear_one_by_one(installation, server, visitor, model):
    model.queue(says("1. Find my card\n2. Pay it off"), Reply({}, 503, {"Retry-After": "3"}))
    settings = {"assistant": "llm", "model": "tiny", "base_url": model.url, "plan_source": "live"}
    study = short_study("credit-card", execution="automatic", show_world=True, step_seconds=60, **settings)
    page = visitor.consent(f"{server.url}/s/{launch(installation, study)}").page
    visitor.press("accept_plan")
    visitor.choose(trust_p=0)
    visitor.press("answer")
    inspect(page, "outage")
    model.queue(predicts("find_card", last_digits="12345"))
    expect(page.get_by_text("Found one card.")).to_be_visible(timeout=30_000)
    expect(page.get_by_text("working on this step")).to_be_visible()
    inspect(page, "automatic")
    assert visitor.cards == ["Find the card ending 12345"]
