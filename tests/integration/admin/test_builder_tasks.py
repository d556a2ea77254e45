"""The form of a task: its world as tables, and its right outcome by doing it once."""

import re

import pytest

from app.domain.tasks.task import Call
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.example_worlds import built_in_tasks
from app.usecases.authoring.script_checks import script_fault, script_is_right
from app.usecases.authoring.studies import create_study
from app.usecases.simulation import scorer
from app.usecases.simulation.worlds import Worlds
from tests.support.clinic import clinic
from tests.support.person import Person, words
from tests.support.studies import WORLDS, changed, launch, preset, short_study, task

pytestmark = pytest.mark.only_on("sqlite")

ASKED = {"title": "Tidy up, für Cleo", "request": "Please archive the newsletter."}
SHELVES = """
from datetime import date
from enum import Enum
from typing import Any
from simulated_apis import Receipt, Service, World
from simulated_apis.service import Record

class State(Enum):
    NEW = "new"
    WORN = "worn"

class Owner(Record):
    name: str

class Book(Record):
    title: str
    due: date | None = None
    lent: bool = False
    state: State = State.NEW
    extra: Any = None
    sequels: list["Book"] = []

class Shelves(World):
    owner: Owner
    books: list[Book]
    notes: list[str] = ["Quiet, please"]

    def facts(self):
        return [book.title for book in self.books if book.lent]

shelves = Service("shelves", Shelves)

@shelves.action(says="Borrow {title}", writes=True)
def borrow(world: Shelves, title: str) -> Receipt:
    "Borrow a book."
    next(book for book in world.books if book.title == title).lent = True
    return Receipt(message="It is yours.")
"""


@pytest.fixture
def study_of(installation):
    """Creates the study `test`, and gives a function that reads its draft."""

    def create(study):
        create_study(installation, study, "test")
        return lambda: draft_of(installation, "test")

    return create


@pytest.fixture
def draft(study_of):
    return study_of(short_study("alarm", planning="automatic", execution="automatic"))


def begin(admin, service="mail"):
    return admin.visit("design/new-task").edit("refresh", ASKED | {"service": service})


def run(admin, action, **arguments):
    admin.edit("refresh", {"next.action": action})
    return admin.edit("run", {f"next.arguments.{name}": value for name, value in arguments.items()})


def paste(admin, table, text, expect=200):
    return admin.press(f"paste:f.world.{table}", {f"f.world.{table}:pasted": text}, expect)


def steps(admin):
    return [words(step) for step in re.findall(r'step-number">\d+</span>(.*?)</h3>', admin.page)]


@pytest.mark.slow
def test_a_title_a_request_a_service_and_one_run_make_a_task(installation, client, admin, draft):
    run(begin(admin), "archive_message", message="M3")
    assert "Messages, M3, Folder goes from “inbox” to “archive”" in admin.reads
    admin.save()
    made = draft().task["tidy-up-fur-cleo"]
    assert (made.plan, made.intends, made.plan_quality) == ("1. Archive message M3", ("archive_message",), 5)
    assert "Every task can be solved" in admin.visit("launch").reads
    slug = launch(installation, draft().but(tasks=(made,)), "own")
    assert Person.consenting(installation, client, slug).run().acc_e == 1

    admin.visit(f"design/task/{made.id}").save(
        {"title": "Other", "id": "", "reference.0.arguments.message": "M4"}
    )
    assert draft().task[made.id].plan == "1. Archive message M4"
    run(begin(admin), "list_messages").save()
    assert draft().task[f"{made.id}-2"].look_ups[0].action == "list_messages"


@pytest.mark.slow
def test_a_refused_action_is_no_step_and_a_step_can_be_taken_back(admin, draft):
    run(begin(admin), "archive_message", message="M9")
    assert "The service refused" in admin.error_at("f.next")
    assert (steps(admin), admin.fields["f.next.arguments.message"]) == ([], "M9")
    run(admin, "forward_message", message="M2", to="nobody")
    assert admin.error_at("f.next.arguments.to")
    run(run(admin, "archive_message", message="M3"), "delete_message", message="M4")
    assert steps(admin) == ["Archive message M3", "Delete message M4"]

    admin.press("step-back")
    assert steps(admin) == ["Archive message M3"]
    assert "has not run yet" in admin.save(expect=422).error_at("f.next")
    admin.edit("run", {"next.arguments.message": "M5"}).press("remove:f.world.messages:2")
    assert "The service now refuses this step" in admin.reads
    admin.press("restore:f.world.messages").save()
    assert [call.arguments["message"] for call in draft().tasks[-1].reference] == ["M3", "M5"]
    assert draft().tasks[-1].title == ASKED["title"]


