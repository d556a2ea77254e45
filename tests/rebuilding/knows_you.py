"""In the manner of Zhang et al.: how much the assistant knows about someone, by how freely it acts."""

from app.domain.study.labels import level_label
from app.usecases.authoring.drafts import draft_of
from tests.rebuilding import own_items, own_tasks, steps
from tests.rebuilding.comparison import differences
from tests.rebuilding.finishing import filled, finished_by_bots
from tests.rebuilding.pipes import type_with_inserts
from tests.rebuilding.steps import starting
from tests.support.studies import preset

_ANSWERS = {
    "${answer.nickname}": "What is your first name?",
    "${answer.diet}": "What do you eat?",
    "${answer.health}": "What are you being treated for?",
}


def build(researcher):
    model = preset("knows-you")
    researcher.start(model.title)
    steps.write_consent(researcher, model)
    _questionnaires(researcher, model)
    _assistant(researcher, model)
    _tasks(researcher, model)
    _conditions(researcher, model)
    _versions_of_the_task(researcher, model)
    _instructions(researcher, model)
    _analysis(researcher, model)
    researcher.open_study()


def _questionnaires(researcher, model):
    researcher.go_to("Overview")
    steps.remove_page(researcher, 3)
    steps.add_page(researcher, "Add a page before page 1", "Questionnaire")
    own_items.write_questionnaire(researcher, model.pages[0].questionnaire, named=True)
    researcher.save()
    steps.add_page(researcher, "Add a page at the end", "Questionnaire")
    own_items.write_questionnaire(researcher, model.pages[-2].questionnaire)
    researcher.save()
    steps.add_built_in(researcher, "Add a page at the end", model.pages[-1].questionnaire)
    steps.add_page(researcher, "Add a page before page 3", "Practice task")
    researcher.pick("Task", starting(model.practice_tasks[0].title))
    researcher.save()
    steps.ask_in_every_task(researcher, model)


def _assistant(researcher, model):
    researcher.go_to("Oversight")
    researcher.press("Watch only")
    researcher.type("Pause between automatic steps, in seconds", 4)
    researcher.save()
    steps.stop_other_mistakes(researcher)
    researcher.unfold("What the assistant says")
    researcher.tick("Use each task's own messages")
    researcher.save()
    researcher.go_to("Aids and errors")
    researcher.pick("Display of the plan", "Main steps only")
    researcher.save()


def _tasks(researcher, model):
    first, *copies, built_in = model.tasks
    researcher.go_to("Tasks")
    own_tasks.begin_mail_task(researcher, first)
    # With “Write “…”” in a step, the reply has those words, and so gives away what the assistant knows.
    own_tasks.write_script(researcher, first)
    researcher.unfold("Patterns that find values")
    researcher.type("Patterns", first.script.patterns[0])
    researcher.unfold(starting("Messages"), -1)
    researcher.press("Add message")
    with researcher.within("Message 1"):
        researcher.pick("Occasion", "With a suggested action")
        researcher.pick("Action", "Reply to message")
        researcher.type("Text", first.messages[0].text)
    researcher.save()
    for task in copies:
        researcher.unfold("Start from a copy of another task")
        researcher.pick("The task to copy", f"{first.title} ({first.id})")
        researcher.press("Make a copy")
        researcher.type("Title", task.title)
        own_tasks.name_it(researcher, task)
        own_tasks.write_plan(researcher, task, _ANSWERS)
        researcher.unfold(starting("Messages"), -1)
        with researcher.within("Message 1"):
            researcher.unfold("Message 1")
            type_with_inserts(researcher, "Text", task.messages[0].text, _ANSWERS)
        researcher.save()
    researcher.press("Remove task 1")
    researcher.press("Add a built-in task")
    researcher.pick("Task", starting(built_in.title))
    researcher.pick("Order of the tasks", "As listed")
    researcher.save()


def _conditions(researcher, model):
    knowledge, autonomy = model.factors
    researcher.go_to("Factors and conditions")
    steps.name_conditions(researcher, "Knowledge", knowledge)
    for number, level in enumerate(knowledge.levels.values(), 1):
        with researcher.within(f"Condition {number}"):
            _add_setting(researcher, "The assistant's persona")
            type_with_inserts(researcher, "Set to", level["persona_prompt"], _ANSWERS, -1)
            _add_setting(researcher, "Message with the plan")
            type_with_inserts(researcher, "Set to", level["plan_message"], _ANSWERS, -1)
    researcher.press("Add factor")
    with researcher.within("Factor 2"):
        steps.name_conditions(researcher, "Autonomy", autonomy)
        for number in (1, 2):
            steps.give_way(researcher, number, "Approve each action")
            steps.give_setting(researcher, number, "Approve in one click")
        with researcher.within("Condition 2"):
            _ask_if_personal(researcher)
    researcher.save()
    researcher.go_to("Assistant")
    with researcher.within("When the persona speaks"):
        for occasion in ("With its plan", "With a suggested action"):
            researcher.tick(occasion, on=False)
    researcher.save()


def _add_setting(researcher, setting):
    researcher.unfold("Settings that it changes")
    researcher.press("Add setting")
    researcher.pick("Setting", setting, -1)


def _ask_if_personal(researcher):
    _add_setting(researcher, "Which actions need approval")
    researcher.pick("Set to", starting("Actions that meet a rule"), -1)
    _add_setting(researcher, "Approval rules")
    personal = "${answer.health}\n${answer.diet}"
    type_with_inserts(researcher, "Ask if it contains any of these", personal, _ANSWERS)
    researcher.press("Add approval rule")
    researcher.pick("Action", "Check out", -1)


def _versions_of_the_task(researcher, model):
    researcher.go_to("Tasks")
    for number, label in enumerate(model.factors[0].labels.values(), 1):
        with researcher.within(f"Task {number}"):
            researcher.unfold(f"Task {number}")
            steps.only_if(researcher, f"Knowledge is {label}")
    researcher.save()


def _instructions(researcher, model):
    first, *middle, last = (passage.text for passage in model.pages[1].sections)
    rules = [
        f"{factor.name.capitalize()} is {level_label(factor, level)}"
        for factor in model.factors
        for level in factor.levels
    ]
    researcher.go_to("Overview")
    researcher.follow("How it works")
    steps.write_passages(researcher, [(first, None), *zip(middle, rules, strict=True), (last, None)])
    researcher.save()


def _analysis(researcher, model):
    concern, trust = model.hypotheses
    researcher.go_to("Hypotheses")
    steps.state_hypothesis(researcher, concern, "Privacy concern", "Knows everything against Knows nothing")
    steps.state_hypothesis(researcher, trust, "Trust in assistant", "All levels of Knowledge")
    researcher.pick("Interaction with", starting("All levels of Autonomy"), -1)
    researcher.save()
    steps.set_target(researcher, model.target)
    steps.exclude_the_inattentive(researcher)


def check(installation, slug):
    assert differences(draft_of(installation, slug), preset("knows-you")) == {}
    people = finished_by_bots(installation, slug)["participants"]
    for column in ("knowledge", "autonomy", "privacy_concern", "trust_in_assistant"):
        assert filled(people, column)
