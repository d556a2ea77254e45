"""In the manner of Grunde-McLaughlin et al.: where did a recorded run go wrong, in each of three views?"""

from app.domain.settings import Settings
from app.domain.study.media import missing_names
from app.domain.value_labels import value_labels
from app.usecases.authoring.drafts import draft_of
from tests.rebuilding import steps
from tests.rebuilding.comparison import differences
from tests.rebuilding.finishing import filled, finished_by_bots
from tests.rebuilding.steps import starting
from tests.support.studies import ROOT, preset

_FILES = ("spot-the-error.csv", "media/hotels.png", "media/order.png", "media/receipt.png")
# The conditions keep the names that the builder has for the views. The preset has shorter ones.
_LABELS = dict(value_labels(Settings, "run_view"))
_TARGET = 50


def build(researcher):
    model = preset("spot-the-error")
    researcher.start(model.title)
    steps.write_consent(researcher, model)
    steps.upload_stimuli(researcher, *(ROOT / "app/presets/studies" / name for name in _FILES))
    researcher.press("Between participants")
    _write_pages(researcher, model)

    accuracy, time = model.hypotheses
    researcher.go_to("Hypotheses")
    steps.state_hypothesis(researcher, accuracy, "Accuracy", "All levels of")
    comparison = f"{_LABELS['summary']} against {_LABELS['whole']}"
    steps.state_hypothesis(researcher, time, "Seconds to answer", comparison)
    researcher.save()
    steps.set_target(researcher, _TARGET)
    researcher.open_study()


def _write_pages(researcher, model):
    researcher.follow("Page 2")
    researcher.tick("Ask for confidence")
    researcher.save()

    steps.add_page(researcher, "Add a page before page 2", "Stimuli")
    for label in ("It is for practice", "Give feedback", "Ask for confidence"):
        researcher.tick(label)
    researcher.unfold("Which stimuli come here")
    researcher.tick(starting("practice-printer"))
    researcher.save()

    researcher.follow("How it works")
    texts = [section.text for section in model.pages[0].sections]
    rules = [None, *(f"View is {label}" for label in _LABELS.values()), None]
    steps.write_passages(researcher, zip(texts, rules, strict=True))
    researcher.save()

    load, last = model.questionnaires
    steps.add_built_in(researcher, "Add a page before page 4", load)
    steps.end_with_comments(researcher, last)


def check(installation, slug):
    model, rebuilt = preset("spot-the-error"), draft_of(installation, slug)
    expected = model.but(factors=(model.factors[0].but(labels=_LABELS),), target=_TARGET)
    # A run notes the name of the file that it came from.
    assert set(differences(rebuilt, expected).values()) == {("spot-the-error.csv", "spot-the-error")}
    assert (len(rebuilt.media), list(missing_names(rebuilt))) == (3, [])
    judged = finished_by_bots(installation, slug, bots=3)["judgements"]
    assert filled(judged, "view") == {"whole", "steps", "summary"}
    for column in ("accuracy", "chosen_step", "confidence", "response_seconds"):
        assert filled(judged, column), column
