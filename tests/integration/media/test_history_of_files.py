"""The draft's history keeps media files, lets go of them, and goes wherever the database goes."""

import pytest
from sqlalchemy import func, select

from app.config import Config
from app.storage import tables
from app.storage.queries import studies
from app.usecases.authoring.drafts import draft_of
from app.usecases.authoring.history import going_back, keeping
from app.usecases.authoring.history.timeline import timeline_of
from app.usecases.authoring.media import editing
from app.usecases.authoring.media.intake import Supplied
from app.usecases.authoring.studies import delete_study, set_status
from app.usecases.installation import open_installation
from app.usecases.participation.withdrawal import erase_by_token
from app.web import create_app
from tests.support.disk import on_disk, wait_until_gone
from tests.support.media import address_of, picture, shown, stored_counts, study_text
from tests.support.waiting import wait_for

pytestmark = pytest.mark.slow
RED, BLUE, GREEN = picture("red"), picture("blue"), picture("green")
CAT = {"study.yaml": study_text(), "cat.png": RED}


def replace(installation, *contents):
    for content in contents:
        file = Supplied("new.png", len(content), lambda content=content: content)
        editing.replace(installation, "test", "admin", "cat.png", file)


def undo(installation):
    going_back.undo(installation, "test", "admin", timeline_of(installation, "test").to_undo.id)


def deleting(content):
    return address_of(content).replace("/media/", "delete:")


def cat_in(installation):
    address = f"/media/{draft_of(installation, 'test').media['cat.png']}"
    return create_app(installation).test_client().get(address).data


def rows_of_history(installation):
    with installation.db.read() as db:
        both = (tables.draft_states, tables.draft_state_files)
        return [db.scalar(select(func.count()).select_from(table)) for table in both]


def test_undo_brings_back_a_removed_and_a_replaced_picture(create, installation, admin, client):
    create(CAT, opens=False)
    admin.visit("design/media").press("replace:cat.png", file=BLUE).press("remove:cat.png")
    assert shown(client, admin.undo().page) == [BLUE]
    assert shown(client, admin.undo().page) == [RED]
    admin.visit("launch").press("open").visit("history").press("clear-history").press("confirm")
    assert shown(client, client.get("/s/test").text) == [RED]


def test_a_file_is_deleted_for_good_and_the_rest_of_the_history_stays(create, installation, admin, client):
    secret = picture("black") + b"A patient's name"
    create(CAT, opens=False)
    replace(installation, secret, BLUE)
    admin.visit("history").press(deleting(secret))
    assert client.get(address_of(secret)).status_code == 200
    assert on_disk(installation, "A patient")
    assert "deleted for good" in admin.press("confirm").message
    assert client.get(address_of(secret)).status_code == 404
    wait_until_gone(installation, "A patient")
    assert "without what was deleted for good: cat.png" in admin.visit("design/media").undo().message
    assert "Missing" in admin.reads
    assert shown(client, admin.undo().page) == [RED]


def test_a_file_that_is_back_in_the_draft_is_not_deleted(create, installation, admin):
    create(CAT, opens=False)
    admin.visit("design/media").press("remove:cat.png").visit("history").press(deleting(RED))
    undo(installation)
    assert "Nothing was deleted" in admin.press("confirm").alert
    assert cat_in(installation) == RED


def test_deleting_says_so_if_another_study_has_the_same_file(create, admin, client):
    create(CAT, opens=False)
    create(CAT, "other")
    admin.visit("design/media").press("remove:cat.png").visit("history").press(deleting(RED))
    assert "still stored for another study" in admin.press("confirm").message
    assert client.get(address_of(RED)).data == RED


def test_clearing_leaves_only_the_draft_and_its_files(create, installation, admin):
    create(CAT, opens=False)
    replace(installation, BLUE, GREEN)
    admin.visit("history").undo().press("clear-history")
    assert rows_of_history(installation) == [3, 3]
    assert not {"undo", "redo"} & set(admin.press("confirm").buttons)
    assert (rows_of_history(installation), stored_counts(installation)) == ([0, 0], (1, 1))
    assert cat_in(installation) == BLUE


@pytest.mark.parametrize(("limit", "value"), [("MAX_CHANGES", 1), ("MAX_FILE_BYTES", len(BLUE) + 1)])
def test_a_file_goes_with_the_last_state_that_has_it(create, installation, client, monkeypatch, limit, value):
    monkeypatch.setattr(keeping, limit, value)
    create(CAT, opens=False)
    replace(installation, BLUE, GREEN)
    assert [client.get(address_of(one)).status_code for one in (RED, BLUE, GREEN)] == [404, 200, 200]
    assert stored_counts(installation) == (2, 2)


@pytest.mark.parametrize("events_at_once", [2000, 0])
def test_deleting_a_study_deletes_its_history(create, installation, someone, monkeypatch, events_at_once):
    monkeypatch.setattr(studies, "EVENTS_DELETED_AT_ONCE", events_at_once)
    create(CAT)
    someone()
    replace(installation, BLUE, GREEN)
    set_status(installation, "test", "closed")
    delete_study(installation, "test", "admin", "test")
    wait_for(lambda: (rows_of_history(installation), stored_counts(installation)) == ([0, 0], (0, 0)))


def test_an_erasure_and_its_scrub_spare_the_history(create, installation, someone, planlab):
    create(CAT)
    person = someone()
    replace(installation, BLUE, GREEN)
    erase_by_token(installation, person.address.rpartition("/")[2])
    assert planlab("scrub").exit_code == 0
    undo(installation)
    assert cat_in(installation) == BLUE


def test_a_backup_brings_the_history_back(create, installation, planlab, tmp_path):
    create(CAT, opens=False)
    replace(installation, BLUE)
    planlab("backup", tmp_path / "backup")
    delete_study(installation, "test", "admin", "test")
    installation.db.close()
    assert planlab("restore", tmp_path / "backup").exit_code == 0
    with open_installation(Config()) as restored:
        undo(restored)
        assert cat_in(restored) == RED


@pytest.mark.only_on("sqlite")
def test_moving_to_postgresql_takes_the_history_along(
    create, installation, planlab, empty_postgres, monkeypatch
):
    create(CAT, opens=False)
    replace(installation, BLUE)
    installation.db.close()
    monkeypatch.setenv("DATABASE_URL", empty_postgres)
    assert "Moved everything" in planlab("move").stdout
    with open_installation(Config()) as moved:
        replace(moved, GREEN)
        undo(moved)
        undo(moved)
        assert cat_in(moved) == RED
