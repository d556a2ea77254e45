"""The rule that keeps one item's answer from replacing another's."""

from collections.abc import Iterable

from app.domain.questionnaires.items.item import Item
from app.domain.questionnaires.questionnaire import Questionnaire


def shared_id(questionnaires: Iterable[Questionnaire]) -> str | None:
    """An id that two items have, among questionnaires whose answers go into one row of the export.

    Two items that each have a column of that name are left to the export's own check, which names the file.
    """
    earlier: dict[str, Item] = {}
    for questionnaire in questionnaires:
        for item in questionnaire.items:
            other = earlier.setdefault(item.id, item)
            if other is not item and not (_names_a_column(item) and _names_a_column(other)):
                return item.id
    return None


def _names_a_column(item: Item) -> bool:
    return any(column.name == item.id for column in item.columns())
