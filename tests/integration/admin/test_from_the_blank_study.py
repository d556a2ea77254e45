"""What a researcher meets on the way from the blank study to one of stimuli, or one with blocks."""

import pytest

from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from app.web.admin.builder.pages.in_words import page_name
from tests.support.designs import STYLE, block, design, tasks, text
from tests.support.pages import add_page, move_page
from tests.support.stimulus_uploads import QUESTIONS, upload
from tests.support.studies import changed, preset

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]
FOUR_TASKS = ["alarm", "trip", "flight", "currency"]


@pytest.fixture
def begin(installation):
    """Creates a study, and gives a function that reads its draft."""

    def begin(study):
        create_study(installation, study, "test")
        return lambda: draft_of(installation, "test")

    return begin


def outline(study):
    return ", ".join(f"{placed.number} {page_name(placed.page)}" for placed in study.outline)


def counts(study):
    return [page.count for page in study.all_pages if page.kind == "tasks"]


def test_stimuli_take_the_place_of_the_example_task(admin, begin):
    draft = begin(preset("blank"))
    upload(admin, QUESTIONS).press("keep").press("replace-task")
    assert outline(draft()) == "1 How it works, 2 Stimuli, 3 Last questions"
    assert draft().has_only_stimuli
    assert "You will see some questions" in draft().pages[0].sections[0].text
    assert "How stimuli are shown" in admin.reads
    assert "How does the assistant behave?" not in admin.reads


def test_the_researchers_own_instructions_stay_when_the_example_task_goes(admin, begin):
    draft = begin(preset("blank"))
    admin.visit("design/page/1").save({"sections.0.text": "My own"})
    upload(admin, QUESTIONS).press("keep").press("replace-task")
    assert draft().pages[0].sections[0].text == "My own"


def test_an_edited_task_is_not_offered_for_replacing(admin, begin):
    blank = preset("blank")
    begin(blank.but(tasks=(blank.tasks[0].but(title="My own"),)))
    assert "replace-task" not in upload(admin, QUESTIONS).press("keep").buttons


def test_conditions_within_participants_can_be_named_before_there_are_tasks_for_them(admin, begin):
    draft = begin(preset("blank"))
    typed = {"title": "Style", "levels.0.label": "Short", "levels.1.label": "Long", "within": "true"}
    admin.visit("design/factors").save({f"factors.0.{name}": value for name, value in typed.items()})
    add_page(admin, "2", "block").save({"gathered": ["2"]})
    assert draft().block_factors == ("style",)
    assert "Each of the 2 conditions needs a task" in admin.reads
    for address in ("preview/pane?at=tasks", "preview/pane?at=debrief", "design/sample-size", "design/cells"):
        admin.visit(address)
    assert "fewer tasks than" in admin.visit("launch").reads
    assert "open" not in admin.buttons


@pytest.mark.parametrize(
    ("ticked", "pages"),
    [
        ([], "1 A, 2 Block, 2.1 The next part, 3 B"),
        (["1", "2"], "1 Block, 1.1 The next part, 1.2 A, 1.3 B"),
    ],
)
def test_a_new_block_begins_with_a_text_for_each_condition(admin, begin, ticked, pages):
    draft = begin(design(text("A"), text("B"), factors=[STYLE]))
    typed = {"opening.style-0": "One", "opening.style-1": "Other", "gathered": ticked}
    add_page(admin, "2", "block").save(typed)
    assert outline(draft()) == pages
    [opening] = [page for page in draft().all_pages if page.title == "The next part"]
    first, second = draft().factor["style"].levels
    passages = [(section.text, section.when["factor.style"]) for section in opening.sections]
    assert passages == [("One", first), ("Other", second)]


@pytest.mark.parametrize("place", ["1", "2"])
def test_a_second_page_of_tasks_takes_half_of_them(admin, begin, place):
    draft = begin(design(tasks(), tasks=FOUR_TASKS))
    add_page(admin, place, "tasks").save()
    assert counts(draft()) == [2, None]


def test_a_page_of_tasks_is_not_offered_where_it_would_be_refused(admin, begin):
    begin(design(block(text("A")), tasks(), factors=[STYLE], tasks=FOUR_TASKS))
    assert "tasks are outside the block" in admin.visit("design/new-page/1.1").reads


def test_pages_of_tasks_move_into_a_block_and_out_of_it_together(admin, begin):
    draft = begin(design(block(text("A")), tasks(2), text("B"), tasks(), factors=[STYLE], tasks=FOUR_TASKS))
    assert "All pages of tasks have moved" in move_page(admin, "4", "1.2").message
    assert (outline(draft()), counts(draft())) == ("1 Block, 1.1 A, 1.2 Tasks, 1.3 Tasks, 2 B", [1, None])
    move_page(admin, "1.2", "3")
    assert (outline(draft()), counts(draft())) == ("1 Block, 1.1 A, 2 B, 3 Tasks, 4 Tasks", [2, None])


def test_a_tick_that_one_condition_would_refuse_is_explained_instead(admin, begin):
    factor = {"name": "say", "levels": {"asked": {}, "watching": {"execution": "automatic"}}}
    begin(changed(preset("blank"), factors=[factor]))
    admin.visit("design/oversight")
    assert "Not every condition can go with this" in admin.reads
    assert 'type="checkbox" id="f.one_click"' not in admin.page
    admin.save()


def test_one_choice_keeps_a_page_from_one_condition(admin, begin):
    draft = begin(design(text("A"), factors=[{"name": "tone", "levels": ["warm", "cold", "none"]}]))
    admin.visit("design/page/1").edit("add:f.when").save({"when.0.key": "!factor.tone=none"})
    assert draft().pages[0].when == {"factor.tone": {"not": "none"}}