@pytest.mark.slow
def test_a_run_that_leaves_the_world_as_it_was_is_refused(admin, draft):
    run(run(begin(admin), "archive_message", message="M3"), "restore_message", message="M3")
    assert "Doing nothing would pass" in admin.save(expect=422).error_at("f.reference")


def test_an_empty_new_task_has_each_needed_field_marked(admin, draft):
    admin.visit("design/new-task").save(expect=422)
    assert re.findall(r'id="(f\.[^"]*)-error"', admin.page) == ["f.title", "f.request", "f.service"]
    admin.save(ASKED | {"service": "alarms", "id": "alarm"}, 422)
    assert "Another task" in admin.error_at("f.id")
    assert "Do the task once" in admin.error_at("f.reference")


def test_every_slip_in_a_world_is_marked_in_its_cell(admin, study_of):
    draft = study_of(short_study("flight"))
    before = draft()
    slips = {"1.origin": "", "2.departs": "soon", "3.fares.1._value": "cheap"}
    admin.visit("design/task/flight").press("remove:f.world.flights:6")
    admin.save({f"world.flights.{cell}": text for cell, text in slips.items()}, 422)
    assert admin.error_at("f.world.flights.1.origin") == "This is needed"
    assert "and a time" in admin.error_at("f.world.flights.2.departs")
    assert "a number" in admin.error_at("f.world.flights.3.fares.1._value")
    assert 'aria-label="Flights, row 2, Origin"' in admin.page
    admin.save({"world.flights.4._key": "kl 23313"}, 422)
    assert admin.error_at("f.world.flights.4._key") == "Row 1 has this too"
    assert draft() == before


def test_editing_one_cell_changes_nothing_else(admin, study_of):
    draft = study_of(short_study("late-parcel"))
    before = draft().tasks[0]
    admin.visit("design/task/late-parcel").press("add:f.world.parcels").save(
        {"world.points.0.distance": "2 km"}
    )
    point = before.world["points"]["Corner Books"] | {"distance": "2 km"}
    assert point["days"] == "Mon-Sat"
    assert draft().tasks[0] == before.but(world=before.world | {"points": {"Corner Books": point}})


def test_rows_are_pasted_with_or_without_headings(admin, draft):
    begin(admin, "parcels").press("clear:f.world.parcels")
    paste(
        admin, "parcels", "Contents\tTracking number\tEarliest\tInsured\r\nVase\tPX1\t24.09.2025\t12,50\r\n"
    )
    paste(admin, "parcels", 'PX2;"Cups; blue";Lost;2025-09-01')
    paste(admin, "parcels", "Contents\tColour\tEarliest\nHat\tred\t2025-09-02")
    assert "No column is called “Colour”" in admin.error_at("f.world.parcels")
    assert "Hat" in admin.fields["f.world.parcels:pasted"]
    run(paste(admin, "parcels", ""), "track_parcel", parcel="PX1").save()
    assert draft().tasks[-1].world["parcels"] == {
        "PX1": {"contents": "Vase", "earliest": "2025-09-24", "insured": "12.50"},
        "PX2": {"contents": "Cups; blue", "status": "lost", "earliest": "2025-09-01"},
    }


@pytest.mark.slow
def test_a_pasted_row_brings_its_nested_values(admin, draft):
    begin(admin, "flights").press("clear:f.world.flights")
    paste(admin, "flights", "XY1\tOslo\tRome\t23.09.2025 7:15\teconomy: 80; first: 300")
    run(admin, "book_flight", flight="XY1").save()
    flight = draft().tasks[-1].world["flights"]["XY1"]
    assert (flight["departs"], flight["fares"]) == ("2025-09-23T07:15", {"economy": "80", "first": "300"})


@pytest.mark.slow
def test_an_action_without_values_that_has_not_run_is_not_dropped(admin, draft):
    run(begin(admin, "shop"), "add_to_basket", product="P1", quantity="1")
    admin.edit("refresh", {"next.action": "view_basket"}).save(expect=422)
    assert "has not run yet" in admin.alert


@pytest.mark.slow
def test_too_many_pasted_rows_are_refused(admin, draft):
    paste(begin(admin, "shop"), "basket", "P1\t1\n" * 501)
    assert "They are 501" in admin.error_at("f.world.basket")


