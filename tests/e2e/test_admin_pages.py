"""A researcher's whole path in Chromium, and a look at the admin pages that no other test visits."""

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


class Researcher:
    """Finds a button or a link by its `data-action` or the value that it sends, and a field by its name."""

    def __init__(self, page, server):
        self.page = page
        self.server = server

    def log_in(self, name="admin"):
        self.visit("")
        self.field("name").fill(name)
        self.field("password").fill(PASSWORD)
        self.press("log-in")
        return self

    def visit(self, address):
        self.page.goto(f"{self.server.url}/admin{address}")

    def field(self, name):
        return self.page.locator(f'[name="{name}"]')

    def row(self, path):
        return self.page.locator(f'[data-row="{path}"]')

    def control(self, action):
        return self.page.locator(f'[data-action="{action}"], button[value="{action}"]:not([hidden])')

    def click(self, locator):
        locator.click()
        self.settle()

    def settle(self):
        self.page.wait_for_load_state()
        self.page.locator("body:not(:has([aria-busy], [data-swap]#waiting))").wait_for()

    def press(self, action):
        self.click(self.control(action))

    def go(self, *tabs):
        for tab in tabs:
            link = self.page.locator(f'[data-tab="{tab}"]')
            if self.page.locator("[data-advanced]:not([open])").filter(has=link).count():
                self.click(self.page.locator("[data-advanced] > summary"))
            self.click(link)

    def remove_pages(self, *numbers):
        self.go("overview")
        for number in sorted(numbers, reverse=True):
            self.click(self.page.locator(f'[data-remove="{number}"]'))
            self.press(f"remove:{number}")

    def open_study(self, slug):
        self.click(self.page.locator(f'[data-study="{slug}"]').get_by_role("link"))

    def choose(self, name, value):
        self.field(name).select_option(value)
        self.settle()

    def unfold(self, path):
        self.row(path).locator("summary").first.click()

    def save(self):
        self.press("save")
        expect(self.page.locator("[data-message]")).to_contain_text("Saved to the draft")

    def download(self, action):
        with self.page.expect_download() as download:
            self.control(action).click()
        return download.value.path()

    def inspect(self, name):
        inspect(self.page, name)


@pytest.fixture
def researcher(server, new_page):
    return Researcher(new_page(), server).log_in()


def answer_rightly(request):
    step_number = request["messages"][0]["content"].rpartition("Current step:")[2].split()[0]
    call = task("currency").reference[{"1.": 0, "2.": 1}.get(step_number, 2)]
    return predicts(call.action, **call.arguments)


def create_study(researcher):
    researcher.press("new-study")
    researcher.press("use:preset:plan-then-execute")
    researcher.field("name").fill("Models")
    researcher.press("create")
    researcher.go("consent")
    researcher.field("f.consent").fill("Do you **agree**?")
    researcher.save()


def cross_planning_with_three_models(researcher):
    researcher.go("hypotheses")
    researcher.press("clear:f.hypotheses")
    researcher.save()
    researcher.go("factors")
    researcher.press("remove:f.factors:1")
    researcher.press("add:f.factors")
    researcher.page.keyboard.type("llm")
    researcher.press("add:f.factors.2.levels")
    for index, name in enumerate(["small", "medium", "large"]):
        level = f"f.factors.2.levels.{index}"
        researcher.field(f"{level}.label").fill(name)
        researcher.unfold(level)
        researcher.press(f"add:{level}.value")
        researcher.choose(f"{level}.value.0.key", "model")
        researcher.field(f"{level}.value.0.model").fill(f"{name}-model")
    researcher.save()
    expect(researcher.page.locator("[data-grid]")).to_contain_text("6 cells")
    researcher.inspect("admin-factors")
    researcher.go("cells")
    researcher.field("f.target").fill("2")
    researcher.save()
    researcher.inspect("admin-cells")


def use_endpoint(researcher, url):
    researcher.go("assistant")
    researcher.choose("f.assistant", "llm")
    researcher.field("f.base_url").locator("xpath=ancestor::details[1]/summary").click()
    researcher.field("f.base_url").fill(url)
    researcher.field("f.temperature").fill("7")
    researcher.press("save")
    expect(researcher.field("f.temperature")).to_be_focused()
    researcher.field("f.temperature").fill("0.7")
    researcher.save()


def keep_one_task_and_no_other_page(researcher):
    researcher.go("tasks")
    for key in (1, 2, 3, 4, 5):
        researcher.press(f"remove:f.tasks:{key}")
    researcher.save()
    researcher.remove_pages(1, 2, 3, 4, 6, 7, 8)


def open_the_study(researcher):
    researcher.press("review")
    expect(researcher.page.locator("[data-check=good]", has_text="gives usable replies")).to_have_count(3)
    researcher.inspect("admin-launch")
    expect(researcher.control("open")).to_have_text("Open version 1")
    researcher.press("open")


def take_part_and_split_a_step(link, new_page):
    arrivals = (Visitor(new_page()).consent(link) for _ in range(6))
    editor = next(visitor for visitor in arrivals if visitor.page.locator("[data-stage=editing]").count())
    editor.split("2.2", "Sell dollars")
    editor.finish()


