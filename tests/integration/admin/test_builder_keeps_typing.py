"""What was typed into the builder outlasts a change of mind, and is saved only while it is in view."""

import pytest
from werkzeug.datastructures import MultiDict

from app.web.admin.builder.forms.inputs import Input, Select, Tick
from app.web.admin.builder.forms.out_of_view import KEPT, MAX_KEPT_BYTES
from app.web.admin.builder.forms.parts import Group, Rows
from app.web.admin.builder.forms.section import Section
from app.web.admin.builder.forms.sheet import Sheet
from app.web.fields import Field

pytestmark = pytest.mark.only_on("sqlite")


def members(entered):
    yield Select("service", refreshes=True)
    entered.keep_apart("service", "world")
    yield Input("world")
    yield Tick("more", refreshes=True)
    if entered.is_ticked("more"):
        yield Input("note", default="none")
        yield Input("remark")
    yield Rows("levels", noun="level", members=[Input("name")])
    yield Group("words", members=[Input(row.path.rpartition(".")[2]) for row in entered.rows("levels")])


class Form:
    """A form that is drawn and sent again and again, with nothing but what its page holds."""

    def __init__(self, **value):
        self.section = Section(title="", intro="", members=members, value=value)
        self.sheet = self.section.filled_sheet()
        self.drawn = self.section.view(self.sheet)

    def press(self, button="", **typed):
        sent = dict(_fields(self.drawn)) | {
            f"f.{name.replace('_', '.')}": text for name, text in typed.items()
        }
        self.sheet = Sheet.from_post(MultiDict(sent | {KEPT: self.drawn.kept}))
        if button:
            self.sheet.press_row_button(button)
        self.drawn = self.section.view(self.sheet)
        return self

    @property
    def value(self):
        return self.section.read(self.sheet)

    @property
    def names(self):
        return [level["name"] for level in self.value["levels"]]


def _fields(box):
    if isinstance(box, Field):
        yield box.name, box.value
    elif hasattr(box, "rows"):
        yield box.path, " ".join(row.key for row in box.rows)
        for row in box.rows:
            yield from _fields(row.contents)
    else:
        for child in box.children:
            yield from _fields(child)


@pytest.fixture
def form():
    return Form(levels=[{"name": name} for name in "abc"], words={"2": "For c"}, more=True, service="bank")


@pytest.mark.parametrize("note", ['“Quoted” "twice"\n<b>🙂', ""])
def test_a_field_comes_back_as_it_was_left(form, note):
    form.press(note=note, more="").press().press()
    assert "note" not in form.value
    assert form.press(more="true").sheet.texts["f.note"] == note


def test_each_choice_has_texts_of_its_own(form):
    assert form.press(world="cards", service="shop").value["world"] is None
    assert form.press(world="orders").press(service="").press(service="bank").value["world"] == "cards"
    assert form.press(service="shop").value["world"] == "orders"


def test_a_new_row_has_nothing_of_a_removed_one(form):
    form.press("remove:f.levels:2").press().press("add:f.levels")
    assert form.names == ["a", "b", None]
    assert "For c" not in form.value["words"].values()


def test_removed_rows_are_put_back_in_their_places_with_all_other_edits(form):
    form.press("remove:f.levels:2", levels_2_name="z").press("remove:f.levels:0", note="mine")
    assert form.drawn.children[-2].removed == "level “a”"
    assert form.press("restore:f.levels").press("restore:f.levels").names == ["a", "b", "z"]
    assert (form.value["note"], form.value["words"]["2"]) == ("mine", "For c")
    assert not form.drawn.children[-2].removed


def test_a_cleared_list_is_put_back_at_once(form):
    assert form.press("clear:f.levels").names == []
    assert form.press("restore:f.levels").names == ["a", "b", "c"]


def test_a_text_that_is_too_long_to_keep_is_given_up_openly(form):
    form.press(note="é" * (MAX_KEPT_BYTES // 6), remark="short", more="")
    assert form.drawn.has_forgotten
    assert form.press(more="true").value["remark"] == "short"


@pytest.mark.parametrize("kept", ["{", "[]", '{"f.note": 1}', "[" * 5000, '{"f.levels:removed": "x@y 9@"}'])
def test_a_spoilt_hidden_field_is_ignored(form, kept):
    sheet = Sheet.from_post(MultiDict({**dict(_fields(form.drawn)), KEPT: kept}))
    sheet.press_row_button("restore:f.levels")
    assert form.section.read(sheet) == form.value


def test_an_items_options_outlast_another_kind_and_a_refusal_and_are_not_saved_with_it(admin, draft):
    admin.visit("design/new-questionnaire").edit("refresh", {"items.0.kind": "choice"})
    admin.edit("refresh", {"items.0.options": "Red\nGreen", "items.0.kind": "text"}).save(expect=422)
    admin.edit("refresh", {"items.0.kind": "dropdown"})
    assert admin.fields["f.items.0.options"] == "Red\r\nGreen"
    admin.edit("refresh", {"items.0.kind": "text"})
    admin.save({"id": "colours", "title": "Colours", "items.0.id": "colour", "items.0.text": "Which?"})
    assert "Green" not in draft().item["colour"].model_dump_json()


def test_a_removed_level_is_put_back_with_its_settings(admin, draft):
    before = draft()
    admin.visit("design/factors").press("remove:f.factors.0.levels:0").edit("refresh")
    assert "Removed condition" in admin.reads
    admin.press("restore:f.factors.0.levels").save()
    assert draft() == before
