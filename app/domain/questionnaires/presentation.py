"""How items were shown to one person: whether at all, and in which order.

The log holds this beside the answers, under the names of its columns.
"""

from collections.abc import Callable

from app.domain.columns import Column
from app.domain.questionnaires.items.item import Item
from app.domain.values import Answers


def shown_name(item: str) -> str:
    return f"{item}.shown"


def order_name(item: str) -> str:
    return f"{item}.order"


def item_order_name(questionnaire: str) -> str:
    return f"{questionnaire}.item_order"


def shown_column(item: str) -> Column[Answers]:
    name = shown_name(item)

    def was_shown(answers: Answers) -> bool | None:
        if name in answers:
            return bool(answers[name])
        # A log of the first release does not say, but what has an answer was shown.
        return True if item in answers else None

    allowed = "1 = shown; 0 = not shown; empty if they never finished its page, or their log does not say"
    return Column(name, "yes/no", f"They were shown {item}", was_shown, allowed)


def order_column(item: Item) -> Column[Answers]:
    name = order_name(item.id)
    description = f"The options or rows of {item.id} in the order shown, with | between them"
    return Column(name, "text", description, _joined(name))


def item_order_column(questionnaire: str) -> Column[Answers]:
    name = item_order_name(questionnaire)
    description = f"The items of {questionnaire} in the order shown, with | between them"
    return Column(name, "text", description, _joined(name))


def _joined(name: str) -> Callable[[Answers], str | None]:
    def get(answers: Answers) -> str | None:
        order = answers.get(name)
        return " | ".join(map(str, order)) if isinstance(order, list) else None

    return get
