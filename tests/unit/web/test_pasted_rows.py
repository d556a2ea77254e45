"""Rows of a world, as people copy or type them."""

import pytest

from app.web.admin.builder.forms.sheet import Sheet
from app.web.admin.builder.sections.task.world.of_models import world_of
from simulated_apis.gateway import BUILT_IN

SERVICES = {service.name: service for service in BUILT_IN}


def pasted(service, name, text):
    """What the table then holds, and why it refused the rows."""
    [table] = [column.part for column in world_of(SERVICES[service]).columns if column.part.name == name]
    sheet = Sheet({"t:pasted": text})
    table.fill_in_default(sheet, "t")
    return table.read(sheet, "t", ()), sheet.errors.get("t", "")


@pytest.mark.parametrize(
    "text",
    [
        "P1\tCups, blue\t1200.50\t1000\nP2\tHat\t3\t5",
        "P1;Cups, blue;1.200,50;1.000\n\nP2;Hat;3;5",
        'P1,"Cups, blue","1,200.50","1,000"\nP2,Hat,3,5',
        "\ufeffP1\tCups,\xa0blue\t1\u202f200,50\t1 000\nP2\tHat\t3\t5",
        "1. P1; Cups, blue; 1200,50; 1000\n2. P2; Hat; 3; 5",
        "```\nsep=;\nP1;Cups, blue;1200,50;1000\nP2;Hat;3;5\n```",
        "Our range\t\n\nNumber\tNAME\tstock\tPrice\nP1\tCups, blue\t1000\t1200.50\n"
        "Number\tNAME\tstock\tPrice\nP2\tHat\t5\t3",
    ],
)
def test_the_same_rows_in_other_spellings(text):
    products = {
        "P1": {"name": "Cups, blue", "price": "1200.50", "stock": "1000"},
        "P2": {"name": "Hat", "price": "3", "stock": "5"},
    }
    assert pasted("shop", "products", text) == (products, "")


def test_the_entries_of_a_mapping_are_read_as_cells_are():
    flights, _ = pasted("flights", "flights", "X1\tOslo\tRome\t23.09.2025 7:15 pm\tEconomy: 80,50")
    assert (flights["X1"]["departs"], flights["X1"]["fares"]) == ("2025-09-23T19:15", {"economy": "80.50"})


def test_a_key_that_is_also_a_heading_is_no_heading():
    assert pasted("shop", "addresses", "Name\t1 Main St") == ({"Name": "1 Main St"}, "")


@pytest.mark.parametrize(
    ("table", "text", "reason"),
    [
        ("products", "P1\tCups\t1.200", "Line 1: “1.200” could be read in two ways. Write 1200 or 1.20"),
        ("products", "P1,Hat,3\nP2,Cups,12,50", "Line 2 has 4 cells, and line 1 has 3"),
        ("products", 'P1\t"Cups\t3\nP2\tHat\t3', "begins with a quote must end with one"),
        ("products", "Our range\nP1\tCups\t3", "Line 1 (“Our range”) has only one cell"),
        ("products", "| P1 | Cups | 3 |", "and not “|”"),
        ("products", "P1\tCu\x00ps\t3", "Line 1 has an invisible"),
        ("addresses", "Label\tAddress\nHome\t1 Main St", "No column is called “Label”"),
        ("addresses", "Home, 1 Main St, Springfield", "Put quotes around"),
        ("flights", "X1\tOslo\tRome\t45923.3", "Write Departs like 2026-03-04 09:30"),
        ("flights", "X1\tOslo\tRome\t2025-09-23T07:00Z", "Write Departs like"),
    ],
)
def test_rows_that_might_be_misread_are_refused(table, text, reason):
    rows, error = pasted("flights" if table == "flights" else "shop", table, text)
    assert not rows and reason in error
