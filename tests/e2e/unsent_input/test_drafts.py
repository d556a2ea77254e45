"""What was typed or chosen is kept until it is saved, and no longer."""

import pytest
from playwright.sync_api import expect

from app.domain.questionnaires import items
from app.usecases.participation.withdrawal import erase_participant
from tests.support.browser import Visitor, inspect
from tests.support.person import pick
from tests.support.studies import OPEN, changed, launch, one_question, short_study

pytestmark = pytest.mark.slow

OPTIONS = [{"value": value, "label": value} for value in "ab"]
ITEMS = [
    {"id": "pick", "kind": "choice", "text": "Which?", "options": OPTIONS},
    {"id": "agree", "kind": "likert", "text": "Do you?", "labels": ["No", "A bit", "Yes"]},
    {"id": "load", "kind": "slider", "text": "How much?", "min": 0, "max": 5, "labels": ["Low", "High"]},
    {"id": "age", "kind": "number", "text": "How old?"},
    {"id": "why", "kind": "text", "text": "Why?"},
]
COMMENT = "A secret,\non two lines <b>&amp; 中文"
ANSWERS = {
    "chosen.pick": "b",
    "chosen.agree": "3",
    "chosen.load": "1",
    "typed.age": "41",
    "typed.why": COMMENT,
}
FURTHER_ITEMS = [
    {"id": "state", "kind": "dropdown", "text": "Where?", "options": OPTIONS},
    {"id": "tools", "kind": "checkboxes", "text": "With what?", "options": OPTIONS},
    {"id": "felt", "kind": "matrix", "text": "And you?", "rows": ["calm"], "labels": ["No", "Yes"]},
    {
        "id": "seems",
        "kind": "bipolar",
        "text": "And it?",
        "rows": [{"value": "warm", "left": "cold", "right": "warm"}],
    },
    {"id": "wants", "kind": "ranking", "text": "Which first?", "options": OPTIONS},
    {"id": "aside", "kind": "note", "text": "Nearly done."},
]
FURTHER_CLICKS = {"tools.b": "1", "felt.calm": "2", "seems.warm": "3"}
FURTHER_SELECTIONS = {"state": "a", "wants.a": "2", "wants.b": "1"}
BLOCK_STORAGE = """for (const name of ["sessionStorage", "localStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("Denied", "SecurityError"); } });
}"""


def survey(*further):
    page = {
        "kind": "questionnaire",
        "questionnaire": {"id": "about", "title": "About you", "items": [*ITEMS, *further]},
    }
    return changed(short_study("balance"), pages=[page, {"kind": "tasks"}])


def fill_in(visitor):
    visitor.choose(pick="b", agree=3, load=1)
    visitor.box("age").fill("41")
    visitor.box("why").fill(COMMENT)


def entered(page):
    """What the page's forms would send, of all that can be typed or chosen."""
    return page.evaluate("""() => Object.fromEntries([...document.forms]
        .flatMap(form => [...new FormData(form)]).filter(([name]) => /^(typed|chosen)[.]/.test(name)))""")


def stored(page):
    return page.evaluate("JSON.stringify([{ ...sessionStorage }, { ...localStorage }, history.state])")


def is_empty(page):
    return page.evaluate("sessionStorage.length + localStorage.length") == 0


def reload(visitor):
    visitor.page.reload()
    visitor.settle()


def follow(visitor, link):
    with visitor.page.expect_navigation():
        visitor.page.get_by_role("link", name=link).click()
    visitor.settle()


def think_of_withdrawing(visitor):
    follow(visitor, "Withdraw from the study")
    follow(visitor, "Go on with the study")


def lose_the_reply(route):
    route.fetch(max_redirects=0)
    route.abort()


def test_every_kind_of_item_outlasts_reload_withdraw_and_a_lost_connection(enter, visitor, exported):
    assert len(ITEMS + FURTHER_ITEMS) == len(items._KINDS), "Add the new kind of item to this test."
    page = enter(survey(*FURTHER_ITEMS))
    fill_in(visitor)
    visitor.choose(**FURTHER_CLICKS)
    for name, value in FURTHER_SELECTIONS.items():
        page.locator(f'[name="chosen.{name}"]').select_option(value)
    answers = ANSWERS | {
        f"chosen.{name}": value for name, value in (FURTHER_CLICKS | FURTHER_SELECTIONS).items()
    }
    reload(visitor)
    assert entered(page) == answers
    think_of_withdrawing(visitor)
    assert entered(page) == answers
    follow(visitor, "Withdraw from the study")
    page.go_back()
    assert entered(page) == answers
    page.context.set_offline(True)
    visitor.press("answer")
    page.context.set_offline(False)
    reload(visitor)
    assert entered(page) == answers
    visitor.press("answer", age="old")
    reload(visitor)
    assert entered(page) == answers | {"typed.age": "old"}
    assert "A secret" in stored(page)
    assert page.url.rpartition("/")[2] not in stored(page)
    visitor.press("answer", age="41")
    assert is_empty(page)
    assert pick(exported("participants")[0], "pick", "agree", "age", "why") == ["b", "3", "41", COMMENT]


def test_back_stays_in_the_study_once_and_then_leaves(url, enter, visitor):
    visitor.page.goto(url)
    page = enter(survey())
    address = page.url
    for prepare in (lambda: None, lambda: fill_in(visitor), lambda: (page.click("h1"), reload(visitor))):
        prepare()
        page.go_back()
        expect(page.locator("#trouble")).to_contain_text("press Back again")
        assert page.url == address
    assert entered(page) == ANSWERS
    inspect(page, "back")
    page.go_back()
    assert page.url == f"{url}/"
    page.go_forward()
    assert entered(page) == ANSWERS


