"""A choice that makes other parts of a design go says so, before Save and after it."""

import pytest

from app.usecases.authoring.studies import create_study
from tests.integration.admin.test_builder_tasks import run
from tests.support.designs import design, form
from tests.support.studies import short_study

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]


@pytest.mark.parametrize(
    ("typed", "parts", "cause"),
    [
        ({"open": "true"}, "right outcome, plan and script", "an open request now"),
        ({"writes_plan": "true"}, "plan", "“Write the plan from the right outcome”"),
    ],
)
def test_a_tick_that_drops_parts_of_a_task_names_them(installation, admin, typed, parts, cause):
    create_study(installation, short_study("alarm", assistant="llm", model="small"), "test")
    assert "Saving removes" not in admin.visit("design/task/alarm").edit("refresh").reads
    assert f"Saving removes the {parts} that this task had" in admin.edit("refresh", typed).reads
    assert f"the {parts} that the task had" in admin.save().message and cause in admin.message


def test_another_service_names_what_the_task_had_on_the_old_one(installation, admin):
    create_study(installation, short_study("alarm"), "test")
    admin.visit("design/task/alarm").edit("refresh", {"service": "mail"})
    assert "Saving removes the world, right outcome" in admin.reads
    assert "on another service" in run(admin, "archive_message", message="M3").save().message


def test_picking_another_task_in_place_of_an_own_one_says_that_it_goes(installation, admin):
    study = short_study("alarm")
    create_study(installation, study.but(tasks=(study.tasks[0].but(title="Mine"),)), "test")
    admin.visit("design/tasks").edit("refresh", {"tasks.0.id": "car-loan"})
    assert "Saving deletes the task “Mine”" in admin.reads
    assert "This deleted the task “Mine”" in admin.save().message


def test_another_kind_of_answer_says_that_the_options_go(installation, admin):
    item = {"id": "pet", "kind": "choice", "text": "Which?", "options": ["Cat", "Dog"]}
    create_study(installation, design(form("asked", item)), "test")
    admin.visit("design/questionnaire/asked").edit("refresh", {"items.0.kind": "dropdown"})
    assert "saving removes" not in admin.reads
    assert "This kind has no options" in admin.edit("refresh", {"items.0.kind": "text"}).reads
    assert "The options of pet went" in admin.save().message
