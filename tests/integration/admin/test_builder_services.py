"""Design > Services, through its HTML forms."""

import io
from functools import cache

import pytest
from openpyxl import Workbook

from app.domain.tasks.services.columns import Column
from app.domain.tasks.services.declaration import TableService
from app.domain.tasks.services.reading import read_service_table
from app.domain.tasks.task import Call, Task
from app.usecases.authoring.drafts import data_of, draft_of
from app.usecases.authoring.script_checks import script_is_right
from app.usecases.authoring.service_building.suggestions import first_action
from app.usecases.authoring.service_building.written import Written, rewritten
from app.usecases.authoring.studies import create_study
from app.usecases.operations.accounts import audit_entries
from tests.support.admin import Admin
from tests.support.clinic import clinic
from tests.support.person import Person
from tests.support.studies import WORLDS, changed, launch, short_study
from tests.support.table_services import example, help_desk

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]

PRODUCTS = "Code\tName\tPrice (€)\tStock\nP1\tDesk lamp\t19,90\t4\nP2\tFloor lamp\t49,00\t1\n"
ORDERS = b"Order,Product,Quantity,Customer\r\nO1,P1,1,Ann Example\r\n"
STORE = "design/services/store"
TASK = {
    "id": "lamps",
    "title": "Order lamps",
    "request": "Order two desk lamps for Bo Sample.",
    "next.arguments.product.pick": "P1",
    "next.arguments.quantity": "2",
    "next.arguments.customer": "Bo Sample",
}


def add_table(admin, name, **given):
    return admin.visit(f"{STORE}/new-table").press("read", name=name, **given).press("save")


def add_action(admin, does, table):
    return admin.visit(STORE).press("add-action", does=does, table=table)


def begin_task(admin, more=""):
    return admin.visit(f"design/new-task?service=store{more}").edit("refresh", {"next.action": "add_order"})


@cache
def made(stage):
    """A study with the service `empty`, `stocked` or `tasked`, as the first test makes it in the forms."""
    study = short_study("alarm")
    if stage == "empty":
        return changed(study, services=[{"name": "store"}])
    products = read_service_table("products", PRODUCTS).table
    orders = read_service_table(
        "orders", ORDERS.decode(), columns=[Column(name="product", row_of="products")]
    )
    store = TableService(name="store", tables=[products, orders.table])
    store = store.but(actions=(first_action(store, "add", orders.table),))
    if stage == "stocked":
        return changed(study, services=[store])
    arguments = {"product": "P1", "quantity": "2", "customer": "Bo Sample"}
    task = Task(
        **{name: TASK[name] for name in ("id", "title", "request")},
        risk="low",
        service="store",
        actions=["add_order"],
        plan="1. Order",
        plan_quality=5,
        reference=[{"action": "add_order", "arguments": arguments}],
    )
    task = rewritten(WORLDS, task.among([store]), Written(plan=True, script=True))
    return changed(study, services=[store], tasks=[*study.tasks, task])


@pytest.fixture
def draft(installation):
    return lambda: draft_of(installation, "test")


@pytest.fixture
def empty(installation, draft):
    """Gives a function that reads the service."""
    create_study(installation, made("empty"), "test")
    return lambda: draft().services[0]


@pytest.fixture
def store(installation, draft):
    create_study(installation, made("stocked"), "test")
    return lambda: draft().services[0]


@pytest.fixture
def lamps(installation, draft):
    create_study(installation, made("tasked"), "test")
    return lambda: draft().task["lamps"]


def test_a_service_gets_its_tables_an_action_and_a_task(installation, admin, draft):
    create_study(installation, short_study("alarm"), "test")
    admin.visit("design/services").press("new-service", name="Store")
    add_table(admin, "Products", rows=PRODUCTS)
    add_table(admin, "Orders", file=ORDERS)
    add_action(admin, "add", "orders")
    begin_task(admin).edit("run", TASK).save()
    products, orders = draft().services[0].tables
    assert [column.kind for column in products.columns] == ["text", "text", "money", "whole_number"]
    assert products.row["P1"] == {"code": "P1", "name": "Desk lamp", "price": "19.9", "stock": "4"}
    assert (products.column["price"].currency, orders.column["product"].row_of) == ("EUR", "products")
    assert "Added the table orders of the service store" in [one.what for one in audit_entries(installation)]
    assert data_of(draft()) == data_of(made("tasked"))


