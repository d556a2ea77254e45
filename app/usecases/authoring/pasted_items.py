"""Makes items of one kind, and perhaps a scale, from pasted statements."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, NamedTuple

from app.usecases.authoring.pasted_statements import Statement
from app.usecases.authoring.short_names import column_name

Data = dict[str, Any]
IsTaken = Callable[[str], bool]


class Pasted(NamedTuple):
    items: list[Data]
    scale: Data | None


def as_items(statements: Sequence[Statement], shared: Data, scale: str, is_taken: IsTaken) -> Pasted:
    """An item for each statement, with the `shared` fields. Those of a scale are numbered after it."""
    used = {scale, *(statement.id for statement in statements)}
    numbered = (f"{scale[:50]}_{number}" for number in count(1))

    def is_used(name: str) -> bool:
        return name in used or is_taken(name)

    names = []
    for statement in statements:
        if statement.id and (statement.id == scale or is_taken(statement.id)):
            raise statement.line.fault(f"has the short name {statement.id}, which is taken.")
        if statement.id:
            names.append(statement.id)
        elif scale:
            names.append(next(name for name in numbered if not is_used(name)))
        else:
            names.append(column_name(statement.text, "item", is_used))
        used.add(names[-1])
    items = [shared | {"id": name, "text": one.text} for name, one in zip(names, statements, strict=True)]
    return Pasted(items, _scale(scale, statements, names))


def as_matrix(statements: Sequence[Statement], shared: Data, scale: str, is_taken: IsTaken) -> Pasted:
    """One item, with a row for each statement."""
    words = f"{scale} rows" if scale else shared["text"] or ""
    name = column_name(words, "matrix", lambda one: one == scale or is_taken(one))
    rows = [{"value": statement.id or statement.text, "label": statement.text} for statement in statements]
    columns = [f"{name}.{row['value']}" for row in rows]
    return Pasted([shared | {"id": name, "rows": rows}], _scale(scale, statements, columns))


def _scale(name: str, statements: Sequence[Statement], columns: list[str]) -> Data | None:
    marked = {column: one for column, one in zip(columns, statements, strict=True) if one.is_reversed}
    if name:
        return {"id": name, "items": columns, "reversed": list(marked)}
    if marked:
        first = next(iter(marked.values()))
        raise first.line.fault("is marked as reversed, which counts only in a scale. Name the scale below.")
    return None
