"""The section that says what each measure of a questionnaire asked."""

from collections.abc import Iterator
from typing import get_args

from app.analysis.asked import Asked, Place, asked_in
from app.analysis.data import StudyData
from app.analysis.report.parts import ReportSection, ReportTable
from app.analysis.report.phrases import DASH
from app.analysis.variables import is_counted, label, measured_columns
from app.analysis.wording import plain

_LONGEST_WORDING = 300


def item_wording(data: StudyData) -> ReportSection:
    rows: dict[str, list[str]] = {}
    for place in get_args(Place):
        for asked in asked_in(data, place):
            for name, wording, answers in _entries(asked):
                measure = asked.measure_name(name)
                rows.setdefault(measure, [label(measure), _cut(wording), _cut(answers) or DASH])
    sentence = "Square brackets hold a row or an option, a picture, or what was filled in for each person."
    if len(data.versions) > 1:
        sentence += " Where versions differ, this is the newest wording."
    header = ["Measure", "Wording", "Answers"]
    table = ReportTable("wording", "Items and scales", header, list(rows.values()), sentence, word_columns=3)
    return ReportSection("What was asked", "", [table])


def _entries(asked: Asked) -> Iterator[tuple[str, str, str]]:
    """The name, the wording and the possible answers of whatever the data has a value of."""

    def has_values(*names: str) -> bool:
        return bool(asked.rows.filter(names).notna().any(axis=None))

    for scale in asked.questionnaire.scales:
        if has_values(scale.id):
            items = [
                f"{label(one)} (reversed)" if one in scale.reversed else label(one) for one in scale.items
            ]
            yield scale.id, f"The mean of {'; '.join(items)}", ""
    for item in asked.questionnaire.items:
        columns = [column for column in measured_columns(item) if has_values(column.name)]
        if is_counted(item) and columns:
            yield item.id, plain(item.text), "any of its boxes" if item.kind == "checkboxes" else "one option"
        elif columns:
            yield from ((column.name, plain(column.description), plain(column.allowed)) for column in columns)


def _cut(text: str) -> str:
    return text if len(text) <= _LONGEST_WORDING else f"{text[:_LONGEST_WORDING]}…"