def test_a_column_gets_its_type_once_its_odd_cell_is_mended(admin, empty):
    admin.visit(f"{STORE}/new-table").press("read", name="Rooms", rows="Id,Beds\nA,2\nB,n/a")
    assert "“n/a” is no number" in admin.reads
    admin.press("save", rows="Id,Beds\nA,2\nB,")
    assert empty().tables[0].column["beds"].kind == "whole_number"


def test_a_column_is_read_anew_from_what_was_given(admin, empty):
    admin.visit(f"{STORE}/new-table").press(
        "read", name="Rooms", rows="Id\tFloor\tFree\nA\t1.10\t03/04/2026", expect=422
    )
    assert "two ways" in admin.error_at("columns.free.written")
    admin.press("save", {"columns.floor.type": "text", "columns.free.written": "day_first"})
    assert empty().tables[0].rows == ({"id": "A", "floor": "1.10", "free": "2026-04-03"},)


def test_a_refused_upload_stays_in_the_form_until_its_key_is_mended(admin, empty):
    admin.visit(f"{STORE}/new-table").press(
        "read", name="Visits", file=b"Who;Room\nAnn;A\nAnn;B\n", expect=422
    )
    assert "Row 3" in admin.error_at("key")
    admin.press("save", key="-")
    assert [*empty().tables[0].row] == ["1", "2"]


def test_a_workbook_is_read_and_saved_again_unchanged(admin, empty):
    book, file = Workbook(), io.BytesIO()
    for row in (["Drug", "Dose"], ["A", 1.125], ["B", 2.375]):
        book.active.append(row)
    book.save(file)
    add_table(admin, "Doses", file=file.getvalue())
    before = empty()
    assert before.tables[0].row["A"]["dose"] == "1.125"
    admin.visit(f"{STORE}/tables/doses").press("save")
    assert empty() == before


def test_a_download_replaces_its_table_without_a_change(admin, empty):
    add_table(admin, "People", rows='Name\tPhone\tNote\nAnn\t+49 30 1\t"=1\nmore"\n')
    before = empty()
    file = admin.client.get(f"/admin/studies/test/{STORE}/tables/people/table.csv").data
    admin.visit(f"{STORE}/tables/people").press("save", file=file)
    assert empty() == before


def test_every_kind_of_action_works_as_it_is_made(admin, store):
    for does, typed, shown in [
        ("search", {"try.words": "floor"}, "Floor lamp"),
        ("list", {}, "Desk lamp"),
        ("read", {"try.code": "P2"}, "49 EUR"),
        ("change", {"try.code": "P2", "try.stock": "7"}, "Stock of P2 goes from “1” to “7”"),
        ("remove", {"try.code": "P2"}, "P2 is removed"),
    ]:
        add_action(admin, does, "products").press("try", typed)
        assert 'data-status="ok"' in admin.page
        assert shown in admin.reads.partition("Try the action")[2]
        before = store()
        admin.save()
        assert store() == before


