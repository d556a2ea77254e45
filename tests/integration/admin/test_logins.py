"""All that ends a login, for every copy of its cookie."""

from datetime import timedelta

import pytest

from app.storage.tables import now
from app.usecases.installation import open_installation
from app.usecases.operations import logins
from app.usecases.operations.accounts import add_user, remove_user
from app.web import create_app
from tests.support.admin import Admin, log_in
from tests.support.databases import refusing_writes
from tests.support.server import PASSWORD


def cookie_of(admin):
    return admin.client.get_cookie("planlab").value


def lets_in(app, cookie):
    thief = app.test_client()
    thief.set_cookie("planlab", cookie)
    return thief.get("/admin/password").status_code == 200


def test_logging_out_ends_that_login_on_every_server_and_no_other_login(installation, app, admin):
    cookie, elsewhere = cookie_of(admin), Admin(app)
    with open_installation(installation.config) as second:
        other_server = create_app(second)
        assert lets_in(other_server, cookie)
        admin.forge(to="/admin/logout")
        assert not lets_in(other_server, cookie)
    assert not lets_in(app, cookie)
    assert lets_in(app, cookie_of(elsewhere))


def test_logging_in_again_ends_the_login_that_it_replaces(app, admin):
    cookie = cookie_of(admin)
    log_in(admin.client)
    assert (lets_in(app, cookie), lets_in(app, cookie_of(admin))) == (False, True)


def test_a_login_lasts_seven_days(app, admin, monkeypatch):
    monkeypatch.setattr(logins, "now", lambda: now() + timedelta(days=7, minutes=-1))
    assert lets_in(app, cookie_of(admin))
    monkeypatch.setattr(logins, "now", lambda: now() + timedelta(days=7, minutes=1))
    assert not lets_in(app, cookie_of(admin))


@pytest.mark.slow
def test_a_removed_accounts_login_stays_ended_when_it_is_made_again(installation, app, admin):
    cookie = cookie_of(Admin(app, "ada", "analyst"))
    remove_user(installation, "admin", "ada")
    add_user(installation, "admin", "ada", "analyst", PASSWORD)
    assert not lets_in(app, cookie)


def test_a_login_of_the_last_release_is_not_honoured(installation):
    assert logins.find_login(installation, "admin 0123456789abcdef01234567") is None


@pytest.mark.slow
def test_a_logout_that_cannot_be_saved_says_so(installation, admin):
    with refusing_writes(installation):
        assert "could not save that it has ended" in admin.forge(to="/admin/logout").message
    assert admin.visit("/admin").address.startswith("/admin/login")


@pytest.mark.only_on("sqlite")
@pytest.mark.slow
def test_restoring_a_backup_brings_no_login_back(installation, admin, planlab, tmp_path):
    cookie = cookie_of(admin)
    planlab("backup", tmp_path / "copy")
    admin.forge(to="/admin/logout")
    installation.db.close()
    assert planlab("restore", tmp_path / "copy").exit_code == 0
    assert not lets_in(create_app(installation), cookie)
