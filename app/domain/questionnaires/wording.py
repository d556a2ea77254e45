"""Replaces a questionnaire's wording from a list or a table."""

import re
from typing import NamedTuple

from app.domain.base import Refused, counted
from app.domain.questionnaires.questionnaire import Questionnaire
from app.domain.questionnaires.statements import Statement, statements_of, with_statements
from app.domain.questionnaires.wording_lists import ids_by_number, read_list
from app.domain.tables.rows import SuppliedTable, TableRow, read_rows

# What a table may call each column. Of several that it has, the one listed first counts.
_COLUMN_NAMES = {
    "id": (
        *("id", "item", "item id", "item_id", "name", "column", "variable"),
        *("number", "no", "no.", "nr", "nr.", "#", "item number", "item no", "item no."),
    ),
    "text": ("text", "wording", "question", "statement", "item text"),
    "labels": ("labels",),
}
# As in “6”, “Q6” and “6.0”.
_ITEM_NUMBER = re.compile(r"\D*(\d{1,4})(?:[.,]0+)?\W*")
# An export puts an apostrophe before text that a spreadsheet would run.
_FORMULA_GUARD = re.compile(r"^'(?=['=+@-])")


class _Layout(NamedTuple):
    """Where a table has its columns, how many it has, and the rows that hold items."""

    id: int
    text: int
    labels: int | None
    width: int
    body: list[TableRow]


def reword(questionnaire: Questionnaire, table: SuppliedTable) -> tuple[Questionnaire, list[str]]:
    """The questionnaire with its new wording, and the ids of the items and rows that were given one."""
    items = {statement.id: statement for statement in statements_of(questionnaire)}
    rows = read_rows(table, lambda rows: _likelihood(rows, items))
    layout = _layout_by_header(rows)
    if _count_rows_with_ids(rows, items):
        reworded = _reworded_by_id(layout or _layout_without_header(rows, items), items)
    elif layout:
        reworded = _reworded_by_id(_with_ids_for_numbers(layout, questionnaire), items)
    else:
        texts = read_list(_as_lines(table, rows), questionnaire)
        reworded = {name: items[name]._replace(text=text) for name, text in texts.items()}
    return with_statements(questionnaire, reworded), list(reworded)


def _likelihood(rows: list[TableRow], items: dict[str, Statement]) -> int:
    """How much some rows look like the wording. Ids and a header count most, and then having enough rows."""
    score = 2 * _count_rows_with_ids(rows, items)
    if any(_header_columns(cells) for _, cells in rows):
        score += 2
    if len(rows) >= len([item for item in items.values() if item.numbered]):
        score += 1
    return score


def _count_rows_with_ids(rows: list[TableRow], items: dict[str, Statement]) -> int:
    return sum(1 for _, cells in rows if len(cells) > 1 and any(cell.lower() in items for cell in cells))


def _as_lines(table: SuppliedTable, rows: list[TableRow]) -> list[str]:
    if isinstance(table, str):
        return table.splitlines()
    return ["\t".join(filter(None, cells)) for _, cells in rows]


def _header_columns(cells: list[str]) -> dict[str, int]:
    """The index of each column that a header names. This is empty for any other row."""
    lowered = [cell.lower() for cell in cells]
    columns = {}
    for column, names in _COLUMN_NAMES.items():
        if present := [name for name in names if name in lowered]:
            columns[column] = lowered.index(present[0])
    return columns if "id" in columns and "text" in columns else {}


def _layout_by_header(rows: list[TableRow]) -> _Layout | None:
    """The layout that the first header gives. Rows above it are left out, and so are later headers."""
    for index, (_, cells) in enumerate(rows):
        if columns := _header_columns(cells):
            body = [(line, later) for line, later in rows[index + 1 :] if not _header_columns(later)]
            return _Layout(columns["id"], columns["text"], columns.get("labels"), len(cells), body)
    return None


def _layout_without_header(rows: list[TableRow], items: dict[str, Statement]) -> _Layout:
    """An id and a text in each row. Opening rows of one cell are a title."""
    start = next(
        index for index, (_, cells) in enumerate(rows) if any(cells[1:]) or cells[0].lower() in items
    )
    return _Layout(id=0, text=1, labels=None, width=2, body=rows[start:])


def _with_ids_for_numbers(layout: _Layout, questionnaire: Questionnaire) -> _Layout:
    """A table whose id column holds the items' numbers, with their ids in that place."""
    numbers = []
    for line, cells in layout.body:
        written = _cell(cells, layout.id)
        number = _ITEM_NUMBER.fullmatch(written)
        if not number:
            ids = ", ".join(statement.id for statement in statements_of(questionnaire))
            raise Refused(f"Line {line}: there is no item “{written}”. Give its number, or one of {ids}.")
        numbers.append(int(number[1]))
    body = [
        (line, [*cells[: layout.id], name, *cells[layout.id + 1 :]])
        for (line, cells), name in zip(layout.body, ids_by_number(numbers, questionnaire), strict=True)
    ]
    return layout._replace(body=body)


def _reworded_by_id(layout: _Layout, items: dict[str, Statement]) -> dict[str, Statement]:
    reworded: dict[str, Statement] = {}
    for line, cells in layout.body:
        written_id, text, labels = (
            _FORMULA_GUARD.sub("", _cell(cells, index)) for index in (layout.id, layout.text, layout.labels)
        )
        name = written_id.lower()
        if name in _COLUMN_NAMES["id"] and name not in items:
            raise Refused(f"Line {line}: the header has no column named text.")
        if name not in items:
            raise Refused(f"Line {line}: there is no item “{written_id}”. The items are {', '.join(items)}.")
        if name in reworded:
            raise Refused(f"Line {line}: item {name} comes twice.")
        if not text:
            raise Refused(f"Line {line}: item {name} has no text.")
        if any(cells[layout.width :]):
            raise Refused(
                f"Line {line} has more than {counted(layout.width, 'column')}."
                " Put quotes around text with commas."
            )
        reworded[name] = _with_labels(items[name], labels, line)._replace(text=text)
    return reworded


def _cell(cells: list[str], index: int | None) -> str:
    if index is None or index >= len(cells):
        return ""
    return cells[index]


def _with_labels(statement: Statement, written: str, line: int) -> Statement:
    old = statement.labels
    if not written or written == " | ".join(old):
        return statement
    new = tuple(label.strip() for label in written.split("|"))
    if len(new) != len(old) or not all(new):
        raise Refused(f"Line {line}: item {statement.id} needs {len(old)} labels, with | between them.")
    return statement._replace(labels=new)