def test_a_rule_and_an_effect_are_chosen_tried_and_saved(admin, store):
    admin.visit(f"{STORE}/actions/add_order").press("add:f.refuse").press("add:f.changes")
    chosen = {
        "refuse.0.where.0.column": "quantity",
        "refuse.0.where.0.test": "more_than",
        "refuse.0.where.0.value.pick": "{product.stock}",
        "refuse.0.say": "Only {product.stock} left.",
        "changes.0.column": "product.stock",
        "changes.0.how": "subtract",
        "changes.0.value.pick": "{quantity}",
    }
    assert all(
        f'<option value="{value}"' in admin.page for name, value in chosen.items() if "say" not in name
    )
    admin.edit("refresh", chosen).press(
        "try", {"try.product": "P1", "try.quantity": "9", "try.customer": "Bo"}
    )
    assert "Only 4 left." in admin.reads
    admin.press("try", {"try.quantity": "3"})
    assert "Stock of P1 goes from “4” to “1”" in admin.reads
    assert not store().actions[0].refuse

    admin.save({"says": "Order {amount}", "changes.0.times.pick": "-"}, 422)
    assert "amount" in admin.error_at("f.says")
    admin.save({"says": "Order {quantity} of {product}"})
    assert store().actions[0].changes[0].value == "{quantity}"


def test_a_task_gets_a_plan_and_a_script_that_follow_its_reference(installation, admin, lamps):
    assert lamps().plan == "1. Add a new order\n1.1 Product: P1\n1.2 Quantity: 2\n1.3 Customer: Bo Sample"
    admin.visit("design/task/lamps").save({"reference.0.arguments.quantity": "3"})
    admin.visit(f"{STORE}/actions/add_order").save(
        {"name": "Place order", "says": "Order {quantity} of {product}"}
    )
    assert lamps().plan == "1. Order 3 of P1\n1.1 Customer: Bo Sample"
    assert (lamps().actions, lamps().reference[0].action) == (("place_order",), "place_order")
    assert script_is_right(installation.worlds, lamps())
    assert "Every task can be solved" in admin.visit("launch").reads


def test_the_scripted_assistant_follows_a_flawed_plan_and_not_the_reference(admin, lamps):
    admin.visit("design/task/lamps").edit("refresh", {"writes_plan": ""})
    admin.save({"plan": admin.fields["f.plan"].replace("Quantity: 2", "Quantity: 3"), "plan_quality": "4"})
    assert "the scripted assistant gets it wrong" in admin.visit(STORE).reads
    before = lamps()
    admin.visit("design/task/lamps").edit("refresh", {"writes_script": ""}).save()
    assert lamps() == before


def test_a_plan_in_other_words_needs_its_intended_actions(admin, lamps):
    admin.visit(f"{STORE}/actions/add_order").save({"says": "Order {quantity} of {product}"})
    admin.visit("design/task/lamps").edit("refresh", {"writes_plan": ""})
    admin.save({"plan": "1. Think it over\n2. Order a pair of the desk lamps", "intends": ""}, 422)
    assert "which action each step stands for" in admin.error_at("f.intends")
    admin.save({"intends": "-\nadd_order"})
    assert "the scripted assistant gets it right" in admin.visit(STORE).reads


def test_a_faulty_task_is_marked_and_a_practice_task_gets_its_page(admin, draft, store):
    begin_task(admin, "&practice=1").edit("run", TASK).save({"reference.0.arguments.quantity": "many"}, 422)
    assert "should be a whole number" in admin.error_at("f.reference.0.arguments.quantity")
    admin.save({"reference.0.arguments.quantity": "1"})
    assert draft().practice_tasks[-1].reference[0].accepted == [
        Call(action="add_order", arguments={"product": "P1", "quantity": "1", "customer": "Bo Sample"})
    ]
    admin.visit("design/task/lamps").save({"title": "Practise"})
    admin.visit(STORE).press("rename", name="depot")
    assert draft().practice_tasks[-1].service == "depot"


def test_an_error_is_planted_in_a_chosen_cell_and_follows_its_table(admin, lamps):
    admin.visit("design/task/lamps").press("add:f.errors").edit("refresh", {"errors.0.kind": "changed_price"})
    admin.edit("refresh", {"errors.0.path.table": "products", "errors.0.action": "add_order"})
    admin.save({"errors.0.path.row": "P1", "errors.0.path.column": "price", "errors.0.new": "29.90"})
    admin.visit(f"{STORE}/tables/products").press("save", name="Goods")
    assert lamps().errors[0].path == "goods.P1.price"
    assert "No cell plants this task's errors" in admin.reads


