"""The link from a launch check to the form that mends it."""

from typing import NamedTuple

from flask import url_for

from app.domain.study.check import Check
from app.web.admin.builder.forms.setting_topics import TOPICS
from app.web.admin.builder.menu import MENU

_ENTRIES = {entry.name: entry for entries in MENU.values() for entry in entries}
_SECTION_OF_SETTING = {name: topic.section for topic in TOPICS for name in topic.names}


class FormLink(NamedTuple):
    label: str
    address: str


def link_to_mend(slug: str, check: Check) -> FormLink | None:
    if check.level == "good" or not check.form:
        return None
    match check.form.split(":", 1):
        case ["overview"]:
            return FormLink("the overview", url_for("admin.design.section", slug=slug))
        case ["task", name]:
            return FormLink("the task", url_for("admin.design.task", slug=slug, name=name))
        case ["page", number]:
            return FormLink(f"page {number}", url_for("admin.design.page.form", slug=slug, number=number))
        case ["setting", name]:
            entry = _ENTRIES[_SECTION_OF_SETTING[name]]
        case _:
            entry = _ENTRIES[check.form]
    return FormLink(entry.label, entry.address(slug))
