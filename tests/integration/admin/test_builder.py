"""The study builder, through its HTML forms."""

import itertools

import pytest
from hypothesis import given, settings

from app.usecases.authoring.documents import read_document, to_yaml
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from app.usecases.authoring.study_files import load_study, study_from
from app.usecases.operations.accounts import change_log
from app.web.admin.builder.sections import SECTIONS
from tests.support.admin import Admin
from tests.support.model_server import Reply, says
from tests.support.person import Person
from tests.support.random_studies import studies
from tests.support.studies import WORLDS, preset, task

pytestmark = pytest.mark.slow

SLUGS = (f"random-{number}" for number in itertools.count())


@pytest.fixture
def draft(installation):
    create_study(installation, preset(), "test")
    return lambda: draft_of(installation, "test")


@settings(max_examples=25)
@given(studies())
def test_a_study_goes_to_yaml_and_back(study):
    back = study_from(read_document("study.yaml", to_yaml(study).encode()), WORLDS, None)
    assert back.model_dump_json() == study.model_dump_json()


def save_every_form(installation, admin, study, tasks):
    create_study(installation, study, slug := next(SLUGS))
    parts = [
        *(f"task/{each.id}" for each in tasks),
        *(f"questionnaire/{each.id}" for each in study.all_questionnaires),
    ]
    for part in (*SECTIONS, *parts, "file"):
        assert "Saved to the draft" in admin.visit(f"/admin/studies/{slug}/design/{part}").save().reads
        assert draft_of(installation, slug) == study, part


@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize("name", ["plan-then-execute", "replication"])
def test_saving_a_presets_forms_untouched_changes_nothing(installation, admin, name):
    study = load_study(name, WORLDS)
    save_every_form(installation, admin, study, study.all_tasks if name == "replication" else [])
    assert [row.what for row in change_log(installation)] == ["Created the study"]


@pytest.mark.only_on("sqlite")
@settings(max_examples=8)
@given(studies())
def test_any_study_goes_through_the_forms_without_loss(installation, admin, study):
    save_every_form(installation, admin, study, study.tasks[:1])


def test_a_study_starts_from_a_clone_or_an_upload(installation, admin, draft):
    admin.visit("/admin/new").send(slug="copy", source="clone:test")
    file = admin.client.get("/admin/studies/copy/design/study.yaml").data
    admin.visit("/admin/new").send(
        slug="sent", file=file.replace(b"task_order: latin", b"task_order: round"), expect=422
    )
    assert (
        "task_order" in admin.error_at("file")
        and "line" in admin.error_at("file")
        and admin.fields["slug"] == "sent"
    )
    assert draft_of(installation, admin.send(file=file).address.split("/")[3]) == draft()


def test_an_upload_cannot_name_a_file_on_the_server(admin, tmp_path):
    (tmp_path / "own.yaml").write_text(to_yaml(task("alarm")))
    file = f"based_on: plan-then-execute\ntasks: [{tmp_path / 'own.yaml'}]".encode()
    assert "no built-in task" in admin.visit("/admin/new").send(slug="a", file=file, expect=422).error_at(
        "file"
    )


def test_an_invalid_form_marks_each_field_and_keeps_the_rest(admin, draft):
    typed = {
        "temperature": "9",
        "plan_prompt": "Plan $everything",
        "model": "my-model",
        "base_url": "ftp://x",
    }
    admin.visit("design/assistant").save(typed, 422)
    assert "3 fields need" in admin.reads and all(
        admin.fields[f"f.{name}"] == text for name, text in typed.items()
    )
    assert "2" in admin.error_at("f.temperature") and "$everything" in admin.error_at("f.plan_prompt")
    admin.visit("design/pages").save({"pages.1.sections.2.text": " ", "pages.3.tries": "many"}, 422)
    assert admin.error_at("f.pages.1.sections.2.text") == "This is needed" and admin.error_at(
        "f.pages.3.tries"
    )
    assert "2 fields need" in admin.reads and draft() == preset()


