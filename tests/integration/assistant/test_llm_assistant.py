"""The LLM assistant, through the real client, against a loopback server."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from pydantic import SecretStr

from app.domain.base import Refused
from app.storage.tables import llm_calls, now
from tests.support.model_server import Reply, predicts, says
from tests.support.person import Person, hidden
from tests.support.server import free_port
from tests.support.studies import outside_data, task

LOG_IN = predicts("log_in", account="24680", password="maple77")
BALANCE = predicts("get_balance", account="24680")
PLAN = says("Here you go:\n1. Log in\n   - Use 24680\n2. Read the balance")
KEY = "sk-test-0123456789"


@pytest.fixture
def begin(begin, installation, model):
    installation.config.openai_base_url, installation.config.openai_api_key = model.url, SecretStr(KEY)
    return lambda name="balance", **settings: begin(name, assistant="llm", model="tiny", **settings)


def test_the_model_plans_and_acts_and_every_call_is_logged(begin, model, exported):
    model.queue(PLAN, LOG_IN, BALANCE)
    begin(plan_source="live", temperature=0.7).finish()
    (trial,), calls = exported("trials"), exported("llm_calls")
    assert trial["final_plan"] == "1. Log in\n1.1 Use 24680\n2. Read the balance"
    assert [trial[name] for name in ("assistant", "plan_source", "acc_s", "plan_quality")] == [
        "llm",
        "live",
        "1",
        "",
    ]
    assert [call["purpose"] for call in calls] == ["plan", "action", "action"]
    assert [call["prompt"] for call in calls] == model.prompts
    assert json.loads(calls[0]["reply"]) == PLAN.body
    assert (calls[0]["model"], calls[0]["answered_by"], calls[0]["prompt_tokens"]) == (
        "tiny",
        "loopback-1",
        "120",
    )
    assert set(model.requests[0]) == {"model", "messages", "temperature", "response_format"}
    assert model.prompts[2].rstrip().endswith("2. Read the balance") and "Logged in" in model.prompts[2]


def test_the_schema_is_strict_with_a_branch_per_action(begin, model):
    begin("flight").until("predicting").press("continue")
    schema = model.requests[0]["response_format"]["json_schema"]["schema"]
    search, book, none = (branch["properties"] for branch in schema["properties"]["call"]["anyOf"])
    assert search["action"]["enum"] + none["action"]["enum"] == ["search_flights", "no_action_fits"]
    assert book["arguments"]["required"] == ["flight", "cabin"]
    assert {"type": "null"} in book["arguments"]["properties"]["cabin"]["anyOf"]


def test_the_model_hears_feedback_and_never_the_reference(begin, model):
    model.queue(predicts("no_action_fits"), predicts("no_action_fits"))
    person = begin("trip").until("deciding")
    person.press("feedback", text="Spend $request wisely")
    person.until("deciding")
    assert "The user says: Spend $request wisely" in model.prompts[1]
    assert "route-2" not in json.dumps(model.requests)


MISTAKES = {
    "refusal": (says(None, refusal="I can't help with passwords."), "declined"),
    "filtered": (says("", "content_filter"), "declined"),
    "policy": (Reply({"error": {"code": "content_policy_violation", "message": "No"}}, 400), "declined"),
    "cut off": (says('{"call": {"action": "log_in", "arguments":', "length"), "broke off"),
    "empty": (says(""), "no usable answer"),
    "prose": (says("I would log in."), "could not be read"),
    "two calls": (
        says('{"call": {"action": "log_in"}} {"call": {"action": "get_balance"}}'),
        "could not be read",
    ),
    "not a number": (says('{"call": {"action": "log_in", "arguments": {"a": NaN}}}'), "could not be read"),
    "deep": (says('{"call": ' + "[" * 5000 + "]" * 5000 + "}"), "could not be read"),
    "unknown action": (predicts("rob_bank"), "does not exist"),
    "missing argument": (predicts("log_in", account="24680"), "needs a value for: Password"),
    "extra argument": (predicts("get_balance", account="1", pin="2"), "no detail called"),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_models_mistake_is_shown_and_the_participant_can_mend_it(begin, model, exported, mistake):
    reply, explanation = MISTAKES[mistake]
    model.queue(reply, BALANCE)
    person = begin().until("deciding")
    assert explanation in person.reads
    person.press("proceed", 422)
    person.press("specify:log_in", account="24680", password="maple77")
    assert person.run().acc_e == 1
    assert [row["status"] for row in exported("actions")] == ["invalid", "ok", "ok"]


def test_under_automatic_execution_a_mistake_is_scored_and_the_run_goes_on(begin, model, exported):
    model.queue(says("1. Try\n2. Log in\n3. Read"), says("Hmm"), LOG_IN, BALANCE)
    scores = begin(execution="automatic", plan_source="live").run()
    assert (scores.acc_s, scores.acc_e, exported("trials")[0]["invalid_predictions"]) == (0, 1, "1")


def test_json_in_a_fence_is_still_read(begin, model):
    model.queue(says('```json\n{"call": {"action": "get_balance", "arguments": {"account": 1}}}\n```'))
    assert "Read the balance of account 1" in begin().until("deciding").reads


def test_recorded_replies_of_small_models_never_stop_a_trial(begin, model):
    files = sorted(outside_data("model-replies").glob("*.json"))
    model.queue(*(Reply(json.loads(file.read_text(encoding="utf-8"))["response"]) for file in files))
    person = begin()
    for _ in files:
        person.until("deciding").press("feedback", text="Try again")
    assert [attempt.prediction.kind for attempt in person.trial.attempts] == ["invalid"] * len(files)


OUTAGES = {
    "no choices": Reply({"choices": []}),
    "null choices": Reply({"choices": None}),
    "plain text": Reply("OK", headers={"Content-Type": "text/plain"}),
    "broken json": Reply('{"choices": ['),
    "hang up": Reply("", hang_up=True),
    "trickle": Reply(LOG_IN.body, trickle=True),
    **{
        f"HTTP {status}": Reply({"error": {"message": "No"}}, status)
        for status in (400, 404, 408, 409, 429, 503)
    },
}


@pytest.mark.parametrize("outage", OUTAGES)
@pytest.mark.slow
def test_an_outage_offers_retry_and_is_never_scored(begin, model, exported, outage):
    model.queue(OUTAGES[outage], LOG_IN, BALANCE)
    person = begin(execution="automatic", timeout_seconds=2 if outage == "trickle" else 30)
    before = person.until("predicting").here.state
    person.press("continue")
    assert "cannot be reached just now" in person.reads and "Retry" in person.reads
    assert (person.here.state, len(model.requests)) == (before, 1)
    assert person.run().acc_s == 1
    assert [bool(call["error"]) for call in exported("llm_calls")] == [True, False, False]


def test_an_endpoint_that_is_down_is_an_outage(begin, exported):
    person = begin(base_url=f"http://127.0.0.1:{free_port()}/v1").until("predicting")
    person.press("continue")
    assert "Retry" in person.reads and "could not be reached" in exported("llm_calls")[0]["error"]


def test_nothing_is_asked_before_retry_after(begin, model):
    model.queue(Reply({}, 429, {"Retry-After": "100"}))
    person = begin().until("predicting")
    person.press("continue")
    person.press("continue")
    assert len(model.requests) == 1 and 'data-after="9' in person.page


def test_an_unreadable_plan_is_asked_for_three_times_and_then_replaced(begin, model, exported):
    model.queue(says("I cannot."), Reply({}, 500), says("1. Log in\n2. Re", "length"), says(""))
    person = begin(plan_source="live").until("editing")
    assert (person.trial.plan.text, len(model.requests)) == (task("balance").plan, 4)
    assert [exported("trials")[0][name] for name in ("plan_source", "unreadable_plans")] == ["fallback", "3"]


def held_call(person, model, pool):
    """Starts the person's turn, and gives the event that lets the model answer."""
    release = threading.Event()
    model.queue(Reply(LOG_IN.body, hold=release))
    form = {"do": "continue", "revision": hidden(person.until("predicting").page, "revision")}
    pool.submit(person.client.application.test_client().post, person.address, data=form)
    assert model.asked.wait(20)
    return release


