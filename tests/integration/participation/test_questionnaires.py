"""What the export, bots and the admin's pages make of items, page times and outside tools."""

from datetime import timedelta
from urllib.parse import parse_qs, urlsplit

import httpx2
import pytest

from app.bots.bot import Bot
from app.domain.base import Refused
from app.storage.tables import now
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from app.usecases.operations.verify import verify_study
from app.usecases.participation.admission import bot_pass
from tests.support.designs import STYLE, block, choice, design, form, tasks, text, written
from tests.support.person import Person, pick
from tests.support.pseudo import Checker
from tests.support.studies import launch
from tests.support.surveys import ANSWERS, outside, survey, survey_page

pytestmark = pytest.mark.only_on("sqlite")
AFTER_YES = {"answer.uses": "yes"}


@pytest.fixture
def join(installation, app):
    return lambda: Person.consenting(installation, app.test_client(), "test")


def test_an_item_that_was_not_shown_is_told_from_one_left_empty(installation, join, exported):
    own_rule = form("b", written("why", when=AFTER_YES, required=False))
    pages_rule = form("c", written("how", required=False), when=AFTER_YES)
    launch(installation, design(form("a", choice("uses")), own_rule, pages_rule))
    join().answer(uses="no")
    asked = join()
    asked.answer(uses="yes")
    asked.answer(why="")
    asked.answer(how="")
    join()
    rows = exported("participants")
    assert [pick(row, "why.shown", "how.shown") for row in rows] == [["0", "0"], ["1", "1"], ["", ""]]
    assert "uses.shown" not in rows[0]


@pytest.mark.slow
def test_a_question_of_one_task_is_marked_as_not_shown_in_the_others(installation, join, exported):
    questions = {"id": "after", "title": "After", "items": [written("first", position=1)]}
    launch(installation, design(tasks(), tasks=["alarm", "currency"], execution_questions=questions))
    join().finish()
    assert [pick(row, "first", "first.shown") for row in exported("trials")] == [["Fine", "1"], ["", "0"]]


def test_a_follow_up_brings_the_page_back_without_an_error(installation, join):
    launch(installation, design(form("f", choice("uses"), written("why", when=AFTER_YES, required=False))))
    person = join()
    person.press("answer", expect=200, uses="yes")
    assert "Your why?" in person.reads and 'role="alert" tabindex' not in person.page
    person.press("answer", uses="yes")
    assert person.screen.ending == "completed"


@pytest.mark.parametrize(
    "words",
    [
        "1. Why?",
        "Is 2 * 3 * 4 = 2*3*4?",
        "I feel ___, since ___.",
        "# of <b> a_b_c",
        "Kolleg*innen (*) und Freund*innen (*)",
    ],
)
def test_text_that_only_looks_like_markdown_reads_as_it_is_written(installation, join, words):
    launch(installation, design(form("f", written("why", text=words))))
    assert words in join().reads


@pytest.mark.slow
def test_a_note_keeps_its_stars_as_a_question_does(installation, join):
    note = {"id": "note", "kind": "note", "text": "Kolleg*innen und *alle* Freund*innen"}
    launch(installation, design(form("f", note)))
    assert "Kolleg*innen und <em>alle</em> Freund*innen" in join().page


@pytest.mark.slow
def test_a_cookie_that_has_outlasted_its_participant_counts_as_none(installation, app):
    launch(installation, design(outside()))
    client = app.test_client()
    without = client.get("/s/test/back").text
    client.set_cookie("planlab-outside", "gone", path="/s/test/back")
    assert client.get("/s/test/back").text == without


@pytest.mark.slow
def test_the_wording_of_rows_is_downloaded_and_taken_back(installation, admin):
    create_study(installation, survey(), "test")
    before = draft_of(installation, "test").questionnaires[0]
    file = admin.client.get("/admin/studies/test/design/questionnaire/habits/wording.csv").text
    admin.visit("design/questionnaire/habits/wording")
    assert "Each row of a matrix" in admin.reads
    admin.press("save", file=file.replace("boring | exciting", "öde | spannend").encode(), published="true")
    after = draft_of(installation, "test").questionnaires[0]
    assert after.wording == "published"
    assert [new.rows[0].right for new, old in zip(after.items, before.items, strict=True) if new != old] == [
        "spannend"
    ]


def test_a_text_is_gone_once_its_time_is_up(installation, join, exported, monkeypatch):
    launch(installation, design(text("Look", "Seven red apples", max_seconds=600), text("After")))
    person = join()
    assert "Seven red apples" in person.reads and 'http-equiv="refresh"' in person.page
    monkeypatch.setattr("app.usecases.participation.take_part.now", lambda: now() + timedelta(hours=1))
    person.look()
    assert "Seven red apples" not in person.page
    person.press("next")
    assert [row["timed_out"] for row in exported("pages")] == ["1", "0"]


