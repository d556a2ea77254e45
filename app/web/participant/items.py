"""Draws a questionnaire's items, each with the template of its kind."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from markupsafe import Markup

from app.domain.base import Same
from app.domain.questionnaires.items.item import Item
from app.web.fields import CHOSEN, TYPED, Control, Field
from app.web.http.markup import macros_of


@dataclass(frozen=True)
class ItemView:
    """An item, with what the page's form holds and what is wrong with its answer."""

    item: Item
    values: Mapping[str, str]
    error: str

    def field(self, control: Control, options: Iterable[tuple[object, object]] = ()) -> Field:
        """The item as one ordinary field. `options` has each one's value and label."""
        offered = [(str(value), str(label)) for value, label in options]
        return Field(
            name=(CHOSEN if offered else TYPED) + self.item.id,
            label=self.item.text,
            control=control,
            value=self.values.get(self.item.id, ""),
            error=self.error,
            required=self.item.required,
            options=offered,
            ends=self.item.labels,
        )


def draw_items(items: Sequence[Item], values: Mapping[str, str], errors: Mapping[str, str]) -> Markup:
    if not values and not errors:
        return Markup("").join(_draw_blank(Same(item)) for item in items)
    return Markup("").join(_draw(ItemView(item, values, errors.get(item.id, ""))) for item in items)


def _draw(view: ItemView) -> Markup:
    drawn: Markup = macros_of(f"participant/items/{view.item.kind}.html").draw(view.item, view)
    return drawn


@lru_cache(maxsize=1024)
def _draw_blank(item: Same[Item]) -> Markup:
    return _draw(ItemView(item.value, {}, ""))
