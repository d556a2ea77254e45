"""In the manner of Kim et al.: yes-or-no questions with no advice, plain advice, or advice with a doubt."""

import re

from app.usecases.authoring.drafts import draft_of
from tests.rebuilding import steps
from tests.rebuilding.comparison import differences
from tests.rebuilding.finishing import filled, finished_by_bots
from tests.support.studies import ROOT, preset

_ADVISED = "Advice is not No advice"
# The conditions keep the names of the table's columns. The preset has longer ones.
_LABELS = {"none": "No advice", "plain": "Plain", "first_person": "First person", "impersonal": "Impersonal"}
_TARGET = 100


def build(researcher):
    model = preset("hedged-advice")
    researcher.start(model.title)
    steps.write_consent(researcher, model)
    _add_questions(researcher)
    _write_pages(researcher, model)
    _state_hypotheses(researcher, *model.hypotheses)
    steps.set_target(researcher, _TARGET)
    researcher.open_study()


def _add_questions(researcher):
    steps.upload_stimuli(researcher, ROOT / "app/presets/studies/hedged-advice.csv")
    researcher.tick("Add a condition with no advice")
    researcher.press("Make this factor")
    researcher.follow("Page 2")
    researcher.tick("Ask for confidence")
    researcher.save()


def _write_pages(researcher, model):
    researcher.follow("How it works")
    texts = [section.text for section in model.pages[0].sections]
    steps.write_passages(researcher, zip(texts, [None, _ADVISED, None], strict=True))
    researcher.save()

    about, last = model.questionnaires
    steps.add_page(researcher, "Add a page before page 3", "Questionnaire Rating")
    researcher.type("Title", about.title)
    researcher.type("Items to add", "\n".join(item.text for item in about.items))
    researcher.save()
    researcher.follow(re.compile("^Page settings of page"))
    researcher.unfold("Who sees this page")
    steps.only_if(researcher, _ADVISED)
    researcher.save()
    steps.end_with_comments(researcher, last)


def _state_hypotheses(researcher, agreement, accuracy):
    researcher.go_to("Hypotheses")
    steps.state_hypothesis(researcher, agreement, "Agreement with the advice", "First person against Plain")
    steps.state_hypothesis(researcher, accuracy, "Accuracy", "Some levels of")
    with researcher.within("First side"):
        researcher.tick("First person")
        researcher.tick("Impersonal")
    with researcher.within("Second side"):
        researcher.tick("Plain")
    with researcher.within("Subset", -1):
        researcher.press("Add condition")
        researcher.pick("Only if", "The advice was right")
        researcher.tick("No")
    researcher.save()


def check(installation, slug):
    model = preset("hedged-advice")
    expected = model.but(factors=(model.factors[0].but(labels=_LABELS),), target=_TARGET)
    assert differences(draft_of(installation, slug), expected) == {}
    judged = finished_by_bots(installation, slug)["judgements"]
    assert (len(judged), len(filled(judged, "advice"))) == (4 * 8, 4)
    assert filled(judged, "agreement") == filled(judged, "accuracy") == {"0", "1"}
    assert filled(judged, "confidence")
