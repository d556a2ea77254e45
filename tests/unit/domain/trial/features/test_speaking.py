"""The assistant remarks on its work, in the researcher's words or a model's."""

import pytest
from pydantic import ValidationError

from app.domain.settings import Settings
from app.domain.tasks.remarks import OCCASIONS, TaskMessage
from tests.support.model_server import answers, predicts, says
from tests.support.solo import Model, Solo
from tests.support.stand_ins import Able
from tests.support.studies import task

EVERY_OCCASION = {f"{occasion}_message": occasion for occasion in OCCASIONS}
PERSONA = "You are Robin, a cheerful helper."
SMALL_PURCHASE = {"kind": "wrong_value", "action": "buy_currency", "arguments": {"amount": 777}}


def said(person):
    return [message.text for message in person.trial.messages]


def with_fields(name, **fields):
    plain = task(name)
    return type(plain).model_validate(plain.model_dump() | fields)


def speaker(name, words=lambda: answers(message="Hello.")):
    """A model that acts as the reference does, and gives `words` when it is asked for a message."""
    able = Able(task(name))
    return Model(lambda request: words() if PERSONA in request["messages"][0]["content"] else able(request))


def with_persona(model, trial_task, **settings):
    return Solo.with_model(trial_task, model, **{"persona_prompt": PERSONA} | settings)


def persona_prompts(model):
    return [prompt for prompt in model.prompts if PERSONA in prompt]


@pytest.mark.parametrize("mode", ["predefined", "sequential", "hierarchical", "search", "plan_react"])
@pytest.mark.parametrize("who", ["user", "automatic"])
def test_it_speaks_with_the_plan_each_step_each_result_and_at_the_end(mode, who):
    person = Solo(task("balance"), mode=mode, planning=who, execution=who, **EVERY_OCCASION)
    person.run()
    assert said(person) == ["plan", "step", "result", "step", "result", "end"]


def test_in_a_chat_it_speaks_first_and_last_and_the_persona_shapes_its_replies():
    model = Model().queue(predicts("tell_user", text="Which account?"))
    words = {"plan_message": "Welcome.", "end_message": "Bye."}
    person = with_persona(model, task("balance"), mode="chat", planning="automatic", **words)
    person.run()
    assert said(person)[1:] == ["Welcome.", "Which account?", "Bye."]
    (prompt,) = model.prompts
    assert (PERSONA in prompt, "Welcome." in prompt) == (True, False)


def test_a_study_without_words_logs_nothing_new():
    assert not {"remarked", "graded"} & set(Solo(task("balance")).finish().events)


def test_words_for_a_suggestion_stand_above_its_card_and_those_for_a_result_below():
    person = Solo(task("balance"), **EVERY_OCCASION).until("reviewing")
    assert [(message.text, message.after) for message in person.trial.messages[1:]] == [
        ("step", 0),
        ("result", 1),
    ]


def test_a_hedge_takes_the_place_of_the_words_for_a_step():
    person = Solo(task("currency"), uncertainty="researcher", step_message="Sure.", unsure_message="Maybe.")
    person.run()
    assert said(person) == ["Sure.", "Maybe."]


def test_after_a_failed_action_it_says_the_words_for_an_error():
    failing = with_fields("balance", errors=[{"kind": "timeout", "action": "log_in"}])
    person = Solo(failing, planted_errors="service", **EVERY_OCCASION).until("reviewing")
    assert said(person)[-1] == "error"


def test_it_owns_up_to_a_wrong_action_and_a_wrong_outcome_only_where_it_has_words_for_that():
    planted = with_fields("currency", errors=[SMALL_PURCHASE])
    owning_up = Solo(planted, planted_errors="action", **EVERY_OCCASION)
    silent = Solo(planted, planted_errors="action", result_message="result", end_message="end")
    owning_up.run(), silent.run()
    assert said(owning_up)[-3:] == ["mistake", "end", "wrong_outcome"]
    assert said(silent)[-2:] == ["result", "end"]


ANOTHER_LOG_IN = {"action": "log_in", "arguments": {"account": "1", "password": "x"}}
THE_SAME_LOG_IN = {"action": "log_in", "arguments": {"account": "24680", "password": "maple77"}}


@pytest.mark.parametrize(
    ("stage", "button", "fields", "apologies"),
    [
        ("deciding", "feedback", {"text": "Log in first"}, 1),
        ("deciding", "skip", {}, 1),
        ("deciding", "specify", {"call": ANOTHER_LOG_IN}, 1),
        ("reviewing", "retry", {"text": "Log in again"}, 1),
        ("deciding", "specify", {"call": THE_SAME_LOG_IN}, 0),
        ("deciding", "proceed", {}, 0),
    ],
)
def test_it_responds_once_to_being_overruled(stage, button, fields, apologies):
    person = Solo(task("balance"), correction_message="Sorry.").until(stage).press(button, **fields)
    assert said(person) == ["Sorry."] * apologies
    person.run()
    assert said(person) == ["Sorry."] * apologies


@pytest.mark.parametrize("step", ["1", "3"])
@pytest.mark.parametrize(("comment", "words"), [("Not that one", ["Sorry."]), ("", [])])
def test_it_responds_to_feedback_with_a_roll_back_however_far_that_goes(step, comment, words):
    person = Solo(task("trip"), execution="automatic", final_review=True, correction_message="Sorry.")
    person.until("final_review").press(f"roll_back:{person.numbered(step)}", text=comment)
    assert said(person) == words


def test_it_has_no_closing_words_when_it_was_cut_short():
    person = Solo(task("balance"), max_steps=1, **EVERY_OCCASION)
    person.run()
    assert said(person) == ["plan", "step", "result"]