def test_a_second_tab_waits_for_the_call_under_way_and_others_go_on(begin, model, installation, client):
    person = begin()
    with ThreadPoolExecutor() as pool:
        release = held_call(person, model, pool)
        person.press("continue")
        assert "working on this step" in person.reads
        Person.consenting(installation, client, "test").until("predicting")
        release.set()
    assert (len(model.requests), person.trial.stage) == (1, "deciding")


@pytest.mark.parametrize("cap", ["installation", "server"])
def test_past_the_cap_on_calls_people_wait(begin, model, installation, client, cap):
    if cap == "server":
        installation.room_to_wait = threading.Semaphore(1)
    else:
        installation.config.planlab_max_model_calls = 1
    with ThreadPoolExecutor() as pool:
        release = held_call(begin(), model, pool)
        other = Person.consenting(installation, client, "test").until("predicting")
        other.press("continue")
        assert len(model.requests) == 1 and "working on this step" in other.reads
        assert 'data-after="2"' in other.page
        release.set()


def test_a_reply_after_its_lease_is_logged_but_not_applied(begin, model, installation, exported):
    person = begin()
    with ThreadPoolExecutor() as pool:
        release = held_call(person, model, pool)
        with installation.db.write() as db:
            db.execute(llm_calls.update().values(deadline=now() - timedelta(seconds=1)))
        model.queue(BALANCE)
        person.press("continue")
        release.set()
    assert [attempt.prediction.call.action for attempt in person.trial.attempts] == ["get_balance"]
    assert [bool(call["reply"]) for call in exported("llm_calls")] == [True, True]


def test_the_key_reaches_its_endpoint_and_nothing_else(begin, model, exported, tmp_path):
    model.queue(Reply({"error": {"message": f"Incorrect API key: {KEY}"}}, 401))
    begin().until("predicting").press("continue")
    assert model.keys == [KEY] and "[key]" in exported("llm_calls")[0]["reply"]
    assert not [file for file in tmp_path.rglob("*") if file.is_file() and KEY.encode() in file.read_bytes()]


@pytest.mark.parametrize(("variable", "sent"), [(None, "none"), ("PLANLAB_KEY_OTHER", "other-key")])
def test_another_endpoint_gets_only_its_own_key(begin, model, monkeypatch, variable, sent):
    monkeypatch.setenv("PLANLAB_KEY_OTHER", "other-key")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    begin(base_url=f"{model.url}/other", key_variable=variable).until("predicting").press("continue")
    assert model.keys == [sent]


def test_a_study_does_not_open_without_its_key(begin):
    with pytest.raises(Refused, match="PLANLAB_KEY_MISSING is not set"):
        begin(key_variable="PLANLAB_KEY_MISSING")
