"""The people, the model and the clock, both for making a release's data and for going on with it."""

import re
import sys
from datetime import UTC, datetime

from app.storage import tables
from tests.support.model_server import answers
from tests.support.person import Person
from tests.support.stand_ins import Able


class Clock:
    """Planlab's time of day. It runs at the usual speed, from wherever it is set."""

    combine = staticmethod(datetime.combine)
    fromisoformat = staticmethod(datetime.fromisoformat)

    def __init__(self, monkeypatch, moment):
        self.set(moment)
        monkeypatch.setattr(sys.modules[tables.now.__module__], "datetime", self)

    def set(self, moment):
        self.ahead = moment - datetime.now(UTC)

    def now(self, zone=UTC):
        return datetime.now(zone) + self.ahead


class Taker(Person):
    """Someone who can get through every kind of page, and who comes back when their next sitting opens."""

    clock = None

    def go_on(self):
        if window := self.here.state.sitting_break:
            self.clock.set(window.opens_at)
            self.look()
        screen = self.screen
        if screen.kind == "comparison":
            self.press("prefer:a")
        elif "check" in screen.buttons:
            self.press("check", answer=self.here.study.question[screen.question].answers[0])
        elif screen.stage == "asking":
            self.press("request", text="Wake me at 7:30 on weekdays.")
        else:
            super().go_on()


class _Knowing(Able):
    """A model that also follows plans that it did not write, and offers a search several candidates."""

    def due(self, prompt):
        return self.call(self.index(prompt))

    def index(self, prompt):
        """The place in the reference of the call that the current step asks for."""
        if named := re.search(r"Current step:\n.*call (\d+)", prompt):
            return int(named[1])
        return min(int(re.search(r"Current step:\n(\d+)", prompt)[1]), len(self.calls)) - 1

    def sample(self, prompt, request):
        return self.action(prompt, request)

    def candidates(self, prompt, request):
        call = self.due(prompt)
        others = self.calls[self.index(prompt)]["alternatives"]
        return answers(calls=[call | {"arguments": call["arguments"] | other} for other in ({}, *others)])


def model_for(study):
    """A stand-in model that answers about whichever of the study's tasks it is asked."""
    tasks = [task for task in study.all_tasks if not task.open]

    def reply(request):
        prompt = request["messages"][0]["content"]
        task = next((task for task in tasks if task.request in prompt), tasks[0])
        return _Knowing(task, "search")(request)

    return reply
