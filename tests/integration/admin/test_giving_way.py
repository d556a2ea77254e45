"""Threads take short turns for as long as an admin request is under way, and no longer."""

import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from flask import template_rendered

from app.web.admin.giving_way import SHORT_TURN_SECONDS

pytestmark = pytest.mark.only_on("sqlite")


def turns_are_short():
    return sys.getswitchinterval() == pytest.approx(SHORT_TURN_SECONDS, rel=0.01)


@pytest.mark.parametrize(("address", "expected"), [("/admin/login", True), ("/", False)])
def test_only_an_admin_page_shortens_the_turns(client, address, expected):
    seen = []
    with template_rendered.connected_to(lambda *_, **__: seen.append(turns_are_short())):
        client.get(address)
    assert seen == [expected]
    assert not turns_are_short()


def test_turns_stay_short_until_the_last_admin_request_ends(client):
    seen = []

    def let_another_request_end(*_, **__):
        # With no login this is redirected, and draws no template.
        with ThreadPoolExecutor() as pool:
            other = pool.submit(client.application.test_client().get, "/admin").result()
        seen.append((other.status_code, turns_are_short()))

    with template_rendered.connected_to(let_another_request_end):
        client.get("/admin/login")
    assert seen == [(302, True)]
    assert not turns_are_short()


def test_a_failed_admin_request_leaves_the_usual_turns(client):
    def fail(*_, **__):
        raise RuntimeError("The page failed.")

    with template_rendered.connected_to(fail), pytest.raises(RuntimeError, match="The page failed"):
        client.get("/admin/login")
    assert not turns_are_short()
