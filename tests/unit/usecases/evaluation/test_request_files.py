"""Files of requests, under Planlab's names and those of public data sets."""

import json

import pytest

from app.domain.base import Refused
from app.usecases.evaluation.request_files import read_requests

TOOL = {"name": "book", "description": "Books"}


def read(text):
    warnings = []
    return list(read_requests("requests", text, warnings.append).values()), warnings


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"user_request": "Book it", "tools": [TOOL]}),
        json.dumps([{"Instruction": "Book it", "functions": [TOOL]}], indent=2),
        json.dumps({"query": "Book it", "api_list": [{"api_name": "book", "api_description": "Books"}]}),
        json.dumps({"question": [[{"role": "user", "content": "Book it"}]], "function": TOOL}),
        json.dumps({"messages": [{"role": "user", "content": "Book it"}], "tools": [{"function": TOOL}]}),
        f"request\ttools\nBook it\t{json.dumps([TOOL])}",
    ],
)
def test_a_request_reads_the_same_under_other_names(text):
    (request,), warnings = read(text)
    assert (request.request, [tool.model_dump() for tool in request.tools]) == ("Book it", [TOOL])
    assert not warnings


def test_what_is_left_unread_is_named():
    messages = [{"role": "system", "content": "Be brief"}, {"role": "user", "content": "Book it"}]
    _, warnings = read(
        json.dumps({"id": 1, "messages": messages, "tools": [TOOL | {"parameters": {"a": 1}}]})
    )
    assert warnings == ["requests: Left unread: id, messages of the system, tools.parameters."]


def test_a_record_with_no_request_is_refused_with_the_fields_that_it_has():
    with pytest.raises(Refused, match=r"Line 2: request: this is needed\. Left unread: wish"):
        read('{"request": "Book it"}\n{"wish": "Book it"}')


def test_two_columns_are_not_taken_for_one_that_has_both_names():
    (request,), warnings = read("user,request\nAnn,Book it")
    assert (request.request, warnings) == ("Book it", ["requests: Left unread: user."])


@pytest.mark.parametrize("today", ["2025-03-14", "14/03/2025", "3/14/2025", "14.03.2025", "14 Mar 2025"])
def test_a_date_is_read_as_a_spreadsheet_saves_it(today):
    (request,), _ = read(f"request,today\nBook it,{today}")
    assert str(request.today) == "2025-03-14"


def test_a_date_that_could_be_two_is_refused():
    with pytest.raises(Refused, match=r"Line 2: today: “02/03/2025” .* like 2025-03-14"):
        read("request,today\nBook it,02/03/2025")
