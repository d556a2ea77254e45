"""Editing, adding, moving, duplicating and removing pages in the builder."""

import pytest

from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from app.web.admin.builder.pages.in_words import page_name
from app.web.admin.builder.pages.kinds import KINDS, MODELS
from tests.support.admin import Admin
from tests.support.designs import FRAMING, STYLE, block, choice, design, form, group, tasks, text
from tests.support.pages import add_page, follow, move_page, remove_page
from tests.support.studies import preset

pytestmark = pytest.mark.only_on("sqlite")


class Draft:
    def __init__(self, installation):
        self.installation = installation

    def begin(self, *pages, **fields):
        create_study(self.installation, design(*pages, **fields), "test")

    @property
    def study(self):
        return draft_of(self.installation, "test")

    @property
    def outline(self):
        return ", ".join(f"{placed.number} {page_name(placed.page)}" for placed in self.study.outline)


@pytest.fixture
def draft(installation):
    return Draft(installation)


def test_every_kind_of_page_is_offered():
    assert KINDS.keys() == MODELS.keys()


def test_one_click_gives_each_condition_its_own_copy_of_a_text(admin, draft):
    draft.begin(text("Read", "Hello"), factors=[FRAMING])
    admin.visit("design/page/1").edit("split:framing", {"sections.0.text": "Typed"})
    assert "Text for “partner”" in admin.reads
    assert "split:framing" not in admin.buttons
    admin.save({"sections.1.text": "Your partner"})
    assert [(one.text, one.when) for one in draft.study.pages[0].sections] == [
        ("Typed", {"factor.framing": "tool"}),
        ("Your partner", {"factor.framing": "partner"}),
    ]
    assert admin.address.endswith("/design?marked=1")


@pytest.mark.slow
def test_a_new_text_page_is_split_too_and_a_level_gets_its_passage_back(admin, draft):
    draft.begin(text("A"), factors=[FRAMING])
    add_page(admin, "2", "text").edit("split:framing").edit("remove:f.sections:0").edit("split:framing")
    first, second = admin.fields["f.sections"].split()
    admin.save({"title": "B", f"sections.{first}.text": "Partner", f"sections.{second}.text": "Tool"})
    assert [one.when["factor.framing"] for one in draft.study.pages[1].sections] == ["partner", "tool"]


def test_pages_move_into_and_out_of_a_group_which_goes_with_its_last_page(admin, draft):
    draft.begin(text("A"), group(text("B"), text("C"), draw=2), text("D"))
    admin.visit("design").press("up:2.1:2")
    assert draft.outline == "1 A, 2 B, 3 Group, 3.1 C, 4 D"
    move_page(admin, "1", "3.2").press("down:1:3")
    assert draft.outline == "1 Group, 1.1 C, 1.2 A, 2 B, 3 D"
    admin.press("down:1.2:2").press("up:1.1:1")
    assert draft.outline == "1 C, 2 A, 3 B, 4 D"


@pytest.mark.slow
def test_a_new_block_takes_in_the_ticked_pages_and_can_leave_them_behind(admin, draft):
    draft.begin(text("A"), text("B"), tasks(), factors=[STYLE], tasks=["alarm", "trip"])
    before = draft.study
    assert "at least one" in add_page(admin, "4", "block").save(expect=422).error_at("f.gathered")
    admin.save({"gathered": ["2", "3"]})
    add_page(admin, "2.2", "text").save({"title": "C", "sections.0.text": "New"})
    assert draft.outline == "1 A, 2 Block, 2.1 B, 2.2 C, 2.3 Tasks"
    follow(remove_page(admin, "2.2"), "remove", "2").press("dissolve:2")
    assert draft.study.model_dump() == before.model_dump()


@pytest.mark.slow
def test_all_blocks_follow_the_factors_of_one(admin, draft):
    draft.begin(block(text("A")), block(text("B")), factors=[STYLE, FRAMING | {"within": True}])
    admin.visit("design/page/2").save({"factor": ["framing"]})
    assert [page.factor for page in draft.study.pages] == [("framing",), ("framing",)]


@pytest.mark.slow
def test_the_counts_of_several_pages_of_tasks_keep_adding_up(admin, draft):
    def counts():
        return [page.count for page in draft.study.pages]

    draft.begin(tasks(), tasks=["alarm", "trip", "flight"])
    add_page(admin, "2", "tasks").save({"other_counts.1": "2"})
    assert counts() == [2, None]
    admin.press("up:2:1")
    assert counts() == [2, None]
    remove_page(admin, "2")
    assert (counts(), len(draft.study.tasks)) == ([None], 3)


def test_the_blank_study_loses_its_tasks_in_one_go_and_is_told_so(installation, admin, draft):
    create_study(installation, preset("blank"), "test")
    title = draft.study.tasks[0].title
    assert f"made to them: “{title}”" in follow(admin.visit("design"), "remove", "2").reads
    admin.press("remove:2")
    assert ([page.kind for page in draft.study.pages], draft.study.tasks) == (["text", "questionnaire"], ())
    assert add_page(admin, "2", "stimuli").save().address.endswith("/design/stimuli")


