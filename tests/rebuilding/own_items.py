"""Writes a questionnaire's items and scales in its form, one by one."""

import re

from tests.rebuilding import steps
from tests.rebuilding.pipes import type_with_inserts

_KINDS = {
    "likert": "Rating scale (Likert)",
    "choice": "Single choice",
    "dropdown": "Drop-down list",
    "matrix": "Matrix of ratings",
    "text": "Free text",
}


def write_item(researcher, number, item, named=False, coded=False):
    """`named` gives it its short name, and `coded` its options' codes, where something else needs those."""
    if not researcher.find("group", f"Item {number}").count():
        researcher.press("Add item")
    with researcher.within(f"Item {number}"):
        researcher.unfold(f"Item {number}")
        researcher.type("Question or statement", item.text)
        if named:
            researcher.type("Short name", item.id)
        researcher.pick("Kind of answer", _KINDS[item.kind])
        if item.kind in ("choice", "dropdown"):
            _write_options(researcher, item, coded)
        if item.kind == "matrix":
            researcher.type("Statements", "\n".join(row.label for row in item.rows))
        if item.kind in ("likert", "matrix"):
            researcher.pick("Scale points", "Type my own")
            researcher.type("Your scale points", "\n".join(item.labels))
        for row in item.rows if item.kind == "matrix" else ():
            if row.check:
                researcher.press("Add attention check")
                researcher.pick("Row that checks attention", row.label)
                researcher.pick("Right answer", item.labels[int(row.correct) - 1])
        _write_more(researcher, item)


def _write_options(researcher, item, coded):
    researcher.type("Options", "\n".join(option.label for option in item.options))
    researcher.tick("Shuffle the options", on=item.shuffle)
    if coded:
        researcher.tick(re.compile("^Export codes"))
        for option in item.options:
            researcher.type(f"Code for “{option.label}”", option.value)


def _write_more(researcher, item):
    if item.check or not item.required:
        researcher.unfold("More: optional")
        researcher.tick("An answer is required", on=item.required)
    if item.check:
        researcher.pick("Use it as a check", "Attention check")
        researcher.type("Right answer", item.correct)
    if item.position:
        researcher.type("Position", item.position)


def only_if(researcher, number, subject, *values):
    """Adds a rule to an item. `subject` is a pattern for what it tests."""
    with researcher.within(f"Item {number}"):
        researcher.unfold(f"Item {number}")
        researcher.unfold("More: optional")
        steps.only_if(researcher, re.compile(subject))
        for value in values:
            researcher.tick(value, -1)


def write_scale(researcher, questionnaire, scale):
    rows = {
        item.name_of(row.value): re.compile(re.escape(row.label[:40]))
        for item in questionnaire.items
        if item.kind == "matrix"
        for row in item.rows
    }
    researcher.press("Add scale")
    with researcher.within(re.compile(r"^Scale \d"), nth=-1):
        researcher.type("Name of the scale", scale.id)
        for box, names in (("Its items", scale.items), ("Reversed", scale.reversed)):
            for name in names:
                with researcher.within(box):
                    researcher.tick(rows[name])


def write_questionnaire(researcher, questionnaire, named=False, answers=()):
    """One without rules, into a form that has no items yet."""
    type_with_inserts(researcher, "Title", questionnaire.title, answers)
    if questionnaire.intro:
        researcher.unfold("Introduction, shuffling and source")
        researcher.type("Introduction", questionnaire.intro)
    for number, item in enumerate(questionnaire.items, 1):
        write_item(researcher, number, item, named)
    for scale in questionnaire.scales:
        write_scale(researcher, questionnaire, scale)
