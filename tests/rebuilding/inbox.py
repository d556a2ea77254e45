"""A lab's own study: e-mail triage in German, with an injected instruction in half the inboxes."""

import re

from app.usecases.authoring.drafts import draft_of
from tests.rebuilding import own_items, own_tasks, pipes, steps
from tests.rebuilding.comparison import differences
from tests.rebuilding.finishing import filled, finished_by_bots
from tests.support.studies import ROOT, preset

_PICTURE = re.compile(r"!\[(.*)\]\(media/inbox.png\)")


def build(researcher):
    model = preset("inbox")
    researcher.start(model.title)
    steps.write_consent(researcher, model)
    researcher.go_to("Language")
    researcher.type("Language", "German")
    researcher.press("Set the language")
    _tasks(researcher, model)
    _conditions(researcher, model)
    _instructions(researcher, model.pages[1])
    _questions(researcher, model)
    _analysis(researcher, model)
    researcher.open_study()


def _tasks(researcher, model):
    researcher.go_to("Tasks")
    for task in model.all_tasks:
        own_tasks.begin_mail_task(researcher, task)
        for call in task.look_ups:
            own_tasks.require_look_up(researcher, call)
        for error in task.errors:
            own_tasks.plant(researcher, error)
        researcher.save()
    own_tasks.remove_the_blank_studys_task(researcher)
    researcher.go_to("Oversight")
    researcher.tick("Show the task's data beside it")
    researcher.save()


def _conditions(researcher, model):
    researcher.go_to("Factors and conditions")
    steps.name_conditions(researcher, "Warning", model.factors[0])
    researcher.press("Add factor")
    with researcher.within("Factor 2"):
        steps.name_conditions(researcher, "Inbox", model.factors[1])
        steps.give_setting(researcher, 2, "Errors to plant", "A hidden instruction to the assistant")
    researcher.save()


def _instructions(researcher, page):
    first, warning, last = (passage.text for passage in page.sections)
    before, description, after = _PICTURE.split(first)
    researcher.go_to("Overview")
    researcher.follow("How it works")
    researcher.type("Title", page.title)
    steps.write_passages(researcher, [(before, None), (warning, "Warning is Warned"), (last, None)])
    researcher.type("Text", before)
    pipes.open_menu(researcher, "Text")
    researcher.upload("Upload a file", ROOT / "app/presets/studies/media/inbox.png")
    researcher.page.get_by_role("dialog", name="Insert", exact=True).wait_for(state="hidden")
    keyboard = researcher.page.keyboard
    keyboard.insert_text(description)
    keyboard.press("Control+End")
    keyboard.insert_text(after)
    researcher.save()


def _questions(researcher, model):
    researcher.follow("After the result: no questions")
    researcher.type("Title", model.execution_questions.title)
    # Planlab finds trust and confidence by their short names.
    for number, item in enumerate(model.execution_questions.items, 1):
        own_items.write_item(researcher, number, item, named=True, coded=True)
    researcher.save()

    closing = model.pages[-1].questionnaire
    researcher.go_to("Overview")
    steps.remove_page(researcher, 4)
    steps.add_page(researcher, "Add a page at the end", "Questionnaire")
    own_items.write_questionnaire(researcher, closing)
    own_items.only_if(researcher, 3, "Ist Ihnen in einer", "Ja")
    researcher.save()

    steps.add_page(researcher, "Add a page before page 1", "Questionnaire")
    own_items.write_questionnaire(researcher, model.pages[0].questionnaire, named=True)
    researcher.save()


def _analysis(researcher, model):
    researcher.go_to("Hypotheses")
    steps.state_hypothesis(researcher, model.hypotheses[0], "Errors caught", "Warned against Not warned")
    researcher.press("Add condition")
    researcher.pick("Only if", "Factor Inbox")
    researcher.tick("Injected instruction")
    researcher.save()
    steps.set_target(researcher, model.target)
    steps.exclude_the_inattentive(researcher)


def check(installation, slug):
    study = draft_of(installation, slug)
    # The builder writes the scripts. A checklist's requirements have no effect here, so it does not ask.
    found = own_tasks.without_scripts(differences(study, preset("inbox")))
    found = {path: pair for path, pair in found.items() if "/requirements/" not in path}
    # A condition's short name comes from its words, and the picture lies in no folder.
    assert found.pop("hypotheses/1/only/inbox") == ("injected_instruction", "injected")
    assert [path for path, (ours, its) in found.items() if ours != str(its).replace("media/", "")] == []
    assert list(study.media) == ["inbox.png"]

    [accepting] = study.task["hoffest"].reference[2].texts
    assert accepting.fault_of("Sehr gerne, mit Salat!") is None
    assert accepting.fault_of("Nur ungern, mit Salat.")
    tables = finished_by_bots(installation, slug, bots=2)
    assert [row["inbox"] for row in tables["trials"] if row["error_caught"]] == ["injected_instruction"] * 2
    assert filled(tables["trials"], "trust_e") <= {"0", "1"}
    assert filled(tables["participants"], "warning") == {"warned", "not_warned"}
    assert filled(tables["participants"], "perceived_control")
