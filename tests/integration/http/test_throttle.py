"""The limits on logins and enrolments."""

import pytest

from app.usecases.participation.enrol import new_nonce
from app.web import create_app
from tests.support.admin import log_in
from tests.support.disk import on_disk
from tests.support.studies import launch, short_study


def test_guessing_passwords_is_throttled_by_address(app, admin):
    guesser, owner = app.test_client(), app.test_client()
    guesser.environ_base["REMOTE_ADDR"] = "192.0.2.1"
    assert [log_in(guesser, password="guess").status_code for _ in range(11)] == [401] * 10 + [429]
    guesser.environ_base["HTTP_X_FORWARDED_FOR"] = "192.0.2.2"
    assert int(log_in(guesser).headers["Retry-After"]) <= 600
    assert log_in(owner).status_code == 303


@pytest.mark.only_on("sqlite")
@pytest.mark.slow
def test_a_classroom_enters_from_one_address_and_a_flood_does_not(installation):
    def consent(address):
        return client.post(
            "/s/test", data={"consent": "yes", "nonce": new_nonce()}, headers={"X-Forwarded-For": address}
        )

    launch(installation, short_study("balance"))
    installation.config.planlab_proxies = 1
    client = create_app(installation).test_client(use_cookies=False)
    assert {consent("192.0.2.77").status_code for _ in range(500)} == {303}
    assert "Try again" in consent("192.0.2.77").text
    assert consent("192.0.2.78").status_code == 303
    assert not on_disk(installation, "192.0.2")


def test_guessing_many_names_is_throttled_too(client):
    assert [log_in(client, f"name{n}", "guess").status_code for n in range(51)] == [401] * 50 + [429]
