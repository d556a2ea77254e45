"""Steps that many studies share. Each types the words that the preset has."""

import re

from app.domain.study.labels import level_label
from tests.support.studies import task

AT_THE_END = "Add a page at the end"
AT_THE_BLOCKS_END = "Add a page at the end of block 2"
BLOCK_TITLE = "The next part"


def starting(words):
    return re.compile(rf"^\s*{re.escape(words)}")


def write_consent(researcher, preset):
    researcher.go_to("Consent and debriefing")
    researcher.type("Consent", preset.consent)
    researcher.type("Debrief", preset.debrief)
    researcher.save()


def name_conditions(researcher, title, factor):
    """Fills in a new factor of the open form."""
    researcher.type("What is compared", title)
    for index, level in enumerate(factor.levels):
        if index > 1:
            researcher.press("Add condition")
        researcher.type("Condition", level_label(factor, level), index)
    if factor.within:
        researcher.choose(starting("Within participants"))


def choose_tasks(researcher, tasks):
    """The first takes the place of the example task."""
    researcher.go_to("Tasks")
    for index, chosen in enumerate(tasks):
        if index:
            researcher.press("Add a built-in task")
        else:
            researcher.unfold("Task 1")
        researcher.pick("Task", starting(chosen.title), -1)
    researcher.save()


def add_page(researcher, gap, kind):
    """From the overview. `gap` names the + to press, and `kind` begins the card's words."""
    researcher.follow(gap)
    researcher.follow(starting(kind))


def add_built_in(researcher, gap, questionnaire):
    researcher.follow(gap)
    researcher.press(starting(questionnaire.title))


def write_passages(researcher, passages):
    """Fills in the open text page. Each passage is its text and the rule for who reads it, if it has one."""
    for number, (text, rule) in enumerate(passages, 1):
        if number > 1:
            researcher.press("Add passage")
        researcher.type(starting("Text"), text.strip(), -1)
        if rule:
            researcher.unfold("Who reads this passage", -1)
            only_if(researcher, rule)


def only_if(researcher, rule):
    researcher.press("Add “only if” rule", -1)
    researcher.pick("Only if", rule, -1)


def give_way(researcher, condition, *ways):
    """Gives a condition of the open form, by its number from 1, these ways of oversight."""
    with researcher.within(f"Condition {condition}", -1):
        researcher.unfold("Settings that it changes")
        for way in ways:
            researcher.pick("Give it a way of oversight", way)


def give_setting(researcher, condition, setting, value=None):
    """Without a value, the setting is a tick."""
    with researcher.within(f"Condition {condition}", -1):
        researcher.unfold("Settings that it changes")
        researcher.press("Add setting")
        researcher.pick("Setting", setting, -1)
        if value:
            researcher.pick("Set to", value, -1)
        else:
            researcher.tick(setting)


def plant_errors(researcher, share=None):
    researcher.go_to("Aids and errors")
    researcher.pick("Errors to plant", "A wrong action")
    if share:
        researcher.type("Chance of an error in a task", share)
    researcher.save()


def stop_other_mistakes(researcher):
    researcher.go_to("Assistant")
    researcher.pick("The script's mistakes", "Never")


def end_with_comments(researcher, questionnaire):
    """Keeps only the comments of the blank study's last page."""
    researcher.follow("Last questions")
    researcher.type("Title", questionnaire.title)
    researcher.press("Remove item 1")
    researcher.save()


def remove_page(researcher, number):
    researcher.follow(f"Remove page {number}")
    researcher.press("Remove the page")


def ask_in_every_task(researcher, preset):
    researcher.go_to("Questions in every task")
    researcher.pick("After the plan", starting(preset.plan_questions.title))
    researcher.pick("After the result", starting(preset.execution_questions.title))
    researcher.save()


def state_hypothesis(researcher, hypothesis, outcome, comparison):
    """In the open form. The first hypothesis has its row already."""
    if hypothesis.id != "H1":
        researcher.press("Add hypothesis")
    researcher.type("What you expect", hypothesis.claim, -1)
    researcher.pick("Outcome", starting(f"{outcome}:"), -1)
    researcher.pick("Compare", starting(comparison), -1)
    if hypothesis.direction or hypothesis.interaction:
        researcher.unfold("More: direction", -1)
    if hypothesis.direction:
        researcher.pick("Direction", f"The first side is {hypothesis.direction}", -1)


def set_target(researcher, target):
    researcher.go_to("Cells and targets")
    researcher.type("People per cell", target)
    researcher.save()


def exclude_the_inattentive(researcher):
    researcher.go_to("Rules and exclusions")
    researcher.type("Failed attention checks allowed", 0)
    researcher.save()


def upload_stimuli(researcher, *paths):
    """They take the place of the example task."""
    researcher.go_to("Stimuli to judge")
    researcher.upload("Choose files", *paths)
    researcher.press("Read the stimuli")
    researcher.press("Keep the ticked ones")
    researcher.press("Use the stimuli instead")


def add_practice(researcher, gap, practice):
    add_page(researcher, gap, "Practice task")
    researcher.pick("Task", starting(practice.title))
    researcher.save()


def make_block(researcher, model):
    """Puts the tasks into a block, between its instructions and practice and a questionnaire on load."""
    [factor] = [factor for factor in model.factors if factor.name in model.block_factors]
    opening = model.pages[2].pages[0]
    *own, last = (section.text for section in opening.sections)
    researcher.go_to("Pages")
    add_page(researcher, "Add a page before page 2", "Block")
    researcher.tick("2 Tasks")
    researcher.type("Title", BLOCK_TITLE)
    for level, text in zip(factor.levels, own, strict=True):
        researcher.type(f"Text for “{level_label(factor, level)}”", f"{text}\n\n{last}")
    researcher.save()
    add_practice(researcher, "Add a page before page 2.2", task("balance"))
    add_built_in(researcher, AT_THE_BLOCKS_END, model.block_questionnaires[0])


def write_introduction(researcher, model):
    """Puts the questions on expertise before the instructions, so that each later page's number rises."""
    researcher.follow("How it works")
    write_passages(researcher, [(model.pages[1].sections[0].text, None)])
    researcher.save()
    add_built_in(researcher, "Add a page before page 1", model.questionnaires[0])


def with_block_as_made(model):
    """The preset with the two things in which `make_block` departs from it.

    Its instructions have one title for all conditions, and its practice task is a built-in one.
    """
    opening, practice, *others = model.pages[2].pages
    pages = (opening.but(title=BLOCK_TITLE), practice.but(task=task("balance")), *others)
    return model.but(pages=(*model.pages[:2], model.pages[2].but(pages=pages), *model.pages[3:]))
