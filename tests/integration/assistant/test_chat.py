"""What one call makes of an endpoint's reply, through the real client."""

import gzip
import json
import math

import pytest

from app.assistant.llm import chat
from app.assistant.llm.endpoint import client
from app.assistant.llm.reading.answers import answer_in
from app.domain.base import Refused
from tests.support.model_server import ModelServer, Reply, says
from tests.support.providers import PROVIDERS, costing, error, finished

KEY = "sk-secret/0123456789"
CALL = '{"action": "pay"}'


@pytest.fixture(scope="module")
def server():
    server = ModelServer()
    yield server
    server.stop()


@pytest.fixture
def ask(server):
    def ask(reply, path=""):
        server.queue(reply)
        request = chat.ChatRequest("action", (chat.Message("user", "Go"),), {})
        return client.send(chat.Endpoint(server.url + path, KEY, "m", 30), request)

    return ask


@pytest.fixture
def outage(ask):
    def outage(reply, path=""):
        with pytest.raises(chat.Outage) as raised:
            ask(reply, path)
        return raised.value

    return outage


@pytest.mark.parametrize(
    "reply",
    [
        *(reply for provider in PROVIDERS.values() for reply in provider.failures),
        finished("error", "1. Log in\n2. Pay"),
        finished("stop", "1. Log in", native_finish_reason="error"),
        costing(finished(None, "1. Log in"), prompt_tokens=0, completion_tokens=0, total_tokens=0),
        Reply({"error": {"message": "Slow down."}}, 429, {"Retry-After": "Mon, 1 Jan 99999 00:00:00 GMT"}),
        finished("stop", CALL, error={"message": "The upstream went away"}),
        Reply(says(CALL).body | {"error": {"message": "The upstream went away"}}),
        Reply({"choices": [{"message": {"content": None}}]}),
        Reply({"choices": [{"finish_reason": "stop"}]}),
        says(None, reasoning_content=f"I might answer {CALL}"),
        says("", reasoning="1. They want an alarm\n2. Keep it brief"),
        Reply({"error": {"message": "Credit is held by other calls."}}, 402, {"Retry-After": "1"}),
    ],
)
def test_a_passing_failure_is_an_outage_that_is_worth_a_retry(outage, reply):
    found = outage(reply)
    assert not (found.lasting or found.denies_access or found.unsupported)


@pytest.mark.parametrize(
    ("words", "reply"),
    [denial for provider in PROVIDERS.values() for denial in provider.denies_access.items()],
)
def test_a_wrong_key_or_model_or_spent_credit_denies_access_and_says_why(outage, words, reply):
    found = outage(reply)
    assert found.lasting and found.denies_access and words in str(found)


