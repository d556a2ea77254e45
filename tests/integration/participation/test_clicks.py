"""What one click is answered with, what it costs in statements, and how much it can store."""

import pytest
from sqlalchemy import event, func, select

from app.domain.trial import editor
from app.storage import tables
from app.usecases.authoring.study_files import load_study
from app.usecases.fieldwork.rehearsal import send_bots
from app.usecases.operations.verify import verify_study
from tests.support.person import Person, hidden, words
from tests.support.studies import changed, launch, preset, short_study, task

AS_THE_SCRIPT = {"Planlab-Reply": "page"}


def form_of(person, button, **typed):
    boxes = {f"typed.{name}": value for name, value in typed.items()}
    return {"do": button, "revision": hidden(person.page, "revision"), **boxes}


def send(person, form):
    return person.client.post(person.address, data=form, headers=AS_THE_SCRIPT)


def logged_bytes(installation):
    with installation.db.read() as db:
        return db.scalar(select(func.sum(func.length(tables.events.c.data))))


def test_the_script_gets_the_very_page_that_a_reload_shows(begin):
    person = begin("currency")
    while not person.here.state.ending:
        button = "continue" if person.screen.wait is not None else person.screen.forward
        reply = send(person, form_of(person, button, **person._usual_fields()))
        person.look()
        assert (reply.status_code, reply.headers["Planlab-Saved"]) == (200, "1")
        assert reply.text == person.page


def test_a_refused_click_is_not_marked_as_saved(begin):
    person = begin("alarm")
    reply = send(person, form_of(person, "edit:1", text=" "))
    assert reply.status_code == 422 and "Planlab-Saved" not in reply.headers


def test_a_saved_click_that_is_sent_again_succeeds_and_happens_once(begin):
    person = begin("alarm")
    form = form_of(person, "add:1:after", text="Check the volume")
    first, again = send(person, form), send(person, form)
    assert (again.status_code, again.text) == (200, first.text)
    assert person.client.post(person.address, data=form).status_code == 303
    assert person.trial.plan.text.count("Check the volume") == 1


def test_another_click_from_the_same_page_is_still_out_of_date(begin):
    person = begin("alarm")
    form = form_of(person, "edit:1", text="First words")
    send(person, form)
    other = send(person, form | {"typed.text": "Second words"})
    assert other.status_code == 409 and "Second words" in words(other.text)


@pytest.mark.only_on("sqlite")
def test_a_click_within_a_page_takes_one_read_and_two_writes(installation, begin):
    person, statements = begin("alarm"), []
    form = form_of(person, "edit:1", text="Other words")
    event.listen(installation.db.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    send(person, form)
    assert [statement.split()[0] for statement in statements] == ["SELECT", "BEGIN", "UPDATE", "INSERT"]


def test_a_small_edit_of_the_largest_plan_stores_only_its_step(installation, client):
    plan = "\n".join(f"{number}. {'x' * 2000}" for number in range(1, 201))
    study = short_study("alarm")
    study = study.but(tasks=(task("alarm").but(plan=plan, intends=(), stages=()),))
    person = Person.consenting(installation, client, launch(installation, study))
    before = logged_bytes(installation)
    send(person, form_of(person, "edit:7", text="Short"))
    assert 2000 < logged_bytes(installation) - before < 2300


@pytest.mark.parametrize(("limit", "most"), [("MAX_EDITS", 2), ("MAX_EDITED_CHARACTERS", 1400)])
def test_edits_end_at_the_limit_and_the_task_goes_on(installation, begin, monkeypatch, limit, most):
    monkeypatch.setattr(editor, limit, most)
    person = begin("alarm")
    person.press("edit:1", text="a" * 700)
    person.press("edit:1", text="Set the alarm")
    person.forge("undo")
    person.forge("edit:1", text="Once more")
    assert "edited as much as one task allows" in person.reads
    assert person.finish().here.state.ending == "completed"
    assert verify_study(installation, "test").faults == []


def test_the_limit_refuses_no_edit_that_the_plan_needs(installation, client, monkeypatch):
    monkeypatch.setattr(editor, "MAX_EDITS", 0)
    practice = next(page for page in preset().pages if page.kind == "practice")
    study = changed(short_study("alarm"), pages=[practice.model_dump(), {"kind": "tasks"}])
    person = Person.consenting(installation, client, launch(installation, study))
    assert person.finish().here.state.ending == "completed"


@pytest.mark.parametrize(
    ("extra", "message"),
    [({"unknown": "x" * 900_000}, "does not take"), ({"password": "x" * 4001}, "limit is 4,000")],
    ids=["an unknown field", "a long value"],
)
def test_specify_stores_only_the_actions_own_details(installation, begin, extra, message):
    person = begin("balance").until("deciding")
    before = logged_bytes(installation)
    person.forge("specify:log_in", **{"account": "24680", "password": "maple77"} | extra)
    assert message in person.reads
    assert logged_bytes(installation) == before


@pytest.mark.slow
@pytest.mark.only_on("sqlite")
@pytest.mark.parametrize("name", ["plan-then-execute", "simulate-first", "trust-interventions"])
def test_remembered_parts_of_a_page_are_what_would_be_drawn_afresh(installation, app, name):
    remembered, compared = app.jinja_env.globals["remembered"], []

    def checked(macro, *arguments):
        drawn = remembered(macro, *arguments)
        compared.append(drawn == macro(*arguments))
        return drawn

    app.jinja_env.globals["remembered"] = checked
    launch(installation, load_study(name, installation.worlds))
    send_bots(installation, "test", app, count=8, seed=0, concurrency=1, on_finished=lambda bot: None)
    assert len(compared) > 500 and all(compared)


@pytest.mark.parametrize(("pay", "is_told"), [({}, False), ({"per_good_plan": 1}, True)])
def test_withdrawing_says_what_bonus_it_costs(installation, client, pay, is_told):
    study = changed(short_study("alarm"), pay=pay)
    person = Person.consenting(installation, client, launch(installation, study))
    assert ("earn no bonus" in client.get(f"{person.address}/withdraw").text) == is_told
