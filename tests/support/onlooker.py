"""Someone who watches the assistant at work, on the machine alone and on a clock that the test moves."""

from unittest.mock import patch

from app.domain.measures.trial_record import TrialRecord
from app.domain.trial import machine
from app.domain.trial.interrupting import Sight
from app.usecases.participation.driver import Driver
from tests.support.solo import Solo
from tests.support.studies import WORLDS, task


class Onlooker(Solo):
    """Unlike with `Solo`, the assistant answers only at `turn`. Each click or turn takes a microsecond."""

    def __init__(self, name, assistant_for=None, errors=None, **settings):
        self.times = []
        watched = task(name) if errors is None else task(name).but(errors=errors)
        super().__init__(
            watched, assistant_for, **{"planning": "automatic", "execution": "automatic"} | settings
        )

    def button(self, verb):
        """The value of an interrupting button on their page, which a test may send later."""
        return ":".join(map(str, (verb, self.here.state.page, *Sight.of(self.trial))))

    def turn(self):
        self._settle([self.here.answer_without_model() or self._ask_model()])
        return self

    def go_on(self):
        return self.turn() if self.here.awaits_assistant else super().go_on()

    @property
    def record(self):
        start = self.events.index("trial_started")
        started, times = self.log[start], [None, *self.times]
        record = TrialRecord(
            started,
            self.task,
            self.settings,
            machine.start(started),
            times[start],
            lambda _: None,
            self.study,
        )
        for event, at in zip(self.log[start + 1 :], times[start + 1 :], strict=True):
            record.note(event, at)
        return record

    def _settle(self, first):
        with patch("app.usecases.participation.driver.now", lambda: self.now):
            events, state = self.here.settle(first)
        self.log += events
        self.times += [self.now] * len(events)
        self.here = Driver(WORLDS, self.study, state)
        self.wait(microseconds=1)
