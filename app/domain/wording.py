"""Replaces a questionnaire's wording from a pasted list or a CSV file."""

import re
from collections.abc import Iterator

from app.domain.base import Refused
from app.domain.questionnaire import Item, Questionnaire
from app.domain.tables import Row, read_rows

HEADINGS = {
    "id": ("id", "item", "item id", "item_id", "name", "column", "variable"),
    "text": ("text", "wording", "question", "statement", "item text"),
    "labels": ("labels",),
}
Wording = dict[str, dict[str, object]]


def labels_of(item: Item) -> list[str]:
    return [option.label for option in item.options] or list(item.labels)


def reword(questionnaire: Questionnaire, pasted: str) -> tuple[Questionnaire, list[str]]:
    """Gives the new questionnaire, and the ids of the items that the text covers."""
    items = {item.id: item for item in questionnaire.items}
    rows = read_rows(pasted, lambda rows: _named(rows, items))
    wording = dict(_by_id(rows, items)) if _named(rows, items) else _in_order(pasted, items)
    reworded = tuple(item.but(**wording.get(item.id, {})) for item in questionnaire.items)
    return questionnaire.but(items=reworded), list(wording)


def _named(rows: list[Row], items: dict[str, Item]) -> int:
    return sum(len(cells) > 1 and any(cell.lower() in items for cell in cells) for _, cells in rows)


def _header(cells: list[str]) -> dict[str, int]:
    lowered = [cell.lower() for cell in cells]
    columns = {
        name: min(found, key=lambda at: words.index(lowered[at]))
        for name, words in HEADINGS.items()
        if (found := [at for at, cell in enumerate(lowered) if cell in words])
    }
    return columns if "id" in columns and "text" in columns else {}


def _by_id(rows: list[Row], items: dict[str, Item]) -> Iterator[tuple[str, dict[str, object]]]:
    start = next((index for index, (_, cells) in enumerate(rows) if _header(cells)), None)
    if start is None:
        columns, width = {"id": 0, "text": 1}, 2
        start = next(
            index for index, (_, cells) in enumerate(rows) if any(cells[1:]) or cells[0].lower() in items
        )
    else:
        columns, width, start = _header(rows[start][1]), len(rows[start][1]), start + 1
    seen = set()
    for line, cells in rows[start:]:
        if _header(cells):
            continue
        # An export puts an apostrophe before text that a spreadsheet would run.
        found = {
            name: re.sub(r"^'(?=['=+@-])", "", "".join(cells[at : at + 1])) for name, at in columns.items()
        }
        name = found["id"].lower()
        if name in HEADINGS["id"] and name not in items:
            raise Refused(f"Line {line}: the header has no column named text.")
        if name not in items:
            raise Refused(f"Line {line}: there is no item “{found['id']}”. The items are {', '.join(items)}.")
        if name in seen or not found["text"]:
            raise Refused(f"Line {line}: item {name} {'comes twice' if name in seen else 'has no text'}.")
        if any(cells[width:]):
            raise Refused(f"Line {line} has more than {width} columns. Put quotes around text with commas.")
        seen.add(name)
        yield name, {"text": found["text"]} | _labels(items[name], found.get("labels", ""), line)


def _labels(item: Item, cell: str, line: int) -> dict[str, object]:
    if not cell or cell == " | ".join(labels_of(item)):
        return {}
    labels = [label.strip() for label in cell.split("|")]
    if len(labels) != len(labels_of(item)) or not all(labels):
        raise Refused(
            f"Line {line}: item {item.id} needs {len(labels_of(item))} labels, with | between them."
        )
    if item.options:
        return {"options": tuple(o.but(label=label) for o, label in zip(item.options, labels, strict=True))}
    return {"labels": tuple(labels)}


def _in_order(text: str, items: dict[str, Item]) -> Wording:
    """One line for each item. Checks are no part of a published instrument, so they are passed over."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    names = [name for name, item in items.items() if not item.check]
    if len(lines) != len(names) or not lines:
        raise Refused(
            f"The text has {len(lines)} lines and names no item, but there are {len(names)} items besides "
            "the checks. Give one line for each, in order, or start each line with the item's id."
        )
    numbers = [re.match(rf"0?{number}[.):\t] *\s*(?=\S)", line) for number, line in enumerate(lines, 1)]
    if all(numbers):
        lines = [line[number.end() :] for line, number in zip(lines, numbers, strict=True) if number]
    elif any("\t" in line for line in lines) or all(re.match(r"\w*[\d_]\w*[,;]", line) for line in lines):
        raise Refused(f"The first column names none of the items, which are {', '.join(items)}.")
    return {name: {"text": line} for name, line in zip(names, lines, strict=True)}
