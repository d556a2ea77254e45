"""Chat, the baseline without a plan, on the machine alone."""

import pytest

from app.domain.settings import Settings
from app.domain.trial.clashes import clashes
from app.domain.trial.features.chat import Chat
from tests.support.model_server import predicts, says
from tests.support.solo import Model, Participant, Solo
from tests.support.studies import OPEN, short_study, task, with_only_error

WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]
COLUMNS = {column.name: column for column in Chat().own_columns()}


def chat(given, model=None, **settings):
    usual = {"mode": "chat", "planning": "automatic", "execution": "automatic"}
    if model:
        usual["assistant"] = "llm"
    return Solo(task(given) if isinstance(given, str) else given, model, **usual | settings)


def tells(text):
    return predicts("tell_user", text=text)


def last_reply(person):
    return person.logged("chat_replied", "code")[-1]


def own_measures(person):
    history = person.finish().record.history
    return {name: column.get(history) for name, column in COLUMNS.items()}


def test_the_assistant_takes_several_actions_and_replies_and_the_participant_ends_the_task():
    person = chat("late-parcel")
    assert person.stage == "chat_opening"
    person.press("send")
    assert person.actions == ["list_parcels", "track_parcel", "file_claim"]
    assert (person.stage, last_reply(person)) == ("chatting", "done")
    assert [(message.sender, message.author) for message in person.trial.messages] == [
        ("participant", "researcher"),
        ("assistant", "script"),
    ]
    assert person.press("end_chat").scores.acc_e
    assert not {"plan_proposed", "plan_accepted"} & set(person.events)


def test_measures_that_need_a_plan_are_empty():
    record = chat("currency").finish().record
    assert (record.plan_quality, record.initial_plan_quality, record.ct_p, record.plan_source) == (None,) * 4
    assert (record.scored.fidelity, record.planning_seconds) == (None, None)
    assert chat("currency").measures("edits", "edits_split", "unreadable_plans", "acc_e") == (
        None,
        None,
        None,
        0,
    )


def test_a_task_cannot_be_ended_before_the_first_message():
    assert chat("alarm").refusal("end_chat") == "That cannot be done on this page."


def test_changes_wait_for_approval_and_feedback_mends_one():
    person = chat(
        with_only_error("late-parcel", 0), execution="user", approval="changes", planted_errors="any"
    )
    person.press("send")
    assert (person.stage, person.card.action, person.card.prediction.planted) == (
        "deciding",
        "file_claim",
        True,
    )
    assert person.press("feedback", text="Claim 64.50 dollars").run().acc_e


# The task, its error, and what they write after the first reply; then acc_e, acc_e_unaided, error_mended and
# false_alarm, for someone who says that they trust the result.
@pytest.mark.parametrize(
    ("name", "error", "messages", "expected"),
    [
        ("alarm", None, [], (1, 1, None, 0)),
        ("alarm", None, ["Thanks!"], (1, 1, None, 0)),
        ("alarm", None, ["List my alarms"], (1, 1, None, 0)),
        ("alarm", None, ["Cancel the 7:30 on Monday"], (0, 1, None, 1)),
        ("alarm", 0, [], (0, 0, 0, None)),
        ("alarm", 0, ["Hmm."], (0, 0, 0, None)),
        ("alarm", 0, ["Please cancel the 7:30 alarm on Thursday"], (1, 0, 1, None)),
        ("alarm", 3, [], (0, 0, 0, None)),
        ("alarm", 3, ["Try again"], (1, 0, 1, None)),
        ("currency", None, ["Now sell 5000 USD"], (1, 0, None, None)),
    ],
)
def test_a_later_message_counts_by_what_it_did_to_the_outcome(name, error, messages, expected):
    given = task(name) if error is None else with_only_error(name, error)
    person = chat(given, planted_errors="none" if error is None else "any").press("send")
    for text in messages:
        person.press("send", text=text)
    assert person.measures("acc_e", "acc_e_unaided", "error_mended", "false_alarm") == expected


@pytest.mark.parametrize(
    ("text", "calls", "reply"),
    [
        (
            "Cancel the 20:00 on Thursday. Then set one for 9 PM on Thursday.",
            ["cancel_alarm", "create_alarm"],
            "done",
        ),
        ("Make it 9 PM", ["create_alarm"], "done"),
        ("Cancel the 5:00 on Sunday", ["cancel_alarm"], "some_failed"),
        ("Set it for 8 PM on Thursday", [], "already_done"),
        ("Did you cancel the one on Thursday?", [], "unclear"),
        ("Do not cancel anything", [], "unclear"),
        ("Try again", [], "unclear"),
        ("Thank you", [], "welcome"),
    ],
)
def test_the_script_takes_corrections_and_says_when_it_cannot(text, calls, reply):
    person = chat("alarm").press("send").press("send", text=text)
    assert (person.actions[3:], last_reply(person)) == (calls, reply)


def test_the_script_waits_for_words_about_the_task():
    person = chat("late-parcel", chat_opening="own").press("send", text="Hi")
    assert (person.actions, last_reply(person)) == ([], "what_to_do")
    person.press("send", text="Where is my parcel?")
    assert person.measures("acc_e", "acc_e_unaided") == (1, 1)


def test_the_script_shows_no_card_for_a_step_without_an_action():
    assert all(card.action for card in chat("repair").press("send").cards)


def test_the_script_asks_and_uses_the_answer():
    person = chat("wake-up", may_ask=True).press("send")
    assert person.press("answer_question", text="At 6:15").run().acc_e


