"""Serving behind a proxy."""

import pytest

from app.config import Config
from app.usecases.participation.enrol import new_nonce
from app.web import create_app
from tests.support.person import hidden
from tests.support.server import PASSWORD
from tests.support.studies import launch, short_study


@pytest.mark.parametrize(
    ("variables", "headers"),
    [
        ({"planlab_public_url": "https://lab.example/"}, {}),
        ({"planlab_proxies": 1}, {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "lab.example"}),
    ],
)
def test_behind_a_proxy_links_are_right_and_cookies_secure(installation, admin, variables, headers):
    launch(installation, short_study("balance"))
    installation.config = Config(**variables)
    client = create_app(installation).test_client()
    headers = headers | {"Referer": "https://lab.example/admin"}
    form = {
        "name": "admin",
        "password": PASSWORD,
        "csrf_token": hidden(client.get("/admin/login", headers=headers).text, "csrf_token"),
    }
    assert "Secure" in client.post("/admin/login", data=form, headers=headers).headers["Set-Cookie"]
    assert ">https://lab.example/s/test<" in client.get("/admin/studies/test", headers=headers).text
    consented = client.post("/s/test", data={"consent": "yes", "nonce": new_nonce()}, headers=headers)
    assert "Secure" in consented.headers["Set-Cookie"]
