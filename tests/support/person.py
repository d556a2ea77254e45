"""Someone who takes a study through its HTTP forms, as a browser without scripts does."""

import csv
import html
import re

from app.domain.participation.pages import questionnaire
from app.domain.participation.pages import trials as trial_rules
from app.usecases.participation.take_part import visit


def hidden(page, name):
    found = re.search(rf'name="{name}" value="([^"]*)"', page)
    return found and html.unescape(found[1])


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page)).split())


def rows(file):
    with file.open(encoding="utf-8-sig", newline="") as opened:
        return list(csv.DictReader(opened))


def pick(row, *names):
    return [row[name] for name in names]


def usual_answer(item):
    if item.correct is not None:
        return item.passing[0]
    if item.kind == "choice":
        return item.options[0].value
    return "Fine" if item.kind == "text" else "2"


class Person:
    def __init__(self, installation, client, address):
        self.installation, self.client, self.address = installation, client, address
        self.look()

    @classmethod
    def consenting(cls, installation, client, link):
        """`link` is a slug, with any parameters after it."""
        page = client.get(f"/s/{link}").text
        form = {name: hidden(page, name) for name in ("nonce", "text", "ticket")}
        return cls(installation, client, client.post(f"/s/{link}", data=form | {"consent": "yes"}).location)

    @property
    def here(self):
        return visit(self.installation, self.address.rpartition("/")[2])

    @property
    def trial(self):
        return self.here.state.trial

    @property
    def reads(self):
        return words(self.page)

    @property
    def actions(self):
        return [each.prediction.call.action for each in self.trial.attempts if each.outcome]

    def look(self, **query):
        response = self.client.get(self.address, query_string=query)
        assert response.status_code == 200
        self.page = response.text

    def press(self, do, expect=303, revision=None, **typed):
        form = {"do": do, "revision": revision or hidden(self.page, "revision") or 0}
        response = self.client.post(self.address, data=form | {f"typed.{k}": v for k, v in typed.items()})
        assert response.status_code == expect, words(response.text)
        self.page = self.client.get(response.location).text if expect == 303 else response.text

    def step(self, number):
        return next(line.step.id for line in self.trial.plan.lines if line.number == number)

    def split(self, number, heading):
        self.press(f"split:{self.step(number)}", text=heading)

    def answer(self, expect=303, **answers):
        stop, trial = self.here.page, self.trial
        items = stop.asked(trial_rules.questions(stop, trial).items) if trial else questionnaire.items(stop)
        self.press("answer", expect, **({item.id: usual_answer(item) for item in items} | answers))

    def go_on(self):
        """One click, of the kind that accepts whatever the assistant offers."""
        stop, trial = self.here.page, self.trial
        match trial.stage if trial else stop.definition.kind:
            case "text" | "outcome" | "break":
                self.press("next")
            case "editing" if stop.definition.kind == "practice" and not trial.has_split:
                self.split("1.2", "Get the balance")
            case "editing" | "revising":
                self.press("accept_plan")
            case _ if trial and trial.awaits == "assistant":
                self.press("continue")
            case "previewing":
                self.press("step_through")
            case "guessing":
                self.press("guess:")
            case "deciding":
                self.press("proceed" if trial.attempts[-1].prediction.kind == "action" else "skip")
            case "reviewing":
                self.press("next_step")
            case _:
                self.answer()

    def until(self, stage=None, step=None, page=None):
        for _ in range(500):
            state = self.here.state
            if state.ending:
                assert not (stage or page), "The study ended first."
                return self
            at_stage = state.trial and state.trial.stage == stage
            if state.page_name == page or (at_stage and (not step or state.trial.line.number == str(step))):
                return self
            self.go_on()
        raise AssertionError(f"Stuck at: {self.reads}")

    def finish(self):
        return self.until()

    def run(self):
        """Carry out the plan, and give the scores."""
        return self.until("execution_questions").trial.scores
