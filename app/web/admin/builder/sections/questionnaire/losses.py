"""What an item has in its form that another kind of answer has no place for."""

from app.domain.study.plain_text import joined
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.sections.questionnaire import kinds

_TYPED_LISTS = {"options": "options", "rows": "rows", "labels": "scale points"}


def lost_lists(item: Entered) -> str:
    """In words, the lists that were typed for another kind, and are not saved. Empty if there are none."""
    kind = kinds.kind_of(item)
    lost = [
        words
        for name, words in _TYPED_LISTS.items()
        if item.text(name).strip() and name not in kind.own_fields
    ]
    return joined(lost, len(lost)) if lost else ""