def find_who_completed(researcher):
    researcher.go("participants")
    researcher.field("status").select_option("completed")
    researcher.press("search")
    researcher.inspect("admin-participants")
    pseudonym = researcher.page.get_by_role("rowheader").inner_text()
    researcher.click(researcher.page.get_by_role("link", name=pseudonym))
    researcher.inspect("admin-participant")
    return pseudonym


def replay_their_trial(researcher):
    page = researcher.page
    researcher.click(page.locator('a[href$="/trials/1"]'))
    expect(page.locator("#then ins").first).to_have_text("3 Sell dollars")
    researcher.inspect("admin-replay-plan")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".screen")).to_contain_text("Your edited plan")
    last_screen = page.locator(".timeline").get_by_role("link").last
    expect(last_screen).to_have_text("Answered the execution questions")
    researcher.click(last_screen)
    expect(page.locator("[data-card]")).to_have_count(3)
    researcher.inspect("admin-replay-execution")


def rate_both_plans_by_keyboard(researcher):
    page = researcher.page

    def rate_the_plan():
        is_split = page.locator(".blocks > div").count() == 3
        page.keyboard.press("5" if is_split else "2")

    researcher.go("ratings")
    researcher.press("rate")
    researcher.inspect("admin-rate")
    rate_the_plan()
    expect(page.locator("[data-progress]")).to_contain_text("1 of 2")
    page.keyboard.press("d")
    researcher.settle()
    rate_the_plan()
    expect(page.locator("[data-progress]")).to_contain_text("2 of 2")


def test_a_researcher_builds_opens_watches_replays_and_rates_a_study(researcher, new_page, model):
    model.otherwise = answer_rightly
    create_study(researcher)
    cross_planning_with_three_models(researcher)
    use_endpoint(researcher, model.url)
    keep_one_task_and_no_other_page(researcher)
    open_the_study(researcher)

    take_part_and_split_a_step(researcher.page.locator("[data-participants-link]").inner_text(), new_page)
    expect(researcher.page.locator(".tiles")).to_contain_text("1 of 12", timeout=10_000)
    researcher.inspect("admin-monitor")
    pseudonym = find_who_completed(researcher)
    replay_their_trial(researcher)
    rate_both_plans_by_keyboard(researcher)

    researcher.go("data")
    (row,) = (row for row in rows(researcher.download("trials.csv")) if row["participant"] == pseudonym)
    assert (row["planning"], row["model"], row["acc_e"]) == ("UP", f"{row['llm']}-model", "1")
    assert (row["plan_quality"], row["plan_quality_basis"]) == ("5", "agreed")
    assert (row["trust_p"], row["ct_p"]) == ("1", "1")


def test_a_researcher_previews_a_cell_and_downloads_the_data(installation, client, researcher):
    Person.consenting(installation, client, "demo").finish()
    page = researcher.page
    page.reload()
    expect(page.locator("[data-study=demo]")).to_contain_text(
        re.compile(r"Completed\s*1\D.*of 1 started", re.DOTALL)
    )
    researcher.open_study("demo")
    with page.expect_popup() as popup:
        researcher.press("UP-UE")
    preview = Visitor(popup.value)
    expect(preview.page.locator("body")).to_contain_text("Preview: nothing that you do here counts")
    preview.answer_all(3)
    preview.page.locator("[data-forward]").click()
    preview.settle()

    researcher.go("data")
    assert [row["status"] for row in rows(researcher.download("participants.csv"))] == ["completed"]
    researcher.go("data")
    with zipfile.ZipFile(researcher.download("export.zip")) as archive:
        assert {"events.csv", "study.yaml", "manifest.json"} <= set(archive.namelist())


def test_a_task_is_drafted_with_the_model_and_nothing_typed_is_lost(installation, researcher, model):
    page = researcher.page
    researcher.visit("/studies/demo/design/assistant")
    page.get_by_text("The model that drafts and rates plans for you", exact=True).click()
    researcher.field("f.base_url").fill(model.url)
    researcher.field("f.model").fill("small")
    researcher.save()
    researcher.go("tasks")
    researcher.click(researcher.row("f.tasks.3").locator("[data-action=edit]"))
    for word in ("Early", "Late", "Late"):
        model.queue(says(f"1. Set the alarm\n1.1 {word}\n2. Cancel the alarm"))
    researcher.field("f.title").fill("Typed first")
    page.locator('[id="f:plan"] > summary').click()
    researcher.press("draft")
    candidates = page.locator("[data-candidate]").get_by_role("button")
    expect(candidates).to_have_count(2)
    researcher.unfold("f.reference.0")
    researcher.click(candidates.first)
    researcher.field("f.plan_quality").select_option("4")

    token = page.locator("[name=csrf_token]").first.input_value()
    page.request.post(f"{researcher.server.url}/admin/logout", form={"csrf_token": token})
    researcher.press("save")
    page.get_by_label("Name", exact=True).fill("admin")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_role("button", name="Log in and carry on", exact=True).click()
    expect(page.locator("[data-message]")).to_contain_text("Saved to the draft.")
    saved = draft_of(installation, "demo").task["alarm"]
    assert (saved.title, saved.plan_quality) == ("Typed first", 4)
    assert re.match(r"1\. Set the alarm\n1\.1", saved.plan)


