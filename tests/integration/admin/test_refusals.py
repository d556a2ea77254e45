"""A refused form says which field is at fault, in the words of the builder."""

import html
import re

import pytest

from app.usecases.authoring.yaml_writing import to_yaml

pytestmark = pytest.mark.only_on("sqlite")


def links(admin, kind):
    found = re.findall(rf'<a href="([^"]+)"[^>]* data-{kind}>(.*?)</a>', admin.page)
    return {html.unescape(words).replace("\u203a", ">"): address for address, words in found}


def test_the_summary_links_each_fault_by_its_row_and_label(admin, draft):
    admin.visit("design/new-questionnaire").press("add:f.items")
    item = {"kind": "text", "id": "same", "text": "Why?"}
    typed = {f"items.{row}.{name}": value for row in (0, 1) for name, value in item.items()}
    admin.save({"id": "own", "title": "Own"} | typed, 422)
    assert list(links(admin, "mark").values()) == ["#f.items.0.id", "#f.items.1.id"]
    assert [words[:8] for words in links(admin, "mark")] == ["Item 1 >", "Item 2 >"]


def test_a_clash_is_told_by_labels_and_links_to_the_setting_in_the_other_form(admin, draft):
    admin.visit("design/oversight").forge({"f.approval": "risky", "do": "save"}, 422)
    assert "“Approving actions” set to “Participants approve actions”" in admin.error_at("f.approval")
    [(words, link)] = links(admin, "elsewhere").items()
    assert words.startswith("Factors") and " > Factor 2 > " in words
    address, _, anchor = link.partition("#")
    assert f'id="{anchor}"' in admin.visit(address).page


def test_an_empty_task_is_refused_by_marked_fields_alone(admin, draft):
    admin.visit("design/new-task").save(expect=422)
    assert admin.alert.lower().count("this is needed") == len(links(admin, "mark")) > 2


def test_a_task_file_with_an_id_that_is_taken_is_refused_at_that_line(admin, draft):
    admin.visit("design/task-file").press("save", text=to_yaml(draft().tasks[0]), expect=422)
    assert admin.error_at("text") == "The text, line 1: id: two tasks have the same id"


@pytest.mark.parametrize(("page", "button"), [("media", "upload"), ("stimuli", "read")])
def test_a_refused_upload_marks_its_field(admin, draft, page, button):
    assert admin.visit(f"design/{page}").press(button, file=b"\0\1", expect=422).error_at("file")


def test_a_refusal_that_leads_to_another_page_is_no_good_news(admin, draft):
    admin.visit("design/stimuli").forge(to="pay/bonuses/1")
    assert "Nothing was cancelled" in admin.alert and "notice good" not in admin.page


def test_an_uploaded_study_in_another_encoding_is_refused_at_its_line(admin, draft):
    admin.visit("design/file").press("save", file="title: Mine\nconsent: Café\n".encode("cp1252"), expect=422)
    assert "upload.txt, line 2: this is not UTF-8" in admin.error_at("file")
