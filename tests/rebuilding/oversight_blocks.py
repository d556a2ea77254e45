"""In the manner of Chen et al.: everyone tries four ways of oversight, each in a block of its own."""

import re

from app.usecases.authoring.drafts import draft_of
from tests.rebuilding import steps
from tests.rebuilding.comparison import differences
from tests.rebuilding.finishing import filled, finished_by_bots
from tests.support.studies import preset

_TITLE = "About this way of working"


def build(researcher):
    model = preset("oversight-blocks")
    researcher.start(model.title)
    steps.write_consent(researcher, model)
    _add_strategies(researcher, model)
    steps.choose_tasks(researcher, model.tasks)
    steps.plant_errors(researcher, share=0.75)
    steps.stop_other_mistakes(researcher)
    researcher.save()
    steps.ask_in_every_task(researcher, model)

    steps.make_block(researcher, model)
    _ask_about_control(researcher, model.block_questionnaires[1].items[0])
    steps.remove_page(researcher, 3)
    _ask_for_a_ranking(researcher, model.questionnaires[1])
    steps.add_built_in(researcher, steps.AT_THE_END, model.questionnaires[2])
    steps.write_introduction(researcher, model)

    caught, control = model.hypotheses
    researcher.go_to("Hypotheses")
    steps.state_hypothesis(researcher, caught, "Errors caught", "All levels of")
    steps.state_hypothesis(researcher, control, "Perceived control", "Plan together against Confirm only")
    researcher.save()
    steps.exclude_the_inattentive(researcher)
    steps.set_target(researcher, model.target)
    researcher.open_study()


def _add_strategies(researcher, model):
    researcher.go_to("Factors and conditions")
    steps.name_conditions(researcher, "Strategy", model.factors[0])
    steps.give_way(researcher, 2, "Approve risky actions")
    with researcher.within("Condition 2"):
        researcher.pick("Set to", "Actions that change something", -1)
    steps.give_way(researcher, 3, "Edit the plan", "Revise as it runs")
    steps.give_way(researcher, 4, "Dry run")
    researcher.save()


def _ask_about_control(researcher, matrix):
    steps.add_page(researcher, steps.AT_THE_BLOCKS_END, "Questionnaire Rating")
    researcher.type("Title", _TITLE)
    researcher.unfold("Item 1")
    with researcher.within("Item 1"):
        researcher.type("Question or statement", matrix.text)
        researcher.pick("Kind of answer", "Matrix of ratings")
        researcher.type("Statements", "\n".join(row.label for row in matrix.rows))
        researcher.pick("Scale points", "Type my own")
        researcher.type("Your scale points", "\n".join(matrix.labels))
    researcher.press("Add scale")
    with researcher.within("Scale 1"):
        researcher.type("Name of the scale", "Perceived control")
        for row in matrix.rows[:3]:
            researcher.tick(re.compile(row.label))
    researcher.save()


def _ask_for_a_ranking(researcher, questionnaire):
    [ranking] = questionnaire.items
    steps.add_page(researcher, steps.AT_THE_END, "Questionnaire Rating")
    researcher.type("Title", questionnaire.title)
    researcher.unfold("Item 1")
    with researcher.within("Item 1"):
        researcher.type("Question or statement", ranking.text)
        researcher.pick("Kind of answer", "Ranking")
        researcher.type("Options", "\n".join(option.label for option in ranking.options))
        researcher.tick("Shuffle the options")
    researcher.save()


def check(installation, slug):
    found = differences(draft_of(installation, slug), steps.with_block_as_made(preset("oversight-blocks")))
    # The preset names the condition in the title of the block's own questionnaire.
    assert {path: pair for path, pair in found.items() if pair[0] != _TITLE} == {}
    tables = finished_by_bots(installation, slug, bots=2)
    assert (len(tables["blocks"]), len(filled(tables["blocks"], "strategy"))) == (2 * 4, 4)
    assert filled(tables["blocks"], "perceived_control")
    assert filled(tables["trials"], "error_caught")
