"""Undo, Redo and the History page, through the builder's forms."""

import json
import random

import pytest
from sqlalchemy import select

from app.domain import upcasting
from app.storage import tables
from app.storage.queries import draft_history, studies
from app.usecases.authoring.drafts import draft_of, revise
from app.usecases.authoring.history import going_back, keeping
from app.usecases.authoring.history.timeline import timeline_of
from app.usecases.authoring.studies import create_study
from app.usecases.installation import find_study
from app.usecases.operations.accounts import audit_entries
from tests.support.admin import Admin
from tests.support.databases import statements_of
from tests.support.studies import short_study

FIRST = "A short study"


@pytest.fixture
def title(installation):
    """Creates the study `test`, and gives a function that reads its draft's title."""
    create_study(installation, short_study("alarm"), "test")
    return lambda: draft_of(installation, "test").title


def retitle(installation, *titles):
    for new in titles:
        revise(installation, "test", "ada", f"Called it {new}", lambda draft, new=new: draft.but(title=new))


def stored_text(installation):
    with installation.db.read() as db:
        return studies.draft_text(db, find_study(db, "test").id)


def ids(installation):
    return [state.id for state in timeline_of(installation, "test").states]


def test_undo_does_not_name_a_place_that_the_form_is_named_after(admin, title):
    admin.visit("design/consent").save({"consent": "New terms"})
    assert "Undo: Edited Consent and debriefing Undo" in admin.reads


def test_undo_walks_back_step_by_step_and_redo_forward(installation, admin, title):
    original = stored_text(installation)
    assert not {"undo", "redo"} & set(admin.visit("design/consent").buttons)
    admin.save({"title": "One"}).save({"title": "Two"})
    assert "Undo: Edited Consent and debriefing (Title)" in admin.reads
    assert admin.undo().fields["f.title"] == "One"
    assert admin.message == "Undone: Edited Consent and debriefing."
    assert "undo" not in admin.undo().buttons
    assert stored_text(installation) == original
    assert admin.press("redo").press("redo").fields["f.title"] == title() == "Two"
    assert "redo" not in admin.buttons
    assert audit_entries(installation)[0].what == "Redid: Edited Consent and debriefing"


def test_what_was_undone_can_be_restored_after_another_change(installation, admin, title):
    admin.visit("design/consent").save({"title": "One"}).undo().save({"title": "Two"})
    assert "redo" not in admin.buttons
    admin.visit("history").press(f"restore:{ids(installation)[1]}")
    assert title() == "One"
    admin.undo()
    assert title() == "Two"


def test_an_undo_from_an_old_page_undoes_nothing(installation, admin, title):
    admin.visit("design/consent").save({"title": "Mine"})
    retitle(installation, "Theirs")
    assert "changed since you looked" in admin.undo().alert
    assert title() == "Theirs"
    assert "Undo ada's change: Called it Theirs" in admin.reads


@pytest.mark.parametrize(("button", "expected"), [("undo", "One"), ("redo", "Three")])
def test_a_double_click_takes_one_step(installation, admin, title, button, expected):
    retitle(installation, "One", "Two", "Three", "Four")
    page = admin.visit("history").undo().undo().page
    admin.press(button).page = page
    assert "already" in admin.press(button).alert
    assert title() == expected


@pytest.mark.parametrize("button", ["restore", "clear-history"])
def test_a_change_that_was_not_seen_is_not_swept_away(installation, admin, title, button):
    retitle(installation, "One")
    if button == "restore":
        admin.visit(f"history/{ids(installation)[0]}")
    else:
        admin.visit("history").press(button)
    retitle(installation, "Two")
    assert "changed since you looked" in admin.press("restore" if button == "restore" else "confirm").alert
    assert (title(), len(ids(installation))) == ("Two", 3)


