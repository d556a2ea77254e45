"""A survey whose one answer is rated, and the people who write and rate it."""

import html
import re

from app.domain.study.definition import Study
from app.usecases.authoring.documents import Document
from app.usecases.authoring.study_files import study_from
from tests.support.person import Person
from tests.support.studies import WORLDS

WHY = {"id": "why", "kind": "text", "text": "Why did you choose so?", "required": False}
LEVELS = [
    {"value": 0, "description": "No reason"},
    {"value": 1, "description": "A vague reason"},
    {"value": 2, "description": "A reason that can be checked"},
]
CODES = [
    {"value": "time", "description": "It saves time"},
    {"value": "cost", "description": "It saves money"},
    {"value": "risk", "description": "It is safer"},
]
DEPTH = {"id": "depth", "title": "Depth", "source": "answer", "item": "why", "levels": LEVELS}
TOPIC = {"id": "topic", "source": "answer", "item": "why", "codes": CODES}
TOPICS = TOPIC | {"id": "topics", "several": True}


def page_asking(*items, name="reasons"):
    return {"kind": "questionnaire", "questionnaire": {"id": name, "title": "Reasons", "items": list(items)}}


def checked(study: Study, **fields) -> Study:
    """The study with other fields, after all the checks that a file gets."""
    return study_from(Document("", study.model_dump(mode="json") | fields), WORLDS, None)


def reasons(*rubrics, **fields):
    """Two cells, the question, and a last page on which someone can still withdraw."""
    study = Study(
        title="Reasons",
        consent="Do you agree?",
        factors=[{"name": "tone", "levels": {"plain": {}, "warned": {}}}],
        pages=[page_asking(WHY), {"kind": "text", "title": "Thanks", "sections": [{"text": "That is all."}]}],
    )
    return checked(study, rubrics=list(rubrics), **fields)


def write(installation, app, text):
    """A new participant of the study `test` answers the question, and stays on the last page."""
    person = Person.consenting(installation, app.test_client(use_cookies=False), "test")
    person.answer(why=text)
    return person


def shown(rater):
    """The parts of the text on a rater's page."""
    return [html.unescape(part) for part in re.findall(r"data-text>(.*?)</div>", rater.page, re.DOTALL)]


def rate_all(rater, rubric, rating_of):
    """`rating_of` has the level, the code or the list of codes for each text, with | between its parts."""
    rater.visit(f"rubrics/{rubric}/rate")
    while "Nothing left" not in rater.reads:
        rating = rating_of["|".join(shown(rater))]
        if isinstance(rating, list):
            rater.press("save", choice=rating)
        else:
            rater.press(str(rating))


def follow(admin, words):
    """Follows the first link with these words."""
    return admin.visit(
        html.unescape(re.search(rf'href="([^"]*)"[^>]*>(<kbd>.</kbd> )?{words}<', admin.page)[1])
    )
