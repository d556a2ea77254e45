"""An item's codes for the export, and common scale points in the study's language."""

import pytest

from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from tests.support.designs import design, form, written
from tests.support.studies import changed

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]

OWNS = {"id": "owns", "kind": "choice", "text": "A pet?", "options": ["Yes", "No"]}
FORM = "design/questionnaire/asked"


def start(installation, *items, language="en"):
    create_study(installation, changed(design(form("asked", *items)), language=language), "test")
    return lambda: draft_of(installation, "test").questionnaires[-1].items


def codes(admin, *typed):
    boxes = [name.removeprefix("f.") for name in admin.fields if ".codes." in name]
    return dict(zip(boxes, typed, strict=True))


def coded(item):
    return [(option.label, option.value) for option in item.options]


def test_options_get_codes_in_boxes_of_their_own_and_rules_follow(installation, admin):
    items = start(installation, OWNS, written("which", when={"answer.owns": "Yes"}))
    admin.visit(FORM).edit("refresh", {"items.0.has_codes": "true"})
    assert "Code for “Yes” Code for “No”" in admin.reads
    admin.save(codes(admin, "1", "1"), 422)
    assert admin.error_at(f"f.{list(codes(admin, 1, 1))[1]}") == "This is given twice"
    admin.save(codes(admin, "1", "0"))
    assert coded(items()[0]) == [("Yes", "1"), ("No", "0")]
    assert items()[1].when == {"answer.owns": "1"}
    assert admin.visit(FORM).fields["f.items.0.options"].split() == ["Yes", "No"]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("No\nMaybe\nYes", [("No", "0"), ("Maybe", "Maybe"), ("Yes", "1")]),
        ("Yes, I do\nNo", [("Yes, I do", "1"), ("No", "0")]),
    ],
)
def test_a_code_stays_with_its_option_when_that_is_moved_or_reworded(installation, admin, lines, expected):
    options = [{"label": "Yes", "value": "1"}, {"label": "No", "value": "0"}]
    items = start(installation, OWNS | {"options": options})
    admin.visit(FORM).save({"items.0.options": lines})
    assert coded(items()[0]) == expected


def test_pasted_items_share_their_codes(installation, admin):
    items = start(installation, written("name"))
    admin.visit(FORM).edit("refresh", {"pasted.kind": "choice"})
    admin.edit("refresh", {"pasted.options": "Yes\nNo", "pasted.has_codes": "true"})
    admin.save(codes(admin, "1", "0") | {"pasted.lines": "A cat?\nA dog?"})
    assert [coded(item) for item in items()[1:]] == [[("Yes", "1"), ("No", "0")]] * 2


@pytest.mark.parametrize(
    ("language", "highest"),
    [("de-CH", "Stimme völlig zu"), ("es", "Totalmente de acuerdo"), ("zh", "非常同意")],
)
def test_scale_points_begin_in_the_studys_language(installation, admin, language, highest):
    items = start(installation, written("name"), language=language)
    assert "Model-translated" in admin.visit(FORM).reads
    admin.save({"pasted.lines": "So?"})
    assert items()[1].labels[-1] == highest
    assert admin.visit(FORM).fields["f.items.1.points"] == f"agreement-5-{language[:2]}"


def test_a_language_without_common_points_begins_with_its_own(installation, admin):
    start(installation, written("name"), language="fr")
    assert admin.visit(FORM).fields["f.pasted.points"] == "own"
    assert "Agreement, 5 points, in English" in admin.reads
