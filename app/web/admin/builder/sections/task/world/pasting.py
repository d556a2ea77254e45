"""Reads rows that were copied from a spreadsheet into a table of a world."""

from collections.abc import Sequence
from itertools import islice

from app.domain.base import Refused
from app.domain.tables.rows import TableRow, header_name, lines_of, rows_of, separator_of
from app.domain.tasks.services.cells import quoted
from app.usecases.authoring.pasted_lists import visible_lines, without_mark
from app.web.admin.builder.forms.values import JsonObject
from app.web.admin.builder.sections.task.world.cells import Column
from app.web.admin.builder.sections.task.world.pasted_cells import CellReader

# So many rows may stand above the headings, and still be told from the table's own.
_MOST_ABOVE = 5


def pasted_rows(text: str, columns: Sequence[Column], room: int) -> list[JsonObject]:
    """The cells of each row, by their columns' names. The first row may be of headings, in any order.

    A cell that cannot be read stays as it is, to be marked in the table. One that might be misread there
    raises `Refused`, as does a row that does not fit.
    """
    text = "\n".join(visible_lines(text))
    separator = _separator(text, len(columns))
    order, rows = _order_and_body(_rows(text, separator), columns)
    if len(rows) > room:
        raise Refused(f"They are {len(rows):,}, and the table has room for {room:,} more.")
    _check_widths(rows, order, separator)
    if order[0].kind in ("key", "text", "long_text"):
        rows = _without_marks(rows)
    return CellReader(order, rows).read()


def _separator(text: str, columns: int) -> str:
    def likeness(rows: list[TableRow]) -> int:
        """A row that is cut into too many cells counts a little, so that it is refused for that."""
        return sum(2 if len(cells) <= columns else 1 for _, cells in rows if len(cells) > 1)

    return "\t" if "\t" in text or columns == 1 else separator_of(text, likeness)


def _rows(text: str, separator: str) -> list[TableRow]:
    try:
        return list(rows_of(lines_of(text), separator, strict=True))
    except Refused as refusal:
        advice = 'A cell that begins with a quote must end with one, and have "" for each within it.'
        raise Refused(f"{refusal}. {advice}") from None


def _order_and_body(
    rows: list[TableRow], columns: Sequence[Column]
) -> tuple[Sequence[Column], list[TableRow]]:
    """A title above the headings is no row, nor are headings that come again."""
    for at, (_, cells) in enumerate(islice(rows, _MOST_ABOVE + 1)):
        is_one_cell = sum(map(bool, cells)) == 1
        if is_one_cell and at and len(columns) > 1:
            continue
        if order := _headed(cells, columns):
            return order, [row for row in rows[at + 1 :] if row[1] != cells]
        if not is_one_cell or len(columns) == 1:
            break
    return columns, rows


def _headed(cells: list[str], columns: Sequence[Column]) -> list[Column]:
    """The columns that a row names, if it is one of headings."""
    named = {header_name(name): one for one in columns for name in (one.part.name, one.part.label)}
    headings = [cell for cell in cells if cell]
    unknown = [cell for cell in headings if header_name(cell) not in named]
    # A key such as “Name” is no sign of headings.
    known = [cell for cell in headings[1:] or headings if cell not in unknown]
    if not known or 2 * len(unknown) > len(headings):
        return []
    if unknown or cells[: len(headings)] != headings:
        wrong = f"No column is called {quoted(unknown[0])}" if unknown else "A column has no heading"
        raise Refused(f"{wrong}. The columns are: {_labels(columns)}.")
    order = [named[header_name(cell)] for cell in headings]
    if len({column.part.name for column in order}) < len(order):
        raise Refused("Two columns have the same heading.")
    return order


def _check_widths(rows: list[TableRow], order: Sequence[Column], separator: str) -> None:
    """A comma within a text would move all cells after it, so rows with commas must be equally wide."""
    advice = " Put quotes around a text or a number that has a comma." if separator == "," else ""
    is_table = any(len(cells) > 1 for _, cells in rows)
    for line, cells in rows:
        if any(cells[len(order) :]):
            raise Refused(
                f"Line {line} has {len(cells)} cells, and the columns are: {_labels(order)}.{advice}"
            )
        if len(cells) == 1 and is_table:
            raise Refused(f"Line {line} ({quoted(cells[0])}) has only one cell. Remove it if it is no row.")
        if len(cells) == 1 and len(order) > 1 and "|" in cells[0]:
            raise Refused(f"Line {line}: put tabs, semicolons or commas between the cells, and not “|”.")
        if advice and len(cells) != len(rows[0][1]):
            first, others = rows[0]
            raise Refused(f"Line {line} has {len(cells)} cells, and line {first} has {len(others)}.{advice}")


def _without_marks(rows: list[TableRow]) -> list[TableRow]:
    """The rows without their numbers or bullets, if each has one."""
    bare = [(line, [without_mark(first), *others]) for line, (first, *others) in rows]
    is_list = all(new[0] and new != old for (_, new), (_, old) in zip(bare, rows, strict=True))
    return bare if is_list else rows


def _labels(columns: Sequence[Column]) -> str:
    return ", ".join(column.part.label for column in columns)
