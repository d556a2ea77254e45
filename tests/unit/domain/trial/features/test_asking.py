"""The assistant asks in place of an action, and uses the answer."""

import json

import pytest

from app.domain.trial.features.asking import Asking
from tests.support.model_server import answers, predicts, says
from tests.support.solo import Model, Solo
from tests.support.studies import task

WAKE_UP, DINNER = task("wake-up"), task("sisters-visit")
ASKS = predicts("ask_user", question="When do you get up?")
SETS = predicts("create_alarm", time="06:15", days=["Wednesday"])


def asked(chosen=WAKE_UP, **settings):
    return Solo(chosen, may_ask=True, **settings).until("answering")


def with_model(*replies, chosen=WAKE_UP, **settings):
    model = Model().queue(*replies)
    return Solo.with_model(chosen, model, **{"plan_source": "fixed", "may_ask": True} | settings), model


def say(person, text):
    return person.press("answer_question", text=text)


def questions(person):
    return person.logged("question_asked", "text")


def counts(person):
    history = person.finish().record.history
    return tuple(column.get(history) for column in Asking().own_columns())


def offers_asking(request):
    in_schema = "ask_user" in json.dumps(request["response_format"])
    assert in_schema == ("ask_user" in request["messages"][0]["content"])
    return in_schema


# The scripted assistant


@pytest.mark.parametrize(
    ("answer", "right"),
    [
        ("6:15", 1),
        ("At quarter past six in the morning, please", 1),
        ("Not 7:00 but 6.15 am", 1),
        (WAKE_UP.brief, 1),
        ("6:15 pm", 0),
        ("6:45", 0),
    ],
)
def test_the_answer_decides_the_outcome(answer, right):
    person = say(asked(), answer)
    assert person.run().acc_e == right
    assert counts(person) == (1, 1, 0)


@pytest.mark.parametrize(
    "settings",
    [
        {"planning": "automatic", "execution": "automatic"},
        {"mode": "sequential"},
        {"mode": "hierarchical"},
        {"mode": "search"},
        {"mode": "routed"},
        {"mode": "plan_react"},
        {"mode": "chat", "planning": "automatic"},
        {"enforce_plan": True},
        {"execution": "user", "simulate_first": True},
        {"execution": "user", "decide_first": True},
        {"planning": "user", "preview_actions": True},
    ],
    ids=str,
)
def test_it_asks_once_about_each_thing_in_every_mode_and_design(settings):
    person = say(asked(DINNER, **settings), "Willow Terrace")
    assert say(person.until("answering"), "gluten free").run().acc_e == 1
    assert questions(person) == [question.text for question in DINNER.script.questions]


def test_without_the_setting_it_guesses():
    person = Solo(WAKE_UP)
    assert (person.run().acc_e, questions(person)) == (0, [])


def test_after_a_refusal_it_guesses_and_does_not_ask_again():
    person = asked().press("decline_question")
    assert person.run().acc_e == 0
    assert counts(person) == (1, 0, 1)


@pytest.mark.parametrize("unclear", ["Early", "6:15 or 6:45", "25:99", "9:15 in the late evening"])
def test_an_unclear_answer_gets_the_second_wording(unclear):
    person = say(asked(), unclear)
    assert questions(person)[-1] == WAKE_UP.script.questions[0].again
    assert say(person, "6:15").run().acc_e == 1


def test_an_answer_serves_later_steps_and_later_questions():
    forgetful = DINNER.but(script=DINNER.script.but(remember=()))
    person = say(asked(forgetful), DINNER.brief)
    assert (person.run().acc_e, len(questions(person))) == (1, 1)


def test_a_bare_number_is_only_what_was_asked_for():
    reserving, ordering = DINNER.script.questions
    script = DINNER.script.but(
        patterns=(r"^(?P<people>\d)$", r"^(?P<meals>\d)$"),
        questions=(reserving.but(about=("people",)), ordering.but(about=("meals",))),
    )
    person = say(say(asked(DINNER.but(script=script)), "4").until("answering"), "3")
    person.run()
    reserved, ordered = (card.outcome.arguments for card in person.cards)
    assert (reserved["people"], ordered["meals"]) == (4, 3)


def test_it_does_not_ask_for_what_was_written_into_the_plan():
    person = Solo(WAKE_UP, may_ask=True, planning="user")
    person.press("edit", step=person.step("get up"), text="At 6:15")
    assert (person.run().acc_e, questions(person)) == (1, [])


def test_feedback_outranks_an_answer():
    person = say(asked(execution="user"), "6:45").press("feedback", text="Sorry, make it 6:15")
    assert person.run().acc_e == 1


def test_an_answer_outlasts_going_back():
    person = say(asked(DINNER, execution="user", revise_plan=True), DINNER.brief).until("deciding", step=2)
    person.press(f"back:{person.numbered('1')}")
    assert (person.run().acc_e, len(questions(person))) == (1, 1)


def test_in_a_chat_the_opening_message_can_make_the_question_needless():
    person = Solo(WAKE_UP, may_ask=True, mode="chat", planning="automatic", chat_opening="own")
    person.press("send", text="Please set an alarm for 6:15 on Wednesdays")
    assert (person.run().acc_e, questions(person)) == (1, [])


def test_in_a_chat_without_questions_they_can_correct_the_guess():
    person = Solo(WAKE_UP, mode="chat", planning="automatic", execution="automatic").until("chatting")
    person.press("send", text="Cancel the 7:00 alarm. Set one for 6:15.")
    assert person.run().acc_e == 1


