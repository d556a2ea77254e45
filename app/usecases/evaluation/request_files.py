"""Reads a file of requests to plan for, under Planlab's names or those of public data sets."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from itertools import chain
from typing import Any

from pydantic import BaseModel, ValidationError
from pydantic_core import from_json

from app.domain.base import Refused
from app.domain.faults import field_name
from app.domain.question_tasks.answers.dates import read_day
from app.domain.tables.records import Fields, SourceRecord, listing, read_data_set, several
from app.domain.tables.rows import SuppliedTable
from app.domain.tasks.task import Task
from app.domain.values import OneLine, Prose
from app.usecases.authoring.reasons import reason_for

_REQUEST_FIELDS = (
    *("request", "question", "user_request", "query", "user_query", "instruction", "prompt"),
    *("confirmed_task", "intent", "goal", "task", "input", "messages"),
)
_TOOL_FIELDS = ("tools", "actions", "functions", "function", "api_list", "available_tools")


class Tool(BaseModel):
    name: OneLine
    description: str = ""


class SuppliedRequest(BaseModel):
    """Something to plan for, with the tools that the plan may use."""

    request: Prose
    tools: list[Tool] = []
    today: date = Task.model_fields["today"].default


def read_requests(name: str, table: SuppliedTable, warn: Callable[[str], None]) -> dict[int, SuppliedRequest]:
    """The requests, each by the number of its line, or in a JSON document of its entry."""
    requests = {}
    try:
        data = read_data_set(
            table, lambda names: not names.isdisjoint(_REQUEST_FIELDS), "the column “request”"
        )
        unread = dict.fromkeys(data.around.unread)
        for record in data.records:
            requests[record.number] = _request(record)
            unread |= dict.fromkeys(record.fields.unread)
        if not requests:
            raise Refused("the file holds no request")
    except Refused as refusal:
        raise Refused(f"{name}: {refusal}") from None
    if unread:
        warn(f"{name}: Left unread: {listing(unread)}.")
    return requests


def _request(record: SourceRecord) -> SuppliedRequest:
    fields = record.fields
    given = {
        "request": _user_text(fields.take(*_REQUEST_FIELDS), fields),
        "tools": [_tool(tool, fields) for tool in _tools(fields.take(*_TOOL_FIELDS))],
        "today": _today(fields.take("today"), record.place),
    }
    try:
        return SuppliedRequest.model_validate(
            {name: value for name, value in given.items() if value is not None}
        )
    except ValidationError as invalid:
        error = invalid.errors()[0]
        hint = f". Left unread: {listing(fields.names)}" if fields.names else ""
        raise Refused(f"{record.place}: {field_name(error['loc'])}: {reason_for(error)}{hint}") from None


def _today(given: Any, place: str) -> Any:
    """The date in ISO form. A spreadsheet saves one in its user's own form."""
    if not isinstance(given, str) or re.match(r"\d{4}-\d\d-\d\d", given):
        return given
    day = read_day(given.lower())
    if not day or not day.year or not day.day:
        raise Refused(f"{place}: today: “{given}” is no date, or could be two. Write it like 2025-03-14")
    return f"{day.year}-{day.month:02}-{day.day:02}"


def _user_text(request: Any, fields: Fields) -> Any:
    """What the user says, where the request is a conversation or a list of its turns."""
    if not isinstance(request, list):
        return request
    texts = []
    for message in chain.from_iterable(map(several, request)):
        match message:
            case str(text) | {"role": "user", "content": str(text)}:
                texts.append(text)
            case {"role": str(role)} if role != "user":
                fields.pass_over(f"messages of the {role}")
            case _:
                return request
    return "\n".join(texts)


def _tools(tools: Any) -> list[Any]:
    """The tools as a list. A table's cell holds JSON, or only their names."""
    if not isinstance(tools, str):
        return several(tools)
    if tools.lstrip().startswith(("[", "{")):
        with suppress(ValueError):
            return several(from_json(tools))
    names = (name.strip(" '\"") for name in re.split(r"[,;|\n]", tools.strip("[]")))
    return [name for name in names if name]


def _tool(tool: Any, fields: Fields) -> Any:
    match tool:
        case str():
            return {"name": tool}
        case {"function": dict(function)}:
            return _tool(function, fields)
        case dict():
            tool_fields = fields.part("tools", tool)
            return {
                "name": tool_fields.take("name", "api_name", "tool_name", "id"),
                "description": tool_fields.take("description", "api_description", "desc") or "",
            }
    return tool
