"""Parts that wait in a fold until they are used."""

import pytest

from app.web.admin.builder.forms.folds import folded
from app.web.admin.builder.forms.inputs import Input, Tick
from app.web.admin.builder.forms.parts import Group
from app.web.admin.builder.forms.sheet import Sheet


def more(entered):
    yield Tick("timed", "Timed")
    if entered.is_ticked("timed"):
        yield Input("seconds", "Seconds", default="5")


def members(entered):
    yield Input("title", "Title")
    yield from folded("More", more(entered))


FORM = Group("f", members=members)


def sheet_for(value):
    sheet = Sheet()
    FORM.write(sheet, "f", value)
    return sheet


def test_folded_parts_keep_their_paths_and_may_depend_on_each_other():
    value = {"title": "A", "timed": True, "seconds": "9"}
    sheet = sheet_for(value)
    assert FORM.read(sheet, "f", ()) == value
    fold = FORM.view(sheet, "f").children[1]
    assert [field.name for field in fold.children] == ["f.timed", "f.seconds"]


@pytest.mark.parametrize(
    ("sheet", "fold"),
    [
        (Sheet({"f.title": "A"}), "closed"),
        (Sheet({"f.timed": "true"}), "open"),
        (Sheet(errors={"f.timed": "No"}), "open"),
        (Sheet(focus="f.timed"), "open"),
    ],
)
def test_a_fold_is_open_while_a_part_is_used_faulty_or_focused(sheet, fold):
    assert FORM.view(sheet, "f").children[1].fold == fold


def test_a_fixed_list_of_folded_parts_can_be_drawn_again():
    form = Group("f", members=[*folded("More", [Input("a", "A"), Input("b", "B")])])
    assert [len(form.view(Sheet(), "f").children[0].children) for _ in range(2)] == [2, 2]
