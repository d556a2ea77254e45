"""The answer that passes an item's check. It can be typed in the words that participants read."""

from dataclasses import replace

from app.domain.questionnaires.items.item import Item
from app.web.admin.builder.forms.from_models import input_for
from app.web.admin.builder.forms.inputs import Input
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.forms.values import JsonObject, as_list, as_objects
from app.web.admin.builder.sections.questionnaire import points


def part(item: Entered) -> Input:
    answer = replace(input_for(Item, "correct", required=True), label="Right answer")
    if item.text("kind") in points.KINDS:
        help = "The words of its point, or its number from 1. Put | between several"
        return replace(answer, help=help)
    return answer


def as_stored(item: JsonObject) -> JsonObject:
    """The item with a point's number, or an option's code, in the place of its words."""
    typed, values = str(item.get("correct") or ""), _values_by_words(item)
    if not typed or typed in values.values():
        return item
    given = [answer.strip() for answer in typed.split("|")]
    stored = [one if one in values.values() else values.get(one.casefold(), one) for one in given]
    return item if stored == given else item | {"correct": " | ".join(stored)}


def _values_by_words(item: JsonObject) -> dict[str, str]:
    if item.get("kind") in points.KINDS:
        labels = enumerate(as_list(item.get("labels") or []), 1)
        return {str(label).strip().casefold(): str(point) for point, label in labels}
    options = as_objects(item.get("options") or [])
    return {str(one["label"]).casefold(): str(one.get("value", one["label"])) for one in options}
