"""The sections of the study builder, through their HTML forms."""

import itertools

import pytest
from hypothesis import given, settings

from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from app.usecases.operations.accounts import audit_entries
from app.web.admin.builder.sections import SECTIONS
from tests.support.admin import Admin
from tests.support.builder_pages import every_form, is_for_pasting, saving_button
from tests.support.model_server import Reply, says
from tests.support.pages import keep_only_pages
from tests.support.person import Person
from tests.support.random_studies import studies
from tests.support.studies import preset

pytestmark = pytest.mark.slow

SLUGS = (f"random-{number}" for number in itertools.count())


def save_every_form(installation, admin, study):
    """The forms are found by their links. Those that must be among them are listed too."""
    slug, saved = next(SLUGS), set()
    create_study(installation, study, slug)
    start = draft_of(installation, slug).model_dump_json()
    # There are hundreds of phrases, whose forms are all alike.
    for form in every_form(admin, slug, is_skipped=lambda form: form.startswith(("language/", "language?"))):
        is_empty_box = is_for_pasting(admin) and not admin.fields["text"]
        admin.press(saving_button(admin), expect=(200, 422) if is_empty_box else 200)
        assert draft_of(installation, slug).model_dump_json() == start, form
        saved.add(form)
    assert saved >= {
        *SECTIONS,
        *(f"page/{placed.number}" for placed in study.outline),
        *(f"task/{task.id}" for task in study.all_tasks),
        *(f"questionnaire/{one.id}" for one in study.all_questionnaires if one.items),
        *(f"stimuli/question/{stimulus.id}" for stimulus in study.stimuli),
        *("file", "media", "language"),
    }


def keep_only_rows(admin, path, *keys):
    for key in admin.fields[path].split():
        if key not in keys:
            admin.press(f"remove:{path}:{key}")


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize("name", ["blank", "plan-then-execute", "replication", "hedged-advice"])
def test_saving_a_presets_forms_untouched_changes_nothing(installation, admin, name):
    save_every_form(installation, admin, preset(name))
    assert [entry.what for entry in audit_entries(installation)] == ["Created the study"]


@pytest.mark.only_on("sqlite")
@settings(max_examples=5)
@given(studies())
def test_any_study_goes_through_the_forms_without_loss(installation, admin, study):
    save_every_form(installation, admin, study)


def test_an_invalid_form_marks_each_field_and_keeps_the_rest(admin, draft):
    typed = {
        "temperature": "9",
        "plan_prompt": "Plan $everything",
        "model": "my-model",
        "base_url": "ftp://x",
    }
    admin.visit("design/assistant").edit("refresh", {"assistant": "llm"}).save(typed, 422)
    assert "3 fields need" in admin.alert
    assert {name: admin.fields[f"f.{name}"] for name in typed} == typed
    assert "2" in admin.error_at("f.temperature")
    assert "$everything" in admin.error_at("f.plan_prompt")
    assert draft() == preset()


def test_a_fault_deep_in_a_list_is_marked_on_its_field(admin, draft):
    admin.visit("design/page/2").save({"sections.2.text": " ", "min_seconds": "many"}, 422)
    assert admin.error_at("f.sections.2.text") == "This is needed"
    assert admin.error_at("f.min_seconds")
    assert "2 fields need" in admin.alert
    assert draft() == preset()


@pytest.mark.parametrize(
    ("field", "text", "reason"),
    [
        ("factors.0.levels.1.key", "AP", "given twice"),
        ("factors.0.levels.1.key", "U/P", "letters, digits"),
        ("factors.0.levels.1.value.0.planning", "both", "automatic"),
        ("factors.1.name", "Execution!", "lower-case"),
    ],
)
def test_a_faulty_factor_is_explained_at_its_field(admin, draft, field, text, reason):
    admin.visit("design/factors").save({field: text}, 422)
    assert reason in admin.error_at(f"f.{field}")


@pytest.mark.parametrize(
    ("name", "reason"), [("planning", "same name"), ("model", "two columns named model")]
)
def test_a_factors_name_that_is_taken_is_marked_on_its_field(admin, draft, name, reason):
    admin.visit("design/factors").save({"factors.1.name": name}, 422)
    assert reason in admin.error_at("f.factors.1.name")


def test_rows_are_added_moved_and_removed_without_losing_what_was_typed(admin, draft):
    admin.visit("design/tasks").edit("add:f.tasks", {"task_order": "fixed"})
    admin.edit("up:f.tasks:6", {"tasks.6.id": "currency"})
    admin.press("remove:f.tasks:0").press("down:f.tasks:1").save()
    task_ids = [task.id for task in draft().tasks]
    assert task_ids == ["repair", "credit-card", "alarm", "flight", "currency", "trip"]
    assert draft().task_order == "fixed"


