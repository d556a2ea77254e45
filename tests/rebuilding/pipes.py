"""Types a text that has pipes or a picture, and takes those from the menu “Insert…”."""

import re


def type_with_inserts(researcher, label, text, answers=(), nth=0):
    """`answers` gives, by each pipe, some words of its entry in the menu."""
    first, *rest = re.split(r"(\$\{.*?\})", text)
    researcher.type(label, first, nth)
    for pipe, after in zip(rest[::2], rest[1::2], strict=True):
        menu = researcher.page.get_by_role("dialog", name="Insert", exact=True)
        entry = menu.get_by_role("button", name=answers[pipe])
        open_menu(researcher, label, nth)
        researcher.use(entry)
        researcher.page.keyboard.insert_text(after)


def open_menu(researcher, label, nth=0):
    field = researcher.find("textbox", label, nth).locator("..")
    researcher.use(field.get_by_role("button", name="Insert…", exact=True))
