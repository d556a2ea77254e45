"""Every kind of item, follow-ups, page times and an outside tool, in a browser."""

import threading
from datetime import timedelta
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect
from werkzeug import Request, Response
from werkzeug.serving import make_server

from app.storage.tables import now
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from tests.support.browser import Browsing, Visitor, inspect
from tests.support.designs import choice, design, form, tasks, text, written
from tests.support.person import pick
from tests.support.studies import launch
from tests.support.surveys import ANSWERS, outside, survey

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]


def fill_in(page, answers):
    for name, value in answers.items():
        control = page.locator(f'[name="chosen.{name}"]')
        if control.first.get_attribute("type") == "radio":
            control.and_(page.locator(f'[value="{value}"]')).check()
        elif name == "sure":
            control.fill(value)
        else:
            control.select_option(value)


def tick_box(page, label):
    """Found by its role too, since a follow-up quotes the label for as long as the server takes to reply."""
    return page.get_by_role("checkbox", name=label, exact=True)


def say_yes_and_fill_in(visitor, answers):
    """Waits for the follow-up before the other answers, since it moves them from under the pointer."""
    visitor.choose(uses="Yes")
    expect(tick_box(visitor.page, "C#")).to_be_visible()
    fill_in(visitor.page, answers | {"uses": "Yes"})


def fits_a_small_phone(page):
    page.set_viewport_size({"width": 320, "height": 640})
    return page.evaluate("document.documentElement.scrollWidth") <= 320


def test_the_export_holds_what_was_clicked_and_a_reload_loses_nothing(enter, visitor, exported):
    page = enter(survey())
    visitor.go_on()
    inspect(page, "survey-refused")
    say_yes_and_fill_in(visitor, ANSWERS)
    tick_box(page, "None of these").check()
    expect(page.get_by_label("Why None of these?")).to_be_visible()
    tick_box(page, "C#").check()
    page.get_by_label("What do you mean by “Other”?").fill("Poems")
    expect(tick_box(page, "None of these")).not_to_be_checked()
    page.get_by_label("Why C# and Poems?").fill("Habit")
    page.get_by_role("slider").press("End")
    page.reload()
    expect(page.get_by_label("Why C# and Poems?")).to_have_value("Habit")
    expect(page.get_by_role("slider")).to_have_value("100")
    page.evaluate("scrollTo(0, 0)")
    inspect(page, "survey-answered")
    assert fits_a_small_phone(page)
    visitor.go_on()
    [row] = exported("participants")
    assert [name for name, value in row.items() if name.startswith("tools.") and value == "1"] == [
        "tools.c_0402",
        "tools.other",
        "tools.shown",
    ]
    names = "tools.other_text", "why", "state", "felt.wary", "seems.boring_exciting", "wants.speed", "sure"
    assert pick(row, *names) == ["Poems", "Habit", "Thüringen", "3", "-3", "3", "100"]


def test_the_items_run_from_the_right_where_the_language_does(enter, visitor):
    page = enter(survey(language="he"))
    say_yes_and_fill_in(visitor, ANSWERS | {"sure": "80"})
    tick_box(page, "C#").check()
    expect(visitor.box("why")).to_be_visible()
    page.evaluate("scrollTo(0, 0)")
    inspect(page, "survey-rtl")
    low, high = (page.locator(f'[name="chosen.felt.wary"][value="{point}"]').bounding_box() for point in "17")
    assert low["x"] > high["x"]
    assert fits_a_small_phone(page)


def test_a_slider_has_no_answer_until_it_is_touched_even_in_its_middle(enter):
    page = enter(design(form("f", {"id": "sure", "kind": "slider", "text": "Sure?"})))
    line, box = page.get_by_role("slider"), page.get_by_role("textbox")
    line.focus()
    assert (box.input_value(), line.get_attribute("aria-valuetext")) == ("", "Not answered yet")
    line.click()
    expect(box).to_have_value("50")
    line.press("ArrowRight")
    expect(box).to_have_value("51")


