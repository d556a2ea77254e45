"""Where a trial's messages stand, and which of its steps are folded."""

from dataclasses import replace

import pytest

from app.domain.participation.pages.trials import setup_of
from app.domain.trial.messages import Spoken
from app.web.participant.cards import Cards
from app.web.participant.thread import Thread
from tests.support.solo import Solo
from tests.support.studies import WORLDS, task


def thread_of(person, trial=None):
    trial = trial or person.trial
    cards = Cards(WORLDS.actions(person.task), person.task.today)
    return Thread(setup_of(person.here.page), trial, cards.conversation(trial))


def say(person, text, author="researcher", occasion="step"):
    """Adds a message to their trial as it stands, as any design's event would."""
    spoken = Spoken.model_construct(author=author, occasion=occasion, text=text)
    state = person.here.state.but(page_state=person.trial.with_message(spoken))
    person.here = replace(person.here, state=state)
    return person


def outline(thread):
    """Messages by their words, and each step as a list of its messages and its cards' actions."""

    def words(said):
        return [speech.message.text for speech in said]

    found = words(thread.opening)
    for passage in thread.passages:
        step = words(passage.opening)
        for turn in passage.turns:
            step += [turn.card.action, *words(turn.then)]
        found += [*words(passage.before), step]
    return found + words(thread.closing)


def test_messages_stand_where_they_were_said():
    person = say(Solo(task("balance")), "With the plan").until("deciding")
    say(person, "With the card").until("reviewing", 2)
    say(person, "With the result").run()
    assert outline(thread_of(say(person, "At the end"))) == [
        "With the plan",
        ["log_in", "With the card"],
        ["get_balance", "With the result"],
        "At the end",
    ]


def test_a_message_before_a_card_opens_its_step_and_takes_the_focus():
    person = Solo(task("balance"), decide_first=True).until("reviewing").press("next_step")
    thread = thread_of(say(person, "Now the balance"))
    assert outline(thread) == [["log_in"], ["Now the balance"]]
    assert thread.last_word.message.text == "Now the balance"


def test_going_back_takes_remarks_away_and_keeps_what_the_two_told_each_other():
    person = Solo(task("flight"), revise_plan=True).until("deciding")
    say(person, "First").until("deciding", 2)
    say(person, "Second")
    say(person, "Which cabin?", occasion="question")
    say(person, "Economy", author="participant", occasion="answer").until("deciding", 3)
    say(person, "Third").press(f"back:{person.numbered('2')}")
    assert outline(thread_of(say(person, "Second again"))) == [
        ["search_flights", "First"],
        "Which cabin?",
        "Economy",
        ["book_flight", "Second again"],
    ]


def test_a_remark_on_a_hidden_card_is_hidden_too():
    person = say(Solo(task("balance")).until("deciding"), "I am not sure")
    assert outline(thread_of(person, person.trial.but(attempts=()))) == [[]]


@pytest.mark.parametrize(
    ("name", "settings", "stage", "step", "folded"),
    [
        ("flight", {}, "deciding", 2, 0),
        ("flight", {}, "deciding", 4, 2),
        ("flight", {}, "reviewing", 4, 2),
        ("flight", {"one_click": True}, "deciding", 3, 1),
        ("flight", {}, "execution_questions", None, 0),
        # Both look-ups ran unasked, so the first has not been read yet.
        ("loan-payoff", {"approval": "changes"}, "deciding", 3, 0),
        ("loan-payoff", {}, "deciding", 3, 1),
    ],
)
def test_which_steps_are_folded(name, settings, stage, step, folded):
    passages = thread_of(Solo(task(name), **settings).until(stage, step)).passages
    assert [passage.folded for passage in passages] == [True] * folded + [False] * (len(passages) - folded)


def test_the_last_result_stays_open_past_a_skipped_step():
    person = Solo(task("flight")).until("deciding", 3).press("skip")
    assert [passage.folded for passage in thread_of(person).passages] == [True, False, False, False]


def test_a_chat_folds_only_what_came_before_their_last_message():
    person = Solo(task("alarm"), mode="chat", planning="automatic").until("chatting")
    first_turn = len(person.cards)
    person.press("send", text="Please cancel the 7:30 alarm on Monday.")
    assert [passage.folded for passage in thread_of(person).passages] == [True] * first_turn + [False]
