"""Asks for JSON in the format that a study's settings name, or in the next best that its endpoint takes."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from app.assistant.llm.chat import ChatRequest, Message, Outage, Purpose
from app.assistant.llm.schema import Schema, record, response_format
from app.domain.settings import Settings
from app.domain.trial.features.uncertainty import UncertaintySettings
from app.domain.trial.settings import AnswerFormat

_NEXT_BEST: dict[AnswerFormat, AnswerFormat] = {"json_schema": "json_object", "json_object": "prompt"}


def chat_request(
    settings: Settings, purpose: Purpose, messages: Sequence[Message], fields: Schema | None = None
) -> ChatRequest:
    """The request for these messages. With `fields`, the answer is to be a JSON object that has them."""
    parameters: Schema = dict(settings.model_parameters)
    if fields:
        parameters["response_format"] = response_format(purpose, fields)
    if purpose == "action" and settings.of(UncertaintySettings).uncertainty == "logprobs":
        parameters["logprobs"] = True
    request = ChatRequest(purpose, tuple(messages), parameters)
    if fields and settings.answer_format in ("json_object", "prompt"):
        return _in_format(request, settings.answer_format)
    return request


def with_shape(prompt: str, fields: Schema) -> str:
    """The prompt with a statement of the answer's shape, unless it has that already.

    The shape comes first, since small models attend most to the end, where a prompt has its task.
    """
    statement = (
        "Give your answer as one JSON object, with nothing around it. It has this shape, in which | separates"
        f" alternatives:\n{_shape(record(fields))}\n\n"
    )
    return statement + prompt.removeprefix(statement)


def format_of(request: ChatRequest) -> AnswerFormat:
    answer_format: AnswerFormat = request.parameters.get("response_format", {}).get("type", "prompt")
    return answer_format


def schema_of(request: ChatRequest) -> Schema:
    """The schema in a request whose format is `json_schema`."""
    schema: Schema = request.parameters["response_format"]["json_schema"]["schema"]
    return schema


@dataclass
class EndpointLimits:
    """What endpoints have said that they do not support, so that they are not asked for it again.

    It is kept for each purpose, since an endpoint may refuse one schema and take another.
    """

    _unsupported: set[tuple[object, ...]] = field(default_factory=set)

    def adapt(self, settings: Settings, request: ChatRequest) -> ChatRequest:
        """The request without what its endpoint is known to refuse."""
        if _key(settings, request, "logprobs") in self._unsupported:
            request = request._replace(parameters=_parameters_without(request, "logprobs", "top_logprobs"))
        if settings.answer_format == "auto":
            while _key(settings, request, format_of(request)) in self._unsupported:
                request = _in_format(request, _NEXT_BEST[format_of(request)])
        return request

    def learn(self, settings: Settings, sent: ChatRequest, outage: Outage) -> bool:
        """Notes what an outage blames. Gives True if the request can be sent again without that."""
        blamed = outage.unsupported & sent.parameters.keys()
        if "logprobs" in blamed:
            self._unsupported.add(_key(settings, sent, "logprobs"))
            return True
        if "response_format" in blamed and settings.answer_format == "auto":
            self._unsupported.add(_key(settings, sent, format_of(sent)))
            return True
        return False


def _key(settings: Settings, request: ChatRequest, feature: str) -> tuple[object, ...]:
    """All that an endpoint's support for a feature may depend on."""
    model = (settings.base_url, settings.model, settings.reasoning_effort, settings.extra_body)
    return (*model, request.purpose, feature)


def _in_format(request: ChatRequest, answer_format: AnswerFormat) -> ChatRequest:
    """The request in a format that has no schema. Its last message states the shape instead."""
    *earlier, last = request.messages
    if format_of(request) == "json_schema":
        last = last._replace(content=with_shape(last.content, schema_of(request)["properties"]))
    parameters = _parameters_without(request, "response_format")
    if answer_format == "json_object":
        parameters["response_format"] = {"type": "json_object"}
    return ChatRequest(request.purpose, (*earlier, last), parameters)


def _parameters_without(request: ChatRequest, *names: str) -> Schema:
    return {name: value for name, value in request.parameters.items() if name not in names}


def _shape(schema: Schema) -> str:
    """A schema written like an example. Shown a schema itself, small models answer with a schema."""
    if "anyOf" in schema:
        shape = " | ".join(map(_shape, schema["anyOf"]))
    elif "enum" in schema:
        shape = " | ".join(json.dumps(option, ensure_ascii=False) for option in schema["enum"])
    elif "properties" in schema:
        members = (f'"{name}": {_shape(member)}' for name, member in schema["properties"].items())
        shape = "{" + ", ".join(members) + "}"
    elif "items" in schema:
        limit = f" up to {schema['maxItems']}" if "maxItems" in schema else ""
        shape = f"[{_shape(schema['items'])}, ...{limit}]"
    elif schema.get("type") == "null":
        shape = "null"
    else:
        shape = f"<{schema.get('type', 'any')}>"
    return f"{shape} ({schema['description']})" if "description" in schema else shape
