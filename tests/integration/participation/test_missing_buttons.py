"""A form that comes without its button's value, or with an unknown one, chooses nothing."""

import pytest

from tests.support.person import Person, hidden, words
from tests.support.studies import from_prolific, launch, on_prolific, one_question, short_study


def test_consent_is_asked_again(installation, client, exported):
    launch(installation, on_prolific(short_study("balance")))
    link = f"/s/{from_prolific(1)}"
    for button in ({}, {"consent": ""}, {"consent": "Ja"}):
        response = client.post(link, data=button)
        assert response.status_code == 422
        assert "Please choose again" in words(response.text) and "CODE-no_consent" not in response.text
    assert not exported("participants")
    form = {name: hidden(response.text, name) for name in ("nonce", "text", "ticket")}
    assert client.post(link, data=form | {"consent": "yes"}).location.startswith("/p/")


def test_withdrawal_is_asked_again(begin, client):
    person = begin("balance")
    address = f"{person.address}/withdraw"
    assert "Please choose again" not in client.get(address).text
    for button in ({}, {"do": "both"}):
        assert "Please choose again" in client.post(address, data=button).text
    assert not person.here.state.ending


@pytest.mark.parametrize("button", ["", "prefer", "prefer:"])
def test_no_plan_is_preferred(installation, client, button):
    person = Person.consenting(installation, client, launch(installation, one_question(compare=True)))
    before = person.here.state
    person.forge(button)
    assert person.here.state == before
