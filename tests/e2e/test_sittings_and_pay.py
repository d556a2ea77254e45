"""A study in two sittings on Prolific, from the break to the bonus files."""

import pytest
from playwright.sync_api import expect

from app.usecases.fieldwork.earnings import MOST_IN_A_REQUEST
from tests.support.browser import Browsing, inspect
from tests.support.studies import changed, from_prolific, launch, on_prolific, prolific_id, short_study

pytestmark = pytest.mark.slow
PAGE = {"kind": "text", "title": "Today", "sections": [{"text": "There is little to do."}]}


def in_two_sittings(installation, opens_after_hours):
    pages = [{"kind": "break", "code": "DAY-ONE", "opens_after_hours": opens_after_hours}, PAGE]
    launch(installation, changed(on_prolific(short_study()), pages=pages, pay={"per_cell": {"all": 1}}))


def test_a_break_that_is_left_open_shows_begin_when_the_time_comes(installation, server, new_page):
    in_two_sittings(installation, opens_after_hours=8 / 3600)
    page = new_page()
    page.goto(f"{server.url}/s/{from_prolific(1)}")
    page.get_by_role("button", name="I agree").click()
    expect(page.get_by_role("button", name="Check whether sitting 2 has opened")).to_be_visible(
        timeout=30_000
    )
    inspect(page, "break")
    expect(page.get_by_role("button", name="Begin sitting 2")).to_be_visible(timeout=30_000)
    page.goto(f"{server.url}/s/{from_prolific(1, submission='second', study='second')}")
    expect(page.get_by_text("DAY-ONE")).to_have_count(0)
    inspect(page, "break-over")
    page.goto(f"{server.url}/s/{from_prolific(2)}")
    page.get_by_role("button", name="I agree").click()
    expect(page.get_by_text("DAY-ONE")).to_be_visible(timeout=30_000)
    page.get_by_role("contentinfo").get_by_role("link").click()
    page.get_by_role("button", name="Stop, and erase my data").click()
    expect(page.get_by_text("You finished sitting 1")).to_be_visible(timeout=30_000)
    inspect(page, "erased-at-break")


def test_pay_is_worked_out_and_then_lists_people_by_sitting(installation, server, new_page, arrive, tmp_path):
    in_two_sittings(installation, opens_after_hours=0)
    for number in range(1, MOST_IN_A_REQUEST + 2):
        arrive(number)
    admin = Browsing(new_page()).log_in(server.url)
    admin.page.goto(f"{server.url}/admin/studies/test/pay")
    inspect(admin.page, "admin-pay-waiting")
    expect(admin.button("Make a bonus file")).to_be_visible(timeout=60_000)

    lines = [f"{prolific_id(number)},APPROVED" for number in (*range(3, MOST_IN_A_REQUEST + 2), 99)]
    (tmp_path / "export.csv").write_text(
        "\n".join(["Participant id,Status", f"{prolific_id(1)},REJECTED", *lines])
    )
    admin.page.get_by_label("Prolific's export").set_input_files(tmp_path / "export.csv")
    admin.page.get_by_label("Sitting").select_option("1")
    admin.click("Compare")
    admin.click("Leave out p0002")
    admin.click("Make a bonus file")
    admin.click("Put back p0002")
    inspect(admin.page, "admin-pay-sittings")
    with admin.page.expect_download() as download:
        admin.page.get_by_role("link", name="Bonus file 1").click()
    assert download.value.path().read_text().splitlines() == [
        line.replace("APPROVED", "1.00") for line in lines[:-1]
    ]
