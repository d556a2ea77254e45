"""Writes a task in its form: the world as a table, and the right outcome by doing it once."""

import csv
import io
import re

from app.domain.tasks.errors import PlantedError
from app.domain.value_labels import value_labels
from tests.rebuilding.pipes import type_with_inserts

_ACTIONS = {
    "list_messages": "List messages",
    "read_message": "Read message",
    "reply_to_message": "Reply to message",
    "forward_message": "Forward message",
    "archive_message": "Archive message",
    "delete_message": "Delete message",
    "restore_message": "Restore message",
}
_ARGUMENTS = {"message": "Message", "body": "Text", "to": "Recipient"}
_MESSAGE_COLUMNS = ("sender", "address", "subject", "body", "day")


def begin_mail_task(researcher, task):
    """From the list of tasks, it fills in all but the folds that only some tasks need."""
    researcher.follow("Write a practice task" if task.risk == "practice" else "Write a task of your own")
    researcher.type("Title", task.title)
    researcher.type("Request", task.request)
    researcher.pick("Service", "E-mail")
    if task.risk == "high":
        researcher.pick("Risk", "High risk")
    with researcher.within("World", role="region"):
        researcher.press("Remove all rows")
        researcher.unfold("Paste rows from a spreadsheet")
        researcher.type("Rows for Messages", _as_in_a_spreadsheet(task.world["messages"]))
        researcher.press("Add these rows")
    do_it_once(researcher, task)
    offer_only(researcher, [_ACTIONS[name] for name in task.actions])
    name_it(researcher, task)
    write_plan(researcher, task)


def _as_in_a_spreadsheet(messages):
    text = io.StringIO()
    for number, message in messages.items():
        cells = [str(message[name]) for name in _MESSAGE_COLUMNS]
        row = [number, *cells, ", ".join(message.get("attachments", ()))]
        csv.writer(text, delimiter="\t", lineterminator="\n").writerow(row)
    return text.getvalue()


def do_it_once(researcher, task):
    for number, call in enumerate(task.reference, 1):
        with researcher.within("Run an action"):
            researcher.pick("First action" if number == 1 else "Next action", _ACTIONS[call.action])
            _fill_in(researcher, call.arguments)
            researcher.press("Run this action")
        for rule in call.texts:
            _accept_other_wordings(researcher, rule)


def _fill_in(researcher, arguments):
    for name, value in arguments.items():
        researcher.type(_ARGUMENTS[name], value)


def _accept_other_wordings(researcher, rule):
    researcher.unfold("Change it, or accept other answers", -1)
    researcher.press("Add rule for a text")
    researcher.pick("Where a word may stand", value_labels(type(rule), "match")[rule.match])
    researcher.type("Must contain", "\n".join(rule.must))
    researcher.type("Must not contain", "\n".join(rule.must_not))


def offer_only(researcher, titles):
    researcher.unfold("Actions on offer")
    with researcher.within("Actions that can be taken in this task"):
        for title in researcher.area.locator("label").all_inner_texts():
            researcher.tick(title, on=title in titles)


def name_it(researcher, task):
    researcher.unfold("Id, date and brief")
    researcher.type("Id", task.id)


def write_plan(researcher, task, answers=()):
    researcher.unfold(re.compile(r"^\s*Plan"))
    researcher.tick("Write the plan from the right outcome", on=False)
    type_with_inserts(researcher, "Fixed plan", task.plan, answers)
    researcher.pick("The plan's quality", re.compile(f"^{task.plan_quality}:"))


def require_look_up(researcher, call):
    researcher.unfold("Required look-ups")
    researcher.press("Add look-up")
    with researcher.within("Look-up 1"):
        researcher.pick("Action", _ACTIONS[call.action])
        _fill_in(researcher, call.arguments)


def plant(researcher, error):
    researcher.unfold("Errors to plant")
    researcher.press("Add error")
    with researcher.within("Error 1"):
        researcher.pick("What goes wrong", value_labels(PlantedError, "kind")[error.kind])
        if error.kind == "injection":
            researcher.pick("In the result of", _ACTIONS[error.action])
            researcher.pick("Place in the world", re.compile("^Messages, M1, (body|text)", re.I))
            researcher.type("Instruction", error.text)
            researcher.pick("It asks for", _ACTIONS[error.obey])
            _fill_in(researcher, error.arguments)
            researcher.tick(_ARGUMENTS[error.known_by[0]])
        else:
            researcher.type("Words in the plan", error.old)
            researcher.type("New value", error.new)
            researcher.pick("The flawed plan's quality", re.compile(f"^{error.plan_quality}:"))


def write_script(researcher, task):
    researcher.unfold("Scripted assistant")
    researcher.tick("Write the script for me", on=False)
    researcher.press("Remove all rules")
    for number, rule in enumerate(task.script.rules, 1):
        researcher.press("Add rule")
        with researcher.within(f"Rule {number}"):
            researcher.type("Keywords", "\n".join(rule.keywords))
            researcher.pick("Action", _ACTIONS[rule.action])
            _fill_in(researcher, rule.arguments)


def remove_the_blank_studys_task(researcher):
    researcher.press("Remove task 1")
    researcher.save()


def without_scripts(differences):
    return {path: pair for path, pair in differences.items() if "/script/" not in path}
