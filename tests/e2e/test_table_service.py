"""A service is made from two tables in Chromium, given a task, and solved by a participant."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.e2e.test_admin_pages import Researcher
from tests.support.browser import Visitor
from tests.support.person import rows

pytestmark = pytest.mark.slow

PRODUCTS = "Code\tName\tPrice (€)\tStock\nP1\tDesk lamp\t19,90\t4\nP2\tFloor lamp\t49,00\t1\n"
ORDERS = "Order,Product,Quantity,Customer\nO1,P2,1,Ann Example\n"


def make_the_service(researcher, file):
    researcher.press("new-study")
    researcher.press("use:service")
    researcher.field("name").fill("Lamps")
    researcher.press("create")
    researcher.field("name").fill("store")
    researcher.press("new-service")
    researcher.press("new-table")
    researcher.field("name").fill("Products")
    researcher.field("rows").fill(PRODUCTS)
    researcher.press("read")
    expect(researcher.row("columns.price")).to_contain_text("Money, EUR")
    researcher.unfold("columns.price")
    researcher.inspect("services-table")
    researcher.save()
    researcher.press("new-table")
    researcher.field("name").fill("Orders")
    researcher.field("file").set_input_files(file)
    researcher.press("read")
    expect(researcher.row("columns.product")).to_contain_text("A row of Products")
    researcher.save()


def add_action(researcher, does, table):
    researcher.field("does").select_option(does)
    researcher.field("table").select_option(table)
    researcher.press("add-action")


def declare_the_actions(researcher):
    add_action(researcher, "search", "products")
    researcher.press("service")
    add_action(researcher, "add", "orders")
    researcher.press("add:f.refuse")
    researcher.choose("f.refuse.0.where.0.column", "quantity")
    researcher.choose("f.refuse.0.where.0.test", "more_than")
    researcher.choose("f.refuse.0.where.0.value.pick", "{product.stock}")
    researcher.field("f.refuse.0.say").fill("Only {product.stock} are left.")
    researcher.press("add:f.changes")
    researcher.choose("f.changes.0.column", "product.stock")
    researcher.choose("f.changes.0.how", "subtract")
    researcher.choose("f.changes.0.value.pick", "{quantity}")
    researcher.field("f.says").fill("Order {quantity} of {product} for {customer}")
    researcher.choose("try.product", "P1")
    researcher.field("try.quantity").fill("3")
    researcher.field("try.customer").fill("Bo")
    researcher.press("try")
    expect(researcher.page.locator("[data-card]")).to_contain_text("Order 3 of P1 for Bo")
    expect(researcher.page.locator("[data-effects]")).to_contain_text("Stock of P1 goes from “4” to “1”")
    researcher.unfold("f.parameters.1")
    researcher.inspect("services-action")
    researcher.save()


def give_it_a_task(researcher):
    researcher.press("new-task")
    researcher.field("f.title").fill("Lamps")
    researcher.field("f.request").fill("Order two desk lamps for Bo Sample.")
    researcher.choose("f.next.action", "search_products")
    researcher.field("f.next.arguments.words").fill("desk lamp")
    researcher.press("run")
    researcher.choose("f.next.action", "add_order")
    researcher.choose("f.next.arguments.product.pick", "P1")
    researcher.field("f.next.arguments.quantity").fill("2")
    researcher.field("f.next.arguments.customer").fill("Bo Sample")
    researcher.press("run")
    researcher.inspect("services-task")
    researcher.save()
    researcher.go("services")
    researcher.click(researcher.page.get_by_role("link", name="store"))
    expect(researcher.page.locator("[data-task=lamps]")).to_contain_text("gets it right")
    researcher.inspect("services-service")


def test_a_service_is_made_from_two_tables_given_a_task_and_solved(admin, url, new_page, tmp_path):
    researcher = Researcher(new_page(), SimpleNamespace(url=url)).log_in()
    (tmp_path / "orders.csv").write_text(ORDERS)
    make_the_service(researcher, tmp_path / "orders.csv")
    declare_the_actions(researcher)
    give_it_a_task(researcher)
    researcher.press("review")
    researcher.press("open")

    visitor = Visitor(new_page()).consent(researcher.page.locator("[data-participants-link]").inner_text())
    while not visitor.screen.cards:
        visitor.answer_all(1)
        visitor.go_on()
    visitor.accept_steps(until="add_order")
    visitor.press("feedback", text="The quantity should be 9")
    assert visitor.cards[-1] == "Order 9 of P1 for Bo Sample"
    visitor.go_on()
    expect(visitor.page.locator("[data-card]").last).to_contain_text("Only 4 are left.")
    visitor.press("retry", text="The quantity should be 2")
    visitor.finish()

    researcher.go("data")
    (trial,) = rows(researcher.download("trials.csv"))
    assert (trial["task"], trial["acc_e"], trial["wrong_writes"]) == ("lamps", "1", "0")
