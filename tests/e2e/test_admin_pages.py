"""A researcher's whole path in Chromium, and a look at every admin page."""

import re
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from app.usecases.authoring.drafts import draft_of
from app.usecases.operations.accounts import add_user
from app.usecases.results.rating import next_plan, rate
from tests.support.browser import Visitor, inspect
from tests.support.model_server import predicts, says
from tests.support.person import Person, rows
from tests.support.server import PASSWORD
from tests.support.studies import task

pytestmark = pytest.mark.slow


class Researcher(Visitor):
    def settle(self):
        self.page.locator("body:not(:has([aria-busy], [data-swap]#waiting))").wait_for()

    def go(self, *links):
        for name in links:
            self.page.get_by_role("link", name=name, exact=True).first.click()
            self.page.wait_for_load_state()

    def press(self, within, name):
        within.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def pick(self, within, label, option):
        within.get_by_label(label, exact=True).select_option(option)
        self.settle()

    def group(self, *names):
        found = self.page
        for name in names:
            found = found.get_by_role("group", name=name, exact=True)
        return found

    def save(self):
        self.click("Save")
        expect(self.page.get_by_text("Saved to the draft")).to_be_visible()

    def download(self, name):
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name=name).or_(self.page.get_by_role("button", name=name)).click()
        return download.value.path()


@pytest.fixture
def researcher(server, new_page):
    return Researcher(new_page()).log_in(server.url)


def answer_rightly(request):
    step = request["messages"][0]["content"].rpartition("Current step:")[2].split()[0]
    calls = task("currency").reference
    call = calls[{"1.": 0, "2.": 1}.get(step, 2)]
    return predicts(call.action, **call.arguments)


def build_planning_by_model(researcher, model):
    page = researcher.page
    researcher.go("New study")
    page.get_by_label("Slug").fill("models")
    researcher.click("Create study")
    page.get_by_role("textbox", name="Consent", exact=True).fill("Do you **agree**?")
    researcher.save()
    researcher.go("Factors")
    researcher.click("Remove factor 2")
    researcher.click("Add factor")
    page.keyboard.type("llm")
    researcher.press(researcher.group("Factor 2"), "Add level")
    for number, name in enumerate(["small", "medium", "large"], 1):
        level = researcher.group("Factor 2", f"Level {number}")
        level.get_by_label("Level's name").fill(name)
        researcher.pick(level, "Setting", "model")
        level.get_by_role("textbox", name="Model").fill(f"{name}-model")
    researcher.save()
    expect(page.get_by_text("The saved grid: 6 cells")).to_be_visible()
    inspect(page, "admin-factors")
    researcher.go("Cells")
    page.get_by_label("Target").fill("2")
    researcher.save()
    inspect(page, "admin-cells")
    researcher.go("Assistant")
    researcher.pick(page, "Assistant", "llm")
    page.get_by_role("textbox", name="Endpoint").fill(model.url)
    page.get_by_label("Temperature").fill("7")
    researcher.click("Save")
    expect(page.get_by_label("Temperature")).to_be_focused()
    inspect(page, "admin-assistant")
    page.get_by_label("Temperature").fill("0.7")
    researcher.save()
    researcher.go("Tasks")
    for _ in range(5):
        researcher.click("Remove task 2")
    researcher.save()
    researcher.go("Pages")
    for number in (8, 7, 6, 4, 3, 2, 1):
        researcher.click(f"Remove page {number}")
    researcher.save()


def test_a_researcher_builds_opens_watches_replays_and_rates_a_study(researcher, new_page, model):
    page = researcher.page
    model.otherwise = answer_rightly
    build_planning_by_model(researcher, model)
    researcher.go("Review and open")
    expect(page.get_by_text("gives usable replies")).to_have_count(3)
    inspect(page, "admin-launch")
    researcher.click("Open version 1")
    inspect(page, "admin-monitor-empty")

    link = page.get_by_role("link", name="/s/models").inner_text()
    arrivals = (Visitor(new_page()).consent(link) for _ in range(6))
    participant = next(each for each in arrivals if each.sees("The plan is ready"))
    participant.split("2.2", "Sell dollars")
    participant.finish()
    expect(page.locator(".tiles")).to_contain_text("1 of 12", timeout=10_000)
    inspect(page, "admin-monitor")

    researcher.go("Participants")
    page.get_by_label("Status").select_option("completed")
    researcher.click("Search")
    inspect(page, "admin-participants")
    pseudonym = page.get_by_role("rowheader").inner_text()
    researcher.go(pseudonym)
    inspect(page, "admin-participant")
    researcher.go("Replay currency")
    expect(page.locator("#then ins").first).to_have_text("3 Sell dollars")
    inspect(page, "admin-replay-plan")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".screen")).to_contain_text("Your edited plan")
    researcher.go("Answered the execution questions")
    assert len(researcher.cards) == 3
    inspect(page, "admin-replay-execution")

    researcher.go("Ratings", "Rate plans")
    for done in (1, 2):
        inspect(page, "admin-rate") if done == 1 else page.keyboard.press("d")
        researcher.settle()
        page.keyboard.press("5" if page.locator(".blocks > div").count() == 3 else "2")
        expect(page.get_by_text(f"{done} of 2")).to_be_visible()
    researcher.go("Data")
    (row,) = (row for row in rows(researcher.download("trials.csv")) if row["participant"] == pseudonym)
    assert (row["planning"], row["model"], row["acc_e"]) == ("UP", f"{row['llm']}-model", "1")
    assert (row["plan_quality"], row["plan_quality_basis"], row["trust_p"], row["ct_p"]) == (
        "5",
        "agreed",
        "1",
        "1",
    )