@pytest.mark.parametrize(
    ("typed", "field", "reason"),
    [
        ({"factors.0.levels.1.key": "AP"}, "factors.0.levels.1.key", "given twice"),
        ({"factors.0.levels.1.key": "U-P"}, "factors.0.levels.1.key", "letters, digits"),
        ({"factors.0.levels.1.value.0.planning": "both"}, "factors.0.levels.1.value.0.planning", "automatic"),
        ({"factors.1.name": "Execution!"}, "factors.1.name", "lower-case"),
        ({"factors.1.name": "planning"}, None, "same name"),
        ({"factors.1.name": "model"}, None, "two columns named model"),
    ],
)
def test_a_faulty_factor_is_explained(admin, draft, typed, field, reason):
    admin.visit("design/factors").save(typed, 422)
    assert reason in (admin.error_at(f"f.{field}") if field else admin.reads)


def test_rows_are_added_moved_and_removed_without_losing_what_was_typed(admin, draft):
    admin.visit("design/tasks").send({"f.task_order": "fixed"}, do="add:f.tasks")
    admin.send({"f.tasks.6.id": "currency"}, do="up:f.tasks:6").send(do="remove:f.tasks:0").send(
        do="down:f.tasks:1"
    ).save()
    assert [each.id for each in draft().tasks] == [
        "repair",
        "credit-card",
        "alarm",
        "flight",
        "currency",
        "trip",
    ]
    assert draft().task_order == "fixed"


def test_targets_and_omissions_follow_the_cells(admin, draft):
    admin.visit("design/cells").save({"target": "10", "targets.UP-UE": "20", "left_out": ["AP-AE"]})
    assert {cell: draft().target_for(cell) for cell in draft().cells} == {
        "AP-UE": 10,
        "UP-AE": 10,
        "UP-UE": 20,
    }
    admin.visit("design/factors").save({"factors.0.levels.0.key": "auto"})
    assert (draft().targets, draft().left_out) == ({"UP-UE": 20}, ())


def test_two_editors_of_one_section_are_told_and_of_two_sections_both_save(app, admin, draft):
    other, third = Admin(app).visit("design"), Admin(app).visit("design/oversight")
    admin.visit("design").save({"title": "First"})
    third.save({"show_world": "true"})
    other.save({"consent": "Second"}, 409)
    assert "Someone else changed this" in other.reads and "<del>First</del>" in other.page
    assert (draft().title, other.fields["f.consent"], draft().settings.show_world) == (
        "First",
        "Second",
        True,
    )
    other.save({"title": "First"})
    assert (draft().title, draft().consent) == ("First", "Second")


def test_the_yaml_box_cannot_overwrite_unseen(app, admin, draft):
    other = Admin(app).visit("design/file")
    admin.visit("design").save({"title": "First"})
    other.send(expect=409)
    assert (
        "line 1" in other.send(text="title: [", expect=422).error_at("text")
        and other.fields["text"] == "title: ["
    )
    assert draft().title == "First"


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ({"reference.1.arguments.amount": "999999999"}, "The service refuses this call"),
        ({"reference": "0"}, "Doing nothing would pass"),
        ({"world": "accounts: ["}, "not valid YAML"),
        ({"world": "acounts: {}"}, "One field needs"),
        ({"plan": "Just do it"}, "no numbered or bulleted steps"),
        ({"actions": ["log_in", "buy_currency"]}, "not among the task"),
        ({"script.patterns": "(unclosed"}, "Not a regular expression"),
    ],
)
def test_a_task_that_cannot_be_used_is_not_saved(admin, draft, typed, reason):
    assert reason in admin.visit("design/task/currency").save(typed, 422).reads
    assert "another look" in admin.reads and draft() == preset()


def test_a_cloned_task_with_a_new_rule_runs(installation, client, admin, draft):
    admin.visit("design/new-task?source=balance").send(do="add:f.script.rules")
    rule = {"script.rules.2.keywords": "peek\nglance", "script.rules.2.action": "get_balance"}
    admin.send({f"f.{name}": value for name, value in rule.items()}, do="refresh")
    admin.save({"id": "peek", "plan": "1. Log in\n2. Glance", "script.rules.2.arguments.account": "24680"})
    admin.visit("design/tasks").save({"tasks": "6"}).visit("design/pages").save({"pages": "4"})
    admin.visit("launch").send(to="open")
    assert Person.consenting(installation, client, "test").run().acc_s == 1


