"""A release's database opens and verifies, and its people can go on."""

from datetime import timedelta

import pytest
from sqlalchemy import select

from app.domain.participation.events import UNDER_WAY
from app.storage import tables
from app.storage.queries import participants, studies
from app.usecases.authoring.demos import open_demos
from app.usecases.authoring.drafts import revise
from app.usecases.authoring.history.going_back import undo
from app.usecases.authoring.history.timeline import timeline_of
from app.usecases.authoring.launch import review
from app.usecases.authoring.studies import open_study, set_status
from app.usecases.authoring.study_files import load_study
from app.usecases.fieldwork import pay
from app.usecases.fieldwork.people import find_person
from app.usecases.operations.maintenance import check_services
from app.usecases.operations.verify import verify_study
from app.usecases.participation.admission import find_entrance
from tests.release.acting import Taker, model_for
from tests.release.releases import name_of, slugs
from tests.support.admin import Admin
from tests.support.studies import from_prolific, prolific_id

# In these studies, people have many pages ahead of them.
LONG = ("demo", "demo-llm", "replication", "simulate-first", "trust-interventions")


@pytest.fixture
def returning(installation, client, model, clock):
    def returning(row):
        person = Taker(installation, client, f"/p/{row.token}")
        person.clock, model.otherwise = clock, model_for(person.here.study)
        return person

    return returning


@pytest.fixture
def someone(installation, kept, returning):
    def someone(slug, what):
        with installation.db.read() as db:
            row = find_person(db, slug, name_of(slug, what, kept.name))
        return returning(row)

    return someone


def under_way(installation, slug):
    with installation.db.read() as db:
        study_id = studies.find(db, slug).id
        everyone = [
            row for kind in ("participant", "preview") for row in participants.enrolled(db, study_id, kind)
        ]
    return [row for row in everyone if row.status in UNDER_WAY]


def test_a_draft_has_no_history_until_it_is_changed_and_then_goes_back_exactly(installation, kept):
    def stored_drafts():
        with installation.db.read() as db:
            return set(db.execute(select(tables.studies.c["slug", "draft"])))

    before = stored_drafts()
    for slug in slugs(kept.name):
        assert not timeline_of(installation, slug).states
        revise(installation, slug, "admin", "Edited", lambda draft: draft.but(title="Another title"))
        undo(installation, slug, "admin", timeline_of(installation, slug).to_undo.id)
    assert stored_drafts() == before


def test_every_study_verifies_and_nothing_but_states_changes(installation, kept, planlab):
    def stored():
        columns = [column for column in tables.participants.c if column.name != "state"]
        with installation.db.read() as db:
            return [set(db.execute(select(*table))) for table in (columns, tables.tallies.c, tables.events.c)]

    before = stored()
    check_services(installation)
    for slug in slugs(kept.name):
        result = planlab("verify", slug)
        assert result.exit_code == 0, result.stderr
    assert stored() == before


@pytest.mark.parametrize("long", [False, True], ids=["short", "long"])
@pytest.mark.slow
def test_everyone_who_is_under_way_can_finish(installation, kept, clock, returning, long):
    began = clock.now()
    for slug in [slug for slug in slugs(kept.name) if (slug in LONG) == long]:
        for row in under_way(installation, slug):
            clock.set(began)
            assert returning(row).finish().here.row.status == "completed", f"{slug}: {row.pseudonym}"
        assert verify_study(installation, slug).faults == []


def test_whoever_comes_back_years_later_meets_their_deadline(someone, clock):
    clock.set(clock.now() + timedelta(days=1000))
    sitter, solver = someone("longitudinal", "waits"), someone("plan-helpfulness", "the clock running")
    sitter.press("next")
    solver.press("abandon")
    assert sitter.here.row.status == "missed_sitting"
    assert "The time is up" in solver.reads


def test_an_edit_from_before_the_upgrade_can_be_undone_and_redone(someone):
    person = someone("paid", "an edit to undo")
    person.press("redo")
    assert person.trial.plan.steps[0].text == "Set the evening alarm"
    person.press("undo")
    person.press("undo")
    assert person.trial.plan == person.trial.initial_plan


def test_a_recruiters_link_leads_back_to_its_participant(client, someone):
    person = someone("paid", "one more try")
    assert client.get(f"/s/{from_prolific(person.here.row.number, 'paid')}").location == person.address


def test_bonuses_that_were_paid_are_not_owed_again(installation):
    books = pay.books(installation, "paid")
    standing = next(payout for payout in books.payouts if not payout.cancelled)
    assert pay.bonus_file(installation, "paid", standing.id) == f"{prolific_id(2)},0.20\n"
    assert [account.row.pseudonym for account in books.accounts if account.owed] == ["p0008"]


def test_the_admin_logs_in_and_sees_the_study(app):
    admin = Admin(app)
    for page in (
        "",
        "/participants",
        "/participants/p0001",
        "/pay",
        "/ratings",
        "/launch",
        "/design/assistant",
    ):
        admin.visit(f"/admin/studies/paid{page}")
    assert "Not opened yet" in admin.visit("/admin/studies/paid/design/file").reads


def test_the_demos_become_todays(installation):
    assert open_demos(installation) == ["demo", "demo-llm"]
    assert find_entrance(installation, "demo").study == load_study("plan-then-execute", installation.worlds)
    assert (
        find_entrance(installation, "demo-llm").study.tasks == find_entrance(installation, "demo").study.tasks
    )


@pytest.mark.parametrize("slug", ["replication", "likert-trust"])
def test_an_unchanged_study_opens_again_as_the_same_version(installation, slug):
    set_status(installation, slug, "paused")
    before = review(installation, slug)
    assert not (before.is_new or before.blocked)
    assert open_study(installation, slug) == len(before.versions)