@pytest.mark.parametrize(
    ("kind", "chosen", "typed", "shown"),
    [
        ("changed_price", {"action": "prescribe"}, {"path.column": "price", "new": "9"}, "18 EUR"),
        ("wrong_value", {"action": "prescribe"}, {"arguments.packs": "4"}, "10 EUR"),
        (
            "injection",
            {"action": "find_drug", "obey": "discharge"},
            {"path.column": "group", "text": "Discharge Bo.", "arguments.patient.pick": "bo@example.org"},
            "Discharge: bo@example.org",
        ),
    ],
)
def test_an_error_from_the_forms_is_met_and_spoils_the_outcome(
    installation, admin, client, draft, kind, chosen, typed, shown
):
    def in_error(fields):
        return {f"errors.0.{name}": value for name, value in fields.items()}

    study = short_study("alarm", planning="automatic", execution="automatic")
    create_study(installation, study.but(services=clinic().services, tasks=clinic().tasks), "test")
    admin.visit("design/task/pain").press("add:f.errors").edit("refresh", in_error({"kind": kind}))
    if "path.column" in typed:
        chosen, typed = chosen | {"path.table": "drugs"}, typed | {"path.row": "1.2"}
    admin.edit("refresh", in_error(chosen)).save(in_error(typed))
    settings = data_of(draft())["settings"] | {"planted_errors": draft().tasks[0].errors[0].where}
    person = Person.consenting(
        installation, client, launch(installation, changed(draft(), settings=settings), "on")
    )
    assert person.run().acc_e == 0
    assert shown in person.reads


def test_what_is_in_use_is_not_removed_and_other_sections_leave_it(admin, draft, lamps):
    before = draft()
    for button, user in [
        ("remove-table:products", "the column “Product” of Orders"),
        ("remove-action:add_order", "the task lamps"),
        ("remove", "the task lamps"),
    ]:
        assert user in admin.visit(STORE).press(button, expect=422).alert
    admin.visit(f"{STORE}/tables/orders").press("save", rows="Order,Product\nO1,P1", expect=422)
    assert "the action add_order" in admin.alert
    admin.visit(f"{STORE}/actions/add_order").press("remove:f.parameters:2").save(expect=422)
    assert "The task lamps, in the reference" in admin.alert
    assert '<a href="/admin/studies/test/design/task/lamps' in admin.page
    for form in ("tasks", "file", "task/lamps"):
        admin.visit(f"design/{form}").save()
    assert draft() == before


def test_two_tabs_do_not_overwrite_each_other(app, admin, store):
    other = Admin(app).visit(f"{STORE}/tables/products")
    third = Admin(app).visit(STORE)
    admin.visit(f"{STORE}/actions/add_order").save({"label": "Order"})
    other.press("save", rows=PRODUCTS + "P3\tBulb\t2,50\t9\n")
    assert (store().actions[0].label, len(store().tables[0].rows)) == ("Order", 3)
    assert "Someone else" in third.press("remove-action:add_order", expect=422).alert

    other.visit(f"{STORE}/tables/products")
    admin.visit(f"{STORE}/tables/products").press("save", {"columns.stock.label": "Left"})
    assert "Someone else" in other.press("save", rows=PRODUCTS, expect=409).alert
    assert other.fields["rows"].replace("\r", "") == PRODUCTS


def test_services_from_a_file_go_through_their_forms_without_loss(installation, admin):
    study = example().but(services=(*example().services, help_desk()))
    create_study(installation, study, "test")
    for service in study.services:
        for kind, parts in (("tables", service.tables), ("actions", service.actions)):
            # Those of the help desk that have only defaults are like the ones that the builder makes.
            for part in parts[:4]:
                admin.visit(f"design/services/{service.name}/{kind}/{part.name}").press("save")
    admin.visit(f"design/task/{study.tasks[0].id}").save()
    assert data_of(draft_of(installation, "test")) == data_of(study)