def test_the_forms_of_a_trial_are_opened_again_with_their_text(enter, visitor):
    page = enter(short_study("currency"))
    for form in ("edit:1", "add:1:after", f"split:{visitor.step('2.2')}"):
        visitor.open(form)
        visitor.box("text").fill(f"Typed into {form}")
        reload(visitor)
        expect(visitor.box("text")).to_have_value(f"Typed into {form}")
        expect(visitor.sender(form)).to_be_visible()
        visitor.open("")
        assert is_empty(page)
    visitor.press("accept_plan")
    visitor.choose(trust_p=1)
    visitor.press("reopen_plan")
    visitor.press("edit:1", text="Log in with care")
    reload(visitor)
    visitor.press("accept_plan")
    assert entered(page) == {"chosen.trust_p": "1"}
    for button in ("answer", "proceed", "next_step"):
        visitor.press(button)

    visitor.open("feedback")
    visitor.box("text").fill("Buy less")
    think_of_withdrawing(visitor)
    assert entered(page) == {"typed.text": "Buy less"}
    visitor.open("specify:buy_currency")
    visitor.box("amount").fill("77")
    page.locator('select[name$=".currency"]').select_option("GBP")
    specified = entered(page)
    reload(visitor)
    assert entered(page) == specified
    visitor.open("feedback")
    assert entered(page) == {"typed.text": "Buy less"}
    visitor.press("feedback")
    visitor.open("feedback")
    assert entered(page) == {"typed.text": ""}


def test_an_open_request_is_kept(enter, visitor, model):
    study = short_study("alarm", assistant="llm", plan_source="live", model="m", base_url=model.url)
    page = enter(changed(study, tasks=[OPEN]))
    visitor.box("text").fill("Wake me at six")
    reload(visitor)
    assert entered(page) == {"typed.text": "Wake me at six"}


def test_the_boxes_of_a_question_are_kept_until_the_attempt_ends(enter, visitor):
    page = enter(one_question())
    visitor.press("start")
    visitor.press("reveal", result_1="saved result", answer="half an answer")
    assert "saved result" not in stored(page)
    visitor.box("result_2").fill("unsaved")
    reload(visitor)
    boxes = ("result_1", "result_2", "answer")
    assert [visitor.box(name).input_value() for name in boxes] == [
        "saved result",
        "unsaved",
        "half an answer",
    ]
    visitor.press("abandon")
    assert is_empty(page)


def test_a_click_that_was_saved_without_a_reply_leaves_no_draft(enter, visitor):
    page = enter(short_study("balance"))
    visitor.open("add:1:after")
    page.route("**/p/*", lose_the_reply, times=1)
    visitor.press("add:1:after", text="Once only")
    assert "Once only" in stored(page)
    reload(visitor)
    assert "2 Once only" in visitor.plan
    assert is_empty(page)


def test_a_draft_reaches_no_other_participant_or_task(url, enter, visitor, new_page):
    page = enter(short_study("balance", "alarm", planning="automatic", execution="automatic"))
    first = page.url
    visitor.choose(trust_p=1)
    page.context.clear_cookies()
    visitor.consent(f"{url}/s/test")
    assert page.url != first and entered(page) == {}
    page.goto(first)
    assert entered(page) == {"chosen.trust_p": "1"}

    follow(visitor, "Withdraw from the study")
    elsewhere = Visitor(new_page())
    elsewhere.page.goto(first)
    for _ in ("plan", "execution"):
        elsewhere.answer_all(0)
        elsewhere.go_on()
    page.go_back()
    assert (visitor.screen.task, visitor.screen.stage) == ("alarm", "plan_questions")
    assert entered(page) == {} and is_empty(page)


def test_without_scripts_back_fills_no_task_with_the_answers_of_another(installation, url, new_page):
    visitor = Visitor(new_page(java_script_enabled=False))
    page = visitor.page
    launch(installation, short_study("balance", "alarm", planning="automatic"))
    visitor.consent(f"{url}/s/test")
    visitor.choose(trust_p=1)
    follow(visitor, "Withdraw from the study")
    elsewhere = Visitor(new_page())
    elsewhere.page.goto(page.url.removesuffix("/withdraw"))
    while elsewhere.screen.task == "balance":
        elsewhere.answer_all(0)
        elsewhere.go_on()
    page.go_back()
    assert visitor.screen.task == "alarm"
    expect(visitor.option("trust_p", 1)).not_to_be_checked()


@pytest.mark.parametrize("way", ["stop", "erase", "erased by the researcher"])
def test_an_ending_clears_the_drafts_of_every_tab(installation, enter, visitor, way):
    page = enter(survey())
    second = Visitor(page.context.new_page())
    second.page.goto(page.url)
    for tab in (visitor, second):
        fill_in(tab)
        assert not is_empty(tab.page)
    with second.page.expect_navigation():
        if way == "erased by the researcher":
            erase_participant(installation, "test", "admin", "p0001")
            reload(visitor)
        else:
            follow(visitor, "Withdraw from the study")
            visitor.press(way)
    for tab in (visitor, second):
        assert tab.screen.ending and is_empty(tab.page)


def test_with_storage_blocked_drafts_last_as_long_as_the_page_and_leaving_it_asks(enter, visitor):
    visitor.page.add_init_script(BLOCK_STORAGE)
    page = enter(short_study("balance"))
    visitor.press("accept_plan")
    visitor.choose(trust_p=1)
    for button in ("reopen_plan", "accept_plan"):
        visitor.press(button)
    page.go_back()
    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.dismiss()))
    page.get_by_role("link", name="Withdraw from the study").click()
    assert asked == ["beforeunload"]
    assert entered(page) == {"chosen.trust_p": "1"}
    visitor.press("answer")
    reload(visitor)
    assert (visitor.screen.stage, asked) == ("deciding", ["beforeunload"])
