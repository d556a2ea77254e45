"""Someone who takes a study through its HTTP forms, as a browser without scripts does."""

import csv
import html
import re
from functools import lru_cache
from random import Random

from app.bots.page import read_page
from app.usecases.participation.take_part import visit

MOST_CLICKS = 500
_read_page = lru_cache(maxsize=8)(read_page)


def hidden(page, name):
    """The value of a page's hidden field, or None."""
    found = re.search(rf'name="{name}" value="([^"]*)"', page)
    return html.unescape(found[1]) if found else None


def words(page):
    """A page's text, without its markup."""
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page)).split())


def rows(file):
    with file.open(encoding="utf-8-sig", newline="") as opened:
        return list(csv.DictReader(opened))


def pick(row, *names):
    return [row[name] for name in names]


def usual_answers(items):
    """A form's fields that answer these items, and pass their checks."""
    fields = {}
    for item in items:
        fields |= item.as_typed(_usual_answer(item))
    return fields


def _usual_answer(item):
    if item.check:
        return item.passing_answer
    match item.kind:
        case "choice" | "dropdown":
            return item.options[0].value
        case "text":
            return "Fine"
        case "likert" | "slider" | "number":
            return 2
    return item.made_to_pass(item.sample_answer(Random(0)))


class Person:
    """`press` uses only what the page offers. A test that sends anything else says so, with `forge`.

    `page` is the HTML that they last got, `reads` its text, and `screen` its buttons, steps and cards.
    """

    def __init__(self, installation, client, address):
        self.installation = installation
        self.client = client
        self.address = address
        self.look()

    @classmethod
    def consenting(cls, installation, client, link):
        """Someone who has just agreed to take part. `link` is a slug, with any parameters after it."""
        page = client.get(f"/s/{link}").text
        form = {name: hidden(page, name) for name in ("nonce", "text", "ticket")}
        return cls(installation, client, client.post(f"/s/{link}", data=form | {"consent": "yes"}).location)

    # What they see.

    @property
    def reads(self):
        return words(self.page)

    @property
    def screen(self):
        return _read_page(self.page)

    # What is stored about them.

    @property
    def here(self):
        return visit(self.installation, self.address.rpartition("/")[2])

    @property
    def trial(self):
        return self.here.state.trial

    @property
    def actions(self):
        """The names of the actions that have been put to a service."""
        return [attempt.action for attempt in self.trial.attempts if attempt.outcome]

    def step(self, number):
        """The id of the step that is shown with this number."""
        return next(line.step.id for line in self.trial.plan.lines if line.number == number)

    # Single clicks.

    def look(self, **query):
        response = self.client.get(self.address, query_string=query)
        assert response.status_code == 200
        self.page = response.text

    def open(self, form):
        """Presses the button that opens a form. The empty name is that of Cancel."""
        assert form in self.screen.openers, f"The page opens {self.screen.openers}, and not {form!r}."
        self.look(open=form)

    def press(self, button, expect=303, revision=None, **typed):
        """Presses a button of the page, after opening its form if it has one."""
        if expect == 303 and revision is None:
            self._reach(button)
        self._post(button, expect, revision, typed)

    def forge(self, button, expect=422, revision=None, **typed):
        """Sends a command that the page does not offer, or one from the page with an earlier `revision`."""
        self._post(button, expect, revision, typed)

    def drag(self, number, place, target):
        """Moves a step anywhere, as the page's script does. Its buttons move a step only by one place."""
        assert any(button.startswith("move:") for button in self.screen.buttons), "No step can be moved."
        self._post(f"move:{self.step(number)}:{place}:{self.step(target)}", 303, None, {})

    def split(self, number, heading):
        self.press(f"split:{self.step(number)}", text=heading)

    def answer(self, expect=303, **answers):
        """Gives the usual answer to every question on the page but those named."""
        self.press("answer", expect, **(self._usual_fields() | answers))

    def go_on(self):
        """One click, of the kind that accepts whatever the assistant offers."""
        if "" in self.screen.openers:
            self.open("")
        if self.screen.wait is not None:
            self.press("continue")
        elif self._must_split():
            self.split("1.2", "Get the balance")
        else:
            self.press(self.screen.forward, **self._usual_fields())

    # Many clicks.

    def until(self, stage=None, step=None, page=None):
        """Goes on to a trial's stage, perhaps at the step with this number, or to the page with this name."""
        for _ in range(MOST_CLICKS):
            state = self.here.state
            if state.ending:
                assert not (stage or page), "The study ended first."
                return self
            if state.page_name == page or _is_at(state.trial, stage, step):
                return self
            self.go_on()
        raise AssertionError(f"Stuck at: {self.reads}")

    def finish(self):
        return self.until()

    def run(self):
        """Carries out the plan, and gives the scores."""
        return self.until("execution_questions").trial.scores

    def _reach(self, button):
        """Opens forms until the button shows."""
        if button.startswith("specify:") and button not in self.screen.openers:
            # The form opens on the suggested action, and offers the others from there.
            for form in self.screen.openers:
                if form.startswith("specify:"):
                    self.open(form)
                    break
        if button not in self.screen.buttons and button in self.screen.openers:
            self.open(button)
        assert button in self.screen.buttons, f"The page has {self.screen.buttons}, and no {button!r}."

    def _post(self, button, expect, revision, typed):
        form = {"do": button, "revision": revision or hidden(self.page, "revision") or 0}
        form |= {name: value for name, value in self.screen.hidden.items() if name.startswith("chosen.")}
        form |= {f"typed.{name}": value for name, value in typed.items()}
        response = self.client.post(self.address, data=form)
        assert response.status_code == expect, words(response.text)
        self.page = self.client.get(response.location).text if expect == 303 else response.text

    def _must_split(self):
        if self.screen.stage != "editing":
            return False
        here = self.here
        return bool(getattr(here.page.definition, "split_exercise", None)) and not here.trial.editor.has_split

    def _usual_fields(self):
        """A value for each field of the page. One that is no item of the study's gets its first option."""
        fields = {}
        for name, options in self.screen.fields.items():
            fields[name.partition(".")[2]] = options[0] if options else "Fine"
        if not fields:
            return fields
        ids = {name.partition(".")[0] for name in fields}
        items = [item for item in self._items() if item.id in ids]
        ids = {item.id for item in items}
        others = {name: value for name, value in fields.items() if name.partition(".")[0] not in ids}
        return others | usual_answers(items)

    def _items(self):
        study = self.here.study
        questionnaires = (*study.questionnaires, *study.block_questionnaires)
        if self.screen.kind == "trial":
            questionnaires = (study.plan_questions, study.execution_questions)
        return [item for questionnaire in questionnaires for item in questionnaire.items]


def _is_at(trial, stage, step):
    if not trial or trial.stage != stage:
        return False
    return step is None or trial.line.number == str(step)
