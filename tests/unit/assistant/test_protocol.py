"""Each assistant takes the requests that its abilities promise, and replies with the declared type."""

from typing import get_args, get_type_hints

import pytest

from app.assistant.factory import assistant_for
from app.assistant.llm.assistant import HANDLERS
from app.assistant.protocol import AskingRequest, AssistantRequest, Brief, PlanRequest
from app.domain.settings import Settings
from tests.support.studies import WORLDS, task

# The reply to an `AskingRequest` depends on the request that it holds.
WITH_OWN_REPLY = [kind for kind in AssistantRequest.__subclasses__() if kind is not AskingRequest]


@pytest.mark.parametrize("kind", WITH_OWN_REPLY)
def test_a_model_has_a_handler_for_each_kind_of_request_with_its_type_of_reply(kind):
    (reply,) = get_args(kind.__orig_bases__[0])
    hints = get_type_hints(HANDLERS[kind])
    assert (hints["request"], hints["return"]) == (kind, reply)


def test_the_scripted_assistant_names_a_request_that_it_does_not_take():
    alarm = task("alarm")
    assistant = assistant_for(Settings(assistant="scripted"), script=alarm.script)
    with pytest.raises(TypeError, match="PlanRequest"):
        assistant.answer(PlanRequest(Brief(alarm.request, alarm.today, WORLDS.actions(alarm))))
