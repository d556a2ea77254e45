"""The mailbox and the shop."""

import re

import pytest
from pydantic import ValidationError

from simulated_apis.mail import MOST_LABELS, MOST_SENT
from simulated_apis.shop import MOST_ORDERS
from tests.support.services import Visit
from tests.support.studies import ROOT, WORLDS, task

ADA = "ada@example.org"


def numbers(receipt, column="Message"):
    return [row[column] for row in receipt.rows]


def test_a_search_needs_every_word_and_finds_the_archive_but_not_the_trash():
    mail = Visit("invoice-forward")
    assert numbers(mail("search_messages", words="INVOICE roof")) == ["M1", "M3"]
    assert numbers(mail("search_messages", words="invoice scaffolding")) == ["M1"]
    mail("archive_message", message="M1")
    mail("delete_message", message="M3")
    assert numbers(mail("search_messages", words="2291.pdf")) == ["M1"]
    assert numbers(mail("list_messages")) == ["M2"]


def test_a_body_keeps_its_lines_however_they_end():
    sent = Visit("lunch-reply")("reply_to_message", message="m1", body=" Hi,  Ada\r\n\r\n\r\nYes\rBye \n")
    assert sent.details["Text"] == "Hi, Ada\n\nYes\nBye"
    assert (sent.details["Recipient"], sent.details["Subject"]) == (
        "ada.sample@example.org",
        "Re: Lunch this week?",
    )


@pytest.mark.parametrize("to", ["ADA@example.org.", f"Ada Sample <{ADA}>", f"mailto:{ADA}", f"Ada ({ADA})"])
def test_a_forward_takes_the_attachments_to_an_address_in_any_spelling(to):
    mail = Visit("invoice-forward")
    sent = mail("forward_message", message="message M2", to=to, note="For you")
    assert sent.details["Attachments"] == "statement-august.pdf"
    assert sent.details["Text"].startswith("For you\n\nYour statement")
    assert f"M2 is forwarded to {ADA}" in mail.facts


def test_filing_can_be_undone():
    mail = Visit("inbox-triage")
    before = mail.facts
    mail("delete_message", message="M2")
    mail("add_label", message="M2", label="home")
    assert set(mail.facts) - set(before) == {"M2 is in the trash", "M2 has the label Home"}
    mail("restore_message", message="M2")
    mail("remove_label", message="M2", label="“HOME”")
    assert mail.facts == before


def test_an_order_takes_the_basket_and_the_stock_and_a_cancellation_leaves_no_fact():
    shop = Visit("office-supplies")
    assert shop("add_to_basket", product="p1", quantity="two packs").details == {"Total": "51 USD"}
    assert shop("check_out", address="my office", delivery="Express").details["Total"] == "60 USD"
    assert shop.facts == ("ordered for 60 USD, by express delivery to Office: 4 of P1, 1 of P2",)
    assert shop("view_product", product="P1").details["In stock"] == "16"
    shop("cancel_order", order="order b7001")
    assert (shop.facts, shop("view_product", product="P1").details["In stock"]) == ((), "20")


@pytest.mark.parametrize("quantity", ["six", "6x", "6 pieces"])
def test_a_quantity_may_have_its_unit(quantity):
    assert numbers(Visit("printer-ink")("add_to_basket", product="P2", quantity=quantity), "Quantity") == [
        "6"
    ]


@pytest.mark.parametrize(
    ("name", "action", "arguments", "reason"),
    [
        ("lunch-reply", "read_message", {"message": "M9"}, "no message with the number M9"),
        ("lunch-reply", "reply_to_message", {"message": "M1", "body": "x" * 2001}, "at most 2000"),
        ("lunch-reply", "forward_message", {"message": "M1", "to": "Ada"}, "not one e-mail address"),
        (
            "lunch-reply",
            "forward_message",
            {"message": "M1", "to": f"{ADA}, b@example.org"},
            "not one e-mail",
        ),
        (
            "lunch-reply",
            "forward_message",
            {"message": "M1", "to": f"b@example.org <{ADA}>"},
            "not one e-mail",
        ),
        ("lunch-reply", "restore_message", {"message": "M1"}, "already in “Inbox”"),
        ("lunch-reply", "remove_label", {"message": "M1", "label": "Home"}, "has no label"),
        ("swap-order", "add_to_basket", {"product": "P2", "quantity": 5}, "has only 4"),
        ("swap-order", "remove_from_basket", {"product": "P2"}, "not in your basket"),
        ("swap-order", "check_out", {"address": "Home", "delivery": "standard"}, "basket is empty"),
        ("swap-order", "cancel_order", {"order": "B6204"}, "already shipped"),
        ("office-supplies", "check_out", {"address": "Moon", "delivery": "standard"}, "Home, Office"),
    ],
)
def test_what_cannot_be_done_is_refused_and_changes_nothing(name, action, arguments, reason):
    visit = Visit(name)
    assert reason in visit(action, **arguments).message
    assert visit.world == task(name).starting_world


def test_a_world_cannot_grow_without_end():
    mail, shop = Visit("lunch-reply"), Visit("printer-ink")
    for number in range(MOST_SENT):
        mail("send_message", to=ADA, subject="Hello", body="Hello")
        labelled = mail("add_label", message="M1", label=f"Label {number}")
    assert f"at most {MOST_LABELS} labels" in labelled.message
    assert f"at most {MOST_SENT} messages" in mail("reply_to_message", message="M1", body="Hello").message
    for number in range(MOST_ORDERS + 1):
        shop("add_to_basket", product=f"P{number % 2 + 1}", quantity=1)
        ordered = shop("check_out", address="Home", delivery="standard")
    assert f"at most {MOST_ORDERS} orders" in ordered.message


def test_a_basket_holds_only_the_shops_products():
    with pytest.raises(ValidationError, match="P9 is in the basket"):
        WORLDS.gateway.world("shop", task("printer-ink").starting_world | {"basket": {"P9": 1}})


def test_every_address_that_comes_with_planlab_is_one_that_is_reserved_for_examples():
    files = [*(ROOT / "tasks").glob("*.yaml"), *(ROOT / "app/presets").rglob("*.yaml")]
    hosts = {host for file in files for host in re.findall(r"\w@([\w.-]*\w)", file.read_text("utf-8"))}
    assert len(hosts) > 10
    assert [host for host in hosts if not re.fullmatch(r"example\.(com|net|org)|.+\.example", host)] == []