def test_a_task_is_downloaded_and_added_from_its_file(admin, draft):
    file = admin.client.get("/admin/studies/test/design/task/alarm/task.yaml").data
    assert "same id" in admin.visit("design/task-file").send(file=file, expect=422).error_at("file")
    admin.send(file=file.replace(b"id: alarm", b"id: again"))
    assert draft().tasks[-1] == task("alarm").but(id="again")


def test_the_model_drafts_plans_and_the_chosen_one_needs_a_rating(installation, admin, draft, model):
    assert "No model" in admin.visit("design/task/alarm").send(do="draft", expect=422).reads
    installation.config.openai_base_url, installation.config.planlab_model = model.url, "small"
    model.queue(says("1. Set it\n2. Cancel it"), says("Sorry."), Reply({}, 500))
    admin.send({"f.request": "Wake me early"}, do="draft")
    assert admin.page.count("Use this plan") == 1 and all("Wake me early" in each for each in model.prompts)
    admin.send(do="pick:1. Set it\r\n2. Cancel it").save(expect=422)
    assert admin.error_at("f.plan_quality") == "This is needed"
    admin.save({"plan_quality": "4"})
    assert (draft().task["alarm"].plan, draft().task["alarm"].plan_quality) == ("1. Set it\n2. Cancel it", 4)
    assert "small 3 1" in admin.visit("").reads


def test_a_new_questionnaire_with_a_reversed_scale_reaches_the_export(
    installation, client, admin, draft, exported
):
    admin.visit("design/new-questionnaire").send(do="add:f.items").send(do="add:f.scales")
    items = {
        "0": {
            "id": "joy",
            "kind": "slider",
            "text": "Joy?",
            "min": "-2",
            "max": "2",
            "labels": "Low\r\nHigh",
        },
        "1": {"id": "age", "kind": "number", "text": "Age?", "required": ""},
    }
    typed = {f"items.{key}.{name}": value for key, item in items.items() for name, value in item.items()}
    admin.save(
        typed
        | {
            "id": "mood",
            "title": "Mood",
            "scales.0.id": "gloom",
            "scales.0.items": ["joy"],
            "scales.0.reversed": ["joy"],
        }
    )
    admin.visit("design/pages").save({"pages": "8 4"}).visit("launch").send(to="open")
    Person.consenting(installation, client, "test").answer(joy="1", age="")
    assert [(row["joy"], row["age"], row["gloom"]) for row in exported("participants")] == [("1", "", "-1")]


@pytest.mark.parametrize(
    "text",
    [
        "A, or not\nB",
        "1. A, or not\r\n\r\n2. B\r\n",
        'id,text\nllm_expertise,"A, or not"\nassistant_expertise,B',
        "My wording;\n\nText;ID\nB;Assistant_Expertise\nA, or not;LLM_EXPERTISE\n;\n",
        "llm_expertise\tA, or not\nassistant_expertise\tB",
    ],
)
def test_wording_is_replaced_in_one_step_by_paste_or_file(admin, draft, text):
    admin.visit("design/questionnaire/expertise/wording").send(
        file=text.encode("utf-8-sig"), published="true"
    )
    new = draft().questionnaires[0]
    assert ([item.text for item in new.items], new.wording) == (["A, or not", "B"], "published")
    assert new.items[0].labels == preset().questionnaires[0].items[0].labels


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Only one", "there are 2 items"),
        ("id,text\nllm_expertise,A\nother,B", "Line 3: there is no item"),
        ("id,text\nllm_expertise,A, or not", "Put quotes around"),
        ("llm_expertise,A", "Missing: assistant_expertise"),
    ],
)
def test_wording_that_does_not_fit_is_refused_and_kept(admin, draft, text, cause):
    admin.visit("design/questionnaire/expertise/wording").send(text=text, published="true", expect=422)
    assert cause in admin.error_at("text") and draft() == preset()


def test_the_downloaded_wording_is_taken_back_as_it_is(admin, draft):
    file = admin.client.get("/admin/studies/test/design/questionnaire/comprehension/wording.csv").data
    admin.visit("design/questionnaire/comprehension/wording").send(
        file=file.replace(b"Exactly one", b"Just one")
    )
    assert to_yaml(draft()) == to_yaml(preset()).replace("Exactly one", "Just one")
