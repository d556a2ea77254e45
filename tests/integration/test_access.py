import pytest

from app.config import Config
from app.usecases.accounts import authenticate, create_first_admin
from app.usecases.demos import open_demos
from app.web import create_app
from app.web.markup import markdown
from tests.support.person import hidden
from tests.support.server import PASSWORD
from tests.support.studies import launch, preset


def log_in(client, name="admin", password=PASSWORD, address="/admin/login"):
    token = hidden(client.get("/admin/login").text, "csrf_token")
    return client.post(address, data={"name": name, "password": password, "csrf_token": token})


@pytest.fixture(autouse=True)
def demo(lab):
    create_first_admin(lab)
    open_demos(lab)


def test_admin_pages_need_the_right_password_and_a_token(client):
    assert client.get("/admin/studies/demo/data/events.csv").location.startswith("/admin/login")
    assert log_in(client, password="wrong").status_code == 401
    assert log_in(client, address="/admin/login?next=//elsewhere.example").location.startswith("/admin")
    assert client.get("/admin").status_code == 200
    assert client.post("/admin/studies/demo/preview", data={"cell": "AP-AE"}).status_code == 400


def test_a_password_is_made_up_only_once(lab):
    with lab.db.write() as db:
        db.exec_driver_sql("DELETE FROM users")
    lab.config = Config(planlab_admin_password=None)
    assert authenticate(lab, "admin", create_first_admin(lab))
    assert create_first_admin(lab) is None


@pytest.mark.parametrize(("public", "headers"), [(True, {}), (False, {"X-Forwarded-For": "192.0.2.1"})])
def test_from_outside_a_demo_needs_a_login_and_a_real_study_does_not(lab, public, headers):
    client = create_app(lab, public).test_client()
    assert client.get(f"/s/{launch(lab, preset())}", headers=headers).status_code == 200
    assert client.post("/s/demo", headers=headers).location.startswith("/admin/login")
    log_in(client)
    assert client.get("/s/demo", headers=headers).status_code == 200


def test_markdown_cannot_put_script_in_a_page():
    page = markdown("<script>alert(1)</script> [here](javascript:alert(1)) **bold**")
    assert "<script" not in page and "href" not in page and "<strong>bold</strong>" in page
