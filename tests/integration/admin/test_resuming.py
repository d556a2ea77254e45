"""A form that is sent after its login has ended."""

import io
import re
from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import select

from app.storage.tables import metadata, now
from app.usecases.operations import logins
from app.usecases.operations.accounts import add_user, find_user
from app.web import admin as admin_pages
from app.web.admin.accounts.resuming import MOST_FIELDS, PASSWORD_FIELDS
from app.web.http import throttle
from tests.support.admin import log_in
from tests.support.media import picture
from tests.support.server import PASSWORD

pytestmark = pytest.mark.only_on("sqlite")
TYPED = 'Two lines,\n\nwith "quotes", <b>marks</b> & 汉字'
CONSENT = "/admin/studies/test/design/consent"


@pytest.fixture(autouse=True)
def sends_its_origin(admin):
    """As a browser does with every post."""
    admin.client.environ_base["HTTP_ORIGIN"] = "http://localhost"


def log_out(admin):
    """As in another tab."""
    page, address = admin.page, admin.address
    admin.forge(to="/admin/logout")
    admin.page, admin.address = page, address


def carry_on(admin, name="admin", password=PASSWORD, **more):
    return admin.press("carry-on", {"resume-name": name, "resume-password": password}, **more)


@pytest.mark.parametrize("ending", ["logged out", "expired", "cookie lost"])
def test_logging_in_saves_the_form(admin, draft, monkeypatch, ending):
    admin.visit(CONSENT)
    if ending == "logged out":
        log_out(admin)
    elif ending == "expired":
        monkeypatch.setattr(logins, "now", lambda: now() + timedelta(days=8))
    else:
        admin.client.delete_cookie("planlab")
    admin.save({"consent": TYPED}, expect=401)
    assert draft().consent != TYPED
    assert carry_on(admin).message == "Saved to the draft."
    assert draft().consent == TYPED


@pytest.mark.slow
def test_nothing_of_it_is_stored_until_then(installation, admin, draft):
    def everything():
        with installation.db.read() as db:
            return [db.execute(select(table)).all() for table in metadata.sorted_tables]

    log_out(admin.visit(CONSENT))
    before = everything()
    admin.save({"consent": TYPED}, expect=401)
    assert everything() == before


@pytest.mark.slow
def test_the_form_outlasts_wrong_passwords_too_many_tries_and_a_wrong_role(
    installation, admin, draft, monkeypatch
):
    monkeypatch.setattr(throttle, "WRONG_LOGINS_PER_ADDRESS_AND_NAME", 1)
    add_user(installation, "admin", "ada", "analyst", PASSWORD)
    log_out(admin.visit(CONSENT))
    admin.save({"consent": TYPED}, expect=401)
    assert "is wrong" in carry_on(admin, "amdin", expect=401).error_at("resume-password")
    assert "too many tries" in carry_on(admin, "amdin", expect=429).error_at("resume-password")
    assert "role analyst" in carry_on(admin, "ada", expect=403).error_at("resume-name")
    assert PASSWORD not in admin.page
    assert draft().consent != TYPED
    carry_on(admin)
    assert draft().consent == TYPED


@pytest.mark.parametrize("ending", ["logged out", "expired"])
def test_the_browser_s_back_and_reload_do_not_log_in_again(admin, draft, monkeypatch, ending):
    log_out(admin.visit(CONSENT))
    admin.save({"consent": ""}, expect=401)
    sent = admin.fields.to_dict() | {"resume-name": "admin", "resume-password": PASSWORD}
    # A refusal is no redirect, so the browser keeps this post in its history, with the password.
    assert admin.client.post(CONSENT, data=sent).status_code == 422
    if ending == "logged out":
        log_out(admin.visit(CONSENT))
    else:
        monkeypatch.setattr(logins, "now", lambda: now() + timedelta(days=8))
    for _ in range(2):
        reply = admin.client.post(CONSENT, data=sent)
        assert (reply.status_code, PASSWORD in reply.text) == (401, False)
    assert admin.client.get(CONSENT).status_code == 302


def test_two_tabs_can_both_carry_on(admin, draft):
    log_out(admin.visit(CONSENT))
    form = admin.page
    first = admin.save({"consent": TYPED}, expect=401).page
    admin.page = form
    second = admin.save({"consent": TYPED}, expect=401).page
    for page in (first, second):
        admin.page = page
        assert carry_on(admin).message == "Saved to the draft."


def test_a_stranger_s_post_of_countless_fields_is_not_drawn(client):
    headers = {"Origin": "http://localhost", "Content-Type": "application/x-www-form-urlencoded"}
    reply = client.post(CONSENT, data="a&" * (MOST_FIELDS + 1), headers=headers)
    assert (reply.status_code, "reload this page" in reply.text) == (413, True)


def test_a_page_of_an_earlier_login_is_offered_again(admin, draft):
    admin.visit(CONSENT).client.delete_cookie("planlab")
    log_in(admin.client)
    admin.save({"consent": TYPED}, expect=400).press("carry-on")
    assert draft().consent == TYPED


@pytest.mark.parametrize(
    "headers", [{"Origin": "http://elsewhere.example"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}]
)
def test_a_post_from_another_site_is_never_offered(app, admin, draft, headers):
    fields = {"do": "save", "f.title": "Planted", "csrf_token": admin.visit(CONSENT).fields["csrf_token"]}
    fields |= {"resume-name": "admin", "resume-password": PASSWORD}
    logged_in = app.test_client()
    log_in(logged_in)
    for client, status in ((app.test_client(), 302), (logged_in, 400)):
        response = client.post(CONSENT, data=fields, headers=headers)
        assert (response.status_code, "Planted" in response.text) == (status, False)
    assert draft().title != "Planted"


@pytest.mark.slow
def test_a_file_is_asked_for_again(admin, draft):
    log_out(admin.visit("design/media"))
    admin.press("upload", file=picture(), expect=401)
    assert "You had chosen upload.txt" in carry_on(admin, password="mistyped", expect=401).reads
    data = admin.fields.to_dict() | {"resume-password": PASSWORD, "file": (io.BytesIO(picture()), "cat.png")}
    assert admin.client.post(admin.address, data=data).status_code == 303
    assert list(draft().media) == ["cat.png"]


@pytest.mark.slow
def test_a_large_upload_is_left_unread_and_can_be_sent_again(admin, draft, monkeypatch):
    monkeypatch.setattr(admin_pages, "MAX_REQUEST_BYTES", 100_000)
    log_out(admin.visit("design/media"))
    assert "reload this page" in admin.press("upload", file=bytes(200_000), expect=413).reads


@pytest.mark.slow
def test_no_password_comes_back_in_a_page(installation, admin):
    log_out(admin.visit("/admin/accounts"))
    admin.press("add", name="ada", role="rater", password="her first password", expect=401)
    assert "her first password" not in admin.page
    carry_on(admin, expect=422).press("add", password="her first password")
    log_out(admin)
    assert PASSWORD not in carry_on(admin.press("remove:ada", expect=401)).page
    assert find_user(installation, "ada")


def test_every_password_field_is_known_as_one():
    source = "".join(file.read_text() for file in Path(admin_pages.__file__).parent.rglob("*.py"))
    assert set(re.findall(r"(\w+) = PasswordField\(", source)) == set(PASSWORD_FIELDS)
