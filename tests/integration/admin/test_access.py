import pytest

from app.config import Config
from app.storage.queries import jobs
from app.usecases.authoring.demos import open_demos
from app.usecases.fieldwork.pay import books, pay_out
from app.usecases.installation import find_study
from app.usecases.operations.accounts import authenticate, change_log, create_first_admin
from app.usecases.results.rating import next_plan
from app.web import create_app
from app.web.http.markup import markdown
from tests.support.admin import Admin, log_in
from tests.support.person import Person, hidden
from tests.support.server import PASSWORD
from tests.support.studies import changed, launch, preset, short_study


@pytest.fixture(autouse=True)
def demo(installation):
    create_first_admin(installation)
    open_demos(installation)


def test_admin_pages_need_the_right_password_and_a_token(client):
    assert client.get("/admin/studies/demo/data/events.csv").location.startswith("/admin/login")
    assert log_in(client, password="wrong").status_code == 401
    assert log_in(client, address="/admin/login?next=//elsewhere.example").location.startswith("/admin")
    assert client.get("/admin").status_code == 200
    assert client.post("/admin/studies/demo/preview", data={"cell": "AP-AE"}).status_code == 400


def test_a_password_is_made_up_only_once(installation):
    with installation.db.write() as db:
        db.exec_driver_sql("DELETE FROM users")
    installation.config = Config(planlab_admin_password=None)
    assert authenticate(installation, "admin", create_first_admin(installation))
    assert create_first_admin(installation) is None


@pytest.mark.parametrize(("public", "headers"), [(True, {}), (False, {"X-Forwarded-For": "192.0.2.1"})])
def test_from_outside_a_demo_needs_a_login_and_a_real_study_does_not(installation, public, headers):
    client = create_app(installation, public).test_client()
    assert client.get(f"/s/{launch(installation, preset())}", headers=headers).status_code == 200
    assert client.post("/s/demo", headers=headers).location.startswith("/admin/login")
    log_in(client)
    assert client.get("/s/demo", headers=headers).status_code == 200


def test_markdown_cannot_put_script_in_a_page():
    page = markdown("<script>alert(1)</script> [here](javascript:alert(1)) **bold**")
    assert "<script" not in page and "href" not in page and "<strong>bold</strong>" in page


READING = {
    "studies.show", "people.index", "people.show", "people.trial", "people.question",
    "ratings.index", "launch.version",
    "downloads.index", "downloads.file", "texts.study_file", "results.index", "results.archive",
}  # fmt: skip
ANYONE = {"studies.index", "accounts.password"}
OPEN_TO = {"nobody": set(), "analyst": ANYONE | READING, "rater": ANYONE | {"ratings.queue", "ratings.rate"}}
NAMES = {"section": "cells", "task": "balance", "task_file": "balance", "file": "trials.csv"}


@pytest.mark.parametrize("role", ["nobody", "researcher", "analyst", "rater"])
def test_every_admin_route_admits_just_the_roles_that_it_should(installation, app, client, role):
    launch(installation, changed(short_study("balance"), pay={"per_good_plan": 1}))
    token = Person.consenting(installation, client, "test").finish().address.rpartition("/")[2]
    pay_out(installation, "test", "admin", books(installation, "test").seal)
    with installation.db.write() as db:
        # With a job that has not ended, no post starts another.
        job = jobs.start(db, find_study(db, "test").id, jobs.ANALYSIS, 1, installation.name)
        jobs.update(db, job, result=b"a report")
        job = jobs.start(db, find_study(db, "test").id, jobs.EVALUATION, 1, installation.name)
        jobs.update(db, job, result=b"a report")
    client = app.test_client() if role == "nobody" else Admin(app, role, role).client
    csrf = hidden(client.get("/admin/login").text, "csrf_token")
    values = {"slug": "test", "pseudonym": "p0001", "position": 1, "number": 1, "page": 0, "source": "alarm"}
    values["digest"] = next_plan(installation, "test", "someone")
    rules = [
        r for r in app.url_map.iter_rules() if r.rule.startswith("/admin") and ".login." not in r.endpoint
    ]
    assert len(rules) > 30
    for rule in rules:
        name = rule.endpoint.removeprefix("admin.")
        values["name"] = NAMES.get(name.partition(".")[2], "plan-questions")
        address = rule.build({key: values[key] for key in rule.arguments})[1]
        for method in sorted(rule.methods & {"GET", "POST"}):
            with client.open(address, method=method, data={"csrf_token": csrf}) as response:
                if role == "nobody":
                    assert response.location.startswith("/admin/login"), (method, address)
                elif role == "researcher" or name in OPEN_TO[role]:
                    usual = (
                        (200, 303)
                        if method == "GET" and name != "people.question"
                        else (200, 303, 400, 404, 409, 422)
                    )
                    assert response.status_code in usual, (method, address)
                    assert role == "researcher" or token not in response.text
                else:
                    assert response.status_code == 403, (method, address)
            if method == "POST" and role == "researcher":
                assert client.post(address).status_code == 400, address


def test_accounts_are_added_and_removed_and_that_is_logged(installation, app, admin):
    admin.visit("/admin/accounts").send(name=" Rater.1 ", role="rater", password="short", expect=422)
    assert "at least 10" in admin.error_at("password") and admin.fields["role"] == "rater"
    admin.send(password=PASSWORD)
    rater = Admin(app, "rater.1")
    admin.send(name="rater.1", role="analyst", password=PASSWORD, expect=422)
    admin.send(to="/admin/accounts/remove", name="rater.1")
    assert rater.visit("/admin").address.startswith("/admin/login")
    assert "last researcher" in admin.send(to="/admin/accounts/remove", name="admin", expect=400).reads
    assert [(row.who, row.what) for row in change_log(installation)[:2]] == [
        ("admin", "Removed rater.1"),
        ("admin", "Added rater.1 as rater"),
    ]
    assert "admin Removed rater.1" in admin.visit("/admin/changes").reads


def test_a_new_password_ends_the_other_logins(app, admin, client, planlab):
    other, new = Admin(app), "another long password"
    admin.visit("/admin/password").send(current="wrong", password=new, again=new, expect=422)
    admin.send(current=PASSWORD, password=new, again="mistyped", expect=422)
    assert "is changed" in admin.send(current=PASSWORD, password=new, again=new).reads
    assert other.visit("/admin").address.startswith("/admin/login")
    made_up = planlab("user", "reset-password", "admin").stdout.split()[-1]
    assert admin.visit("/admin").address.startswith("/admin/login")
    assert [log_in(client, password=each).status_code for each in (new, made_up)] == [401, 303]
    assert "The accounts are: admin" in planlab("user", "reset-password", "root").stderr
