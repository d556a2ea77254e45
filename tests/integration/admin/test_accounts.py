"""Adding and removing accounts, and changing passwords."""

from app.usecases.operations.accounts import audit_entries
from tests.support.admin import Admin, log_in
from tests.support.server import PASSWORD

NEW_PASSWORD = "another long password"


def test_a_short_password_is_refused_and_the_rest_of_the_form_is_kept(admin):
    admin.visit("/admin/accounts").press("add", name=" Rater.1 ", role="rater", password="short", expect=422)
    assert "at least 10" in admin.error_at("password")
    assert (admin.fields["name"], admin.fields["role"]) == (" Rater.1 ", "rater")


def test_a_name_is_given_only_once(admin):
    admin.visit("/admin/accounts").press("add", name=" Rater.1 ", role="rater", password=PASSWORD)
    admin.press("add", name="rater.1", role="analyst", password=PASSWORD, expect=422)
    assert "already" in admin.error_at("name")


def test_accounts_are_added_and_removed_and_that_is_logged(installation, app, admin):
    admin.visit("/admin/accounts").press("add", name=" Rater.1 ", role="rater", password=PASSWORD)
    rater = Admin(app, "rater.1")
    assert "logged out at once" in admin.press("remove:rater.1").reads
    assert not rater.visit("/admin").address.startswith("/admin/login")
    admin.press("confirm")
    assert rater.visit("/admin").address.startswith("/admin/login")
    assert [(entry.who, entry.what) for entry in audit_entries(installation)[:2]] == [
        ("admin", "Removed rater.1"),
        ("admin", "Added rater.1 as rater"),
    ]
    assert "admin Removed rater.1" in admin.visit("/admin/changes").reads


def test_the_last_researcher_cannot_be_removed(admin):
    assert "remove:admin" not in admin.visit("/admin/accounts").buttons
    assert "last researcher" in admin.forge(to="/admin/accounts/remove", name="admin", expect=400).reads


def test_a_new_password_needs_the_current_one(admin):
    admin.visit("/admin/password")
    admin.press("change-password", current="wrong", password=NEW_PASSWORD, again=NEW_PASSWORD, expect=422)
    assert admin.error_at("current") == "This is not your password."


def test_a_new_password_must_be_typed_twice(admin):
    admin.visit("/admin/password")
    admin.press("change-password", current=PASSWORD, password=NEW_PASSWORD, again="mistyped", expect=422)
    assert admin.error_at("again") == "The two new passwords differ."


def test_a_new_password_ends_the_other_logins(app, admin):
    other = Admin(app)
    admin.visit("/admin/password")
    admin.press("change-password", current=PASSWORD, password=NEW_PASSWORD, again=NEW_PASSWORD)
    assert "is changed" in admin.message
    assert other.visit("/admin").address.startswith("/admin/login")


def test_resetting_a_password_ends_every_login(admin, client, planlab):
    made_up = planlab("user", "reset-password", "admin").stdout.split()[-1]
    assert admin.visit("/admin").address.startswith("/admin/login")
    assert log_in(client, password=PASSWORD).status_code == 401
    assert log_in(client, password=made_up).status_code == 303


def test_resetting_the_password_of_nobody_lists_the_accounts(admin, planlab):
    assert "The accounts are: admin" in planlab("user", "reset-password", "root").stderr