def inspect_pages(researcher, prefix, *addresses):
    for address in addresses:
        researcher.visit(address)
        researcher.inspect(prefix + address.removeprefix("/studies/demo").replace("/", "-"))


def test_the_pages_of_a_study_without_data_pass_axe(researcher):
    """Only those that no other test inspects. `make tour` sees each page, empty and full."""
    pages = ["rate", "design/services", "design/questionnaires", "design/file"]
    inspect_pages(researcher, "admin-empty", *(f"/studies/demo/{page}" for page in pages))


def test_the_builders_rows_pass_axe_when_unfolded(researcher):
    researcher.visit("/studies/demo/design/page/2")
    researcher.row("f.sections.1").locator("summary").first.click()
    researcher.inspect("admin-pages")
    researcher.visit("/studies/demo/design/questionnaire/execution-questions")
    researcher.unfold("f.items.0")
    researcher.inspect("admin-questionnaire")


def test_the_other_admin_pages_pass_axe(installation, client, server, researcher, new_page):
    for _ in range(4):
        person = Person.consenting(installation, client, "demo").until(page="task 1")
        if person.trial.stage == "editing":
            person.press("edit:1", text=f"Begin, says {person.here.row.number}")
        person.until("execution_questions")
    for rater, quality in (("one", 5), ("two", 3)):
        add_user(installation, "admin", rater, "rater", PASSWORD)
        while digest := next_plan(installation, "demo", rater):
            rate(installation, "demo", rater, digest, quality, "Step 2 is unclear.")

    inspect_pages(researcher, "admin", "", "/accounts", "/password", "/changes")
    pages = ["delete", "versions/1", "design/questionnaire/expertise/wording", "ratings"]
    inspect_pages(researcher, "admin", *(f"/studies/demo/{page}" for page in pages))
    researcher.click(researcher.control("settle").first)
    researcher.inspect("admin-settle")
    inspect_pages(Researcher(new_page(), server), "admin", "/login")
    inspect_pages(Researcher(new_page(), server).log_in("one"), "admin-rater", "")


def test_a_researcher_sizes_a_study(researcher):
    researcher.open_study("demo")
    researcher.go("design", "sample-size")
    researcher.press("work-out")
    expect(researcher.page.locator("#notice")).to_contain_text("244 participants: 61 in each of 4 cells")
    researcher.inspect("sample-size")
    researcher.field("power").fill("80%")
    researcher.press("work-out")
    expect(researcher.page.get_by_role("alert").first).to_contain_text("Please give a number in each box")


def test_a_researcher_simulates_the_power_of_a_hypothesis(planlab, researcher):
    planlab("study", "create", "plan-or-chat", "--slug", "chat")
    researcher.visit("/studies/chat/design/power")
    researcher.click(researcher.page.get_by_role("link", name="H2"))
    researcher.field("difference").fill("0.9")
    researcher.press("simulate")
    expect(researcher.page.locator("#difference-error")).to_contain_text("between -0.5 and 0.5")
    for name, text in {"difference": "0,1", "people": "32, 64, 128", "runs": "50"}.items():
        researcher.field(name).fill(text)
    researcher.control("simulate").click()
    expect(researcher.page.locator("#answer")).to_contain_text("people give a power of 80%", timeout=180_000)
    expect(researcher.page.locator("#preregistration")).to_contain_text("a true difference of 0.1 in")
    expect(researcher.field("people")).to_have_value("32, 64, 128")
    researcher.inspect("power")
    files = zipfile.ZipFile(researcher.download("download"))
    assert files.namelist() == ["power.csv", "power.html", "power.svg"]


def test_a_researcher_reads_the_results_and_their_download_stands_alone(
    planlab, researcher, new_page, tmp_path
):
    page = researcher.page
    planlab("simulate", "demo", "--participants", 8)
    researcher.open_study("demo")
    researcher.go("results")
    researcher.control("run").click()
    report = page.get_by_role("article")
    expect(report).to_contain_text("Bot data: bots are 8 of 8", timeout=120_000)
    expect(report.get_by_role("heading", name="H4.")).to_be_visible()
    folded = report.inner_text()
    report.locator(".appendix > summary").click()
    expect(report.locator(".appendix").get_by_role("img").first).to_be_visible()
    researcher.inspect("results")

    with zipfile.ZipFile(researcher.download("download")) as archive:
        file = Path(archive.extract("report.html", tmp_path))
    offline_page = new_page()
    requested = []
    offline_page.on("request", lambda request: requested.append(request.url))
    offline_page.goto(file.as_uri())
    assert offline_page.get_by_role("article").inner_text() == folded
    assert requested == [file.as_uri()]
