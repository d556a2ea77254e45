"""Reading a model's answer, and stating its shape."""

import json

import pytest
from pydantic import BaseModel, Field, ValidationError

from app.assistant.llm.chat import Completion, Message
from app.assistant.llm.endpoint.formats import chat_request, with_shape
from app.assistant.llm.reading.answers import answer_in, read
from app.assistant.llm.schema import TEXT, call_schema, list_of, one_of, response_format
from app.domain.base import Refused
from app.domain.settings import Settings
from app.domain.tasks.task import Call
from app.usecases.authoring.documents import read_document
from app.usecases.authoring.yaml_writing import to_yaml
from tests.support.studies import WORLDS, task


class One(BaseModel):
    call: Call


class Several(BaseModel):
    calls: list[Call] = Field(min_length=1)


class Stages(BaseModel):
    stages: list[str]


CALL = Call(action="pay", arguments={"to": "Ann"})
BARE = '{"action": "pay", "arguments": {"to": "Ann"}}'
OTHER = '{"action": "cancel", "arguments": {}}'
STRINGS = json.dumps({"name": "pay", "arguments": '{"to": "Ann"}'})


def reading(kind, text):
    return read(kind, Completion("", text), "it")


@pytest.mark.parametrize(
    "text",
    [
        BARE,
        STRINGS,
        f'{{"call": {BARE}}}',
        f'{{"reason": "It is due.", "call": [{BARE}]}}',
        f'{{"call": {BARE}, "actions": ["pay"]}}',
        f'{{"call": {BARE}, "actions": [{OTHER}]}}',
        f'{{"call": {BARE}, "error": ""}}',
        '{"action": "pay", "arguments": {"to": "Ann"}, "actions": []}',
        f"[{BARE}]",
        f'[{{"call": {BARE}}}]',
        '{"name": "functions.pay", "parameters": {"to": "Ann"}}',
        '{"action": "pay", "to": "Ann"}',
        '{"tool": "pay", "args": {"to": "Ann"}}',
        f'{{"tool_calls": [{{"id": "1", "type": "function", "function": {STRINGS}}}]}}',
        f'[{{"name": "action", "arguments": {{"call": {BARE}}}}}]',
        f"<tool_call>{STRINGS}</tool_call>",
        f"```json\n{BARE}\n```",
        f'With {{to}} as in {{"name": "Ann"}}: {BARE} Done :-}}',
        f"{BARE} Again: {BARE}",
        BARE + " And so on." * 5000,
        f"<think>{OTHER}</think>{BARE}",
        f"<THINKING>\n{OTHER}\n</THINKING>\n{BARE}",
        f"<think><think>{OTHER}</think>{BARE}",
        f"<thinking><reflection>No.</reflection>{OTHER}</thinking>{BARE}",
        f"{OTHER}</thought>{BARE}",
        f"[THINK]{OTHER}[/THINK]{BARE}",
        f"<|channel|>analysis<|message|>{OTHER}<|end|><|channel|>final<|message|>{BARE}",
    ],
    ids=lambda text: text[:60],
)
def test_a_call_is_read_in_each_usual_form(text):
    assert reading(One, text).call == CALL
    assert reading(Several, text).calls == [CALL]


@pytest.mark.parametrize(
    "text",
    [
        f"<think>Perhaps {BARE}",
        f"{BARE}<thought>Or {OTHER}",
        f"<think>{BARE}</think>",
        f"<thought>{BARE}</thought>I would rather not.",
        f"{BARE}</think>",
        f"Either {BARE} or {OTHER}",
        f"[{BARE}, {OTHER}]",
        f'{{"calls": [{BARE}, {{"act',
        '{"name": "Ann"}',
        '{"action": "pay", "arguments": "to Ann"}',
        '{"action": "pay", "arguments": {"to": "\\ud800"}}',
        '{"action": "pay", "arguments": {"to": "' + "n" * 20_000 + '"}}',
        '{"' * 500_000,
    ],
    ids=lambda text: text[:60],
)
def test_what_was_only_considered_or_is_unclear_is_no_call(text):
    with pytest.raises(Refused):
        reading(One, text)


def test_a_tag_inside_an_answer_is_no_thought():
    assert reading(One, BARE.replace("Ann", "a </think> b")).call.arguments == {"to": "a </think> b"}


def test_candidates_may_come_as_a_bare_list():
    assert [call.action for call in reading(Several, f"Try: [{BARE}, {OTHER}]").calls] == ["pay", "cancel"]


