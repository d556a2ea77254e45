"""The builder's overview and its menu."""

import re

import pytest

from app.domain.study.definition import Study
from app.usecases.authoring.studies import create_study
from app.usecases.authoring.study_files import built_in
from app.web.admin.builder.menu import MENU
from app.web.admin.builder.sections import SECTIONS
from tests.support.designs import FRAMING, STYLE, block, choice, design, form, tasks, text
from tests.support.pages import follow, page_numbers
from tests.support.person import words
from tests.support.studies import preset

pytestmark = pytest.mark.only_on("sqlite")
TONE = {"name": "tone", "title": "Tone of voice", "levels": ["w", "c"], "labels": {"w": "Warm", "c": "Cold"}}


@pytest.fixture
def overview(installation, admin):
    def overview(study):
        create_study(installation, study, "test")
        return admin.visit("design")

    return overview


def between(page, start, end):
    return page.partition(start)[2].partition(end)[0]


def flow(admin):
    return words(between(admin.page, '<ol class="flow', "</form>"))


def grid(admin):
    rows = between(admin.page, '<table class="cells">', "</table>").split("</tr>")[:-1]
    return [
        [words(cell) for cell in re.findall(r"<t[hd]\b[^>]*>(.*?)</t[hd]>", row, re.DOTALL)] for row in rows
    ]


def menu(admin):
    """The entries in view, and those under Advanced."""
    parts = between(admin.page, 'id="design-menu"', "</nav>").split("data-advanced")
    return [set(re.findall(r'data-tab="([^"]+)"', part)) for part in parts]


def test_the_flow_tells_who_meets_what_and_a_cell_settles_it(overview):
    admin = overview(
        design(
            form("about", choice("uses")),
            text("Greeting", ("Dear you", {"factor.tone": "w"}), ("Listen", {"factor.tone": "c"})),
            text("Thanks", when={"factor.tone": "w"}),
            block(text("Tips", when={"answer.uses": "no"}), tasks()),
            factors=[TONE, STYLE],
            tasks=["alarm", "trip", {"task": "flight", "when": {"factor.tone": "w"}}],
            assignment={"after": "about"},
        )
    )
    in_order = [
        "Consent Do you agree?",
        "1 about Questionnaire · 1 question",
        "Assignment to a cell",
        "Only if Tone of voice is “Warm”",
        "2 times in balanced order, once for each condition of style",
        "Only if the answer to “Which uses?” is “No”",
        "Book a day trip by air",
        "After the plan: no questions",
        "Debriefing None",
    ]
    assert re.search(".*".join(map(re.escape, in_order)), flow(admin)), flow(admin)

    cold = flow(follow(admin, "cell", "c"))
    assert "Greeting Text · Listen" in cold
    assert "Thanks Not shown in this cell" in cold
    assert "Only if the answer" in cold
    assert "Book a day trip by air" not in cold
    assert re.search(r'<iframe [^>]*cell=c"', admin.page)
    assert "Dear you" in flow(admin.visit("design?cell=unknown&marked=9&moving=x"))


def test_two_factors_make_a_table_with_labels_targets_and_what_is_left_out(overview):
    study = design(
        text("Read"), factors=[TONE, FRAMING], target=20, targets={"w-tool": 1000}, left_out=["c-partner"]
    )
    assert grid(overview(study)) == [
        ["", "framing"],
        ["Tone of voice", "tool", "partner"],
        ["Warm", "n = 1,000", "n = 20"],
        ["Cold", "n = 20", "Left out"],
    ]


def test_each_cell_of_three_factors_stands_under_its_own_levels(overview):
    many = {"name": "dose", "levels": list("abcde")}
    admin = overview(design(text("Read"), factors=[TONE, FRAMING, many], target=5, targets={"c-tool-b": 9}))
    assert len(grid(admin)) == 2 + 10
    assert ["Cold", "b", "n = 9", "n = 5"] in grid(admin)


def test_the_next_steps_follow_the_draft(overview):
    admin = overview(preset("blank"))
    assert "Write your consent text" in admin.reads
    admin.visit("design/consent").save({"consent": "Do you agree?"})
    assert "Next: Add your conditions" in admin.reads
    assert "Write your consent text" not in admin.visit("design").reads


def test_what_has_no_effect_waits_under_advanced_until_it_is_used(overview):
    admin = overview(design(text("Read")))
    in_view, advanced = menu(admin)
    assert {"tasks", "assistant", "mode", "pins", "bank", "stimuli", "evaluation", "file"} <= advanced
    assert {entry.name for entries in MENU.values() for entry in entries} <= in_view | advanced
    assert set(SECTIONS) <= in_view | advanced
    assert "How does the assistant behave?" not in admin.reads
    assert 'data-tab="evaluate"' not in admin.page

    with_model = "title: A\nconsent: B\npages: [{kind: tasks}]\ntasks: [alarm]\n"
    admin.visit("design/file").press("save", text=with_model + "settings: {assistant: llm, mode: sequential}")
    assert {"tasks", "assistant", "mode"} <= menu(admin)[0]
    assert 'data-tab="evaluate"' in admin.page


def test_a_researchers_text_stays_text(overview):
    hostile = "<evil x=1>"
    factor = TONE | {"title": hostile, "labels": {"w": hostile}}
    admin = overview(design(text(hostile, hostile, when={"factor.tone": "w"}), text("B"), factors=[factor]))
    for address in ("design", "design?cell=w", "design/page/1", "design/page/1/remove", "design/new-page/2"):
        assert "&lt;evil" in admin.visit(address).page
        assert "<evil" not in admin.page


@pytest.mark.slow
def test_every_preset_has_an_overview_that_lists_all_its_pages(installation, admin):
    for name in built_in(Study):
        study = preset(name)
        create_study(installation, study, name)
        admin.visit(f"/admin/studies/{name}/design")
        assert page_numbers(admin) == [placed.number for placed in study.outline]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["oversight-blocks", "spot-the-error", "plan-helpfulness"])
def test_every_link_of_a_presets_overview_leads_to_a_page(overview, name):
    admin = overview(preset(name))
    links = re.findall(r'<a [^>]*href="([^"#]+)', between(admin.page, 'class="overview"', "</main>"))
    # One of each kind of link, and every page's own form.
    by_kind = {
        re.sub(r"(task|question|run|new-page)/.*|=.*|[\d.]+/remove", r"\1", link): link for link in links
    }
    assert len(by_kind) > 8
    for link in by_kind.values():
        admin.visit(link.replace("&amp;", "&"))
