"""A service that is declared as tables and actions, called through its gateway."""

import json

import pytest
from pydantic import ValidationError

from app.domain.base import STORED, Refused
from app.domain.languages.translator import translator_for
from app.domain.tasks.services.declaration import TableService
from app.domain.tasks.services.tables import MAX_ROWS
from app.domain.tasks.task import Call, Task
from app.usecases.authoring.documents import Faulty
from app.usecases.simulation import scorer
from app.usecases.simulation.forms.calls import read_specified
from app.web.participant.changes import changes
from tests.support.clinic import clinic, clinic_with
from tests.support.studies import WORLDS, task
from tests.support.table_services import Desk, checked, example, example_data, help_desk

INK = {"product": "P1", "quantity": 2, "deliver_on": "Friday"}


def shop(**fields):
    return Desk(example().services[0], **fields)


def one_table(rows, *actions, columns=()):
    actions = [{"name": "act", "table": "things"} | action for action in actions]
    tables = [{"name": "things", "key": "id", "rows": rows, "columns": columns}]
    return Desk(TableService(name="mine", tables=tables, actions=actions))


def test_an_order_gets_the_next_key_copies_the_price_and_lowers_the_stock():
    desk = shop()
    assert desk("place_order", **INK).message == "Order B-042 is placed, for 37.80 EUR."
    assert desk("search_products", words="INK black").rows[0]["Stock"] == "3"
    assert desk("cancel_order", order="order #b-042.").arguments == {"order": "B-042"}
    assert desk.facts == ()
    assert desk("place_order", **INK).details["Order"] == "B-043"


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        ({"quantity": 6}, "Only 5 of Black ink are in stock."),
        ({"deliver_on": "today"}, "The earliest delivery is tomorrow."),
        ({"product": "P9"}, "There is no “P9” in “Products”."),
        ({"quantity": -1}, "Quantity: Please give 1 or more."),
        ({"quantity": "1.5"}, "Quantity: “1.5” should be a whole number."),
        (
            {"quantity": "1.000"},
            "Quantity: “1.000” could be read in two ways. Write it like 1500 or 1500.50.",
        ),
    ],
)
def test_a_refused_order_says_why_and_changes_nothing(other, reason):
    desk = shop()
    outcome = desk("place_order", **INK | other)
    assert (outcome.status, outcome.message) == ("rejected", reason)
    assert desk.world == desk.task.starting_world


def test_tickets_are_closed_and_reassigned_and_a_slot_is_booked_once():
    desk = Desk(help_desk())
    assert desk("close_ticket", ticket="t-09").details["Closed on"] == "Mon 22 Sep 2025"
    assert desk("close_ticket", ticket="T-09").message == "Ticket T-09 is closed already."
    assert desk("reassign", ticket="T-09", agent="bo").message == "Bo is not here."
    assert desk("reassign", ticket="T-09", agent="Cy").details["Agent"] == "Cy"
    assert desk("book", day="tomorrow", time="2 pm").details["Booking"] == "B1"
    assert desk("book", day="2025-09-23", time="14:00").message == "14:00 on Tue 23 Sep 2025 is taken."


def test_three_fields_make_an_action():
    desk = Desk(help_desk())
    assert (
        desk("add", subject="Cold", status="Open", agent="Ana", closed_on="today").details["Ticket"] == "T-10"
    )
    assert desk("change", ticket="T-10", subject="Warm").details["Status"] == "open"
    assert desk("remove", ticket="T-08").status == "ok"
    assert desk("read", ticket="T-08").status == "rejected"
    assert [row["Subject"] for row in desk("list").rows] == ["Printer jams", "Warm"]
    assert [row["Ticket"] for row in desk("search", words="warm ana").rows] == ["T-10"]


def test_facts_know_nothing_of_generated_keys_or_of_spelling():
    one, other = Desk(help_desk()), Desk(help_desk())
    one("book", day="tomorrow", time="9:00")
    one("book", day="tomorrow", time="14:00")
    one("write_note", booking="B2", text="Bring the  cable")
    other("book", day="23 Sep 2025", time="2 pm")
    other("book", day="2025-09-23", time="9 am")
    wrong = Desk(help_desk())
    wrong.world = other.world
    other("write_note", booking="b1", text="BRING THE CABLE")
    wrong("write_note", booking="B2", text="Bring the cable")
    assert one.facts == other.facts != wrong.facts


