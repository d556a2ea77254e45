"""A questionnaire with every kind of item, and a form that answers it."""

from pathlib import Path

from app.usecases.authoring.documents import read_document
from tests.support.designs import design, text

SURVEY = Path(__file__).with_name("survey.yaml")
ANSWERS = {
    "uses": "No",
    "state": "Thüringen",
    "felt.i_can_rely_on_it": "7",
    "felt.wary": "3",
    "felt.careful": "2",
    "seems.boring_exciting": "-3",
    "seems.clear": "0",
    "wants.speed": "3",
    "wants.accuracy": "1",
    "wants.being_asked_first": "2",
    "sure": "0",
}


def survey_page(**fields):
    questionnaire = read_document(SURVEY.name, SURVEY.read_bytes()).data
    return {"kind": "questionnaire", "questionnaire": questionnaire, **fields}


def survey(*later, **fields):
    return design(survey_page(), *(later or [text("Thanks")]), **fields)


def outside(address="https://tool.example/form", **fields):
    return {"kind": "outside", "id": "tool", "title": "A short test", "address": address, **fields}