@pytest.mark.slow
def test_a_built_in_questionnaire_is_added_once_however_often_its_button_is_pressed(admin, draft):
    draft.begin(text("A"), text("B"))
    chooser = follow(admin.visit("design"), "add", "2").page
    admin.press("add:2:nasa-tlx")
    admin.page = chooser
    assert "nothing was done" in admin.press("add:2:nasa-tlx", expect=409).alert
    assert draft.outline == "1 A, 2 How demanding was it?, 3 B"


@pytest.mark.slow
@pytest.mark.parametrize("button", ["down:1:3", "duplicate:1", "remove:1"])
def test_a_button_on_a_stale_page_does_nothing(admin, draft, button):
    draft.begin(text("A"), text("B"), text("C"))
    stale = admin.visit("design/page/1/remove" if button == "remove:1" else "design").page
    admin.press(button)
    after_one = draft.outline
    admin.page = stale
    admin.press(button, expect=409)
    assert draft.outline == after_one


@pytest.mark.slow
def test_a_form_follows_its_page_and_keeps_its_text_if_that_is_gone(app, admin, draft):
    draft.begin(text("A"), text("B"), text("C"))
    moved, removed = Admin(app).visit("design/page/2"), Admin(app).visit("design/page/1")
    remove_page(admin, "1")
    moved.save({"title": "B2"})
    assert draft.outline == "1 B2, 2 C"
    removed.save({"title": "A2"}, 409)
    assert (draft.outline, removed.fields["f.title"]) == ("1 B2, 2 C", "A2")
    removed.save()
    assert draft.outline == "1 A2, 2 B2, 3 C"


@pytest.mark.slow
def test_two_editors_of_one_page_are_told(app, admin, draft):
    draft.begin(text("A"))
    other = Admin(app).visit("design/page/1")
    admin.visit("design/page/1").save({"title": "First"})
    assert "<del>First</del>" in other.save({"title": "Second"}, 409).page
    other.save()
    assert draft.outline == "1 Second"


@pytest.mark.slow
def test_a_duplicated_questionnaire_has_ids_rules_and_scales_of_its_own(admin, draft):
    grid = {"id": "felt", "kind": "matrix", "text": "How?", "rows": ["calm"], "labels": ["No", "Yes"]}
    follow_up = choice("why", when={"answer.uses": "yes"}) | {"text": "Why ${answer.uses}?"}
    page = form("about", choice("uses"), follow_up, grid)
    page["questionnaire"]["scales"] = [{"id": "mood", "items": ["felt"]}]
    draft.begin(page)
    original = draft.study.pages[0]
    admin.visit("design").press("duplicate:1")
    first, copy = draft.study.pages
    why = copy.questionnaire.items[1]
    assert first.model_dump() == original.model_dump()
    assert (why.id, why.when, why.text) == ("why_2", {"answer.uses_2": "yes"}, "Why ${answer.uses_2}?")
    assert [name.partition(".")[0] for name in copy.questionnaire.scales[0].items] == ["felt_2"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("address", "field", "other"),
    [("design/page/1", "questionnaire", "nasa-tlx"), ("design/task-questions", "plan_questions", "+none")],
)
def test_a_questionnaire_of_ones_own_is_not_replaced_unasked(admin, draft, address, field, other):
    in_tasks = {"id": "mine", "title": "Mine", "items": [choice("sure")]}
    draft.begin(form("about", choice("uses")), tasks(), tasks=["alarm"], plan_questions=in_tasks)
    before = draft.study
    assert "with its 1 item" in admin.visit(address).save({field: other}, 422).alert
    assert draft.study == before
    admin.save({f"{field}-may-go": "true"})
    assert len({"uses", "sure"} & set(draft.study.item)) == 1


@pytest.mark.slow
def test_a_change_that_would_break_a_rule_says_where(admin, draft):
    draft.begin(form("about", choice("uses")), text("Tips", when={"answer.uses": "no"}))
    assert "Page 2: Tips" in remove_page(admin, "1", expect=422).alert
    assert "uses is not answered yet" in admin.press("up:2:1", expect=422).alert
    remove_page(admin, "2")
    assert "at least one page" in remove_page(admin, "1", expect=422).alert


@pytest.mark.slow
@pytest.mark.parametrize(
    ("button", "status"),
    [
        ("move:1:1.2", 422),
        ("move:1:x", 404),
        ("remove:7", 422),
        ("remove:0", 404),
        ("dissolve:2", 400),
        ("", 404),
    ],
)
def test_a_button_that_no_page_has_changes_nothing(admin, draft, button, status):
    draft.begin(group(text("A"), text("B")), text("C"))
    admin.visit("design").forge(to="design/arrange", do=button, expect=status)
    assert draft.outline == "1 Group, 1.1 A, 1.2 B, 2 C"


@pytest.mark.slow
def test_a_practice_page_needs_a_task_and_a_copy_gets_its_own(admin, draft):
    draft.begin(text("A"))
    assert add_page(admin, "2", "practice").save(expect=422).error_at("f.task") == "Choose one"
    admin.save({"task": "balance"}).press("duplicate:2")
    assert list(draft.study.task) == ["balance", "balance-2"]