def test_a_bare_list_is_the_answer_only_where_it_stands_alone():
    assert reading(Stages, '```\n["Look", "Book"]\n```').stages == ["Look", "Book"]
    assert reading(Stages, '[{"stages": ["Look"]}]').stages == ["Look"]
    with pytest.raises(Refused):
        reading(Stages, '1. Set it for ["monday"]')


def test_thoughts_are_no_plan():
    assert answer_in(Completion("", "<thought>1. Ponder</thought>1. Pay")) == "1. Pay"
    with pytest.raises(Refused):
        answer_in(Completion("", "<think>\n1. Ponder\n2. Wonder"))


FIELDS = {"steps": list_of(TEXT, 3), "mode": one_of("ab")}
GO = (Message("user", "Go"),)
SHAPE = '{"steps": [<string>, ... up to 3], "mode": "a" | "b"}'


@pytest.mark.parametrize("answer_format", ["auto", "json_schema"])
def test_with_a_schema_the_prompt_goes_as_it_is(answer_format):
    request = chat_request(Settings(answer_format=answer_format, seed=1), "steps", GO, FIELDS)
    assert request == ("steps", GO, {"seed": 1, "response_format": response_format("steps", FIELDS)})


@pytest.mark.parametrize(
    ("answer_format", "parameters"),
    [("json_object", {"response_format": {"type": "json_object"}}), ("prompt", {})],
)
def test_without_a_schema_the_prompt_states_the_shape_once(answer_format, parameters):
    settings = Settings(answer_format=answer_format)
    request = chat_request(settings, "steps", GO, FIELDS)
    assert request.parameters == parameters and request.prompt.endswith(f"{SHAPE}\n\nGo")
    assert chat_request(settings, "steps", [Message("user", with_shape("Go", FIELDS))], FIELDS) == request
    assert chat_request(settings, "plan", GO, {}) == ("plan", GO, {})


def test_in_a_conversation_the_last_message_states_the_shape():
    earlier = (Message("user", "Plan"), Message("assistant", "For what?"))
    request = chat_request(Settings(answer_format="prompt"), "steps", earlier + GO, FIELDS)
    assert request.messages == (*earlier, Message("user", with_shape("Go", FIELDS)))


def test_the_log_of_a_conversation_names_who_wrote_what():
    request = chat_request(Settings(), "plan", [Message("user", "Plan"), Message("assistant", "For what?")])
    assert request.prompt == "user: Plan\n\nassistant: For what?"


def test_the_shape_of_a_call_has_each_action_with_its_parameters():
    stated = with_shape("", {"call": call_schema(WORLDS.actions(task("balance")), "finished")})
    assert '{"call": {"action": "log_in", "arguments": {"account": <string>' in stated
    assert '| {"action": "finished", "arguments": {}}}' in stated


@pytest.mark.parametrize(
    "written",
    [
        'extra_body: \'{"top_k": 20, "options": {"think": false, "order": ["Lab"]}}\'',
        'extra_body: {"top_k": 20, "options": {"think": false, "order": ["Lab"]}}',
        "extra_body:\n  top_k: 20\n  options:\n    think: False\n    order: [Lab]",
    ],
)
def test_extra_fields_keep_their_types_through_a_file(written):
    settings = read_document("a", written).validate(Settings)
    assert (
        json.dumps(settings.model_parameters)
        == '{"top_k": 20, "options": {"think": false, "order": ["Lab"]}}'
    )
    assert read_document("b", to_yaml(settings)).validate(Settings) == settings


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"extra_body": {"model": "other"}}, "Planlab sets model"),
        ({"extra_body": '{"messages": []}'}, "Planlab sets messages"),
        ({"extra_body": '{"stream": true}'}, "Planlab sets stream"),
        ({"extra_body": {"seed": "1"}}, "a setting of its own"),
        ({"extra_body": "{“top_k”: 20}"}, "straight double quotes"),
        ({"extra_body": "[1]"}, "a JSON object"),
        ({"extra_body": {"a": "b" * 4000}}, "more than 4,000"),
        ({"base_url": "https://lab.example/openai/deployments/m?api-version=2024-10-21"}, "/openai/v1"),
    ],
)
def test_a_faulty_setting_names_its_cause(given, cause):
    with pytest.raises(ValidationError, match=cause):
        Settings(**given)