def test_an_outside_tool_gets_the_pseudonym_and_no_key(installation, app, join, exported):
    address = "https://tool.example/f?name=${answer.name}#top"
    launch(
        installation, design(form("f", written("name")), outside(address, ask_for_code=True), text("After"))
    )
    person = join()
    person.answer(name="Jo & #1/é")
    person.press("finish_outside", expect=200, code="guessed")
    sent = urlsplit(person.client.get(f"{person.address}/outside/1/open").location)
    back = "http://localhost/s/test/back"
    assert parse_qs(sent.query) == {"name": ["Jo & #1/é"], "participant": ["p0001"], "return": [back]}
    assert sent.fragment == "top"
    without_cookie = app.test_client().get(back)
    assert without_cookie.status_code == 200 and person.address not in without_cookie.text
    assert person.client.get(f"{back}?code=R_42").location == person.address
    assert person.client.get(back).status_code == 200
    [row] = exported("participants")
    assert pick(row, "tool.returned", "tool.code", "last_page") == ["1", "R_42", "After"]


@pytest.mark.parametrize(
    "address",
    [
        "tool.example",
        "javascript:alert(1)",
        "https://${answer.name}.example/",
        "https://a.example/${pid}",
        "https://tool..example/",
        "https://tool.example:99999/",
        "https://[1]/",
    ],
)
def test_an_address_that_cannot_be_followed_is_refused(address):
    with pytest.raises(Refused, match=r"line \d+.*address"):
        design(form("f", written("name")), outside(address))


@pytest.mark.slow
def test_bots_take_every_kind_in_blocks_without_waiting_or_meeting_english(installation, app, exported):
    page = survey_page(min_seconds=3600, max_seconds=7200)
    page["questionnaire"]["shuffle"] = True
    for item in page["questionnaire"]["items"]:
        item |= {"shuffle": True} if item.keys() & {"options", "rows"} else {}
    passed_over = [form(name, written(name), when={"answer.name": "nobody"}) for name in "abcdeghi"]
    pages = [text("Read", min_seconds=3600), block(page, outside(code="K7")), form("f", written("name"))]
    study = design(*pages, *passed_over, factors=[STYLE], language="en-XA")
    slug, checker, english = launch(installation, study), Checker(study), set()
    checker.set_aside(["Typed by a bot"])

    def check(response):
        if not response.is_redirect:
            english.update(checker.untranslated(response.read().decode()))

    transport, hooks = httpx2.WSGITransport(app), {"response": [check]}
    with httpx2.Client(base_url="http://localhost", transport=transport, event_hooks=hooks) as client:
        bots = [Bot(client, slug, bot_pass(installation, slug), study, 1, number) for number in range(20)]
        endings = [bot.run() for bot in bots]
    assert endings == ["dropped_out" if bot.persona == "dropout" else "completed" for bot in bots]
    assert not english
    rows = [row for row in exported("blocks", bots=True) if row["uses"]]
    assert {(row["uses"], row["tools.shown"]) for row in rows} == {("Yes", "1"), ("No", "0")}
    assert len({row["felt.order"] for row in rows}) > 3 and all(row["trust"] for row in rows)
    assert not verify_study(installation, slug).faults


def test_the_admin_reads_each_answer_with_its_meaning(installation, admin, join):
    launch(installation, survey())
    join().press("answer", **ANSWERS)
    admin.visit("participants/p0001")
    for line in (
        "What for? not shown",
        "without asking me first] 3 (Somewhat disagree)",
        "hours? left empty",
    ):
        assert line in admin.reads


@pytest.mark.slow
def test_every_kind_goes_through_the_builder_unchanged(installation, admin):
    odd = ["a {b}", {"value": "x, {y}: #z", "label": "Why ${answer.uses}", "anchored": True}, "null"]
    page = survey_page()
    page["questionnaire"]["items"] += [
        {
            "id": "odd",
            "kind": "checkboxes",
            "text": "Odd?",
            "options": odd,
            "none": "Nichts",
            "shuffle": True,
        },
        {"id": "ends", "kind": "bipolar", "text": "Ends?", "rows": [{"left": "a | b", "right": "c"}]},
    ]
    create_study(installation, design(page), "test")
    before = draft_of(installation, "test").questionnaires[0]
    admin.visit("design/questionnaire/habits")
    admin.save({"title": "Renamed"})
    after = draft_of(installation, "test").questionnaires[0]
    assert after.title == "Renamed" and after.scales == before.scales
    assert [item.but(when={}) for item in after.items] == [item.but(when={}) for item in before.items]


@pytest.mark.slow
def test_a_trial_without_a_plan_has_not_shown_the_questions_about_one(installation, join, exported):
    questions = {"id": "before", "title": "Before", "items": [written("first", position=1)]}
    settings = {"mode": "sequential"}
    launch(installation, design(tasks(), tasks=["alarm"], plan_questions=questions, settings=settings))
    join().finish()
    assert pick(exported("trials")[0], "first", "first.shown") == ["", "0"]


@pytest.mark.slow
def test_too_many_ticks_are_told_once(installation, join):
    boxes = {"id": "tools", "kind": "checkboxes", "text": "Which?", "options": ["a", "b"], "max": 1}
    launch(installation, design(form("f", boxes)))
    person = join()
    person.press("answer", expect=422, **{"tools.a": "1", "tools.b": "1"})
    assert person.reads.count("Tick at most one box.") == 1


def test_a_row_that_is_reversed_without_its_item_is_refused_with_the_right_name():
    page = form("f", {"id": "felt", "kind": "matrix", "text": "So?", "rows": ["wary"], "labels": ["a", "b"]})
    page["questionnaire"]["scales"] = [{"id": "trust", "items": ["felt"], "reversed": ["wary"]}]
    with pytest.raises(Refused, match=r"scales\[1\].reversed: .*\(felt.wary\)"):
        design(page)
