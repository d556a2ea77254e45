"""In the manner of Cocoa: a plan whose steps go to the person or the assistant, against a plain chat."""

from app.usecases.authoring.drafts import draft_of
from tests.rebuilding import own_items, own_tasks, steps
from tests.rebuilding.comparison import differences
from tests.rebuilding.finishing import filled, finished_by_bots
from tests.rebuilding.pipes import type_with_inserts
from tests.rebuilding.steps import starting
from tests.support.studies import preset

_NAME = {"${factor.interface.name}": "A shared plan / A chat"}


def build(researcher):
    model = preset("plan-or-chat")
    researcher.start(model.title)
    steps.write_consent(researcher, model)
    _tasks(researcher, model)
    _conditions(researcher, model.factors[0])
    _block(researcher, model)
    _other_pages(researcher, model)
    _analysis(researcher, model)
    researcher.open_study()


def _tasks(researcher, model):
    researcher.go_to("Tasks")
    # The first is the blank study's own.
    for task in model.tasks[1:]:
        researcher.press("Add a built-in task")
        researcher.pick("Task", starting(task.title), -1)
    researcher.save()
    _practice(researcher, model.practice_tasks[0])
    researcher.go_to("Oversight")
    researcher.press("Approve risky actions")
    researcher.pick("Which actions need approval", "Actions that change something")
    researcher.save()
    steps.stop_other_mistakes(researcher)
    researcher.save()
    steps.plant_errors(researcher, share=model.settings.error_rate)
    researcher.go_to("Questions in every task")
    researcher.pick("After the result", starting(model.execution_questions.title))
    researcher.save()


def _practice(researcher, task):
    researcher.follow("Write a practice task")
    researcher.type("Title", task.title)
    researcher.type("Request", task.request)
    researcher.pick("Service", "Alarm clock")
    with researcher.within("World", role="region"):
        researcher.press("Remove all rows")
        researcher.unfold("Paste rows from a spreadsheet")
        researcher.type("Rows for Alarms", "Tuesday\t07:00\nThursday\t07:00")
        researcher.press("Add these rows")
    with researcher.within("Run an action"):
        researcher.pick("First action", "List alarms")
        researcher.press("Run this action")
        researcher.pick("Next action", starting("Create alarm"))
        researcher.type("Time", "09:15")
        researcher.tick("Sunday")
        researcher.press("Run this action")
    own_tasks.offer_only(researcher, ["List alarms", "Create alarm", "Cancel alarm"])
    own_tasks.name_it(researcher, task)
    own_tasks.write_plan(researcher, task)
    researcher.save()


def _conditions(researcher, factor):
    researcher.go_to("Factors and conditions")
    steps.name_conditions(researcher, "Interface", factor)
    steps.give_way(researcher, 1, "Edit the plan", "Revise as it runs")
    steps.give_setting(researcher, 1, "Participants can give steps to themselves")
    steps.give_way(researcher, 2, "Chat")
    researcher.press("Add text")
    for label in factor.labels.values():
        researcher.type(f"For {label}", label)
    researcher.type("Short name of the text", "name")
    researcher.save()


def _block(researcher, model):
    opening, _, _, load, own = model.pages[2].pages
    researcher.go_to("Overview")
    steps.add_page(researcher, "Add a page before page 2", "Block")
    researcher.tick(starting("2"))
    researcher.tick(starting("3"))
    researcher.type("Title", steps.BLOCK_TITLE)
    *own_texts, last = (passage.text for passage in opening.sections)
    for label, text in zip(model.factors[0].labels.values(), own_texts, strict=True):
        researcher.type(f"Text for “{label}”", f"{text}\n\n{last}")
    researcher.save()
    researcher.follow(steps.BLOCK_TITLE)
    type_with_inserts(researcher, "Title", opening.title, _NAME)
    researcher.save()
    steps.add_built_in(researcher, steps.AT_THE_BLOCKS_END, load.questionnaire)
    steps.add_page(researcher, steps.AT_THE_BLOCKS_END, "Questionnaire")
    own_items.write_questionnaire(researcher, own.questionnaire, answers=_NAME)
    researcher.save()


def _other_pages(researcher, model):
    researcher.follow("How it works")
    researcher.type("Text", model.pages[1].sections[0].text)
    researcher.save()
    steps.remove_page(researcher, 3)
    steps.add_page(researcher, "Add a page at the end", "Questionnaire")
    own_items.write_questionnaire(researcher, model.pages[3].questionnaire, named=True)
    researcher.save()
    steps.add_built_in(researcher, "Add a page at the end", model.pages[4].questionnaire)
    steps.add_built_in(researcher, "Add a page before page 1", model.pages[0].questionnaire)


def _analysis(researcher, model):
    steering, ease = model.hypotheses
    researcher.go_to("Hypotheses")
    steps.state_hypothesis(researcher, steering, "Steerability", "A shared plan against A chat")
    steps.state_hypothesis(researcher, ease, "Ease", "A shared plan against A chat")
    researcher.unfold("More: direction", -1)
    researcher.type("Bounds for equivalence", 0.5, -1)
    researcher.save()
    steps.set_target(researcher, model.target)
    steps.exclude_the_inattentive(researcher)


def check(installation, slug):
    found = differences(draft_of(installation, slug), preset("plan-or-chat"))
    # The builder writes the practice task's script.
    assert own_tasks.without_scripts(found) == {}
    blocks = finished_by_bots(installation, slug, bots=2)["blocks"]
    assert filled(blocks, "interface") == {"a_shared_plan", "a_chat"}
    assert filled(blocks, "steerability")
    assert filled(blocks, "ease")
