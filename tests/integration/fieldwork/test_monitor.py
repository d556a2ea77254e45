"""The monitor, the list of participants, the replay, and decisions on who counts."""

import re
from datetime import timedelta

from app.storage.tables import now, participants, tallies
from app.usecases.fieldwork.monitor import monitor
from app.usecases.operations.verify import verify_study
from app.usecases.participation.enrol import enrol, new_nonce, start_preview
from tests.support.model_server import Reply, predicts
from tests.support.person import Person, words
from tests.support.studies import launch, preset, short_study


def test_the_monitor_counts_progress_drop_outs_and_the_funnel(installation, client):
    launch(installation, preset().but(target=61))
    done, failed, idle, busy = (Person.consenting(installation, client, "test") for _ in range(4))
    start_preview(installation, "test", "AP-AE")
    done.finish()
    failed.until(page="comprehension").answer(check_actions="all")
    failed.answer(check_actions="all")
    idle.until(page="practice")
    with installation.db.write() as db:
        db.execute(participants.update().filter_by(number=3).values(updated_at=now() - timedelta(minutes=31)))
        db.execute(participants.update().filter_by(number=1).values(started_at=now() - timedelta(minutes=40)))
    seen = monitor(installation, "test")
    assert seen.total[:6] == (244, 4, 1, 1, 1, 1) and round(seen.total.minutes) == 40
    assert (
        seen.cells[idle.here.row.cell][:6] == (61, 1, 0, 0, 1, 0)
        and seen.cells[busy.here.row.cell].active == 1
    )
    assert seen.funnel[:5] == [
        ("expertise", 4, 1, 0),
        ("How it works", 3, 0, 0),
        ("practice", 3, 0, 1),
        ("comprehension", 2, 0, 1),
        ("task 1", 1, 0, 0),
    ]
    assert seen.funnel[-1] == ("open-feedback", 1, 0, 0)


def test_verify_checks_the_monitors_counts(installation, begin):
    begin("balance").finish()
    with installation.db.write() as db:
        db.execute(tallies.update().values(people=2))
    assert verify_study(installation, "test").faults == ["the monitor's counts differ from the participants"]


def test_the_monitor_shows_each_models_calls_errors_and_tokens(installation, admin, begin, model):
    model.queue(Reply({}, 503), predicts("get_balance", account="1"), predicts("get_balance", account="1"))
    begin("balance", assistant="llm", model="small", base_url=model.url).finish()
    (health,) = monitor(installation, "test").models
    assert health.tally == ("small", 3, 1, 240, 60, 300) and 0 <= health.median_ms <= health.slow_ms
    assert "small: The endpoint answered HTTP 503" in admin.visit("").reads


def test_participants_are_searched_filtered_and_paged(installation, client, admin):
    def listed(query):
        return re.findall(r">(p\d{4})<", admin.visit(f"participants?{query}").page)

    launch(installation, short_study("balance", factors=preset().factors[:1]))
    person = Person.consenting(installation, client, "test").finish()
    for _ in range(59):
        enrol(installation, "test", new_nonce())
    first = listed("")
    older = re.search(r"before=\d+", admin.page)[0]
    assert (
        first + listed(older) == [f"p{number:04}" for number in range(60, 0, -1)]
        and "Older" not in admin.page
    )
    assert len(listed("cell=UP")) == 30 and listed("status=completed") == ["p0001"]
    assert listed("text=+P0007") == listed("text=7") == ["p0007"]
    assert listed(f"text=http://localhost{person.address}") == ["p0001"]
    assert listed("text=%25") == listed("text=7&status=completed") == []
    admin.visit("participants?before=" + "9" * 40).visit("participants/p0061", 404)


def test_the_replay_shows_each_screen_as_it_was_and_what_came_next(admin, begin):
    def screen(page):
        return words(
            page.partition('<div class="reference">')[2]
            .partition("</main>")[0]
            .partition('<section class="panel stack" id="why')[0]
        )

    person, seen = begin("currency"), []
    while not person.here.state.ending:
        seen.append(screen(person.page))
        if len(seen) == 1:
            person.press("edit:1", text="Sign in <b>now</b>")
        elif len(seen) == 5:
            person.press("feedback", text="Use account 54321")
        else:
            person.go_on()
    assert [
        screen(admin.visit(f"participants/p0001/trials/1/{n + 1}").page) for n in range(len(seen))
    ] == seen
    admin.visit(f"participants/p0001/trials/1/{len(seen) + 1}", 404).visit("participants/p0001/trials/2", 404)
    assert "<ins>1 Sign in &lt;b&gt;now&lt;/b&gt;</ins>" in admin.visit("participants/p0001/trials/1").page
    assert (
        re.search(r"sell_currency\([^)]*\) Missing", admin.reads) and "The final world lacks" in admin.reads
    )
    assert "Gave feedback Use account 54321" in admin.visit("participants/p0001/trials/1/5").reads


def test_a_researcher_excludes_or_includes_someone_with_a_reason(admin, begin, exported):
    def standing():
        (row,) = exported("participants")
        return row["included"], row["exclusion_reason"], row["decision_note"]

    person = begin("balance")
    assert admin.visit("participants/p0001").send(do="include", reason=" ", expect=422).error_at("reason")
    admin.send(do="include", reason="Only the last page is missing")
    assert standing() == ("1", "", "Only the last page is missing")
    admin.send(do="rules", reason="Too early")
    assert standing() == ("0", "not_completed", "")
    person.finish()
    admin.send(do="exclude", reason="A colleague")
    assert standing() == ("0", "researcher", "A colleague") and "admin decided this" in admin.reads