MODERATED = error(403, "Not allowed", 403, metadata={"reasons": ["violence"], "flagged_input": "Go"})


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (MODERATED, "declined"),
        (Reply(MODERATED.body), "declined"),
        (error(400, "The response was filtered.", "content_filter"), "declined"),
        (error(400, "Content Exists Risk"), "declined"),
        (Reply({"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]}), "declined"),
        (says([{"type": "refusal", "refusal": "No."}]), "declined"),
        (error(400, "It does not match the schema.", "json_validate_failed"), "no usable answer"),
        (says(CALL, "model_length"), "broke off"),
        (says(None, "length", reasoning_content=CALL), "broke off"),
        (costing(says(None, "length"), prompt_tokens=5, completion_tokens=0, total_tokens=99), "broke off"),
    ],
)
def test_a_refusal_or_a_garbled_answer_is_the_models_doing(ask, reply, reason):
    with pytest.raises(Refused, match=reason):
        answer_in(ask(reply))


def test_a_403_for_another_reason_is_no_refusal(outage):
    found = outage(error(403, "Country not supported"))
    assert found.lasting and not found.denies_access


@pytest.mark.parametrize(
    "reply",
    [
        says(CALL, None),
        costing(says(CALL, None), prompt_tokens=0, completion_tokens=0),
        finished("stop", CALL, native_finish_reason="end_turn"),
        finished("stop", CALL, error={}),
        Reply(says(CALL).body | {"error": {"message": "", "code": 0}}),
    ],
)
def test_a_whole_answer_is_read_beside_an_empty_error_or_no_reason_for_ending(ask, reply):
    assert answer_in(ask(reply)) == CALL


@pytest.mark.parametrize(
    "written", ['<function=pay>{"to": "Ann"}</function>', '{"name": "pay", "arguments": {"to": "Ann"}}']
)
def test_a_call_that_groq_would_not_pass_on_is_read(ask, written):
    reply = error(400, "Failed to call a function.", "tool_use_failed", failed_generation=written)
    assert json.loads(answer_in(ask(reply))) == {"name": "pay", "arguments": {"to": "Ann"}}


BLOCKED = '<html><script>{"@context": "https://schema.org"}</script>Blocked. See our schema.</html>'


@pytest.mark.parametrize(
    "reply", [Reply(BLOCKED, 403), error(403, BLOCKED), error(403, "Blocked. See https://schema.org/Thing")]
)
def test_a_firewalls_page_blames_no_parameter(outage, reply):
    assert outage(reply).unsupported == frozenset()


def test_an_answer_is_found_in_a_tool_call_or_after_misfiled_thoughts(ask):
    function = {"name": "pay", "arguments": "{}"}
    assert json.loads(ask(says("I will.", "tool_calls", tool_calls=[{"function": function}])).text) == [
        function
    ]
    assert ask(says(None, reasoning_content="1. Ponder</think>1. Pay")).text == "1. Pay"


def test_the_reason_is_short_and_holds_no_key(outage):
    body = json.dumps({"error": {"message": f"Bad\0\nkey {KEY}" + " and so on" * 9000}})
    found = outage(Reply(body.replace("/", "\\/"), 401))
    assert "HTTP 401. It said: “Bad key [key] and so on" in str(found) and len(str(found)) < 500
    assert "0123456789" not in found.raw and len(found.raw) == 10_000


def test_a_short_key_is_hidden_only_where_it_stands_alone():
    endpoint = chat.Endpoint("http://127.0.0.1/v1", "x", "m", 30)
    assert endpoint.scrub("Key x exceeds max_tokens") == "Key [key] exceeds max_tokens"


def test_a_proxys_page_and_an_upstreams_words_are_quoted(outage):
    assert "“502 Bad Gateway”" in str(outage(Reply("<html><h1>502 Bad Gateway</h1></html>", 502)))
    assert "No top_k" in str(outage(error(400, "Provider returned error", metadata={"raw": "No top_k"})))


def test_an_older_form_of_azures_address_gets_a_hint(outage):
    assert "/openai/v1" in str(outage(error(404, "Resource not found"), "/openai/deployments/m"))


@pytest.mark.parametrize(
    "reply",
    [
        says("a" * client.MAX_REPLY_BYTES),
        Reply(" " * 65_536, endless=True),
        Reply(" " * 65_536, 500, endless=True),
        Reply(gzip.compress(b" " * 5_000_000), headers={"Content-Encoding": "gzip"}),
    ],
)
def test_a_reply_past_the_limit_is_an_outage_and_is_not_kept(outage, reply):
    found = outage(reply)
    assert "limit of 2,000,000 bytes" in str(found) and not found.raw


def test_the_messages_of_a_conversation_are_sent_in_order(server):
    messages = (
        chat.Message("user", "Pay Ann"),
        chat.Message("assistant", "How much?"),
        chat.Message("user", "5"),
    )
    server.queue(says(CALL))
    client.send(chat.Endpoint(server.url, KEY, "m", 30), chat.ChatRequest("action", messages, {}))
    assert server.requests[-1]["messages"] == [
        {"role": "user", "content": "Pay Ann"},
        {"role": "assistant", "content": "How much?"},
        {"role": "user", "content": "5"},
    ]


def test_a_compressed_reply_is_read(ask):
    body = gzip.compress(json.dumps(says("Olé").body).encode())
    assert ask(Reply(body, headers={"Content-Encoding": "gzip"})).text == "Olé"


@pytest.mark.parametrize(
    ("usage", "counts"),
    [
        ({"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 900}, (890, 900)),
        ({"prompt_tokens": 10, "completion_tokens": 5, "total_tokens": 0}, (5, 15)),
        ({"total_tokens": 900}, (None, 900)),
        ({"prompt_tokens": -1, "completion_tokens": 5}, (5, None)),
    ],
)
def test_thinking_counts_wherever_it_is_reported(ask, usage, counts):
    answer = ask(costing(says(CALL), **usage))
    assert (answer.completion_tokens, answer.total_tokens) == counts


SURE = [('{"', 0.2), ("action", 1), ('": "', 0.3), ("pay", 0.9), ('"}', 1)]
THOUGHT = [("Hmm", 0.1), ('{"action": "pay"}', 0.1)]


@pytest.mark.parametrize(
    ("reply", "tokens", "probability"),
    [
        (says(CALL), [*SURE, ("<|im_end|>", 0.1)], 0.9),
        (says(CALL, reasoning_content="Hmm"), [*THOUGHT, *SURE], 0.9),
        (says(CALL, reasoning_content="Hmm"), SURE, 0.9),
        (says(f"<think>Hmm</think>So: {CALL}"), [*THOUGHT, ("</think>", 0.1), ("So", 0.1), *SURE], 0.9),
        (says('{"a": "é"}'), [("Hmm", 0.1), ("</think>", 0.1), ("bytes:\\xc3", 0.9)], 0.9),
        (says(CALL, reasoning_content="Hmm"), [("Hmm", 0.1)], None),
    ],
)
def test_certainty_comes_from_the_answers_tokens_alone(ask, reply, tokens, probability):
    content = [{"token": token, "logprob": math.log(chance)} for token, chance in tokens]
    reply.body["choices"][0]["logprobs"] = {"content": content}
    assert ask(reply).probability == pytest.approx(probability)
