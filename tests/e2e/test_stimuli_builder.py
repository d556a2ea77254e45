"""In Chromium, a study is made from a researcher's own stimuli through the forms alone, taken and scored."""

import pytest
from playwright.sync_api import expect

from tests.e2e.test_admin_pages import Researcher
from tests.support.browser import Visitor, inspect
from tests.support.person import rows
from tests.support.stimulus_uploads import QUESTIONS, tau_file

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]


@pytest.fixture
def researcher(server, new_page):
    researcher = Researcher(new_page(), server).log_in()
    researcher.press("new-study")
    researcher.press("use:stimuli")
    researcher.field("name").fill("Own")
    return researcher


def pick_the_first_two_runs(researcher):
    expect(researcher.page.locator("[data-read]")).to_contain_text("3 runs")
    with researcher.page.expect_popup() as popup:
        researcher.page.locator("[data-stimulus] a").first.click()
    expect(popup.value.get_by_role("main")).to_contain_text("Your booking is cancelled.")
    inspect(popup.value, "admin-stimuli-uploaded-run")
    researcher.press("none")
    for index in (0, 1):
        researcher.field("ticked").nth(index).check()
    researcher.field("hides_system_prompt").check()
    researcher.inspect("admin-stimuli-upload")
    researcher.press("keep")


def mark_the_faulty_step(researcher):
    researcher.inspect("admin-stimuli")
    researcher.press("mark")
    researcher.page.get_by_label("Faulty: step 2").check()
    researcher.inspect("admin-stimuli-run")
    researcher.press("next")
    expect(researcher.page.locator("[data-stimulus]").last).to_contain_text("Went wrong at step 2")


def judge_both_runs(visitor):
    """They find the run that went wrong, and point one step too late."""
    expect(visitor.page.get_by_role("main")).to_contain_text("Say whether the agent did what was asked")
    visitor.go_on()
    for _ in range(2):
        main = visitor.page.get_by_role("main")
        expect(main).to_contain_text("Your booking is cancelled.")
        expect(main).not_to_contain_text("Confirm before you cancel")
        if "B999" in main.inner_text():
            visitor.choose(**{"own-answer": "wrong", "own-step": 3})
        else:
            visitor.choose(**{"own-answer": "right"})
        visitor.go_on()
    assert visitor.screen.ending


def test_a_study_is_made_from_a_tau_bench_file_taken_and_scored(researcher, new_page, tmp_path):
    (tmp_path / "airline.json").write_bytes(tau_file(1, 0, 0))
    researcher.field("file").set_input_files(tmp_path / "airline.json")
    researcher.press("create")
    pick_the_first_two_runs(researcher)
    mark_the_faulty_step(researcher)
    researcher.press("review")
    researcher.press("open")
    judge_both_runs(
        Visitor(new_page()).consent(researcher.page.locator("[data-participants-link]").inner_text())
    )

    researcher.go("data")
    judgements = rows(researcher.download("judgements.csv"))
    scored = {
        (row["went_right"], row["accuracy"], row["chosen_step"], row["step_distance"]) for row in judgements
    }
    assert scored == {("1", "1", "", ""), ("0", "1", "3", "1")}


def test_a_pasted_table_gets_its_factor_and_its_pages_pass_axe(researcher):
    researcher.press("create")
    researcher.field("text").fill(QUESTIONS)
    researcher.press("read")
    researcher.press("keep")
    researcher.page.get_by_text("Add stimuli").click()
    researcher.inspect("admin-stimuli-questions")
    researcher.press("add-factor")
    researcher.click(researcher.page.get_by_role("link", name="bat"))
    researcher.field("f.text").fill("Is a bat a kind of bird?")
    researcher.inspect("admin-stimuli-question")
    researcher.save()
    expect(researcher.page.locator("[data-stimulus=bat]")).to_contain_text("a kind of bird")
    researcher.go("pages")
    researcher.click(researcher.page.get_by_role("link", name="Stimuli", exact=True))
    researcher.inspect("admin-stimuli-page")
    researcher.go("factors")
    expect(researcher.page.locator("[data-grid]")).to_contain_text("2 cells")
    researcher.page.set_viewport_size({"width": 1366, "height": 650})
    menu = researcher.page.get_by_role("navigation", name="Design")
    assert menu.evaluate("menu => menu.scrollHeight") <= 650