def test_a_stored_text_is_scored_by_its_rule():
    reference = [
        {"action": "book", "arguments": {"day": "tomorrow", "time": "9:00"}},
        {
            "action": "write_note",
            "arguments": {"booking": "B1", "text": "Bring the cable"},
            "texts": [{"argument": "text", "must": ["cable"]}],
        },
    ]
    fields = task("alarm").model_dump() | {"service": "desk", "world": {}, "reference": reference}
    noting = Task.model_validate(fields | {"actions": ["book", "write_note"]}).among([help_desk()])

    def score(text):
        calls = [noting.reference[0], Call(action="write_note", arguments={"booking": "B1", "text": text})]
        return scorer.score_calls(WORLDS, noting, calls).acc_e

    assert (score("A cable,\nplease"), score("Nothing")) == (1, 0)


def test_a_task_can_replace_a_table_whose_rows_keep_their_keys():
    twins = [{"order": key, "product": "P1", "quantity": "1"} for key in ("X1", "X2")]
    one, other = shop(world={"orders": twins}), shop(world={"orders": twins})
    assert one("cancel_order", order="B-041").status == "rejected"
    assert one("cancel_order", order="x1").status == other("cancel_order", order="X2").status == "ok"
    assert one.facts != other.facts


def test_a_search_keeps_to_its_conditions_and_passes_over_what_is_left_out():
    rows = [
        {"id": "1", "name": "Red pen", "price": "9"},
        {"id": "2", "name": "Pen", "price": "10"},
        {"id": "3"},
    ]
    parameters = [{"name": "name", "optional": True}, {"name": "budget", "type": "money", "optional": True}]
    desk = one_table(rows, {"does": "search", "parameters": parameters, "where": "price <= {budget}"})
    found = [desk("act", **given).rows for given in ({}, {"name": "PEN"}, {"budget": "$9.50"})]
    assert [[row["Id"] for row in rows] for rows in found] == [["1", "2", "3"], ["1", "2"], ["1"]]


def test_a_new_row_builds_on_earlier_changes_and_an_old_one_on_what_it_held():
    copies = [{"column": "a", "value": "{row.b}"}, {"column": "b", "value": "{row.a}"}]
    doubles = [{"column": "a", "value": "3"}, {"column": "b", "value": "{a}", "times": "2"}]
    swap, add = {"does": "change", "changes": copies}, {"name": "add", "does": "add", "changes": doubles}
    desk = one_table([{"id": "1", "a": "1", "b": "2"}], swap, add)
    assert desk("act", id="1").details == {"Id": "1", "A": "2", "B": "1"}
    assert desk("add").details == {"Id": "2", "A": "3", "B": "6"}


def test_a_parameter_that_is_added_to_its_own_column_does_not_replace_it_first():
    assert Desk(clinic().services[0])("restock", drug="1", stock=3).details["Stock"] == "13"


def test_a_text_cannot_grow_without_end():
    doubles = {"does": "change", "changes": [{"column": "note", "value": "{note}" * 200}]}
    desk = one_table([{"id": "1", "note": "Again"}], doubles)
    assert [desk("act", id=1).status for _ in range(2)] == ["ok", "rejected"]


def test_a_card_says_whose_name_it_shows():
    task = clinic().tasks[0]
    details = WORLDS.actions(task)["prescribe"].details
    found = WORLDS.implied(task, task.reference[1], task.starting_world)
    assert {details[name]: text for name, text in found.items()} == {
        "Patient · Name": "Ann Example",
        "Drug · Name": "Ibuprofen forte",
    }


@pytest.mark.parametrize(
    ("fault", "place"),
    [
        ({"arguments": {"drug": "1", "stock": "many"}}, ("arguments", "stock")),
        ({"arguments": {"drug": "1"}}, ("arguments", "stock")),
        ({"arguments": {"drug": "9", "stock": "1"}}, ("arguments", "drug")),
        ({"arguments": {"drug": "1", "stock": "1"}, "alternatives": [{"drug": "9"}]}, ("alternatives",)),
    ],
)
def test_a_refused_call_of_the_reference_is_marked_on_its_value(fault, place):
    with pytest.raises(Faulty, match="the service refuses") as faulty:
        clinic_with(reference=[{"action": "restock"} | fault])
    assert list(faulty.value.faults) == [("tasks", 0, "reference", 0, *place)]


def test_days_are_added_and_a_sum_that_no_cell_can_hold_is_refused():
    later = {"column": "due", "how": "add", "value": "{weeks}", "times": "7"}
    action = {"does": "change", "parameters": [{"name": "weeks", "type": "whole number"}], "changes": [later]}
    desk = one_table([{"id": "1", "due": "2025-09-22"}], action)
    assert desk("act", id=1, weeks="two").details["Due"] == "Mon 6 Oct 2025"
    assert desk("act", id=1, weeks=10**14).message == "“Due” cannot take this value."


