"""Where each participant stands: their mark, the filters, and the counts that all pages share."""

import re

import pytest

from app.domain.measures.exclusion import Exclusions
from app.usecases.fieldwork.people import decide
from app.usecases.participation.withdrawal import erase_participant
from tests.support.admin import Admin
from tests.support.person import words
from tests.support.studies import changed, go_idle, launch, preset, prolific_id, short_study, with_checks

# Worked out by hand from the seven people of `seven`.
COUNTS = "Completed 2 Taking part 1 Dropped out 2 Failed or ended early 2"


@pytest.fixture
def seven(installation, arrive):
    """1 and 2 complete, and a researcher excludes 2. 3 finishes, but has failed the attention check.

    4 and 5 go idle, 6 is still there, and 7 is erased.
    """
    study = with_checks({"id": "look", "check": "attention"})
    rules = Exclusions(max_failed_attention_checks=0)
    launch(installation, study.but(pages=study.pages[:1], tasks=(), exclusions=rules))
    people = [arrive(number) for number in range(1, 8)]
    for person, answer in zip(people, "aac", strict=False):
        person.answer(look=answer)
    decide(installation, "test", "admin", "p0002", False, "A colleague")
    go_idle(installation, *people[:5])
    erase_participant(installation, "test", "admin", "p0007")


def listed(admin, query):
    return [int(number) for number in re.findall(r">p(\d{4})<", admin.visit(f"participants?{query}").page)]


def tiles(admin):
    found = re.findall(r"<dt>([^<]*)</dt>\s*<dd><strong>(\d+)<", admin.page)
    return " ".join(f"{name} {count}" for name, count in found[:4])


def test_studies_the_monitor_and_the_command_count_alike(admin, seven, planlab):
    assert tiles(admin.visit("")) == tiles(admin.visit("/admin")) == COUNTS
    assert planlab("study", "list").stdout == "test: open, 7 started, 2 completed\n"


def test_each_count_has_a_filter_and_each_person_a_mark(admin, seven):
    wanted = {
        "status=completed": [2, 1],
        "status=taking_part": [6],
        "status=dropped_out": [5, 4],
        "status=stopped": [7, 3],
        "status=inattentive": [3],
        "status=erased": [7],
        "status=unheard-of": [],
        "analysis=included": [1],
        "analysis=excluded": [7, 6, 5, 4, 3, 2],
        "analysis=researcher": [2],
        "analysis=attention_checks": [3],
        "status=completed&analysis=excluded": [2],
    }
    assert {query: listed(admin, query) for query in wanted} == wanted
    rows = [words(row) for row in admin.visit("participants").page.split('<th scope="row">')[:0:-1]]
    assert "Completed Included" in rows[0]
    assert "Completed Excluded By a researcher" in rows[1]
    assert "Finished, inattentive Excluded Failed attention checks" in rows[2]
    assert "Dropped out Excluded Did not complete" in rows[3]
    assert "Taking part Not yet" in rows[5]
    assert "p0004 Dropped out" in admin.visit("participants/p0004").reads


def test_a_search_for_the_excluded_reads_a_limited_number_and_can_go_on(admin, seven, monkeypatch):
    monkeypatch.setattr("app.usecases.fieldwork.people.MOST_READ", 4)
    assert listed(admin, "analysis=included") == [] and "back to p0004" in admin.reads
    older = re.search(r'href="[^"?]*\?([^"]*before=4[^"]*)"', admin.page)[1].replace("&amp;", "&")
    assert listed(admin, older) == [1] and "Older" not in admin.reads


def test_a_submission_id_finds_its_person_but_not_for_an_analyst(app, admin, seven):
    assert listed(admin, f"text={4:024}") == listed(admin, f"text={prolific_id(4)}") == [4]
    assert listed(admin, f"text={7:024}") == []
    assert listed(Admin(app, "reader", "analyst"), f"text={4:024}") == []


def test_whoever_misses_the_time_for_their_next_sitting_has_dropped_out(installation, admin, someone):
    text = {"kind": "text", "title": "Hello", "sections": [{"text": "Hello."}]}
    pause = {"kind": "break", "opens_after_hours": 1, "closes_after_hours": 2}
    launch(installation, changed(short_study("balance"), tasks=[], pages=[text, pause, text]))
    late, in_time = someone(), someone()
    late.go_on()
    in_time.go_on()
    go_idle(installation, late)
    assert tiles(admin.visit("")) == "Completed 0 Taking part 1 Dropped out 1 Failed or ended early 0"
    assert listed(admin, "status=dropped_out") == [1] and "p0001 Dropped out" in admin.reads
    assert listed(admin, "status=taking_part") == [2] and "p0002 Between sittings" in admin.reads


def test_cells_go_by_their_labels_beside_their_codes(installation, admin, someone):
    launch(installation, short_study("balance", factors=preset().factors[:1]))
    cell = someone().here.row.cell
    label = {"AP": "Automatic planning", "UP": "User planning"}[cell]
    for page in ("/admin", "", "participants", "participants/p0001", "data"):
        assert f"{label} {cell}" in admin.visit(page).reads, page


@pytest.mark.slow
def test_a_bot_that_walks_away_has_dropped_out_on_every_page(installation, admin, planlab, monkeypatch):
    monkeypatch.setattr("app.bots.bot.MIX", ("trusting", "trusting", "dropout"))
    launch(installation, short_study("balance", "currency"))
    summary = planlab("simulate", "test", "--participants", 3).stdout.splitlines()[-1]
    assert summary == "Of 3 simulated: 2 completed, 1 dropped out."
    assert summary in admin.visit("/admin/studies/test?bots=1").reads
    assert tiles(admin) == "Completed 2 Taking part 0 Dropped out 1 Failed or ended early 0"
    assert "3 bots" in admin.visit("participants").reads
    assert "bot0003 Bot" in admin.press("search", bots="1", status="dropped_out").reads
    assert "bot0002" not in admin.reads
