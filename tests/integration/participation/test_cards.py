"""What a card shows, and what it leaves out."""

import re

import pytest

from tests.support.person import Person, words
from tests.support.studies import TASKS, WORLDS, changed, launch, short_study, task, with_only_error

pytestmark = pytest.mark.only_on("sqlite")


def test_a_card_gives_each_value_once(begin):
    card = begin("currency").until("reviewing", 2).screen.cards[-1]
    assert card.words == (
        "Scripted assistant Buy 10,000 EUR with USD Account 54321 "
        "Result Done. Paid 11,800 USD Trade number FX-4101"
    )


def test_a_value_that_is_equal_by_chance_stays(begin):
    card = begin("credit-card", scripted_mistakes="never").until("reviewing", 2).screen.cards[-1]
    assert "Debt before 12,000 USD" in card.words


def test_a_price_that_the_service_changed_stays(installation, client):
    study = short_study("currency", planted_errors="service").but(tasks=(with_only_error("currency", 1),))
    person = Person.consenting(installation, client, launch(installation, study))
    assert "Paid 18,100 USD" in person.until("reviewing", 2).screen.cards[-1].words


def test_a_study_that_rewords_a_result_has_it_shown(installation, client):
    study = changed(short_study("currency"), phrases={"Bought {amount}.": "You now own {amount}."})
    person = Person.consenting(installation, client, launch(installation, study))
    assert "You now own 10,000 EUR." in person.until("reviewing", 2).reads


def test_the_line_of_a_folded_step_says_that_it_was_refused_or_skipped(begin):
    person = begin("flight", scripted_mistakes="never").until("deciding")
    person.press("skip")
    person.until("deciding").press("specify:book_flight", flight="XX1")
    lines = re.findall(r"<summary><h2.*?</summary>", person.until("deciding", 4).page, re.DOTALL)
    assert list(map(words, lines)) == [
        "Step 1 of 4 Search for the outbound flight Step skipped",
        "Step 2 of 4 Book flight XX1 Refused",
    ]


def test_one_click_leaves_the_result_in_view_and_help_says_so(begin):
    person = begin("currency", one_click=True).until("deciding")
    person.press("proceed")
    person.until("deciding")
    assert [card.status for card in person.screen.cards] == ["ok", ""]
    assert "<details" not in person.page
    assert "Run the suggested action, and go on to the next step." in person.reads


@pytest.mark.slow
def test_the_replay_has_the_messages_as_text(begin, admin):
    begin("balance", planning="automatic", plan_message="<i>My</i> plan").finish()
    assert "Scripted assistant <i>My</i> plan" in admin.visit("participants/p0001/trials/1/2").reads


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [*TASKS, "car-loan", "catch-up", "customs-fee", "team-dinner", "invoice-forward", "printer-ink"]
)
def test_no_value_of_an_action_or_its_result_vanishes(begin, name):
    person = begin(name, execution="automatic", planning="automatic", planted_errors="action")
    person.run()
    actions = WORLDS.actions(task(name))
    attempts = [attempt for attempt in person.trial.attempts if not attempt.void]
    for attempt, card in zip(attempts, person.screen.cards, strict=True):
        if outcome := attempt.outcome:
            shown = actions[attempt.action].shown(attempt.prediction.call.arguments, task(name).today)
            records = (shown, outcome.details, *outcome.rows, getattr(outcome.message, "values", {}))
            for value in (value for record in records for value in record.values()):
                assert " ".join(value.split()) in card.words
