"""In the manner of Zhou et al.: checking at the end or along the way, with an error early or late."""

from app.usecases.authoring.drafts import draft_of
from tests.rebuilding import steps
from tests.rebuilding.comparison import differences
from tests.rebuilding.finishing import filled, finished_by_bots
from tests.support.studies import preset

_COMPARISON = "Check along the way against Check at the end"


def build(researcher):
    model = preset("checkpoints")
    researcher.start(model.title)
    steps.write_consent(researcher, model)
    steps.choose_tasks(researcher, model.tasks)
    researcher.go_to("Oversight")
    researcher.press("Watch only")
    researcher.press("Final review")
    researcher.type("Pause between automatic steps, in seconds", 4)
    researcher.save()
    steps.plant_errors(researcher)
    steps.stop_other_mistakes(researcher)
    researcher.save()
    _add_factors(researcher, *model.factors)
    steps.ask_in_every_task(researcher, model)

    steps.make_block(researcher, model)
    steps.remove_page(researcher, 3)
    _ask_for_a_preference(researcher, model.questionnaires[1])
    steps.add_built_in(researcher, steps.AT_THE_END, model.questionnaires[2])
    steps.write_introduction(researcher, model)

    time, redone = model.hypotheses
    researcher.go_to("Hypotheses")
    steps.state_hypothesis(researcher, time, "Seconds per task", _COMPARISON)
    steps.state_hypothesis(researcher, redone, "Steps redone", _COMPARISON)
    researcher.pick("Interaction with", "Early error against Late error", -1)
    researcher.save()
    steps.exclude_the_inattentive(researcher)
    steps.set_target(researcher, model.target)
    researcher.open_study()


def _add_factors(researcher, review, error):
    researcher.go_to("Factors and conditions")
    steps.name_conditions(researcher, "Review", review)
    steps.give_setting(researcher, 2, "Use each task's own checkpoints")
    researcher.press("Add factor")
    with researcher.within("Factor 2"):
        steps.name_conditions(researcher, "Place of the error", error)
        steps.give_setting(researcher, 1, "When an error strikes", "In the first half")
        steps.give_setting(researcher, 2, "When an error strikes", "In the second half")
    researcher.save()


def _ask_for_a_preference(researcher, questionnaire):
    [choice] = questionnaire.items
    steps.add_page(researcher, steps.AT_THE_END, "Questionnaire Rating")
    researcher.type("Title", questionnaire.title)
    researcher.type("Items to add", choice.text)
    researcher.pick("Kind of answer", "Single choice")
    researcher.type("Options", "\n".join(option.label for option in choice.options))
    researcher.save()


def check(installation, slug):
    assert differences(draft_of(installation, slug), steps.with_block_as_made(preset("checkpoints"))) == {}
    trials = finished_by_bots(installation, slug, bots=2)["trials"]
    assert len({(row["review"], row["place_of_the_error"]) for row in trials}) == 4
    for column in ("seconds", "steps_redone", "error_caught"):
        assert filled(trials, column), column