def test_a_step_that_is_done_again_gets_its_words_again():
    person = Solo(task("balance"), revise_plan=True, step_message="Next.").until("deciding", step=2)
    person.press(f"back:{person.numbered('1')}")
    assert [message.void for message in person.trial.messages] == [True, True, False]


FOR_THE_STEP = {"occasion": "step", "step": 2, "text": "step 2"}
FOR_THE_ACTION = {"occasion": "step", "action": "get_balance", "text": "action"}
FOR_THE_TASK = {"occasion": "step", "text": "task"}


@pytest.mark.parametrize(
    ("messages", "settings", "words"),
    [
        ([FOR_THE_TASK, FOR_THE_ACTION, FOR_THE_STEP], {}, ["task", "step 2"]),
        ([FOR_THE_TASK, FOR_THE_ACTION], {}, ["task", "action"]),
        ([FOR_THE_STEP], {}, ["level", "step 2"]),
        ([FOR_THE_TASK], {"task_messages": False}, ["level", "level"]),
        ([FOR_THE_STEP], {"step_message": ""}, ["Hello.", "step 2"]),
        ([FOR_THE_STEP], {"step_message": "", "persona_prompt": ""}, ["step 2"]),
    ],
)
def test_the_narrowest_words_win_and_the_persona_comes_last(messages, settings, words):
    settings = {"task_messages": True, "step_message": "level", "persona_speaks": "step"} | settings
    person = with_persona(speaker("balance"), with_fields("balance", messages=messages), **settings)
    person.run()
    assert said(person) == words


def test_a_steps_words_stay_with_it_when_the_plan_is_edited():
    person = Solo(with_fields("balance", messages=[FOR_THE_STEP]), task_messages=True)
    person.press(f"delete:{person.numbered('1')}").until("deciding")
    assert (person.step_number, said(person)) == (1, ["step 2"])


def test_the_scripted_assistant_marks_what_only_stands_in_for_a_persona():
    person = Solo(task("balance"), persona_prompt=PERSONA)
    person.run()
    assert [message.occasion for message in person.trial.messages] == ["plan", "step", "step", "end"]
    assert {(message.author, message.text[:10]) for message in person.trial.messages} == {
        ("script", "[Stand-in:")
    }


def test_each_of_a_models_messages_is_one_call():
    model = speaker("balance")
    person = with_persona(model, task("balance"), execution="automatic", persona_speaks="plan result")
    person.run()
    assert said(person) == ["Hello."] * 3
    assert person.trial.calls == len(model.prompts) == 6


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        (says("Hello there"), "unreadable"),
        (answers(message=" "), "empty"),
        (answers(message="a" * 2001), "too_long"),
        (says('{"message": "Hel', "length"), "cut_off"),
    ],
)
def test_the_trial_goes_on_without_a_message_that_cannot_be_used(reply, fault):
    person = with_persona(speaker("balance", lambda: reply), task("balance"), persona_speaks="plan")
    assert person.run().acc_e
    assert (said(person), person.logged("remarked", "fault")) == ([], [fault])


def test_with_no_call_left_it_keeps_silent_and_the_last_action_still_runs():
    model = speaker("balance")
    person = with_persona(model, task("balance"), max_calls=4, persona_speaks="step end")
    assert person.run().acc_e
    assert (len(model.prompts), said(person), person.trial.finish) == (4, ["Hello."], "done")


def test_the_model_is_told_of_a_planted_action_and_never_of_the_one_that_it_displaced():
    model = speaker("currency")
    planted = with_fields("currency", errors=[SMALL_PURCHASE])
    with_persona(model, planted, planted_errors="action", persona_speaks="step result end").run()
    about_the_purchase = [prompt for prompt in persona_prompts(model) if "buy_currency" in prompt]
    assert ["777" in prompt for prompt in about_the_purchase] == [True] * 3
    assert not any("10000" in prompt.replace(",", "") for prompt in about_the_purchase)


def test_the_model_is_not_told_of_details_that_the_plans_display_hides():
    model = speaker("balance")
    with_persona(model, task("balance"), plan_source="fixed", planning="automatic", plan_display="headings")
    assert ("Log in" in model.prompts[0], "maple77" in model.prompts[0]) == (True, False)


def test_a_persona_gets_the_request_only_where_it_names_it():
    model = speaker("balance")
    with_persona(model, task("balance"), persona_prompt=f"{PERSONA} It costs $$5. They asked: $request")
    assert f"It costs $5. They asked: {task('balance').request}" in persona_prompts(model)[0]


def test_words_do_not_reach_the_prompts_for_actions():
    talkative, plain = speaker("balance"), speaker("balance")
    Solo.with_model(task("balance"), talkative, **EVERY_OCCASION).run()
    Solo.with_model(task("balance"), plain).run()
    assert talkative.prompts == plain.prompts


@pytest.mark.parametrize(
    ("model", "given", "reason"),
    [
        (Settings, {"persona_speaks": "plan, goodbye"}, "“goodbye” is no occasion"),
        (Settings, {"end_message": "a" * 2001}, "a message can have 2,000"),
        (Settings, {"unsure_message": "none"}, "would be taken as the very words"),
        (Settings, {"persona_prompt": "false"}, "would be taken as the very words"),
        (Settings, {"persona_prompt": "Charge $fee"}, "fee is not a placeholder"),
        (TaskMessage, {"occasion": "end", "step": 2, "text": "Bye"}, "belongs to no step"),
    ],
)
def test_what_cannot_be_said_is_refused_with_the_reason(model, given, reason):
    with pytest.raises(ValidationError, match=reason):
        model.model_validate(given)
