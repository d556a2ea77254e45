"""What newcomers do in the builder: a second tab, words for a number, a trust question of their own."""

import re

import pytest

from app.domain.measures import trust
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from tests.support.admin import Admin
from tests.support.designs import FRAMING, choice, design, form, text
from tests.support.person import Person
from tests.support.studies import changed, launch, preset

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]

LIKERT = {"id": "sure", "kind": "likert", "text": "Sure?", "labels": ["Never", "Seldom", "Often"]}


@pytest.fixture
def start(installation):
    def start(study):
        create_study(installation, study, "test")
        return lambda: draft_of(installation, "test")

    return start


def test_a_form_is_not_saved_over_factors_that_have_moved(app, admin, start):
    factors = [FRAMING, {"name": "pace", "levels": ["slow", "fast"]}]
    hypothesis = {"id": "H1", "outcome": "sure", "factor": "framing", "contrast": ["tool", "partner"]}
    draft = start(design(form("asked", LIKERT), factors=factors, hypotheses=[hypothesis]))
    other_tab = Admin(app).visit("design/factors")
    admin.visit("design/factors").press("down:f.factors:0").save()
    moved = draft()

    for _ in range(2):
        other_tab.save({"factors.0.title": "Role"}, 409)
        assert "moved or renamed" in other_tab.alert
    assert other_tab.fields["f.factors.0.title"] == "Role"
    assert "Open the form as it is now" in other_tab.reads
    assert draft() == moved


def test_a_form_is_not_saved_over_items_that_have_moved(app, admin, start):
    draft = start(
        design(form("asked", choice("one"), choice("two")), text("Why", when={"answer.one": "yes"}))
    )
    other_tab = Admin(app).visit("design/questionnaire/asked")
    admin.visit("design/questionnaire/asked").press("down:f.items:0").save()
    other_tab.save({"title": "Other"}, 409).save(expect=409)
    assert list(draft().pages[1].when) == ["answer.one"]


def test_other_words_in_the_same_rows_can_be_overwritten(app, admin, start):
    draft = start(design(form("asked", LIKERT)))
    other_tab = Admin(app).visit("design/questionnaire/asked")
    admin.visit("design/questionnaire/asked").save({"items.0.text": "First"})
    other_tab.save({"items.0.text": "Second"}, 409).save()
    assert draft().questionnaires[0].items[0].text == "Second"


@pytest.mark.parametrize(
    ("item", "typed", "stored"),
    [
        (LIKERT, "seldom", "2"),
        (LIKERT, "Never | 3", "1 | 3"),
        (LIKERT, "1|2", "1|2"),
        (choice("a"), "No", "no"),
    ],
)
def test_a_right_answer_can_be_typed_in_words(admin, start, item, typed, stored):
    draft = start(design(form("asked", item)))
    admin.visit("design/questionnaire/asked").edit("refresh", {"items.0.check": "attention"})
    admin.save({"items.0.correct": typed})
    assert draft().questionnaires[0].items[0].correct == stored


@pytest.mark.parametrize(("options", "trusting"), [("No\nYes", "Yes"), ("It did\nIt failed", "It did")])
def test_an_item_is_made_a_trust_item_without_its_short_name(admin, start, options, trusting):
    asked = {"id": "execution", "title": "So?", "items": [choice("right")]}
    draft = start(changed(preset("blank"), execution_questions=asked))
    admin.visit("design/questionnaire/execution")
    admin.save({"items.0.trust_in": "trust_e", "items.0.options": "Yes\nNo\nPerhaps"}, 422)
    assert "give two" in admin.error_at("f.items.0.options")

    admin.save({"items.0.options": options})
    assert trust.is_yes_no(draft(), "trust_e")
    assert {one.value: one.label for one in draft().execution_questions.items[0].options}["1"] == trusting
    assert "counts as trust in the result" in admin.visit("design/questionnaire/execution").reads


def test_effects_and_places_have_the_headings_of_the_worlds_tables(admin, start):
    start(preset("blank"))
    admin.visit("design/new-task").edit("refresh", {"title": "Reply", "request": "Reply.", "service": "mail"})
    admin.edit("refresh", {"next.action": "reply_to_message"})
    admin.edit("run", {"next.arguments.message": "M2", "next.arguments.body": "Fine."})
    assert re.search("Sent messages: a row is added, with Kind “reply”, .* Text “Fine.”", admin.reads)

    admin.press("add:f.errors").edit("refresh", {"errors.0.kind": "injection"})
    assert "Messages, M1, Text" in admin.reads


def test_each_link_to_a_pages_settings_names_its_page(admin, start):
    start(preset("blank"))
    names = re.findall(r'aria-label="(Page settings[^"]*)"', admin.visit("design").page)
    assert names == ["Page settings of page 2", "Page settings of page 3"]


def test_launch_says_when_an_attention_check_excludes_nobody(admin, start):
    start(design(form("asked", LIKERT | {"check": "attention", "correct": "2"})))
    assert "stays in the analysis" in admin.visit("launch").reads
    admin.visit("design/rules").save({"exclusions.max_failed_attention_checks": "0"})
    assert "stays in the analysis" not in admin.visit("launch").reads


def test_the_history_calls_something_new_added(admin, start):
    start(preset("blank"))
    admin.visit("design/new-questionnaire").save({"title": "Views", "pasted.lines": "I like it."})
    assert "Undo: Added a new questionnaire" in admin.reads


def test_a_task_without_questions_announces_none(installation, client):
    person = Person.consenting(installation, client, launch(installation, preset("blank"), "plain"))
    person.until("plan_questions")
    assert "Carry out the plan" in person.reads
    assert "About the plan" not in person.reads
    assert "Skip to the questions" not in person.reads


def test_the_replay_says_when_no_action_was_run(installation, client, admin):
    person = Person.consenting(installation, client, launch(installation, preset("blank"), "plain"))
    person.until("plan_questions").go_on()
    while person.here.state.trial:
        if "skip" in person.screen.buttons:
            person.press("skip")
        else:
            person.go_on()
    assert "No action was run." in admin.visit("/admin/studies/plain/participants/p0001/trials/1").reads
