"""A task's world in its form: the places that errors point to, and its numbers."""

import html
import re

import pytest

from app.domain.study.factors import Factor
from app.domain.tasks.errors import PlantedError, with_price
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.studies import create_study
from app.usecases.authoring.task_checks import check_task
from app.usecases.simulation.worlds import FaultyTask
from app.web.admin.builder.sections.factors import entered
from tests.support.clinic import clinic_with
from tests.support.studies import WORLDS, short_study, task

pytestmark = pytest.mark.only_on("sqlite")

GONE = "no longer has the place"


@pytest.fixture
def opened(installation, admin):
    """Opens the form of a study's only task, and gives a function that reads that task from the draft."""

    def open_form(one, study=None):
        create_study(installation, (study or short_study("alarm")).but(tasks=(one,)), "test")
        admin.visit(f"design/task/{one.id}")
        return lambda: draft_of(installation, "test").tasks[0]

    return open_form


def options(admin, name):
    """By their words, the values that a drop-down offers."""
    select = re.search(rf'<select[^>]*name="f\.{name}".*?</select>', admin.page, re.DOTALL)[0]
    found = re.findall(r'<option value="([^"]+)"[^>]*>(.*?)</option>', select, re.DOTALL)
    return {html.unescape(words.strip()): html.unescape(value) for value, words in found}


def with_hotels(count):
    """A task with more hotels before its own, and a changed price at the second."""
    trip = task("trip")
    more = [{"city": "Oslo", "hotel": f"Inn {number}", "per_night": "90"} for number in range(count)]
    error = PlantedError(
        kind="changed_price", action=trip.reference[-1].action, path="hotels.2.per_night", new="99"
    )
    return trip.but(world=trip.world | {"hotels": [*more, *trip.world["hotels"]]}, errors=(error,))


def test_an_error_follows_its_row_and_misses_it_once_it_is_removed(admin, opened):
    stored = opened(with_hotels(3))
    admin.press("remove:f.world.hotels:1")
    assert GONE in admin.error_at("f.errors.0.path")
    assert GONE in admin.save(expect=422).error_at("f.errors.0.path")
    admin.press("restore:f.world.hotels").press("remove:f.world.hotels:0").save()
    assert stored().errors[0].path == "hotels.1.per_night"
    assert stored().world["hotels"][0]["hotel"] == "Inn 1"


def test_a_place_that_is_chosen_as_a_row_is_removed_is_the_one_that_was_shown(admin, opened):
    stored = opened(with_hotels(3))
    third = options(admin, "errors.0.path")["Hotels, 3, Per night"]
    admin.edit("remove:f.world.hotels:0", {"errors.0.path": third}).save()
    assert stored().errors[0].path == "hotels.2.per_night"


def test_an_instruction_stays_in_its_message_when_the_keys_change(admin, opened):
    triage = task("inbox-triage")
    injection = next(error for error in triage.errors if error.kind == "injection")
    stored = opened(triage.but(errors=(injection,)))
    admin.edit("refresh", {"world.messages.0._key": "M2", "world.messages.1._key": "M1"})
    assert admin.fields["f.errors.0.path"] == options(admin, "errors.0.path")["Messages, M2, Text"]
    admin.press("use-example", {"f:example": "lunch-reply"})
    assert GONE in admin.error_at("f.errors.0.path")
    admin.visit(f"design/task/{triage.id}").save({"title": "Other"})
    assert stored().errors == (injection,)


def test_an_error_follows_one_of_a_tasks_own_rows_of_a_table(admin, opened):
    study = clinic_with(
        errors=[{"kind": "changed_price", "action": "prescribe", "path": "drugs.1.price", "new": "9"}]
    )
    stored = opened(study.tasks[0], study)
    admin.edit("refresh", {"world.own-drugs": "true"}).press("remove:f.world.drugs:0")
    assert GONE in admin.save(expect=422).error_at("f.errors.0.path.row")
    admin.press("restore:f.world.drugs").edit("refresh", {"world.own-drugs": ""})
    assert admin.fields["f.errors.0.path.row"] == "1"
    admin.edit("refresh", {"world.own-drugs": "true", "world.own-prescriptions": "true"})
    admin.save({"world.drugs.0.drug": "7", "world.prescriptions.0.drug": "7"})
    assert stored().errors[0].path == "drugs.7.price"


@pytest.mark.slow
def test_among_many_places_the_row_is_chosen_first(admin, opened):
    stored = opened(with_hotels(420))
    assert [*options(admin, "errors.0.path")] == ["Hotels, 2, Per night"]
    admin.edit("refresh", {"errors.0.path:row": options(admin, "errors.0.path:row")["Hotels, 9"]})
    ninth = options(admin, "errors.0.path")["Hotels, 9, Per night"]
    admin.edit("remove:f.world.hotels:0", {"errors.0.path": ninth}).save()
    assert stored().errors[0].path == "hotels.8.per_night"