def test_a_change_that_gets_between_reading_and_writing_stops_an_undo(installation, title, monkeypatch):
    retitle(installation, "One")
    load = going_back._load

    def slowly(db, state):
        earlier = load(db, state)
        retitle(installation, "Two")
        return earlier

    monkeypatch.setattr(going_back, "_load", slowly)
    with pytest.raises(going_back.Stale):
        going_back.undo(installation, "test", "admin", ids(installation)[-1])
    assert title() == "Two"


def test_a_change_whose_history_cannot_be_stored_is_not_made(installation, title, monkeypatch):
    monkeypatch.setattr(draft_history, "drop", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        retitle(installation, "One")
    assert (title(), ids(installation)) == (FIRST, [])


@pytest.mark.only_on("sqlite")
@pytest.mark.slow
def test_undoing_a_task_on_its_own_page_leads_to_the_history(installation, admin, title):
    tasks = short_study("alarm", "balance").tasks
    revise(installation, "test", "admin", "Added a task", lambda draft: draft.but(tasks=tasks))
    admin.visit("design/task/balance").undo()
    assert (admin.address, admin.message) == ("/admin/studies/test/history", "Undone: Added a task.")
    admin.visit("design/task/balance", expect=404)


@pytest.mark.only_on("sqlite")
@pytest.mark.slow
def test_undo_leads_to_no_other_site(installation, admin, title):
    retitle(installation, "One")
    admin.visit("history").press("undo", back="//elsewhere.example/admin/studies/test/design")
    assert (admin.address, title()) == ("/admin/studies/test/history", FIRST)


@pytest.mark.only_on("sqlite")
@pytest.mark.slow
def test_a_study_cannot_reach_another_s_history(installation, admin, title):
    retitle(installation, "One")
    create_study(installation, short_study("alarm"), "other")
    admin.visit(f"/admin/studies/other/history/{ids(installation)[0]}", expect=404)
    admin.visit("history").forge(to="/admin/studies/other/history/undo", change=str(ids(installation)[1]))
    assert title() == "One"


def test_discarded_changes_come_back_and_no_version_is_touched(installation, admin, begin):
    def versions_and_people():
        with installation.db.read() as db:
            return [db.execute(select(table)).all() for table in (tables.versions, tables.participants)]

    begin("balance")
    before = versions_and_people()
    admin.visit("design/consent").save({"title": "An afternoon's work"}).visit("launch").press("discard")
    assert draft_of(installation, "test").title == FIRST
    admin.undo()
    assert draft_of(installation, "test").title == "An afternoon's work"
    assert versions_and_people() == before


@pytest.mark.only_on("sqlite")
@pytest.mark.slow
def test_a_change_is_shown_in_words_and_as_text(installation, admin, title):
    admin.visit("design/consent").save({"title": "<b>Bold</b>"})
    assert "Edited Consent and debriefing The draft now Changed: Title" in admin.visit("history").reads
    assert "by admin" in admin.reads
    admin.visit(f"history/{ids(installation)[1]}")
    assert f"<del>{FIRST}</del>" in admin.page
    assert "<ins>&lt;b&gt;Bold&lt;/b&gt;</ins>" in admin.page


@pytest.mark.only_on("sqlite")
@pytest.mark.slow
def test_the_command_line_s_change_can_be_undone(installation, admin, title, planlab):
    assert planlab("study", "update", "test", "blank").exit_code == 0
    assert title() != FIRST
    admin.visit("design/consent").undo()
    assert title() == FIRST


@pytest.mark.parametrize("role", ["analyst", "rater"])
@pytest.mark.slow
@pytest.mark.only_on("sqlite")
def test_only_researchers_see_or_use_the_history(installation, app, admin, title, role):
    retitle(installation, "One")
    first, last = ids(installation)
    other = Admin(app, role, role)
    for address in ("history", f"history/{last}"):
        other.visit(address, expect=403)
    for address in ("undo", "redo", "clear", f"{first}/restore"):
        other.visit("/admin").forge(to=f"history/{address}", change=str(last), seen=str(last), expect=403)
    assert title() == "One"


def test_a_builder_page_reads_no_earlier_draft(installation, admin, title):
    retitle(installation, "One", "Two")
    with statements_of(installation) as statements:
        admin.visit("design/consent").visit("history")
    assert any("draft_states" in statement for statement in statements)
    assert not any("packed" in statement for statement in statements)


def test_the_bytes_are_limited_but_the_last_change_can_always_be_undone(installation, title, monkeypatch):
    retitle(installation, "One")
    size = timeline_of(installation, "test").present.size
    monkeypatch.setattr(keeping, "MAX_DRAFT_BYTES", 3.5 * size)
    retitle(installation, "Two", "Three", "Four")
    assert len(ids(installation)) == 3
    monkeypatch.setattr(keeping, "MAX_DRAFT_BYTES", 1)
    retitle(installation, "Five")
    assert len(ids(installation)) == 2
    going_back.undo(installation, "test", "admin", ids(installation)[-1])
    assert title() == "Four"


@pytest.mark.only_on("sqlite")
@pytest.mark.slow
def test_an_earlier_release_s_draft_is_upcast_when_it_comes_back(installation, admin, title, monkeypatch):
    monkeypatch.setitem(upcasting.FORMER_SETTINGS, "may_decline", False)
    data = json.loads(stored_text(installation)) | {"title": "Of an earlier release"}
    del data["settings"]["may_decline"]
    with installation.db.write() as db:
        db.execute(tables.studies.update().values(draft=json.dumps(data)))
    revise(installation, "test", "admin", "Replaced the draft", lambda _: short_study("alarm"))
    admin.visit("history").press(f"restore:{ids(installation)[0]}")
    assert not draft_of(installation, "test").settings.may_decline
    admin.undo().undo()
    assert stored_text(installation) == json.dumps(data)


class Model:
    """A history as plain lists of titles, with a number for each state."""

    def __init__(self, most):
        self.most, self.titles = most, [FIRST]
        self.kept, self.done, self.undone = [0], [0], []

    @property
    def title(self):
        return self.titles[self.done[-1]]

    def change(self, title):
        self.titles.append(title)
        self.done.append(len(self.titles) - 1)
        self.kept.append(self.done[-1])
        self.undone = []
        if len(self.kept) > self.most + 1:
            self.kept.remove(next(state for state in self.kept if state not in self.done[-2:]))
        self.done = [state for state in self.done if state in self.kept]


@pytest.mark.parametrize("seed", range(2))
def test_random_changes_undos_redos_and_restores_match_a_model(installation, title, monkeypatch, seed):
    chance, model = random.Random(seed), Model(most=6)
    monkeypatch.setattr(keeping, "MAX_CHANGES", model.most)
    retitle(installation, "Begun")
    model.change("Begun")
    for step in range(60):
        timeline = timeline_of(installation, "test")
        move = chance.choice(["change", "change", "undo", "undo", "undo", "redo", "restore", "stale"])
        if move == "change":
            retitle(installation, f"Title {step}")
            model.change(f"Title {step}")
        elif move == "undo" and timeline.to_undo:
            going_back.undo(installation, "test", "admin", timeline.to_undo.id)
            model.undone.append(model.done.pop())
        elif move == "redo" and timeline.to_redo:
            going_back.redo(installation, "test", "admin", timeline.to_redo.id)
            model.done.append(model.undone.pop())
        elif move == "restore":
            index = chance.randrange(len(model.kept))
            if (wanted := model.titles[model.kept[index]]) != model.title:
                going_back.restore(
                    installation, "test", "admin", timeline.states[index].id, timeline.present.id
                )
                model.change(wanted)
        elif move == "stale":
            other = chance.choice([state for state in timeline.states if state != timeline.present])
            with pytest.raises(going_back.Stale):
                going_back.undo(installation, "test", "admin", other.id)
        timeline = timeline_of(installation, "test")
        assert (title(), len(timeline.states)) == (model.title, len(model.kept))
        assert (bool(timeline.to_undo), bool(timeline.to_redo)) == (len(model.done) > 1, bool(model.undone))