def test_a_follow_up_comes_and_goes_without_taking_the_cursor_or_the_text(enter, visitor, exported):
    page = enter(design(form("f", choice("uses"), written("why", when={"answer.uses": "yes"}))))
    visitor.option("uses", "yes").press("Space")
    visitor.box("why").fill("Habit")
    visitor.option("uses", "yes").press("ArrowDown")
    expect(visitor.box("why")).to_have_count(0)
    page.keyboard.press("ArrowUp")
    expect(visitor.box("why")).to_have_value("Habit")
    expect(visitor.option("uses", "yes")).to_be_focused()
    page.keyboard.press("ArrowDown")
    expect(visitor.box("why")).to_have_count(0)
    visitor.go_on()
    assert pick(exported("participants")[0], "uses", "why", "why.shown") == ["no", "", "0"]


def test_a_follow_up_that_arrives_during_a_click_does_not_take_the_click(enter, visitor):
    items = choice("uses"), written("why", when={"answer.uses": "yes"}), choice("again")
    page = enter(design(form("f", *items)))
    page.wait_for_load_state("networkidle")
    address = page.locator("[data-follow-ups]").get_attribute("data-follow-ups")
    held = []
    page.route(f"**{address}", lambda route: held.append(route))
    with page.expect_request(f"**{address}"):
        visitor.choose(uses="yes")
    visitor.option("again", "yes").hover()
    page.mouse.down()
    with page.expect_request_finished():
        for route in held:
            route.continue_()
    # Time enough for the follow-up to be put in, if nothing held it back.
    page.wait_for_timeout(500)
    page.mouse.up()
    expect(visitor.option("again", "yes")).to_be_checked()
    expect(visitor.box("why")).to_be_visible()


def test_a_follow_up_comes_among_a_trials_questions(enter, visitor, exported):
    items = [choice("odd"), written("what", when={"answer.odd": "yes"})]
    questions = {"id": "after", "title": "After", "items": items}
    page = enter(
        design(tasks(), tasks=["alarm"], execution_questions=questions, settings={"step_seconds": 0})
    )
    visitor.answer_all(1)
    visitor.accept_steps()
    visitor.choose(odd="yes")
    visitor.box("what").fill("The time")
    inspect(page, "trial-follow-up")
    visitor.go_on()
    assert pick(exported("trials")[0], "what", "what.shown") == ["The time", "1"]


def test_without_scripts_continue_brings_the_follow_up(installation, url, new_page, exported):
    visitor = Visitor(new_page(java_script_enabled=False))
    page = visitor.consent(f"{url}/s/{launch(installation, survey())}").page
    fill_in(page, ANSWERS | {"uses": "Yes"})
    visitor.go_on()
    expect(page.get_by_role("alert")).to_have_count(0)
    tick_box(page, "写作").check()
    visitor.go_on()
    expect(page.get_by_label("Why 写作?")).to_be_visible()
    visitor.go_on()
    assert pick(exported("participants")[0], "tools.写作", "why", "why.shown", "sure") == ["1", "", "1", "0"]


def test_a_page_cannot_be_left_before_its_least_time(enter, visitor):
    page = enter(design(text("Read", min_seconds=3600), text("Never")))
    visitor.go_on()
    assert visitor.heading == "Read" and "take a little longer" in page.get_by_role("status").inner_text()
    inspect(page, "least-time")


def test_a_page_that_is_reloaded_after_its_most_time_sends_what_was_answered(
    enter, visitor, exported, monkeypatch
):
    items = choice("uses"), written("why", when={"answer.uses": "yes"}), written("more")
    page = enter(design(form("f", *items, max_seconds=600), text("After")))
    visitor.choose(uses="yes")
    visitor.box("why").fill("Habit")
    monkeypatch.setattr("app.usecases.participation.take_part.now", lambda: now() + timedelta(hours=1))
    page.reload()
    expect(page.get_by_role("heading", level=1)).to_have_text("After", timeout=20_000)
    assert pick(exported("participants")[0], "why", "more", "f.timed_out") == ["Habit", "", "1"]


