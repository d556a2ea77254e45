"""The texts of a questionnaire that new wording can replace: its items', and those of their rows."""

from collections.abc import Mapping
from typing import NamedTuple

from app.domain.base import Refused
from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.items.matrix import BipolarRow, Row, RowsItem
from app.domain.questionnaires.questionnaire import Questionnaire


class Statement(NamedTuple):
    """`id` is an item's, or the column of a row. `labels` are the words on its options or points.

    A published instrument lists those that are `numbered`: no checks, no notes, and of a matrix its rows.
    """

    id: str
    text: str
    labels: tuple[str, ...]
    numbered: bool


def statements_of(questionnaire: Questionnaire) -> list[Statement]:
    statements = []
    for item in questionnaire.items:
        labels = tuple(option.label for option in item.options) or item.labels
        if isinstance(item, RowsItem):
            statements.append(Statement(item.id, item.text, labels, numbered=False))
            statements += [
                Statement(item.name_of(row.value), row.wording, (), numbered=not row.check)
                for row in item.rows
            ]
        else:
            statements.append(Statement(item.id, item.text, labels, item.is_question and not item.check))
    return statements


def numbered_ids(questionnaire: Questionnaire) -> list[str]:
    return [statement.id for statement in statements_of(questionnaire) if statement.numbered]


def with_statements(questionnaire: Questionnaire, new: Mapping[str, Statement]) -> Questionnaire:
    """The questionnaire in new words. Values stay as they are, and so do the export's columns."""
    return questionnaire.but(items=tuple(_reworded(item, new) for item in questionnaire.items))


def _reworded(item: Item, new: Mapping[str, Statement]) -> Item:
    if isinstance(item, RowsItem):
        rows = tuple(_reworded_row(row, new.get(item.name_of(row.value))) for row in item.rows)
        item = item.but(rows=rows)
    statement = new.get(item.id)
    if not statement:
        return item
    if item.options:
        pairs = zip(item.options, statement.labels, strict=True)
        return item.but(
            text=statement.text, options=tuple(option.but(label=label) for option, label in pairs)
        )
    return item.but(text=statement.text, labels=statement.labels)


def _reworded_row(row: Row, statement: Statement | None) -> Row:
    if not statement or statement.text == row.wording:
        return row
    if not isinstance(row, BipolarRow):
        return row.but(label=statement.text)
    ends = [end.strip() for end in statement.text.split("|")]
    if len(ends) != 2 or not all(ends):
        raise Refused(f"Row {statement.id} needs its two ends with | between them, as in “{row.wording}”.")
    return row.but(left=ends[0], right=ends[1])
