"""Puts a prompt to a model in the way that a study's settings say, or in one that its endpoint takes."""

import json
from dataclasses import dataclass, field

from app.assistant.llm.chat import ChatRequest, Outage, Purpose
from app.assistant.llm.schema import Schema, record, response_format
from app.domain.settings import AnswerFormat, Settings

_NEXT_BEST: dict[AnswerFormat, AnswerFormat] = {"json_schema": "json_object", "json_object": "prompt"}


def question(settings: Settings, purpose: Purpose, prompt: str, fields: Schema) -> ChatRequest:
    """With `fields`, the answer is to be a JSON object that has them."""
    shape: Schema = {"response_format": response_format(purpose, fields)} if fields else {}
    if purpose == "action" and settings.uncertainty == "logprobs":
        shape["logprobs"] = True
    asked = ChatRequest(purpose, prompt, settings.model_parameters | shape)
    if fields and settings.answer_format in ("json_object", "prompt"):
        return _restated(asked, settings.answer_format)
    return asked


def with_shape(prompt: str, fields: Schema) -> str:
    """The shape comes first, since small models attend most to the end, where a prompt has its task."""
    statement = (
        "Give your answer as one JSON object, with nothing around it. It has this shape, in which | separates"
        f" alternatives:\n{_shape(record(fields))}\n\n"
    )
    return statement + prompt.removeprefix(statement)


def format_of(asked: ChatRequest) -> AnswerFormat:
    kind: AnswerFormat = asked.parameters.get("response_format", {}).get("type", "prompt")
    return kind


@dataclass
class EndpointLimits:
    """What endpoints have said that they do not support, so that they are not asked for it again.

    It is kept for each purpose, since an endpoint may refuse one schema and take another.
    """

    _known: set[tuple[object, ...]] = field(default_factory=set)

    def avoided(self, settings: Settings, asked: ChatRequest) -> ChatRequest:
        """The question as it is to be sent."""
        if _key(settings, asked, "logprobs") in self._known:
            asked = asked._replace(parameters=_without(asked, "logprobs", "top_logprobs"))
        while settings.answer_format == "auto" and _key(settings, asked, format_of(asked)) in self._known:
            asked = _restated(asked, _NEXT_BEST[format_of(asked)])
        return asked

    def note(self, settings: Settings, sent: ChatRequest, outage: Outage) -> bool:
        """Gives True if there is another way to ask."""
        blamed = outage.unsupported & sent.parameters.keys()
        if "logprobs" in blamed:
            self._known.add(_key(settings, sent, "logprobs"))
        elif "response_format" in blamed and settings.answer_format == "auto":
            self._known.add(_key(settings, sent, format_of(sent)))
        else:
            return False
        return True


def _key(settings: Settings, asked: ChatRequest, what: str) -> tuple[object, ...]:
    return (
        settings.base_url,
        settings.model,
        settings.reasoning_effort,
        settings.extra_body,
        asked.purpose,
        what,
    )


def _restated(asked: ChatRequest, way: AnswerFormat) -> ChatRequest:
    prompt, parameters = asked.prompt, _without(asked, "response_format")
    if format_of(asked) == "json_schema":
        prompt = with_shape(
            prompt, asked.parameters["response_format"]["json_schema"]["schema"]["properties"]
        )
    if way == "json_object":
        parameters["response_format"] = {"type": "json_object"}
    return ChatRequest(asked.purpose, prompt, parameters)


def _without(asked: ChatRequest, *names: str) -> Schema:
    return {name: value for name, value in asked.parameters.items() if name not in names}


def _shape(schema: Schema) -> str:
    """Like an example. Shown a schema itself, small models answer with a schema."""
    if "anyOf" in schema:
        shape = " | ".join(map(_shape, schema["anyOf"]))
    elif "enum" in schema:
        shape = " | ".join(json.dumps(each, ensure_ascii=False) for each in schema["enum"])
    elif "properties" in schema:
        members = (f'"{name}": {_shape(each)}' for name, each in schema["properties"].items())
        shape = "{" + ", ".join(members) + "}"
    elif "items" in schema:
        most = f" up to {schema['maxItems']}" if "maxItems" in schema else ""
        shape = f"[{_shape(schema['items'])}, ...{most}]"
    else:
        shape = "null" if schema.get("type") == "null" else f"<{schema.get('type', 'any')}>"
    return f"{shape} ({schema['description']})" if "description" in schema else shape
