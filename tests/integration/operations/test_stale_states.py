"""A stored state that other code folded is rebuilt from the log."""

import json
import shutil
from pathlib import Path

import pytest

from app import domain
from app.domain.participation import state as participant
from app.domain.participation.state import State
from app.storage import tables
from app.storage.queries import log, participants, states, tallies
from app.usecases.operations.verify import verify_study
from app.usecases.participation.refolding import DamagedLog
from app.usecases.participation.withdrawal import erase_by_token
from tests.support.studies import changed, from_prolific, launch, on_prolific, short_study

OUTDATED = {
    "bare": lambda stored: json.dumps(stored["state"]),
    "with a field that is gone": lambda stored: json.dumps(stored | {"state": stored["state"] | {"old": 1}}),
    "folded by other rules": lambda stored: json.dumps(
        {"stamp": "earlier", "state": stored["state"] | {"seed": 0, "sitting": 1, "trial": None}}
    ),
    "unreadable": lambda stored: "{",
}


def stored_row(installation, person):
    with installation.db.read() as db:
        return participants.by_token(db, person.address.rpartition("/")[2])


def outdate(installation, person, how="folded by other rules"):
    row = stored_row(installation, person)
    with installation.db.write() as db:
        text = OUTDATED[how](json.loads(row.state))
        db.execute(tables.participants.update().filter_by(id=row.id).values(state=text))


@pytest.mark.parametrize("how", OUTDATED)
def test_a_visit_rebuilds_the_state_and_changes_nothing_else(installation, begin, how):
    person = begin("alarm").until("deciding")
    before = stored_row(installation, person)
    outdate(installation, person, how)
    person.look()
    assert stored_row(installation, person) == before


def test_a_page_that_was_open_during_the_upgrade_still_counts(installation, begin):
    person = begin("alarm").until("deciding")
    outdate(installation, person)
    person.press("proceed")
    assert person.actions == ["create_alarm"]


def test_only_the_first_visit_reads_the_log(installation, begin, monkeypatch):
    person = begin("alarm").until("deciding")
    outdate(installation, person)
    person.look()
    monkeypatch.delattr(log, "read")
    assert person.finish().here.row.status == "completed"


@pytest.mark.parametrize("how", OUTDATED)
def test_verify_rebuilds_the_state(installation, begin, how):
    person = begin("alarm").until("deciding")
    before = stored_row(installation, person)
    outdate(installation, person, how)
    assert verify_study(installation, "test").faults == []
    assert stored_row(installation, person) == before


def test_new_rules_reach_the_cached_columns_and_the_tallies(installation, begin, monkeypatch):
    def new_rule(state, event):
        return old_rule(state, event).but(excluded=True, page_name="renamed")

    person, old_rule = begin("alarm"), participant.apply
    monkeypatch.setattr(participant, "apply", new_rule)
    monkeypatch.setattr(states, "STAMP", "later")
    row = person.here.row
    with installation.db.read() as db:
        assert tallies.people(db, row.study_id) == {row.whereabouts: 1}
    assert (row.holds_place, row.page) == (False, "renamed")


def test_a_late_renewal_undoes_neither_a_click_nor_its_tally(installation, begin):
    person = begin("balance")
    state = person.here.state
    outdate(installation, person)
    seen = stored_row(installation, person)
    person.finish()
    with installation.db.write() as db:
        participants.renew(db, seen, state.but(excluded=True))
    assert person.here.row.status == "completed"
    assert verify_study(installation, "test").faults == []


def test_an_erased_person_stays_erased(installation, begin):
    person = begin("balance")
    erase_by_token(installation, person.here.row.token)
    outdate(installation, person, "unreadable")
    assert person.here.state.ending == "erased"


def test_someone_with_a_stale_state_is_let_in_for_a_later_sitting(installation, arrive, client):
    pages = [{"kind": "tasks", "count": 1}, {"kind": "break", "code": "FIRST"}, {"kind": "tasks"}]
    launch(installation, on_prolific(changed(short_study("balance", "alarm"), pages=pages)))
    person = arrive(1).until(page="break 1")
    outdate(installation, person)
    assert client.get(f"/s/{from_prolific(1, submission='another')}").location == person.address


def test_verify_finds_a_state_that_is_current_but_wrong(installation, begin):
    here = begin("alarm").here
    with installation.db.write() as db:
        db.execute(tables.participants.update().values(state=states.text_of(here.state.but(seed=-3))))
    assert verify_study(installation, "test").faults == ["p0001: the stored state differs from the log"]


@pytest.mark.parametrize("how", ["bare", "folded by other rules"])
def test_a_log_that_lost_its_end_is_not_taken_for_the_truth(installation, begin, how):
    person = begin("balance").finish()
    outdate(installation, person, how)
    with installation.db.write() as db:
        db.execute(tables.events.delete().filter_by(type="ended"))
    assert "differs from the log, which ends" in verify_study(installation, "test").faults[0]
    with pytest.raises(DamagedLog):
        person.look()
    assert stored_row(installation, person).status == "completed"


@pytest.mark.parametrize("file", ["new_module.py", "base.py", "trial/executors/search.py"])
def test_any_change_to_the_domain_makes_states_stale(tmp_path, monkeypatch, file):
    text = states.text_of(State())
    copy = shutil.copytree(Path(domain.__file__).parent, tmp_path / "domain")
    assert states.stamp_of(copy) == states.STAMP
    assert states.current(text) == State()
    with (copy / file).open("a") as source:
        source.write("CHANGED = True\n")
    monkeypatch.setattr(states, "STAMP", states.stamp_of(copy))
    assert states.current(text) is None
