"""In the manner of CowPilot: an action runs after a countdown, unless the person steps in."""

from app.usecases.authoring.drafts import draft_of
from tests.rebuilding import steps
from tests.rebuilding.comparison import differences
from tests.rebuilding.finishing import filled, finished_by_bots
from tests.support.studies import preset

_RULES = [
    *("Control is not Person alone", "Control is Countdown"),
    *("Control is Assistant alone", "Control is Person alone", None),
]


def build(researcher):
    model = preset("countdown")
    researcher.start(model.title)
    steps.write_consent(researcher, model)
    steps.choose_tasks(researcher, model.tasks)
    researcher.go_to("Oversight")
    researcher.press("Watch only")
    researcher.save()

    researcher.go_to("Factors and conditions")
    steps.name_conditions(researcher, "Control", model.factors[0])
    steps.give_way(researcher, 1, "Countdown", "Pause and stop", "Take over")
    steps.give_way(researcher, 3, "No assistant")
    researcher.save()
    steps.plant_errors(researcher, share=0.5)
    steps.stop_other_mistakes(researcher)
    researcher.save()
    steps.ask_in_every_task(researcher, model)
    _write_pages(researcher, model)

    success, effort = model.hypotheses
    researcher.go_to("Hypotheses")
    steps.state_hypothesis(researcher, success, "Execution accuracy", "Countdown against Assistant alone")
    steps.state_hypothesis(researcher, effort, "Effort", "Countdown against Person alone")
    researcher.save()
    steps.exclude_the_inattentive(researcher)
    steps.set_target(researcher, model.target)
    researcher.open_study()


def _write_pages(researcher, model):
    researcher.go_to("Pages")
    researcher.follow("How it works")
    texts = [section.text for section in model.pages[1].sections]
    steps.write_passages(researcher, zip(texts, _RULES, strict=True))
    researcher.save()
    steps.remove_page(researcher, 3)
    steps.add_practice(researcher, "Add a page before page 2", model.practice_tasks[0])
    expertise, *closing = model.questionnaires
    steps.add_built_in(researcher, "Add a page before page 1", expertise)
    for questionnaire in closing:
        steps.add_built_in(researcher, steps.AT_THE_END, questionnaire)


def check(installation, slug):
    assert differences(draft_of(installation, slug), preset("countdown")) == {}
    tables = finished_by_bots(installation, slug, bots=3)
    assert len(filled(tables["trials"], "control")) == 3
    for column in ("acc_e", "own_share", "error_caught"):
        assert filled(tables["trials"], column), column
    assert filled(tables["participants"], "tlx_effort")
