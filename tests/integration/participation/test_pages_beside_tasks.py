"""Pages that speak of a task or its level, where rules leave some people fewer tasks."""

import pytest

from tests.support.designs import FRAMING, STYLE, choice, design, form, tasks, text
from tests.support.person import Person
from tests.support.studies import launch

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]

IN_ORDER = {"task_order": "fixed", "settings": {"step_seconds": 0}}
ABOUT = form("about", choice("flies", required=False))
FLIGHT = {"task": "flight", "when": {"answer.flies": "yes"}}


@pytest.fixture
def join(installation, app):
    return lambda: Person.consenting(installation, app.test_client(), "test")


def test_a_page_speaks_of_one_level_where_a_cell_has_no_task_after_it(installation, join):
    page = text("Between", *((f"It was {level}.", {"factor.style": level}) for level in STYLE["levels"]))
    entries = ["alarm", "balance", {"task": "repair", "when": {"factor.framing": "tool"}}]
    launch(installation, design(tasks(2), page, tasks(), factors=[FRAMING, STYLE], tasks=entries, **IN_ORDER))
    for person in (join(), join()):
        person.until(page="Between")
        level = person.here.state.schedule[-1].levels["style"]
        assert person.reads.count("It was") == 1 and f"It was {level}." in person.reads


def test_a_page_belongs_to_the_nearest_task_that_someone_does(installation, join):
    def about(name):
        return choice(f"{name}_liked", text=f"Was {name} ${{factor.style}}?", when={"task": name})

    pages = [ABOUT, tasks(2), form("after", about("alarm"), about("flight")), tasks()]
    launch(installation, design(*pages, factors=[STYLE], tasks=["alarm", FLIGHT, "balance"], **IN_ORDER))
    for flies, last in (("no", 0), ("yes", 1)):
        person = join()
        person.answer(flies=flies)
        slot = person.until(page="after").here.state.schedule[last]
        assert person.reads.count("Was ") == 1 and f"Was {slot.task} {slot.levels['style']}?" in person.reads


def test_instructions_lead_to_the_next_task_that_someone_does(installation, join):
    page = text("Next", *((f"Now {name}.", {"task": name}) for name in ("flight", "alarm")))
    launch(installation, design(ABOUT, page, tasks(), tasks=[FLIGHT, "alarm"], **IN_ORDER))
    person = join()
    person.answer(flies="no")
    assert "Now alarm." in person.reads and "Now flight." not in person.reads


def test_a_task_that_needs_an_answer_left_empty_is_not_counted(installation, join):
    launch(installation, design(ABOUT, tasks(), tasks=["alarm", "balance", FLIGHT], **IN_ORDER))
    person = join()
    person.answer(flies="")
    assert "Task 1 of 2" in person.reads


def test_a_task_that_a_later_page_decides_is_counted_until_then(installation, join):
    pages = [tasks(1), ABOUT, tasks(1), tasks(when={"answer.flies": "yes"})]
    launch(installation, design(*pages, tasks=["alarm", "balance", "flight"], **IN_ORDER))
    person = join()
    assert "Task 1 of 3" in person.reads
    person.until(page="about").answer(flies="")
    assert "Task 2 of 2" in person.reads
