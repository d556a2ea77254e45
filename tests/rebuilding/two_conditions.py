"""The tutorial's study: two conditions with a text each, a pasted questionnaire and a hypothesis."""

from app.usecases.authoring.drafts import draft_of
from tests.rebuilding.finishing import filled, finished_by_bots
from tests.rebuilding.tutorial import Reader


def build(researcher):
    Reader(researcher).follow("Start from the blank study", "State a hypothesis")
    researcher.open_study()


def check(installation, slug):
    assert [hypothesis.outcome for hypothesis in draft_of(installation, slug).hypotheses] == ["trust"]
    people = finished_by_bots(installation, slug, bots=2)["participants"]
    assert filled(people, "warning") == {"warned", "not_warned"}
    assert filled(people, "trust")
