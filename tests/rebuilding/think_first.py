"""In the manner of Ghosh et al.: prompts that make people think about a plan before they judge its e-mail."""

import re

from app.usecases.authoring.drafts import draft_of
from tests.rebuilding import own_items, own_tasks, steps
from tests.rebuilding.comparison import differences
from tests.rebuilding.finishing import filled, finished_by_bots
from tests.support.studies import preset

_ASSUMPTIONS = "Prompt is Assumptions"
_WHAT_IF = "Prompt is What if"
_BOTH = "Both prompts"


def build(researcher):
    model = preset("think-first")
    researcher.start(model.title)
    steps.write_consent(researcher, model)
    researcher.go_to("Factors and conditions")
    steps.name_conditions(researcher, "Prompt", model.factors[0])
    researcher.save()
    _tasks(researcher, model)
    _assistant(researcher, model.settings)
    _prompts(researcher, model)
    _judgement(researcher, model.execution_questions)
    _pages(researcher, model)
    researcher.go_to("Hypotheses")
    steps.state_hypothesis(researcher, model.hypotheses[0], "Errors caught", "Assumptions against No prompt")
    researcher.save()
    steps.exclude_the_inattentive(researcher)
    researcher.open_study()


def _tasks(researcher, model):
    researcher.go_to("Tasks")
    for task in model.all_tasks:
        own_tasks.begin_mail_task(researcher, task)
        for error in task.errors:
            own_tasks.plant(researcher, error)
            # The flawed plan must lead to a flawed e-mail, which takes a rule of its own.
            own_tasks.write_script(researcher, task)
        researcher.save()
    own_tasks.remove_the_blank_studys_task(researcher)


def _assistant(researcher, settings):
    researcher.go_to("Oversight")
    researcher.press("Watch only")
    researcher.save()
    steps.stop_other_mistakes(researcher)
    researcher.unfold("What the assistant says")
    researcher.type("Message with the plan", settings.plan_message)
    researcher.type("Message at the end", settings.end_message)
    researcher.save()
    researcher.go_to("Aids and errors")
    researcher.pick("Errors to plant", "A flaw in the plan")
    researcher.type("Chance of an error in a task", settings.error_rate)
    researcher.save()


def _prompts(researcher, model):
    *prompts, trust, confidence = model.plan_questions.items
    researcher.go_to("Overview")
    researcher.follow("After the plan: no questions")
    researcher.type("Title", model.plan_questions.title)
    researcher.type("Items to add", "\n".join(item.text for item in prompts))
    researcher.pick("Kind of answer", "Free text")
    researcher.save()
    researcher.follow(re.compile("^After the plan"))
    for number, item in enumerate(prompts, 1):
        own_items.only_if(researcher, number, "^The task$", model.task[item.when["task"]].title)
        own_items.only_if(researcher, number, _WHAT_IF if "what_if" in item.id else _ASSUMPTIONS, _BOTH)
    for number, item in enumerate((trust, confidence), len(prompts) + 1):
        own_items.write_item(researcher, number, item, named=True, coded=True)
    researcher.save()


def _judgement(researcher, questionnaire):
    researcher.follow("After the result: no questions")
    researcher.type("Title", questionnaire.title)
    for number, item in enumerate(questionnaire.items, 1):
        own_items.write_item(researcher, number, item, named=True, coded=True)
    own_items.only_if(researcher, 3, "Is the e-mail right", "No")
    researcher.save()


def _pages(researcher, model):
    first, assumptions, what_if, last = (passage.text for passage in model.pages[1].sections)
    researcher.follow("How it works")
    passages = [(first, None), (assumptions, _ASSUMPTIONS), (what_if, _WHAT_IF), (last, None)]
    steps.write_passages(researcher, passages)
    for passage in range(2):
        researcher.tick(_BOTH, passage)
    researcher.save()
    steps.remove_page(researcher, 4)
    steps.add_built_in(researcher, "Add a page before page 1", model.pages[0].questionnaire)
    for page in model.pages[-2:]:
        steps.add_built_in(researcher, "Add a page at the end", page.questionnaire)


def check(installation, slug):
    found = differences(draft_of(installation, slug), preset("think-first"))
    # The blank study's significance level stays, and so do the builder's patterns and practice script.
    assert found.pop("alpha") == (0.05, 0.0125)
    assert [path for path in found if not re.search("/task/script/|/script/patterns", path)] == []
    tables = finished_by_bots(installation, slug)
    assert len(filled(tables["participants"], "prompt")) == 4
    assert filled(tables["trials"], "error_caught")
    assert filled(tables["trials"], "trust_e")