def test_targets_and_omissions_follow_the_cells(admin, draft):
    admin.visit("design/cells").save({"target": "10", "targets.UP-UE": "20", "left_out": ["AP-AE"]})
    targets = {cell: draft().target_for(cell) for cell in draft().cells}
    assert targets == {"AP-UE": 10, "UP-AE": 10, "UP-UE": 20}
    admin.visit("design/factors").save({"factors.0.levels.0.key": "auto"})
    assert draft().targets == {"UP-UE": 20}
    assert draft().left_out == ("auto-AE",)


def test_two_editors_of_one_section_are_told_and_of_two_sections_both_save(app, admin, draft):
    in_same_section = Admin(app).visit("design/consent")
    in_other_section = Admin(app).visit("design/oversight")
    admin.visit("design/consent").save({"title": "First"})
    in_other_section.save({"show_world": "true"})
    assert draft().settings.show_world

    in_same_section.save({"consent": "Second"}, 409)
    assert "Someone else changed this" in in_same_section.alert
    assert "<del>First</del>" in in_same_section.page
    assert in_same_section.fields["f.consent"] == "Second"
    assert draft().title == "First"

    in_same_section.save({"title": "First"})
    assert (draft().title, draft().consent) == ("First", "Second")


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ({"reference.1.arguments.amount": "999999999"}, "The service refuses this call"),
        ({"reference": ""}, "Do the task once"),
        (
            {"world.accounts.0.password": ""},
            "Accounts, row 1 \N{SINGLE RIGHT-POINTING ANGLE QUOTATION MARK} Password",
        ),
        ({"world.dollar_value.0._value": "much"}, "should be a number"),
        ({"plan": "Just do it"}, "no numbered or bulleted steps"),
        ({"actions": ["log_in", "buy_currency"]}, "not among the task"),
        ({"script.patterns": "(unclosed"}, "Not a regular expression"),
    ],
)
def test_a_task_that_cannot_be_used_is_not_saved(admin, draft, typed, reason):
    assert reason in admin.visit("design/task/currency").save(typed, 422).reads
    assert "another look" in admin.alert
    assert draft() == preset()


def test_a_cloned_task_with_a_new_rule_runs(installation, client, admin, draft):
    admin.visit("design/tasks").press("new-task", source="balance").press("add:f.script.rules")
    admin.edit("refresh", {"script.rules.2.keywords": "peek\nglance", "script.rules.2.action": "get_balance"})
    admin.save({"id": "peek", "plan": "1. Log in\n2. Glance", "script.rules.2.arguments.account": "24680"})
    keep_only_rows(admin.visit("design/tasks"), "f.tasks", "6")
    admin.save()
    keep_only_pages(admin, "5").visit("launch").press("open")
    assert Person.consenting(installation, client, "test").run().acc_s == 1


def test_drafting_a_plan_needs_a_model(admin, draft):
    assert "No model" in admin.visit("design/task/alarm").press("draft", expect=422).alert


def test_the_model_drafts_plans_and_the_chosen_one_needs_a_rating(installation, admin, draft, model):
    installation.config.openai_base_url = model.url
    installation.config.planlab_model = "small"
    plan = "1. Set it\n2. Cancel it"
    model.queue(says(plan), says("Sorry."), Reply({}, 500))
    admin.visit("design/task/alarm").edit("draft", {"request": "Wake me early"})
    assert [button for button in admin.buttons if button.startswith("pick:")] == ["pick:0"]
    assert all("Wake me early" in prompt for prompt in model.prompts)

    admin.press("pick:0").save(expect=422)
    assert admin.error_at("f.plan_quality") == "This is needed"
    admin.save({"plan_quality": "4"})
    assert (draft().task["alarm"].plan, draft().task["alarm"].plan_quality) == (plan, 4)
    assert "small 3 1" in admin.visit("").reads


def test_a_new_questionnaire_with_a_reversed_scale_reaches_the_export(
    installation, client, admin, draft, exported
):
    admin.visit("design/new-questionnaire").edit("add:f.items", {"id": "mood", "title": "Mood"})
    admin.edit("refresh", {"items.0.id": "joy", "items.0.kind": "slider", "items.0.text": "Joy?"})
    admin.edit("refresh", {"items.0.min": "-2", "items.0.max": "2", "items.0.labels": "Low\r\nHigh"})
    age = {"items.1.id": "age", "items.1.kind": "number", "items.1.text": "Age?", "items.1.required": ""}
    admin.edit("add:f.scales", age)
    admin.edit("refresh", {"scales.0.id": "gloom", "scales.0.items": ["joy"]})
    admin.save({"scales.0.reversed": ["joy"]})
    keep_only_pages(admin, "5", "9").press("up:2:1").visit("launch").press("open")

    Person.consenting(installation, client, "test").answer(joy="1", age="")
    assert [(row["joy"], row["age"], row["gloom"]) for row in exported("participants")] == [("1", "", "-1")]