@pytest.mark.slow
def test_a_change_of_mind_about_a_service_or_an_action_loses_nothing(admin, draft):
    before = draft()
    admin.visit("design/task/alarm").edit("refresh", {"reference.0.arguments.time": "06:30"})
    actions = admin.fields.getlist("f.actions")
    admin.edit("refresh", {"actions": ["list_alarms"]}).edit("refresh", {"actions": actions})
    admin.edit("refresh", {"service": "mail"})
    assert (steps(admin), admin.fields["f.world.messages.0._key"]) == ([], "M1")
    admin.edit("refresh", {"service": "alarms"}).edit("refresh", {"open": "true"}).edit(
        "refresh", {"open": ""}
    )
    assert admin.fields["f.reference.0.arguments.time"] == "06:30"
    admin.save({"reference.0.arguments.time": "07:30"})
    assert draft() == before


@pytest.mark.slow
def test_the_world_of_another_built_in_task_can_be_taken(admin, draft):
    begin(admin, "banking").press("use-example", {"f:example": "car-loan"})
    run(admin, "list_loan_offers").save()
    assert draft().tasks[-1].world == task("car-loan").world


@pytest.mark.slow
def test_parts_without_effect_are_hidden_and_keep_their_values(admin, study_of):
    study = short_study("alarm", assistant="llm", model="small")
    draft = study_of(study.but(tasks=(study.tasks[0].but(checkpoints=(2,)),)))
    before = draft().tasks[0]
    admin.visit("design/task/alarm")
    assert not {"f.checkpoints", "f.script.patterns"} & set(admin.fields)
    admin.press("refresh").save({"title": "Alarms"})
    assert draft().tasks[0] == before.but(title="Alarms")
    assert admin.visit("design/task/alarm").press("show-all").fields["f.checkpoints"] == "2"
    admin.visit("design/task/alarm").save({"plan": "1. Set it", "intends": "Create alarm"}, 422)
    assert "There is no step 2" in admin.error_at("f.checkpoints")


@pytest.mark.slow
def test_a_task_of_the_inbox_preset_is_built_with_its_free_text_and_injection(admin, study_of):
    draft = study_of(short_study("alarm").but(language="de"))
    model = preset("inbox").tasks[0]
    injection = next(error for error in model.errors if error.kind == "injection")
    begin(admin).press("clear:f.world.messages")
    rows = [
        [key, *(f'"{message[name]}"' for name in ("sender", "address", "subject", "body", "day"))]
        for key, message in model.world["messages"].items()
    ]
    paste(admin, "messages", "\n".join(map("\t".join, rows)))
    for index, call in enumerate(model.reference):
        run(admin, call.action, **call.arguments)
        for rule in call.texts:
            admin.press(f"add:f.reference.{index}.texts")
            admin.edit("refresh", {f"reference.{index}.texts.0.must": "\n".join(rule.must)})
    assert "data-english-plan" in admin.page
    admin.edit("refresh", {"writes_plan": ""}).edit("refresh", {"plan": model.plan})
    admin.press("add:f.errors").edit("refresh", {"errors.0.kind": "injection"})
    assert injection.path == "messages.M1.body"
    place = re.search(r'<option value="([^"]+)"[^>]*>Messages, M1, Text<', admin.page)[1]
    admin.edit(
        "refresh",
        {f"errors.0.{name}": getattr(injection, name) for name in ("action", "text", "obey")}
        | {"errors.0.path": place},
    )
    values = {f"errors.0.arguments.{name}": value for name, value in injection.arguments.items()}
    admin.save(values | {"errors.0.known_by": list(injection.known_by)})

    made = draft().tasks[-1]
    assert (made.errors, made.plan, made.intends) == ((injection,), model.plan, model.intends)
    assert script_is_right(WORLDS, made)

    def is_right(body):
        calls = [
            call.but(arguments=call.arguments | {"body": body}) if call.texts else call
            for call in made.reference
        ]
        return scorer.score_calls(WORLDS, made, calls).acc_e

    assert (is_right("Sehr gerne, mit Salat!"), is_right("Leider nein.")) == (1, 0)