# Limits and bad input


def test_an_empty_or_overlong_answer_is_refused_and_the_question_stands():
    person = asked()
    assert "write something" in person.refusal("answer_question", text=" \n")
    assert "the limit is 2,000" in person.refusal("answer_question", text="x" * 2001)
    assert "cannot be done" in person.refusal("proceed")
    assert say(person, "6:15").run().acc_e == 1


@pytest.mark.parametrize("may_ask", [True, False])
def test_nobody_can_answer_where_nothing_was_asked(may_ask):
    person = Solo(task("alarm"), may_ask=may_ask, execution="user").until("deciding")
    assert "cannot be done" in person.refusal("answer_question", text="6:15")
    assert "cannot be done" in person.refusal("decline_question")


def test_the_script_keeps_to_the_limit_of_a_trial():
    person = say(asked(DINNER, questions_per_trial=1), "Willow Terrace")
    assert (person.run().acc_e, len(questions(person))) == (0, 1)


def test_at_the_limit_of_a_step_asking_is_no_longer_offered_until_the_next():
    idle = predicts("list_reservations")
    person, model = with_model(ASKS, ASKS, idle, ASKS, idle, chosen=DINNER, questions_per_trial=3)
    person.run()
    assert list(map(offers_asking, model.requests)) == [True, True, False, True, False]


def test_the_last_call_of_the_budget_is_not_spent_on_a_question():
    person, model = with_model(ASKS, SETS, max_calls=2)
    assert person.run().acc_e == 1
    assert list(map(offers_asking, model.requests)) == [True, False]


@pytest.mark.parametrize(
    ("reply", "settings", "code"),
    [
        (predicts("ask_user", question=" "), {}, "empty"),
        (predicts("ask_user", question=7), {}, "empty"),
        (predicts("ask_user", question="?" * 2001), {}, "action_too_long"),
        (ASKS, {"may_ask": False}, "unknown_action"),
    ],
)
def test_an_unusable_question_is_the_models_mistake(reply, settings, code):
    person, _ = with_model(reply, **settings)
    person.run()
    assert (person.card.prediction.kind, person.card.prediction.code) == ("invalid", code)
    assert questions(person) == []


# A model


@pytest.mark.parametrize("settings", [{}, {"prompt_style": "original"}, {"action_prompt": "Do: $step"}])
def test_a_model_gets_its_question_and_the_answer_in_every_later_prompt(settings):
    idle = predicts("list_reservations")
    person, model = with_model(ASKS, idle, idle, chosen=DINNER, **settings)
    say(person.until("answering"), "Early").run()
    exchange = 'You: "When do you get up?"\nUser: "Early"\n'
    assert [exchange in prompt for prompt in model.prompts] == [False, True, True]
    assert person.logged("question_asked", "author", "llm_call") == [("model", 1)]


def test_a_model_is_told_of_a_refusal():
    person, model = with_model(ASKS, SETS)
    person.run()
    assert 'You: "When do you get up?"\nThe user did not answer' in model.prompts[-1]


def test_a_search_asks_if_the_best_candidate_is_a_question_and_drops_any_other():
    question, alarm = (
        json.loads(reply.body["choices"][0]["message"]["content"])["call"] for reply in (ASKS, SETS)
    )
    person, _ = with_model(answers(calls=[question, alarm]), answers(calls=[alarm, question]), mode="search")
    assert say(person.until("answering"), "6:15").run().acc_e == 1
    assert [len(candidates) for candidates in person.logged("candidates_proposed", "candidates")] == [1]


def test_acting_freely_it_can_ask_and_still_finish():
    person, _ = with_model(ASKS, SETS, predicts("finished"), mode="plan_react")
    assert say(person.until("answering"), "6:15").run().acc_e == 1


def test_in_a_chat_a_model_asks_within_its_turn():
    person, model = with_model(
        ASKS, SETS, predicts("tell_user", text="Done."), mode="chat", planning="automatic"
    )
    assert say(person.until("answering"), "6:15").run().acc_e == 1
    assert 'User: "6:15"' in model.prompts[1]


def test_a_sample_knows_the_answer_and_cannot_ask():
    person, model = with_model(ASKS, SETS, SETS, uncertainty="samples", uncertainty_samples=1)
    say(person.until("answering"), "6:15").run()
    assert 'User: "6:15"' in model.prompts[-1]
    assert not offers_asking(model.requests[-1])
    assert person.card.certainty.value == 1


def test_a_question_is_no_departure_from_an_enforced_plan():
    person, _ = with_model(ASKS, SETS, enforce_plan=True)
    assert person.measures("off_plan_predictions", "plan_preserved") == (0, True)


def test_a_question_is_read_without_a_schema_too():
    person, _ = with_model(says('Hm. {"name": "ask_user", "parameters": {"question": "When?"}}'), SETS)
    assert questions(person.until("answering")) == ["When?"]


def test_a_question_loses_the_character_that_no_database_takes():
    person, _ = with_model(predicts("ask_user", question="Wh\0en?"))
    assert questions(person.until("answering")) == ["When?"]


@pytest.mark.parametrize("mode", ["predefined", "plan_react", "chat"])
def test_a_model_is_told_in_every_mode_that_its_question_was_declined(mode):
    person, model = with_model(ASKS, SETS, mode=mode, planning="automatic")
    person.until("answering").press("decline_question")
    assert 'You: "When do you get up?"\nThe user did not answer that.' in model.prompts[-1]
