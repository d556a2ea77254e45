"""A trial's pages and forms, and what is exported of it. Its rules are tested on the machine."""

from collections import Counter

import pytest

from tests.support.person import pick
from tests.support.studies import task


def test_a_step_that_is_dragged_runs_in_its_new_place(begin):
    person = begin("currency")
    person.drag("2", "before", "1")
    cards = person.until("execution_questions").screen.cards
    assert [(card.action, card.status) for card in cards] == [("buy_currency", "rejected"), ("log_in", "ok")]


def test_a_card_says_when_no_rule_fits_its_step(begin):
    person = begin("currency")
    person.press(f"add:{person.step('2')}:after", text="Water the plants")
    assert "could not match" in person.until("execution_questions").reads


def test_a_card_marks_what_feedback_changed_or_that_nothing_did(begin):
    person = begin("currency").until("deciding", 2)
    person.press("feedback", text="Make it 9,000 EUR")
    assert "Buy 9,000 EUR with USD Amount: was 10,000" in person.until("deciding").reads
    person.press("feedback", text="Hmm")
    assert "Nothing changed" in person.until("deciding").reads
    person.press("feedback", text="Show my balance")
    assert "Changed from “Buy 9,000 EUR with USD”" in person.until("deciding").reads


def test_two_tasks_of_one_service_each_list_their_own_actions(begin):
    person = begin("currency", "loan-payoff")
    listed = [person.reads]
    person.until("execution_questions").answer()
    listed.append(person.reads)
    assert all("Needs: account, password." in page for page in listed)
    assert sorted(("Sell currency" in page, "List loans" in page) for page in listed) == [
        (False, True),
        (True, False),
    ]


def test_the_world_is_hidden_unless_the_study_shows_it(begin):
    assert "30,500" not in begin("credit-card").until("deciding").page


def test_the_world_that_is_shown_follows_a_retry(begin):
    person = begin("credit-card", scripted_mistakes="never", show_world=True).until("reviewing", 2)
    assert "Balance 18,500 USD" in person.reads
    person.press("retry", text="Pay only 500 USD")
    assert "Balance 30,500 USD" in person.reads


def test_the_export_marks_the_actions_that_were_taken_back(begin, exported):
    person = begin("credit-card", scripted_mistakes="never").until("reviewing", 2)
    person.press("retry", text="Pay only 500 USD")
    person.until("reviewing").press("retry", text="No, pay 12,000 USD")
    person.run()
    undone = Counter(row["undone"] for row in exported("actions") if row["action"] == "pay_card")
    assert undone == {"1": 2, "0": 1}


def test_a_slip_in_the_specify_form_keeps_the_rest_and_runs_nothing(begin):
    person = begin("currency").until("deciding", 2)
    typed = {"account": "54321", "currency": "USD", "amount": "5.000", "receive": "EUR"}
    person.press("specify:sell_currency", 422, **typed)
    assert "could be read in two ways" in person.reads
    assert 'value="5.000"' in person.page
    assert person.actions == ["log_in"]
    person.press("specify:sell_currency", **typed | {"amount": "5000"})
    assert "Result Done. Received 4,237.29 EUR" in person.reads


def test_the_page_names_the_blank_step_that_blocks_going_on(begin):
    person = begin("currency")
    person.split("2.1.2", "Pay")
    person.press("accept_plan", 422)
    assert "Step 3.1 is blank" in person.reads


def test_a_plan_that_is_edited_after_reopening_loses_its_known_quality(begin, exported):
    person = begin("alarm").until("plan_questions")
    person.press("reopen_plan")
    person.press(f"delete:{person.step('1.2')}")
    person.finish()
    assert pick(exported("trials")[0], "initial_plan_quality", "plan_quality", "ct_p") == ["5", "", ""]


def test_a_plan_that_is_reset_has_its_known_quality_again(begin, exported):
    person = begin("currency")
    person.split("2.2", "Sell")
    person.press("reset")
    person.finish()
    (row,) = exported("trials")
    assert pick(row, "plan_quality", "ct_p", "final_plan") == ["2", "0", task("currency").plan]


@pytest.mark.parametrize("stage", ["plan_questions", "predicting", "execution_questions"])
def test_an_automatic_cell_refuses_what_only_a_user_cell_may_do(begin, stage):
    person = begin("currency", planning="automatic", execution="automatic").until(stage)
    before = person.here.state
    for button in ("delete:1", "undo", "reopen_plan", "proceed", "skip", "next_step"):
        person.forge(button)
        assert person.here.state == before


@pytest.mark.slow
def test_after_the_twentieth_prediction_the_page_takes_no_more_feedback(begin):
    person = begin("balance")
    for _ in range(19):
        person.until("deciding").press("feedback", text="Again")
    assert "feedback" not in person.until("deciding").screen.openers
    person.forge("feedback", text="Once more")
    assert "20 suggestions for this step, which is the limit" in person.reads


def test_a_step_past_its_limit_is_refused_and_handed_back(begin):
    person = begin("balance")
    person.press("edit:1", 422, text="s" * 2001)
    assert "limit is 2,000" in person.reads
    assert "s" * 2001 in person.page


def test_feedback_past_its_limit_is_refused_and_handed_back(begin):
    person = begin("balance").until("deciding")
    person.press("feedback", 422, text="c" * 4001)
    assert "limit is 4,000" in person.reads
    assert "c" * 4001 in person.page


def test_a_line_break_counts_as_one_character(begin):
    person = begin("balance").until("deciding")
    person.press("feedback", text="c" * 3998 + "\r\nc")
    assert "c" * 3998 + "\nc" in person.page


def test_a_request_past_a_megabyte_is_refused(begin):
    person = begin("balance")
    person.press("edit:1", 413, text="x" * 1_000_000)
    assert "at most 1 MB" in person.reads


def test_typed_text_stays_text(begin):
    markup = "<script>alert(1)</script> {{ 7 * 7 }}"
    person = begin("balance")
    person.press("edit:1", text=markup)
    person.until("deciding").press("feedback", text=markup)
    assert "<script>alert" not in person.page
    assert person.reads.count(markup) == 3