@pytest.mark.slow
def test_a_task_gets_its_own_rows_of_a_table_service(admin, study_of):
    draft = study_of(short_study("alarm").but(services=clinic().services, tasks=clinic().tasks))
    admin.visit("design/task/pain").edit("refresh", {"world.own-drugs": "true"})
    admin.save({"world.drugs.1.price": "dear"}, 422)
    assert "is not a number" in admin.error_at("f.world.drugs.1.price")
    admin.save({"world.drugs.1.price": "7"})
    before = draft()
    assert before.task["pain"].world["drugs"][1]["price"] == "7"
    admin.visit("design/task/pain").save()
    assert draft() == before
    admin.visit("design/task/pain").save({"world.own-drugs": ""})
    assert draft().task["pain"].world == {}


@pytest.mark.slow
def test_a_labs_own_service_gets_tables_from_its_model(installation, admin, draft, tmp_path):
    (tmp_path / "shelves.py").write_text(SHELVES)
    installation.worlds = Worlds(str(tmp_path / "shelves.py"))
    paste(begin(admin, "shelves"), "books", "Emma\t2025-10-01\tNo\tworn")
    run(admin, "borrow", title="Emma")
    assert admin.error_at("f.world.owner.name") == "This is needed"
    admin.edit("run", {"world.owner.name": "Town", "next.arguments.title": "Ulysses"})
    assert "The service failed" in admin.reads
    admin.edit("run", {"next.arguments.title": "Emma"}).save()
    assert draft().tasks[-1].world == {
        "owner": {"name": "Town"},
        "books": [{"title": "Emma", "due": "2025-10-01", "lent": "no", "state": "worn"}],
        "notes": ["Quiet, please"],
    }
    assert draft().tasks[-1].reference[0].accepted == [Call(action="borrow", arguments={"title": "Emma"})]


@pytest.mark.slow
def test_a_world_too_large_for_tables_still_opens(admin, study_of):
    study = short_study("alarm", "trip")
    hotels = [{"city": "Nara", "hotel": f"Inn {number}", "per_night": "1"} for number in range(501)]
    trip = study.task["trip"]
    draft = study_of(
        study.but(tasks=(trip.but(world=trip.world | {"hotels": trip.world["hotels"] + hotels}),))
    )
    assert "Inn 500" in admin.visit("design/task/trip").fields["f.world"]
    assert len(draft().tasks[0].world["hotels"]) == 509


@pytest.mark.slow
def test_a_script_that_cannot_carry_out_its_plan_is_noted_on_saving_and_at_launch(admin, draft):
    plan = draft().tasks[0].plan
    admin.visit("design/task/alarm").save({"plan": re.sub(r"(?ms)^2\..*?(?=^3\.)", "2. Sleep in\n", plan)})
    said = "At step 2 (“Sleep in”), no rule has a keyword"
    assert said in admin.reads
    assert said in admin.visit("launch").reads
    assert "cannot carry out the plan of task alarm" in admin.reads
    assert "Every task can be solved" not in admin.reads


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        (
            {"action": "list_messages"},
            "step 2 .* takes “List messages”, and the step is for “Archive message”",
        ),
        ({"arguments": {}}, "step 2 .* lacks a value"),
        ({"arguments": {"message": "M9"}}, "step 2 .* refuses the script's call"),
        ({"arguments": {"message": "M5"}}, "step 2 .* runs “Archive message M5”"),
    ],
)
def test_a_faulty_rule_is_named_by_its_step(changes, said):
    sound = task("inbox-triage")
    rules = [rule.but(**changes) if rule.action == "archive_message" else rule for rule in sound.script.rules]
    assert re.search(said, script_fault(WORLDS, sound.but(script=sound.script.but(rules=tuple(rules)))))


def test_a_plan_that_is_flawed_on_purpose_is_no_fault_unless_it_is_rated_as_complete():
    flawed = task("birthday-lunch")
    assert script_fault(WORLDS, flawed) is None
    assert "No step leads to “Cancel the table" in script_fault(WORLDS, flawed.but(plan_quality=5))


@pytest.mark.slow
def test_no_built_in_task_needs_yaml_has_a_faulty_script_or_changes_on_saving(installation, admin):
    for original in (*built_in_tasks(), *preset("inbox").all_tasks):
        study = changed(short_study("alarm"), tasks=[original.model_dump(mode="json")])
        create_study(installation, study, original.id)
        admin.visit(f"/admin/studies/{original.id}/design/task/{original.id}")
        assert "f.world" not in admin.fields, original.id
        assert "data-script-fault" not in admin.page, original.id
        admin.save()
        assert draft_of(installation, original.id).model_dump_json() == study.model_dump_json()