def test_a_text_moves_on_by_itself_at_its_most_time(enter):
    page = enter(design(text("Look", max_seconds=1), text("After")))
    expect(page.get_by_role("heading", level=1)).to_have_text("After", timeout=20_000)


@pytest.fixture
def tool():
    """An outside tool on another host name, whose link leads to the return address. It notes its requests."""
    requests = []

    @Request.application
    def answer(request):
        requests.append((request.query_string.decode(), str(request.headers)))
        return Response(f'<a href="{request.args.get("return")}">Done</a>', mimetype="text/html")

    server = make_server("127.0.0.1", 0, answer)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield f"http://localhost:{server.server_port}/", requests
    server.shutdown()
    server.server_close()


def test_people_go_to_an_outside_tool_and_come_back(enter, visitor, tool, exported):
    address, requests = tool
    page = enter(design(outside(address, code="K7", text="It takes **two minutes**."), text("After")))
    inspect(page, "outside")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Open the other website").click()
    other = Visitor(opened.value)
    other.page.get_by_role("link", name="Done").click()
    other.page.wait_for_url(page.url)
    other.press("finish_outside", code="k8")
    assert other.page.url == page.url and "That is not the code" in other.page.content()
    other.press("finish_outside", code="k7")
    visitor.go_on()
    assert (other.heading, visitor.heading) == ("After", "After")
    assert parse_qs(requests[0][0])["participant"] == ["p0001"]
    assert page.url.rpartition("/")[2] not in str(requests)
    assert pick(exported("participants")[0], "tool.opened", "tool.returned", "tool.code") == ["1", "1", "k7"]


class Researcher(Browsing):
    def settle(self):
        """A rule's form has words that a participant's page may not."""
        self.page.locator("body:not(:has([aria-busy]))").wait_for()


def test_a_researcher_builds_a_matrix_with_a_scale_and_a_follow_up(installation, admin, url, new_page):
    create_study(installation, design(text("Hello")), "test")
    researcher = Researcher(new_page()).log_in(url)
    page = researcher.page
    page.goto(f"{url}/admin/studies/test/design/new-questionnaire")

    def enter(**fields):
        for name, value in fields.items():
            control = page.locator(f'[name="f.{name}"]:not([type=hidden])')
            if name.endswith(("kind", "key", "points")):
                control.select_option(value)
                researcher.settle()
            else:
                control.fill(value)

    enter(title="Views")
    page.get_by_text("Write a single item").click()
    matrix = {"kind": "matrix", "id": "felt", "text": "Agree?", "rows": "Calm\nTense"}
    matrix |= {"points": "own", "labels": "No\nYes"}
    enter(**{f"items.0.{name}": value for name, value in matrix.items()})
    researcher.click("Add item")
    boxes = {"kind": "checkboxes", "id": "why", "text": "Why?", "options": "Work\nNoise {value: loud}"}
    enter(**{f"items.1.{name}": value for name, value in boxes.items()})
    page.get_by_label("Add “Other”").check()
    researcher.settle()
    page.get_by_text("More: optional, a check, or only for some").last.click()
    page.get_by_role("button", name="Add “only if” rule").last.click()
    researcher.settle()
    enter(**{"items.1.when.0.key": "answer.felt.tense"})
    page.get_by_role("group", name="Values").get_by_label("Yes").check()
    researcher.click("Add scale")
    enter(**{"scales.0.id": "calm"})
    page.get_by_role("group", name="Its items").get_by_label("Calm").check()
    researcher.settle()
    inspect(page, "builder-items")
    researcher.click("Save")
    [views] = draft_of(installation, "test").questionnaires
    assert (views.items[1].values, views.items[1].other) == (("Work", "loud"), True)
    assert views.items[1].when == {"answer.felt.tense": "2"}
    assert views.scales[0].items == ("felt.calm",)