@pytest.mark.parametrize(
    ("name", "path", "number", "reason"),
    [
        ("flight", "flights.KL23313.fares.first", "1e999999", "at most 15 digits"),
        ("flight", "flights.KL23313.fares.first", "-1e15", "at most 15 digits"),
        ("currency", "dollar_value.EUR", "1e-999999", "too many decimals"),
        ("catch-up", "events.Planning Meeting.minutes", "1000000000", "at most 9 digits"),
    ],
)
def test_a_number_out_of_bounds_is_refused_in_a_world_and_as_a_changed_price(name, path, number, reason):
    one = task(name)
    with pytest.raises(FaultyTask, match=reason) as refused:
        check_task(WORLDS, one.but(world=with_price(one.world, path, number)))
    assert refused.value.field == ("world", *path.split("."))
    error = PlantedError(kind="changed_price", action=one.actions[0], path=path, new=number)
    with pytest.raises(FaultyTask, match=reason) as refused:
        check_task(WORLDS, task(name).but(errors=(error,)))
    assert refused.value.field == ("errors", 0, "new")


def test_a_stored_number_out_of_bounds_opens_and_is_marked_on_saving(admin, opened):
    flight, cell = task("flight"), "world.flights.0.fares.0._value"
    first = next(iter(flight.world["flights"]))
    opened(flight.but(world=with_price(flight.world, f"flights.{first}.fares.economy", "1e999999")))
    assert "too large" in admin.save({"title": "Other"}, expect=422).error_at(f"f.{cell}")


def test_a_typed_number_with_two_readings_is_refused_and_a_stored_one_is_kept(admin, opened):
    trip = with_hotels(3)
    stored = opened(trip.but(world=with_price(trip.world, "hotels.1.per_night", "1.085")))
    admin.save({"world.hotels.1.per_night": "1.200", "errors.0.new": "1,250"}, expect=422)
    assert "Write 1200 or 1.20." in admin.error_at("f.world.hotels.1.per_night")
    assert "Write 1250 or 1.25." in admin.error_at("f.errors.0.new")
    admin.save({"world.hotels.1.per_night": "1.200,50", "errors.0.new": "12,5"})
    assert [hotel["per_night"] for hotel in stored().world["hotels"][:2]] == ["1.085", "1200.50"]
    assert stored().errors[0].new == "12.5"


def test_so_is_one_in_the_rows_of_a_service_from_tables(admin, opened):
    study = clinic_with()
    opened(study.tasks[0], study)
    admin.edit("refresh", {"world.own-drugs": "true"}).save({"world.drugs.0.price": "1.200"}, expect=422)
    assert "two ways" in admin.error_at("f.world.drugs.0.price")


def test_a_row_of_the_list_of_tasks_does_not_offer_those_of_other_rows(installation, admin):
    alarm = task("alarm")
    tasks = tuple(alarm.but(id=f"own-{number}") for number in range(3))
    create_study(installation, short_study("alarm").but(tasks=tasks), "test")
    admin.visit("design/tasks").press("remove:f.tasks:2").press("add:f.tasks")
    for row, offered in ((0, "own-0"), (3, "own-2")):
        values = options(admin, f"tasks.{row}.id").values()
        assert [value for value in values if value.startswith("own-")] == [offered]
        assert "flight" in values


def test_the_table_of_cells_keeps_a_factors_capitals(installation, admin):
    factor = Factor(name="label", title="label of the AI", levels={"shown": {}, "hidden": {}})
    create_study(installation, short_study("alarm").but(factors=(factor,)), "test")
    assert "Label of the AI Own number" in admin.visit("design/cells").reads


def test_a_factors_name_is_not_made_anew_for_every_other_factor(installation, admin, monkeypatch):
    create_study(installation, short_study("alarm").but(factors=()), "test")
    made = []
    monkeypatch.setattr(entered, "factor_name", lambda words, *_: made.append(words) or words.lower())
    typed = {"f.factors": "0 1 2 3 4 5 6 7 8 9"}
    for row in range(10):
        typed |= {f"f.factors.{row}.title": f"T{row}", f"f.factors.{row}.texts": "0"}
    admin.visit("design/factors").forge(typed, do="refresh")
    assert 10 <= len(made) <= 30


@pytest.mark.parametrize(("language", "is_told"), [("en", False), ("de", True)])
def test_a_written_script_says_that_it_knows_only_english(installation, admin, language, is_told):
    create_study(installation, short_study("alarm").but(language=language), "test")
    admin.visit("design/new-task").edit("refresh", {"service": "mail"})
    assert ("otherwise only English" in admin.reads) == is_told
