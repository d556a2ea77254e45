"""Makes a yes-or-no item one that calibrated trust is worked out from, by giving it that name and codes."""

from collections.abc import Iterator

from app.domain.measures import trust
from app.web.admin.builder.forms.inputs import Select
from app.web.admin.builder.forms.parts import Part
from app.web.admin.builder.forms.sheet import Entered
from app.web.admin.builder.forms.values import JsonObject, as_objects

_NAME = "trust_in"
_KINDS = ("choice", "dropdown")
_MEANINGS = {"trust_p": "trust in the plan", "trust_e": "trust in the result"}


def meaning_of(item: Entered) -> str:
    """What its short name makes of it, if anything."""
    return _MEANINGS.get(item.text("id").strip(), "")


def parts(item: Entered) -> Iterator[Part]:
    if item.text("kind") in _KINDS and not meaning_of(item):
        yield Select(
            _NAME,
            "Use it for calibrated trust",
            help="It needs two options. “Yes”, or else the first, counts as trust."
            " Saving sets the short name and the codes",
            options=[(name, f"As {meaning}") for name, meaning in _MEANINGS.items()],
            required=False,
        )


def as_stored(item: JsonObject, entered: Entered) -> JsonObject:
    name = item.pop(_NAME, None)
    if name not in list(_MEANINGS):
        return item
    options = as_objects(item["options"] or [])
    if len(options) != 2:
        entered.sheet.errors[f"{entered.path}.options"] = "For calibrated trust, give two, such as Yes and No"
        return item
    first, second = options
    codes = ("0", "1") if trust.leans_less(str(first["label"]), str(second["label"])) else ("1", "0")
    return item | {"id": name, "options": [first | {"value": codes[0]}, second | {"value": codes[1]}]}