def test_a_researcher_previews_a_cell_and_downloads_the_data(installation, client, researcher):
    Person.consenting(installation, client, "demo").finish()
    page = researcher.page
    page.reload()
    expect(page.get_by_text("1 completed of 1 started")).to_be_visible()
    researcher.go("demo")
    with page.expect_popup() as opened:
        researcher.click("Try this cell: UP-UE")
    expect(opened.value.get_by_text("Preview: nothing that you do here counts")).to_be_visible()
    Visitor(opened.value).answer_all(3)
    Visitor(opened.value).click("Continue")
    researcher.go("Data")
    assert [row["status"] for row in rows(researcher.download("participants.csv"))] == ["completed"]
    with zipfile.ZipFile(researcher.download("Download everything")) as archive:
        assert {"events.csv", "study.yaml", "manifest.json"} <= set(archive.namelist())


def test_a_task_is_drafted_with_the_model_and_nothing_typed_is_lost(installation, server, researcher, model):
    page = researcher.page
    page.goto(f"{server.url}/admin/studies/demo/design/assistant")
    page.get_by_role("textbox", name="Endpoint").fill(model.url)
    page.get_by_role("textbox", name="Model", exact=False).first.fill("small")
    researcher.save()
    researcher.go("Tasks", "Edit task 4")
    model.queue(
        *(says(f"1. Set the alarm\n1.1 {word}\n2. Cancel the alarm") for word in ("Early", "Late", "Late"))
    )
    page.get_by_label("Title").fill("Typed first")
    researcher.click("Draft with the model")
    expect(researcher.button("Use this plan")).to_have_count(2)
    page.get_by_text("Call 1").click()
    inspect(page, "admin-task")
    researcher.press(researcher.group("Candidate 1"), "Use this plan")
    page.get_by_label("The plan's quality").select_option("4")
    cookies = page.context.cookies()
    page.context.clear_cookies()
    researcher.click("Save")
    expect(page.get_by_text("You are logged out")).to_be_visible()
    page.context.add_cookies(cookies)
    researcher.save()
    saved = draft_of(installation, "demo").task["alarm"]
    assert (saved.title, saved.plan_quality) == ("Typed first", 4) and re.match(
        r"1\. Set the alarm\n1\.1", saved.plan
    )


EMPTY = [
    "participants",
    "ratings",
    "rate",
    "data",
    "design",
    "design/tasks",
    "design/questionnaires",
    "design/file",
]


def test_the_other_admin_pages_pass_axe_empty_and_full(installation, client, server, researcher, new_page):
    def look(address, name=None, who=researcher):
        who.page.goto(f"{server.url}/admin{address}")
        inspect(who.page, name or f"admin{address.replace('/studies/demo', '').replace('/', '-')}")

    for part in EMPTY:
        look(f"/studies/demo/{part}", f"admin-empty-{part.replace('/', '-')}")
    for _ in range(4):
        person = Person.consenting(installation, client, "demo").until(page="task 1")
        if person.trial.stage == "editing":
            person.press("edit:1", text=f"Begin, says {person.here.row.number}")
        person.until("execution_questions")
    for rater, quality in (("one", 5), ("two", 3)):
        add_user(installation, "admin", rater, "rater", PASSWORD)
        while digest := next_plan(installation, "demo", rater):
            rate(installation, "demo", rater, digest, quality, "Step 2 is unclear.")
    for address in ("", "/new", "/accounts", "/password", "/changes"):
        look(address)
    for part in ("delete", "versions/1", "design/questionnaire/expertise/wording", "ratings"):
        look(f"/studies/demo/{part}")
    researcher.go("Settle")
    inspect(researcher.page, "admin-settle")
    for part, fold in (("pages", "Page 2"), ("questionnaire/execution-questions", "Item 1")):
        researcher.page.goto(f"{server.url}/admin/studies/demo/design/{part}")
        researcher.page.get_by_text(fold, exact=True).click()
        inspect(researcher.page, f"admin-{part.partition('/')[0]}")
    look("/login", who=Researcher(new_page()))
    look("", "admin-rater", Researcher(new_page()).log_in(server.url, "one"))


def test_a_researcher_sizes_a_study_and_reads_its_results(planlab, researcher, new_page, tmp_path):
    page = researcher.page
    researcher.go("demo", "Design", "Sample size")
    researcher.click("Work it out")
    expect(page.get_by_text("244 participants: 61 in each of 4 cells")).to_be_visible()
    inspect(page, "sample-size")
    page.get_by_label("Power").fill("80%")
    researcher.click("Work it out")
    expect(page.get_by_role("alert").first).to_contain_text("Please give a number in each box")
    planlab("simulate", "demo", "--participants", 8)
    researcher.go("Results")
    researcher.button("Run the analysis").click()
    expect(page.get_by_text("Bot data: bots are 8 of 8")).to_be_visible(timeout=120_000)
    expect(page.get_by_role("img", name="Accuracy by task and cell")).to_be_visible()
    inspect(page, "results")
    with zipfile.ZipFile(researcher.download("Download report")) as archive:
        alone, asked = new_page(), []
        alone.on("request", lambda request: asked.append(request.url))
        alone.goto((file := Path(archive.extract("report.html", tmp_path))).as_uri())
    assert alone.locator("article").inner_text() == page.locator("article").inner_text()
    assert asked == [file.as_uri()]
