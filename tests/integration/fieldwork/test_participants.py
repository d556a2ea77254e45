"""The list of participants, the replay, and decisions on who counts."""

import re

from app.usecases.participation.enrol import enrol, new_nonce
from tests.support.person import Person, words
from tests.support.studies import launch, preset, short_study


def test_participants_are_searched_filtered_and_paged(installation, client, admin):
    def listed(query):
        return re.findall(r">(p\d{4})<", admin.visit(f"participants?{query}").page)

    launch(installation, short_study("balance", factors=preset().factors[:1]))
    person = Person.consenting(installation, client, "test").finish()
    for _ in range(59):
        enrol(installation, "test", new_nonce())
    first = listed("")
    older = re.search(r"before=\d+", admin.page)[0]
    assert first + listed(older) == [f"p{number:04}" for number in range(60, 0, -1)]
    assert "Older" not in admin.page
    assert len(listed("cell=UP")) == 30
    assert listed("status=completed") == ["p0001"]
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
    assert re.search(r"sell_currency\([^)]*\) Missing", admin.reads)
    assert "acc_e 0 the outcome is wrong" in admin.reads
    assert "The final world lacks" in admin.reads
    assert "The assistant suggested “Log in”" in admin.reads
    assert "Gave feedback Use account 54321" in admin.visit("participants/p0001/trials/1/5").reads


def test_a_researcher_excludes_or_includes_someone_with_a_reason(admin, begin, exported):
    def inclusion():
        (row,) = exported("participants")
        return row["included"], row["exclusion_reason"], row["decision_note"]

    person = begin("balance")
    assert admin.visit("participants/p0001").press("include", reason=" ", expect=422).error_at("reason")
    admin.press("include", reason="Only the last page is missing")
    assert inclusion() == ("1", "", "Only the last page is missing")
    admin.press("rules", reason="Too early")
    assert inclusion() == ("0", "not_completed", "")
    person.finish()
    admin.press("exclude", reason="A colleague")
    assert inclusion() == ("0", "researcher", "A colleague")
    assert "admin decided this" in admin.reads
