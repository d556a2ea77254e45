"""One person in one trial, on the machine alone: no database and no pages, so thousands of runs are quick."""

from app.domain.participation import events as e
from app.domain.participation import machine
from app.domain.participation.commands import COMMAND
from app.domain.participation.pages import trials as trial_rules
from app.domain.participation.pages.page import Context
from app.domain.participation.state import fold
from app.domain.study.assignment import Slot
from app.domain.trial import fold as trial_fold
from app.export.tables import modes, oversight, trials
from app.export.trial_record import TrialRecord
from app.storage.tables import now
from app.usecases.participation.driver import Driver
from tests.support.person import usual_answer
from tests.support.studies import WORLDS, short_study

COLUMNS = {each.name: each for each in (*trials.MEASURES, *modes.COLUMNS, *oversight.COLUMNS)}


class Solo:
    def __init__(self, task, assistant_for=None, seed=1, **settings):
        """`assistant_for` makes the LLM assistant from the settings."""
        self.task, self.assistant_for = task, assistant_for
        self.study = short_study(task.id, **{"scripted_mistakes": "never"} | settings).but(tasks=(task,))
        self.settings = self.study.settings
        self.log = [e.Enrolled(levels={}, schedule=(Slot(task=task.id, levels={}),), seed=seed)]
        self.here = Driver(WORLDS, self.study, fold(self.log))
        self._settle([])

    @property
    def trial(self):
        return self.here.state.trial

    @property
    def stage(self):
        return self.trial.stage if self.trial else None

    @property
    def card(self):
        return self.trial.attempts[-1]

    def step(self, words):
        """The id of the first step that has these words."""
        return next(line.step.id for line in self.trial.plan.lines if words in line.step.text)

    def press(self, do, **fields):
        context = Context(now(), lambda seq: self.log[seq - 1], lambda _: {})
        command = COMMAND.validate_python({"do": do, **fields})
        self._settle(machine.decide(self.here.route, self.here.state, command, context))
        return self

    def add(self, text):
        return self.press("add", step=self.trial.plan.steps[-1].id, place="after", text=text)

    def answer(self, **answers):
        items = self.here.page.asked(trial_rules.questions(self.here.page, self.trial).items)
        return self.press("answer", typed={item.id: usual_answer(item) for item in items} | answers)

    def go_on(self):
        """One click that accepts whatever the assistant offers."""
        match self.stage:
            case "plan_questions" | "execution_questions":
                self.answer()
            case "guessing":
                self.press("guess", call={"action": ""})
            case "deciding":
                self.press("proceed" if self.card.action else "skip")
            case "editing" | "revising":
                blank = next((line.step.id for line in self.trial.plan.lines if not line.step.text), None)
                self.press("edit", step=blank, text="Go on") if blank else self.press("accept_plan")
            case stage:
                self.press({"previewing": "step_through", "reviewing": "next_step", "outcome": "next"}[stage])

    def reach(self, wanted):
        """Goes on until `wanted` holds, or else until the last questions. Says whether it came to hold."""
        while not wanted():
            if self.stage == "execution_questions":
                return False
            self.go_on()
        return True

    def until(self, stage):
        assert self.reach(lambda: self.stage == stage)
        return self

    def finish(self):
        while self.trial:
            self.go_on()
        return self

    @property
    def record(self):
        at = next(at for at, event in enumerate(self.log) if isinstance(event, e.TrialStarted))
        started = self.log[at]
        record = TrialRecord(
            started, self.task, self.settings, trial_fold.start(started), now(), lambda _: None
        )
        record.study = self.study
        for event in self.log[at + 1 :]:
            if record.trial.stage != "done":
                record.note(event, record.started_at)
        return record

    def measures(self, *names):
        record = self.finish().record
        return tuple(COLUMNS[name].get(None, record) for name in names)

    def _settle(self, first):
        while True:
            events, state = self.here.settle(first)
            self.log += events
            self.here = Driver(WORLDS, self.study, state)
            if not self.here.awaits_assistant:
                return
            first = [
                self.here.answer_without_model()
                or self.here.ask(self.assistant_for(self.settings)).but(llm_call=1)
            ]