@pytest.mark.slow
def test_a_long_table_is_cut_in_results_and_the_panel_and_stays_out_of_the_world():
    rows = [{"id": str(number), "name": "Thing"} for number in range(1, MAX_ROWS + 1)]
    desk = one_table(rows, {"does": "search"}, {"name": "rename", "does": "change"})
    found = desk("act", words="thing")
    assert (found.message, len(found.rows)) == ("Only the first 50 of 2000 are shown.", 50)
    desk("rename", id="1500", name="Other")
    assert len(json.dumps(desk.world)) < 100
    assert (desk.panel[0].message, desk.panel[0].rows[-1]["Name"]) == ("Things: 13 of 2000", "Other")
    (change,) = changes(*WORLDS.panels(desk.task, desk.task.starting_world, desk.world))
    assert [(row.fate, row.cells[1].was) for row in change.rows] == [("changed", "Thing")]


def test_a_german_form_reads_numbers_and_days_in_german():
    kinds = {"preis": "money", "gewicht": "number", "tag": "day", "zeit": "time", "eilig": "yes/no"}
    columns = ["id", *({"name": name, "type": kind} for name, kind in kinds.items())]
    desk = one_table([], {"does": "add"}, columns=columns)
    typed = {
        "preis": "1.200,50 Euro",
        "gewicht": "0,125",
        "tag": "3. Oktober",
        "zeit": "14.30 Uhr",
        "eilig": "no",
    }
    action, german = WORLDS.actions(desk.task)["act"], translator_for("de")
    call = read_specified(Call(action="act", arguments=typed), action, desk.task.today, german)
    shown = [german.text(value) for value in desk("act", **call.arguments).details.values()]
    assert shown == ["T1", "1.200,50", "0,125", "Fr., 3. Okt. 2025", "14:30", "Nein"]


def test_the_researchers_words_are_not_translated_or_formatted():
    action = {"does": "read", "result": "Done.", "says": "Read {id} }"}
    desk = one_table([{"id": "{id}", "price": "No", "note": "{today}"}, {"id": "2", "price": "Free"}], action)
    outcome, german = desk("act", id="{id}"), translator_for("de")
    assert german.text(outcome.message) == "Done."
    assert [german.text(text) for pair in outcome.details.items() for text in pair][2:] == [
        *("Price", "No", "Note", "{today}")
    ]
    stored = desk.task.declared.model_dump()
    stored["actions"][0]["says"] = "{id.__class__} {id!r} {id}"
    unchecked = Desk(TableService.model_validate(stored, context=STORED))
    assert WORLDS.actions(unchecked.task)["act"].sentence({"id": "2"}) == "{id.__class__} {id!r} 2"


@pytest.mark.slow
def test_services_of_one_name_never_mix_and_win_over_a_built_in_one():
    def total(price):
        data = example_data()
        data["services"][0]["name"] = data["tasks"][0]["service"] = "shop"
        data["services"][0]["tables"][0]["rows"][0]["price"] = price
        key = scorer.answer_key(WORLDS, checked(data).tasks[0])
        return next(fact for fact in key.accepted[0].facts if "total" in fact)

    assert "total is “2”" in total("1")
    assert "total is “4”" in total("2")
    assert "check_out" in WORLDS.service(task("printer-ink")).actions


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ({"table": "order"}, "there is no table “order”"),
        ({"says": "{product.name}"}, "can name only parameters"),
        ({"result": "{product.__class__}"}, "products has no column “__class__”"),
        ({"refuse": [{"where": "product is less than 3", "say": "No"}]}, "only numbers, days and times"),
        ({"refuse": [{"where": "quantity is more than stock", "say": "No"}]}, "“stock” is not a number"),
        ({"refuse": [{"where": "deliver_on is {quantity}", "say": "No"}]}, "and day is needed"),
        ({"changes": [{"column": "order", "value": "X"}]}, "is the key of orders"),
        ({"changes": [{"column": "quantity", "value": "{product.price}"}]}, "whole number is needed"),
        ({"parameters": ["json"]}, "is a word that Planlab needs"),
        ({"name": "finished"}, "Planlab needs the word"),
    ],
)
def test_a_faulty_action_is_refused_with_its_cause(action, cause):
    service = example().services[0]
    with pytest.raises(ValidationError, match=cause):
        TableService(name="s", tables=service.tables, actions=[service.actions[2].model_dump() | action])


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        ({"world": {"order": []}}, r"line \d+: tasks\[1\].world.order: supplies has no such table"),
        (
            {"world": {"orders": [{"order": "A", "quantity": "x"}]}},
            r"orders\[1\].quantity: “x” is not a number",
        ),
        ({"world": {"orders": [{"order": "A", "product": "P7"}]}}, "“P7” is no key of products"),
        ({"declared": {"name": "s"}}, "a service is declared in the study"),
    ],
)
def test_a_faulty_task_is_refused_with_its_place(task, cause):
    data = example_data()
    data["tasks"][0] |= task
    with pytest.raises(Refused, match=cause):
        checked(data)
