"""The builder's pages that take a study, a task or some wording as a file or as pasted text."""

import pytest
from hypothesis import given, settings

from app.usecases.authoring.documents import read_document
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.study_files import study_from
from app.usecases.authoring.yaml_writing import to_yaml
from tests.support.admin import Admin
from tests.support.random_studies import studies
from tests.support.studies import WORLDS, preset, task

pytestmark = pytest.mark.slow


@settings(max_examples=25)
@given(studies())
def test_a_study_goes_to_yaml_and_back(study):
    back = study_from(read_document("study.yaml", to_yaml(study).encode()), WORLDS, None)
    assert back.model_dump_json() == study.model_dump_json()


def test_a_study_starts_from_a_clone_or_an_upload(installation, admin, draft):
    admin.visit("/admin/new?source=clone:test").press("create", slug="copy")
    file = admin.client.get("/admin/studies/copy/design/study.yaml").data
    admin.visit("/admin/new?source=file").press("create", slug="sent", file=file)
    assert admin.address == "/admin/studies/sent/design"
    assert draft_of(installation, "sent") == draft()


def test_a_faulty_upload_is_explained_by_its_line_and_the_slug_is_kept(admin):
    file = to_yaml(preset()).replace("task_order: latin", "task_order: round").encode()
    admin.visit("/admin/new?source=file").press("create", slug="sent", file=file, expect=422)
    assert "task_order" in admin.error_at("file")
    assert "line" in admin.error_at("file")
    assert admin.fields["slug"] == "sent"


def test_an_upload_cannot_name_a_file_on_the_server(admin, tmp_path):
    (tmp_path / "task.yaml").write_text(to_yaml(task("alarm")))
    file = f"based_on: plan-then-execute\ntasks: [{tmp_path / 'task.yaml'}]".encode()
    admin.visit("/admin/new?source=file").press("create", slug="a", file=file, expect=422)
    assert "no built-in task" in admin.error_at("file")


def test_the_yaml_box_cannot_overwrite_unseen(app, admin, draft):
    other = Admin(app).visit("design/file")
    admin.visit("design/consent").save({"title": "First"})
    other.press("save", expect=409)
    assert draft().title == "First"
    assert "<dt>Title</dt>" in other.page and "<del>First</del>" in other.page


def test_faulty_yaml_is_refused_and_kept(admin, draft):
    admin.visit("design/file").press("save", text="title: [", expect=422)
    assert "line 1" in admin.error_at("text")
    assert admin.fields["text"] == "title: ["
    assert draft() == preset()


def test_a_task_is_downloaded_and_added_from_its_file(admin, draft):
    file = admin.client.get("/admin/studies/test/design/task/alarm/task.yaml").data
    admin.visit("design/task-file").press("save", file=file, expect=422)
    assert "same id" in admin.error_at("file")
    admin.press("save", file=file.replace(b"id: alarm", b"id: again"))
    assert draft().tasks[-1] == task("alarm").but(id="again")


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
    admin.visit("design/questionnaire/expertise/wording")
    admin.press("save", file=text.encode("utf-8-sig"), published="true")
    reworded = draft().questionnaires[0]
    assert [item.text for item in reworded.items] == ["A, or not", "B"]
    assert reworded.wording == "published"
    assert reworded.items[0].labels == preset().questionnaires[0].items[0].labels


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
    admin.visit("design/questionnaire/expertise/wording").press(
        "save", text=text, published="true", expect=422
    )
    assert cause in admin.error_at("text")
    assert draft() == preset()


def test_the_downloaded_wording_is_taken_back_as_it_is(admin, draft):
    file = admin.client.get("/admin/studies/test/design/questionnaire/comprehension/wording.csv").data
    admin.visit("design/questionnaire/comprehension/wording")
    admin.press("save", file=file.replace(b"Exactly one", b"Just one"))
    assert to_yaml(draft()) == to_yaml(preset()).replace("Exactly one", "Just one")