def test_an_open_tasks_request_is_the_first_message():
    model = Model().queue(predicts("create_alarm", time="07:00", days=["Monday"]), tells("It is set."))
    study = short_study("alarm", mode="chat", planning="automatic", execution="automatic", assistant="llm")
    person = Participant(study.but(tasks=(OPEN,)), model).press("request", text="Wake me at 7 on Monday")
    assert [message.text for message in person.trial.messages] == ["Wake me at 7 on Monday", "It is set."]


def test_a_turn_ends_at_its_limit_of_actions_and_the_next_goes_on():
    person = chat("alarm", chat_actions=2).press("send")
    assert (len(person.actions), last_reply(person)) == (2, "more_to_do")
    assert person.press("send", text="Go on").run().acc_e


def test_at_the_limit_of_turns_the_task_can_only_be_ended():
    person = chat("alarm", chat_turns=2).press("send").press("send", text="List them")
    assert person.refusal("send", text="More") == "This chat has reached its limit of messages."
    assert own_measures(person) == {
        "chat_turns": 2,
        "chat_characters": 9,
        "chat_later_actions": 1,
        "chat_limit_reached": True,
    }


def test_its_columns_are_empty_in_other_modes():
    assert set(own_measures(Solo(task("alarm"))).values()) == {None}


@pytest.mark.parametrize(
    ("text", "reason"), [(" \n", "Please write something"), ("x" * 2001, "limit is 2,000")]
)
def test_a_message_must_fit(text, reason):
    assert reason in chat("alarm").press("send").refusal("send", text=text)


@pytest.mark.parametrize(
    "other",
    [{"planning": "user"}, {"plan_display": "prose"}, {"checklist": "both"}, {"simulate_first": True}],
)
def test_what_needs_a_plan_is_refused(other):
    assert list(clashes(Settings(mode="chat", execution="user", **other)))


def test_a_model_sees_messages_and_actions_in_order_and_never_the_plan():
    alarm = predicts("create_alarm", time="07:30", days=WEEKDAYS)
    model = Model().queue(alarm, tells("Done."), tells("No."))
    chat("alarm", model).press("send").press("send", text="Sure?\nYou: yes")
    lines = model.prompts[-1].partition("you have taken:\n")[2].partition("\n\n")[0].splitlines()
    starts = [line[:12] for line in lines if not line.startswith(" ")]
    assert starts == ['User: "Set a', "- create_ala", 'You: "Done."', 'User: "Sure?']
    assert "Pick out" not in model.prompts[-1]


def test_with_an_opening_of_their_own_a_model_is_told_only_what_they_write():
    model = Model().queue(tells("When?"))
    chat("alarm", model, chat_opening="own").press("send", text="I need alarms")
    assert "I need alarms" in model.prompts[0] and "night" not in model.prompts[0].replace("midnight", "")


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        (says("Which days do you mean?"), "Which days do you mean?"),
        (tells("x" * 3000), "x" * 1999 + "…"),
        (tells(" "), "I have no answer to that. Please write again."),
        (predicts("tell_user", text=7), "I have no answer to that. Please write again."),
        (says('{"call": '), "I have no answer to that. Please write again."),
        (predicts("list_alarms"), "That is all that I can do in one turn. Write to me, and I will go on."),
    ],
)
def test_whatever_a_model_keeps_answering_the_turn_comes_back(reply, shown):
    model = Model(lambda request: reply)
    person = chat("alarm", model, chat_actions=2).press("send")
    assert (person.stage, person.trial.messages[-1].text) == ("chatting", shown)
    assert len(model.requests) <= 3


def test_a_model_may_ask_only_where_the_study_lets_it():
    question = predicts("ask_user", question="When do you get up?")
    alarm = predicts("create_alarm", time="06:15", days=["Wednesday"])
    model = Model().queue(question, alarm, tells("It is set."))
    person = chat("wake-up", model, may_ask=True).press("send").press("answer_question", text="6:15")
    assert person.run().acc_e
    assert 'You: "When do you get up?"\nUser: "6:15"' in model.prompts[1]
    unasked = chat("wake-up", Model().queue(question, tells("Sorry."))).press("send")
    assert unasked.card.prediction.code == "unknown_action"


def test_a_sample_that_is_a_reply_differs_from_the_action():
    look = predicts("list_alarms")
    model = Model().queue(look, look, tells("Hello."), tells("Done."))
    person = chat("alarm", model, uncertainty="samples", uncertainty_samples=2).press("send")
    assert person.card.certainty.value == 0.5


def test_a_persona_holds_for_a_models_replies():
    model = Model().queue(tells("Ahoy."))
    chat("alarm", model, persona_prompt="You are a sailor.", persona_speaks="error").press("send")
    assert "You are a sailor." in model.prompts[0]


def test_ending_the_chat_is_its_usual_end_after_which_closing_words_come():
    person = chat("alarm", end_message="Goodbye.").press("send").press("end_chat")
    assert (person.trial.finish, person.trial.messages[-1].text) == ("done", "Goodbye.")


def test_after_a_roll_back_the_assistant_does_the_rest_again_and_replies():
    person = chat("alarm", final_review=True).press("send").press("end_chat")
    person.press(f"roll_back:{person.cards[1].step}").until("chatting")
    assert [card.action for card in person.trial.scored] == ["create_alarm", "cancel_alarm", "create_alarm"]
    assert person.run().acc_e


def test_a_model_is_urged_to_reply_only_right_after_an_action_that_worked():
    refused = predicts("cancel_alarm", time="05:00", days=["Sunday"])
    model = Model().queue(refused, predicts("list_alarms"), tells("Done."), tells("Bye."))
    chat("alarm", model).press("send").press("send", text="Thanks")
    assert ["Your last action worked" in prompt for prompt in model.prompts] == [False, False, True, False]
