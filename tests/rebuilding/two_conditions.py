"""The smallest real study: two conditions with a text each, a pasted questionnaire and a hypothesis."""

import re

from app.usecases.authoring.drafts import draft_of
from tests.rebuilding.finishing import filled, finished_by_bots

TEXTS = {"Warned": "The assistant often makes mistakes.", "Not warned": "The assistant is ready."}


def build(researcher):
    researcher.start("Two conditions")

    researcher.follow("Write your consent text")
    researcher.type("Consent", "Do you agree?")
    researcher.save()

    researcher.follow("Next: Add your conditions")
    researcher.type("What is compared", "Warning")
    for index, level in enumerate(TEXTS):
        researcher.type("Condition", level, index)
    researcher.save()

    researcher.follow("Next: Make the levels of Warning differ")
    researcher.press("A different text for each condition")
    for level, text in TEXTS.items():
        researcher.type(f"Text for “{level}”", text)
    researcher.save()

    researcher.follow("Add a page before page 3")
    researcher.follow(re.compile("^Questionnaire Rating scales"))
    researcher.type("Title", "Your views")
    researcher.type("Items to add", "I trust the assistant.\nI am wary of it. (R)")
    researcher.type("Name of their scale", "Trust")
    researcher.save()

    researcher.follow("State a hypothesis")
    researcher.pick("Outcome", re.compile("^Trust:"))
    researcher.save()
    researcher.open_study()


def check(installation, slug):
    assert [hypothesis.outcome for hypothesis in draft_of(installation, slug).hypotheses] == ["trust"]
    people = finished_by_bots(installation, slug, bots=2)["participants"]
    assert filled(people, "warning") == {"warned", "not_warned"}
    assert filled(people, "trust")
