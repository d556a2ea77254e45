"""Logins, roles and CSRF tokens on the admin pages."""

import pytest

from app.config import Config
from app.storage.queries import jobs
from app.usecases.authoring.demos import open_demos
from app.usecases.fieldwork.pay import books, pay_out
from app.usecases.installation import find_study
from app.usecases.operations.accounts import authenticate, create_first_admin
from app.usecases.results.rating import next_plan
from app.web import create_app
from tests.support.admin import Admin, log_in
from tests.support.person import Person, hidden
from tests.support.studies import changed, launch, preset, short_study


@pytest.fixture(autouse=True)
def demo(installation):
    create_first_admin(installation)
    open_demos(installation)


def test_admin_pages_need_a_login(client):
    assert client.get("/admin/studies/demo/data/events.csv").location.startswith("/admin/login")


def test_a_wrong_password_is_refused(client):
    assert log_in(client, password="wrong").status_code == 401


def test_a_login_never_leads_to_another_site(client):
    assert log_in(client, address="/admin/login?next=//elsewhere.example").location.startswith("/admin")
    assert client.get("/admin").status_code == 200


def test_a_form_without_its_token_is_refused(client):
    log_in(client)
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


READING = {
    "studies.show", "people.index", "people.show", "people.trial", "people.question",
    "ratings.index", "text_ratings.index", "launch.version",
    "downloads.index", "downloads.start", "downloads.show", "downloads.kept_file", "downloads.file",
    "texts.study_file", "media.study_zip", "results.index", "results.archive",
}  # fmt: skip
ANYONE = {"studies.index", "accounts.password", "trouble.notices"}
RATING = {"ratings.queue", "ratings.rate", "text_ratings.queue", "text_ratings.rate"}
OPEN_TO = {"nobody": set(), "analyst": ANYONE | READING, "rater": ANYONE | RATING}
# What fills the <name> in an address, by the view's name. The other views take a questionnaire's.
NAMES = {"section": "cells", "task": "balance", "task_file": "balance", "file": "unknown.csv"}


def fill_study(installation, client):
    """Gives the study `test` something to show on every page. Gives its participant's token."""
    launch(installation, changed(short_study("balance"), pay={"per_good_plan": 1}))
    person = Person.consenting(installation, client, "test").finish()
    pay_out(installation, "test", "admin", books(installation, "test").seal)
    with installation.db.write() as db:
        # With a job that has not ended, no post starts another.
        for kind in (jobs.ANALYSIS, jobs.EVALUATION, jobs.POWER):
            job = jobs.start(db, find_study(db, "test").id, kind, 1, installation.name)
            jobs.update(db, job, size=0)
    return person.address.rpartition("/")[2]


def admin_routes(installation, app):
    """The endpoint, method and address of everything behind the login."""
    values = {"slug": "test", "pseudonym": "p0001", "position": 1, "number": 1, "page": 0, "source": "alarm"}
    values |= {"block": 0, "key": "none", "service": "none"}
    values |= {"task_id": "balance", "question": "none", "rubric": "none"}
    values["digest"] = next_plan(installation, "test", "someone")
    rules = [rule for rule in app.url_map.iter_rules() if rule.rule.startswith("/admin")]
    rules = [rule for rule in rules if ".login." not in rule.endpoint]
    assert len(rules) > 30
    for rule in rules:
        endpoint = rule.endpoint.removeprefix("admin.")
        values["name"] = NAMES.get(endpoint.partition(".")[2], "plan-questions")
        values["kind"] = "text" if endpoint == "design.new_page.form" else "runs"
        _, address = rule.build({name: values[name] for name in rule.arguments})
        for method in sorted(rule.methods & {"GET", "POST"}):
            yield endpoint, method, address


def usual_statuses(endpoint, method):
    # The posts have no fields, and the study has no question task to replay. No file is really made.
    # The page of a phrase needs one in its address.
    if endpoint == "pins.edit":
        # The study has no reply to edit.
        return (404, 409)
    if endpoint.startswith("stimuli.") and endpoint != "stimuli.list.page":
        # The study has no stimuli, and no upload of any.
        return (200, 303, 404)
    if endpoint.startswith("services.") and endpoint != "services.index":
        # The study has no service of its own.
        return (404,)
    if endpoint == "history.change":
        # The draft has not been changed.
        return (404,)
    if endpoint.startswith("text_ratings."):
        # The study has no rubric.
        return (303, 404)
    if method == "POST" or endpoint in ("people.question", "downloads.file", "language.phrase"):
        return (200, 303, 400, 404, 409, 422)
    return (200, 303)


@pytest.mark.parametrize("role", ["nobody", "researcher", "analyst", "rater"])
@pytest.mark.slow
def test_every_admin_route_admits_just_the_roles_that_it_should(installation, app, client, role):
    participants_token = fill_study(installation, client)
    client = app.test_client() if role == "nobody" else Admin(app, role, role).client
    csrf_token = hidden(client.get("/admin/login").text, "csrf_token")
    for endpoint, method, address in admin_routes(installation, app):
        with client.open(address, method=method, data={"csrf_token": csrf_token}) as response:
            if role == "nobody" and method == "POST":
                assert (response.status_code, "Log in to carry on" in response.text) == (401, True), address
            elif role == "nobody":
                assert response.location.startswith("/admin/login"), (method, address)
            elif role == "researcher" or endpoint in OPEN_TO[role]:
                assert response.status_code in usual_statuses(endpoint, method), (method, address)
                assert role == "researcher" or participants_token.encode() not in response.data
            else:
                assert response.status_code == 403, (method, address)
        if method == "POST" and role == "researcher":
            assert client.post(address).status_code == 400, address
