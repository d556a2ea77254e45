"""Replaces a questionnaire's wording from a list or a table."""

import re
from collections.abc import Iterator

from app.domain.base import Refused
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.questionnaires.wording_lists import by_number, read_list
from app.domain.tables.rows import Row, Table, read_rows

HEADINGS = {
    "id": (
        *("id", "item", "item id", "item_id", "name", "column", "variable"),
        *("number", "no", "no.", "nr", "nr.", "#", "item number", "item no", "item no."),
    ),
    "text": ("text", "wording", "question", "statement", "item text"),
    "labels": ("labels",),
}
Wording = dict[str, dict[str, object]]


def labels_of(item: Item) -> list[str]:
    return [option.label for option in item.options] or list(item.labels)


def reword(questionnaire: Questionnaire, table: Table) -> tuple[Questionnaire, list[str]]:
    """Gives the new questionnaire, and the ids of the items that the text covers."""
    items = {item.id: item for item in questionnaire.items}
    rows = read_rows(table, lambda rows: _sense(rows, items))
    wording: Wording
    if _named(rows, items):
        wording = dict(_by_id(rows, items))
    elif any(_header(cells) for _, cells in rows):
        wording = dict(_by_id(_with_ids(rows, questionnaire), items))
    else:
        wording = {
            name: {"text": text} for name, text in read_list(_lines(table, rows), questionnaire).items()
        }
    reworded = tuple(item.but(**wording.get(item.id, {})) for item in questionnaire.items)
    return questionnaire.but(items=reworded), list(wording)


def _sense(rows: list[Row], items: dict[str, Item]) -> int:
    """Ids and a header count most. Without them, a sheet may hold the list if it has enough rows."""
    is_long_enough = len(rows) >= sum(not item.check for item in items.values())
    return 2 * (_named(rows, items) + any(_header(cells) for _, cells in rows)) + is_long_enough


def _lines(table: Table, rows: list[Row]) -> list[str]:
    if isinstance(table, str):
        return table.splitlines()
    return ["\t".join(filter(None, cells)) for _, cells in rows]


def _with_ids(rows: list[Row], questionnaire: Questionnaire) -> list[Row]:
    """A table whose id column holds the items' numbers, with their ids in that place."""
    start = next(index for index, (_, cells) in enumerate(rows) if _header(cells))
    at = _header(rows[start][1])["id"]
    body = [row for row in rows[start + 1 :] if not _header(row[1])]
    numbers = []
    for line, cells in body:
        cell = "".join(cells[at : at + 1])
        if not (number := re.fullmatch(r"\D*(\d{1,4})(?:[.,]0+)?\W*", cell)):
            ids = ", ".join(item.id for item in questionnaire.items)
            raise Refused(f"Line {line}: there is no item “{cell}”. Give its number, or one of {ids}.")
        numbers.append(int(number[1]))
    names = by_number(numbers, questionnaire)
    return [rows[start]] + [
        (line, [*cells[:at], name, *cells[at + 1 :]]) for (line, cells), name in zip(body, names, strict=True)
    ]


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
