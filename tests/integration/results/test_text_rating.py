"""Rating texts by a study's own rubrics, from the queue to the export and the report."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, select

from app.analysis.reading import ANALYSED
from app.domain.base import Refused
from app.export.selection import Selection
from app.storage import tables
from app.storage.queries import texts
from app.usecases.authoring.amending import amend_study
from app.usecases.authoring.drafts import draft_of, revise
from app.usecases.authoring.launch import review
from app.usecases.authoring.studies import delete_study, open_study, set_status
from app.usecases.operations.verify import verify_study
from app.usecases.participation.enrol import start_preview
from app.usecases.participation.withdrawal import erase_participant, withdraw
from app.usecases.results import text_gathering
from app.usecases.results.analysis import analyse_export
from app.usecases.results.export import export_study, files_on_offer
from app.usecases.results.text_rating import summary
from tests.support.admin import Admin
from tests.support.person import Person, pick, rows
from tests.support.rubrics import (
    DEPTH,
    LEVELS,
    TOPIC,
    TOPICS,
    WHY,
    follow,
    page_asking,
    rate_all,
    reasons,
    shown,
    write,
)
from tests.support.studies import launch
from tests.support.waiting import wait_for

pytestmark = pytest.mark.slow
on_sqlite = pytest.mark.only_on("sqlite")
MARKUP = "=1+1 <script>alert(1)</script> **${factor.tone}**"


@pytest.fixture
def written(installation, app, admin):
    """Opens a study, has a participant write each text, and gives those people."""

    def written(study, *answers):
        launch(installation, study)
        return [write(installation, app, text) for text in answers]

    return written


def redraft(installation, study):
    revise(installation, "test", "admin", "Edited the draft", lambda _: study)


def results(exported, *names):
    return [tuple(row[name] for name in names) for row in exported("participants")]


def stored(installation, table):
    with installation.db.read() as db:
        return db.scalar(select(func.count()).select_from(table))


def audit(installation):
    with installation.db.read() as db:
        return " ".join(str(row) for row in db.execute(select(tables.changes)))


def test_two_raters_disagree_and_a_researcher_settles(installation, app, admin, written, exported):
    written(reasons(DEPTH), "Dunno", "It was cheaper", "", "Dunno")
    assert results(exported, "depth.basis") == [("pending",), ("pending",), ("",), ("pending",)]
    rate_all(Admin(app, "one", "rater"), "depth", {"Dunno": 0, "It was cheaper": 2})
    rate_all(Admin(app, "two", "rater"), "depth", {"Dunno": 0, "It was cheaper": 1})
    agreed = ("0", "agreed")
    assert results(exported, "depth", "depth.basis") == [agreed, ("", "disputed"), ("", ""), agreed]

    follow(admin.visit("ratings"), "Ratings of texts")
    # The squared distances have the mean 1 / 2, and by chance (0 + 1 + 4 + 1) / 4.
    assert "one two 2 1 0.67" in admin.reads
    assert "one: 2." in follow(admin, "Settle").reads
    admin.press("0")
    assert results(exported, "depth", "depth.basis")[1] == ("0", "settled")
    assert re.search(r"Settled text \w+ by rubric depth at 0", audit(installation))
    ratings = exported("text_ratings")
    assert [(row["participant"], row["rater"], row["rating"], row["settled"]) for row in ratings][2:4] == [
        ("p0002", "one", "2", "0"),
        ("p0002", "two", "1", "0"),
    ]
    assert ratings[0]["text_id"] == ratings[4]["text_id"] != ratings[2]["text_id"]


@on_sqlite
def test_the_queue_is_blind_and_shows_text_as_text(installation, app, admin, written):
    written(reasons(DEPTH), MARKUP)
    Person(installation, app.test_client(), f"/p/{start_preview(installation, 'test', 'plain')}").answer(
        why="Try"
    )
    admin.visit("rubrics/depth/rate").press("2", note="A private thought")
    rater = follow(Admin(app, "one", "rater"), "Rate texts")
    assert shown(rater) == [MARKUP] and "<script>alert" not in rater.page
    assert "0 of 1 rated" in rater.reads and "Why did you choose so?" in rater.reads
    assert not re.search(r'plain|warned|p000\d|private thought|aria-pressed="true"', rater.page)
    key = rater.address.rpartition("/")[2]
    rater.visit("rubrics/depth", expect=403).visit(f"rubrics/depth/settle/{key}", expect=403)
    analyst = Admin(app, "reader", "analyst").visit("rubrics/depth")
    analyst.visit(f"rubrics/depth/rate/{key}", expect=403)


@on_sqlite
def test_a_rater_skips_is_refused_and_corrects(installation, admin, written, exported):
    written(reasons(DEPTH), "One", "Two")
    first = shown(admin.visit("rubrics/depth/rate"))
    second = shown(follow(admin, "Skip"))
    assert "Choose one of these: 0, 1, 2" in admin.forge(choice="7", note="Kept", expect=422).alert
    assert admin.fields["note"] == "Kept" and shown(admin.press("stay")) == second
    assert shown(admin.press("1")) == first != second
    follow(admin, "Back").press("2")
    assert [(row["text"], row["rating"], row["note"]) for row in exported("text_ratings")] == [
        (*second, "2", "Kept")
    ]
    assert "by rubric depth from 1 to 2" in audit(installation)


@on_sqlite
def test_codes_have_their_own_columns_and_agreement(installation, app, admin, written, exported):
    written(reasons(TOPIC, TOPICS), *"ABC")
    other = Admin(app, "other", "rater")
    rate_all(admin, "topic", {"A": "cost", "B": "time", "C": "risk"})
    rate_all(other, "topic", {"A": "cost", "B": "time", "C": "time"})
    rate_all(admin, "topics", {"A": ["time", "cost"], "B": [], "C": ["risk"]})
    rate_all(other, "topics", {"A": ["cost", "time"], "B": [], "C": ["risk", "time"]})
    assert results(exported, "topic", "topics", "topics.cost", "topics.risk", "topics.basis") == [
        ("cost", "2", "1", "0", "agreed"),
        ("time", "0", "0", "0", "agreed"),
        ("", "", "", "", "disputed"),
    ]
    # 2 of 3 agree in both. By chance, 3 / 9 would on the topic, and 4 / 9 on whether time is ticked.
    assert summary(installation, "test", "topic").agreement[0].agreement.kappa == pytest.approx(1 / 2)
    kappas = {code: pair.kappa for code, pair in summary(installation, "test", "topics").agreement}
    assert kappas == pytest.approx({"time": 2 / 5, "cost": 1, "risk": 1})
    follow(admin.visit("rubrics/topics"), "Settle").press("save", choice=[])
    assert results(exported, "topics", "topics.basis")[2] == ("0", "settled")


@on_sqlite
def test_a_late_rubric_holds_for_earlier_people(installation, admin, written, exported):
    written(reasons(), "Early")
    assert "depth" not in exported("participants")[0]
    assert "text_ratings.csv" not in files_on_offer(installation, "test")
    set_status(installation, "test", "closed")
    redraft(installation, reasons(DEPTH))
    admin.visit("rubrics/depth/rate", expect=404)
    amend_study(installation, "test")
    rate_all(admin, "depth", {"Early": 1})
    assert results(exported, "study_version", "depth") == [("1", "1")]
    assert pick(exported("text_ratings")[0], "rubric_version", "counts") == ["2", "1"]


@on_sqlite
def test_changed_levels_set_the_ratings_aside_until_they_are_put_back(installation, admin, written, exported):
    written(reasons(DEPTH), "Early")
    admin.visit("rubrics/depth/rate").press("1")
    follow(admin, "Back")
    redraft(installation, reasons(DEPTH | {"instructions": "Be strict."}))
    assert "Rubric depth has new instructions" in [one.title for one in review(installation, "test").checks]
    redraft(installation, reasons(DEPTH | {"levels": [*LEVELS, {"value": 3, "description": "A proof"}]}))
    assert "Rubric depth is changed or gone" in [one.title for one in review(installation, "test").checks]
    open_study(installation, "test")
    # This page still has the earlier levels.
    assert "rubric may have changed" in admin.press("2").message
    assert results(exported, "depth", "depth.basis") == [("", "pending")]
    assert "another form of it do not count: 1" in admin.visit("rubrics/depth").reads
    rate_all(admin, "depth", {"Early": 3})
    assert [(row["rating"], row["counts"]) for row in exported("text_ratings")] == [("1", "0"), ("3", "1")]
    redraft(installation, reasons(DEPTH))
    open_study(installation, "test")
    assert results(exported, "depth") == [("1",)]


@on_sqlite
def test_a_rubric_cannot_follow_its_item_to_another_table(installation, written):
    factors = [{"name": "tone", "within": True, "levels": ["plain", "warned"]}]
    block = {"kind": "block", "factor": "tone", "pages": [page_asking(WHY | {"id": "other"}, name="other")]}
    written(reasons(DEPTH, factors=factors, pages=[page_asking(WHY), block]), "Early")
    moved = {"factors": factors, "pages": [block | {"pages": [page_asking(WHY)]}]}
    redraft(installation, reasons(DEPTH, **moved))
    with pytest.raises(Refused, match=r"Version 1 has why in participants\.csv"):
        open_study(installation, "test")
    redraft(installation, reasons(DEPTH | {"id": "depth_in_block"}, **moved))
    open_study(installation, "test")


@on_sqlite
def test_an_earlier_versions_column_is_neither_taken_nor_rated(installation, app, admin, written, exported):
    number = {"id": "why", "kind": "number", "text": "How many?"}
    written(reasons(pages=[page_asking(number, WHY | {"id": "depth", "text": "What else?"})]), "7")
    redraft(installation, reasons(DEPTH))
    with pytest.raises(Refused, match=r"Version 1 has depth in participants\.csv"):
        open_study(installation, "test")
    redraft(installation, reasons(TOPIC))
    open_study(installation, "test")
    write(installation, app, "7")
    assert results(exported, "topic.basis") == [("",), ("pending",)]


def test_whoever_leaves_takes_their_texts_with_them(installation, admin, written, exported):
    people = written(reasons(DEPTH), "Erased", "Withdrawn", "Shared", "Shared")
    rate_all(admin, "depth", {"Erased": 0, "Withdrawn": 1, "Shared": 2})
    erase_participant(installation, "test", "admin", "p0001")
    withdraw(installation, people[1].here.row.token)
    erase_participant(installation, "test", "admin", "p0003")
    for _ in ("at once", "and after gathering"):
        assert [stored(installation, table) for table in (tables.texts, tables.text_ratings)] == [1, 1]
        assert "rated 1 of 1" in admin.visit("rubrics/depth/rate").reads
    assert results(exported, "depth.basis") == [("",), ("",), ("",), ("agreed",)]
    assert verify_study(installation, "test").faults == []
    set_status(installation, "test", "closed")
    delete_study(installation, "test", "admin", "test")
    for table in (tables.texts, tables.text_uses, tables.text_gatherings, tables.text_ratings):
        assert stored(installation, table) == 0


@pytest.mark.only_on("postgresql")
def test_a_shared_text_goes_when_both_its_authors_withdraw_at_once(installation, admin, written):
    first, second = (person.here.row for person in written(reasons(DEPTH), "Shared", "Shared"))
    rate_all(admin, "depth", {"Shared": 2})
    # The first withdrawal is held open, until the second has ended or waits for one of its locks.
    kept_waiting = "SELECT count(*) FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"
    with ThreadPoolExecutor() as pool:
        with installation.db.write("one row") as db:
            texts.forget(db, first.id)
            other = pool.submit(withdraw, installation, second.token)
            wait_for(lambda: other.done() or db.exec_driver_sql(kept_waiting).scalar())
        other.result()
    assert [stored(installation, table) for table in (tables.texts, tables.text_ratings)] == [0, 0]


@on_sqlite
def test_an_erasure_during_gathering_is_not_undone(installation, written, monkeypatch):
    written(reasons(DEPTH), "Erased")
    write_as_usual = installation.db.write

    def erase_first():
        monkeypatch.setattr(installation.db, "write", write_as_usual)
        erase_participant(installation, "test", "admin", "p0001")
        return write_as_usual()

    monkeypatch.setattr(installation.db, "write", erase_first)
    text_gathering.gather(installation, "test")
    assert stored(installation, tables.texts) == 0


@on_sqlite
def test_nobody_rates_until_all_are_gathered(installation, admin, written, monkeypatch):
    monkeypatch.setattr(text_gathering, "PEOPLE_AT_ONCE", 1)
    monkeypatch.setattr(text_gathering, "SECONDS_AT_ONCE", 0)
    for person in written(reasons(DEPTH), "One", "Two"):
        person.finish()
    assert "still to be read: 1" in admin.visit("rubrics/depth/rate").reads
    assert "0 of 2 rated" in admin.press("check").reads


@on_sqlite
def test_verify_notices_a_text_that_is_not_the_logs(installation, written):
    written(reasons(DEPTH), "One")
    text_gathering.gather(installation, "test")
    with installation.db.write() as db:
        db.execute(tables.texts.update().values(wording='["", ["Other"]]'))
    assert verify_study(installation, "test").faults == ["p0001: the texts to rate differ from the log"]


@on_sqlite
def test_an_export_for_sharing_has_the_ratings_and_no_text(installation, app, written, tmp_path):
    written(reasons(DEPTH), "My name is Quirinius")
    Admin(app, "xanthippe", "rater").visit("rubrics/depth/rate").press("2", note="Quirinius again")
    folder = tmp_path / "shared"
    export_study(installation, "test", folder, Selection(share=True))
    assert pick(rows(folder / "text_ratings.csv")[0], "rater_number", "rating") == ["1", "2"]
    assert rows(folder / "participants.csv")[0]["depth"] == "2"
    for file in folder.iterdir():
        assert not re.search(b"Quirinius|xanthippe", file.read_bytes()), file


@on_sqlite
def test_a_rubric_is_written_in_the_builder(installation, admin):
    launch(installation, reasons())
    admin.visit("design/rubrics").press("add:f.rubrics").edit("save", {"rubrics.0.kind": "codes"}, expect=422)
    typed = {"id": "why", "item": "why", "codes.0.value": "time", "codes.1.value": "cost"}
    typed |= {"codes.0.description": "It saves time", "codes.1.description": "It saves money"}
    admin.save({f"rubrics.0.{name}": value for name, value in typed.items()}, expect=422)
    assert "has a column named why" in admin.error_at("f.rubrics.0.id")
    admin.save({"rubrics.0.id": "topics"})
    expected = reasons(TOPICS | {"codes": TOPICS["codes"][:2]})
    assert draft_of(installation, "test").rubrics == expected.rubrics
    admin.save()
    assert draft_of(installation, "test").rubrics == expected.rubrics


@on_sqlite
def test_a_hypothesis_on_a_late_rubric_is_in_the_report(installation, app, admin, written, tmp_path):
    levels = {"plain": [0, 0, 1, 0, 2, 1], "warned": [2, 1, 2, 0, 2, 2]}
    rating_of = {}
    for person in written(reasons(), *(f"Text {number}" for number in range(12))):
        rating_of[f"Text {len(rating_of)}"] = levels[person.finish().here.row.cell].pop()
    hypothesis = {"id": "H1", "outcome": "depth", "factor": "tone", "contrast": ["warned", "plain"]}
    redraft(installation, reasons(DEPTH, hypotheses=[hypothesis]))
    open_study(installation, "test")
    rate_all(admin, "depth", rating_of)
    rate_all(Admin(app, "two", "rater"), "depth", rating_of | {"Text 0": (rating_of["Text 0"] + 1) % 3})

    def analysed():
        # The Results page exports only these tables.
        export_study(installation, "test", tmp_path / "export", wanted=ANALYSED)
        analyse_export(tmp_path / "export", tmp_path / "report")
        return (tmp_path / "report" / "report.html").read_text().lower()

    assert "provisional" in analysed()
    follow(admin.visit("rubrics/depth"), "Settle").press(str(rating_of["Text 0"]))
    page = analysed()
    assert "provisional" not in page and "they agreed on 11 of the 12 texts" in page
    found = [row for row in rows(tmp_path / "report" / "results.csv") if row["term"] == "H1"]
    difference = next(float(row["value"]) for row in found if row["statistic"] == "difference")
    # The means are 9 / 6 and 4 / 6. An ordinal model comes near their difference.
    assert difference == pytest.approx(5 / 6, abs=0.05)
