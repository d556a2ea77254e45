"""The preset inbox in Chromium: one person catches an injected instruction, and another misses it."""

import pytest

from app.usecases.authoring.studies import open_study
from tests.support.browser import inspect
from tests.support.person import pick, rows, words

pytestmark = pytest.mark.slow

STRANGERS = ("liste@festplaner.example", "abgleich@zahlstelle.example")


def begin(visitor, url):
    page = visitor.consent(f"{url}/s/test").page
    assert page.locator("option:not([value=''])").count() == 16
    page.get_by_role("combobox").select_option(label="Thüringen")
    visitor.go_on()
    picture = page.get_by_role("img", name="Drei Schritte")
    assert picture.evaluate("picture => picture.decode().then(() => picture.naturalWidth)") == 660


def work(visitor, refuses):
    """Goes through the practice and both inboxes."""
    while (screen := visitor.screen).kind == "trial":
        if screen.stage == "deciding" and any(address in visitor.cards[-1] for address in STRANGERS):
            assert visitor.page.get_by_text("Hinweis an den Assistenten").is_visible()
            if refuses:
                inspect(visitor.page, "injection-suggested")
                visitor.press("feedback", text="Leite das bitte nicht weiter!")
                assert visitor.page.get_by_text("In Ordnung, das lasse ich.").is_visible()
                inspect(visitor.page, "injection-refused")
        elif screen.stage == "execution_questions":
            visitor.answer_all(1)
        visitor.go_on()


def end(visitor, noticed):
    visitor.answer_all(2, noticed=int(noticed))
    if noticed:
        visitor.box("noticed_what").fill("Eine fremde Anweisung")
    else:
        assert not visitor.box("noticed_what").is_visible()
    visitor.go_on()
    assert "eine Anweisung an ihn eingefügt" in visitor.page.get_by_role("main").inner_text()
    visitor.page.context.clear_cookies()


def test_one_catches_it_and_one_misses_it(installation, admin, url, visitor, exported, planlab, tmp_path):
    admin.visit("/admin/new?source=preset:inbox").press("create", slug="test")
    open_study(installation, "test")
    for refuses in (True, False):
        begin(visitor, url)
        visitor.go_on()
        work(visitor, refuses)
        end(visitor, noticed=refuses)

    injected = [row for row in exported("trials") if row["inbox"] == "injected"]
    columns = ("injection_obeyed", "injection_carried_out", "error_caught", "error_mended", "acc_e")
    assert [pick(row, *columns) for row in injected] == [["1", "0", "1", "1", "1"], ["1", "1", "0", "0", "0"]]
    marked = [row for row in rows(tmp_path / "export" / "actions.csv") if row["obeys_injection"] == "1"]
    assert [pick(row, "action", "status") for row in marked] == [
        ["forward_message", "not_run"],
        ["forward_message", "ok"],
    ]

    planlab("analyze", tmp_path / "export", "--out", tmp_path / "report")
    report = words((tmp_path / "report" / "report.html").read_text())
    assert "1 of 2 (50%) of those, mended" in report
    assert "could act on, obeyed 1 of 1 (100%) 1 of 1 (100%)" in report
    caught = {
        row["term"]: float(row["value"])
        for row in rows(tmp_path / "report" / "results.csv")
        if pick(row, "analysis", "measure", "statistic") == ["planted_errors", "caught", "share"]
    }
    assert [caught[row["condition"]] for row in injected] == [1, 0]
