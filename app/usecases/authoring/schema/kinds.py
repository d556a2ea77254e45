"""Pages and items: the `kind` of each says which fields it has."""

from app.domain.participation.pages import PAGE_KINDS
from app.domain.questionnaires.items import ITEM_KINDS
from app.usecases.authoring.schema.fields import NOTHING, Definitions, Schema, either, ref, values

# Planlab writes these on every item, and leaves them empty where its kind does not read them.
_ON_EVERY_ITEM = {name for kind in ITEM_KINDS.values() for name in kind.own_fields} - {"rows"}
_EMPTY = either(NOTHING, {"type": "array", "maxItems": 0}) | {
    "description": "This kind of item has none",
    "doNotSuggest": True,
}


def tell_kinds_apart(definitions: Definitions) -> None:
    definitions["Page"] = _by_kind([kind.__name__ for kind in PAGE_KINDS], definitions)
    for holder in ("Study", "BlockPage", "GroupPage"):
        definitions[holder]["properties"]["pages"]["items"] = ref("Page")
    definitions["Item"] = _by_kind([kind.__name__ for kind in ITEM_KINDS.values()], definitions)
    definitions["Questionnaire"]["properties"]["items"]["items"] = ref("Item")
    for kind in ITEM_KINDS.values():
        fields = definitions[kind.__name__]["properties"]
        fields |= dict.fromkeys(_ON_EVERY_ITEM.difference(kind.own_fields), _EMPTY)


def _by_kind(models: list[str], definitions: Definitions) -> Schema:
    """With `if` in place of `oneOf`, an editor marks only the faults of the kind that is named."""
    labels, cases = {}, []
    for model in models:
        field = definitions[model]["properties"]["kind"]
        kind = field.pop("default")
        labels[kind] = field["description"]
        is_of_kind = {"properties": {"kind": {"const": kind}}, "required": ["kind"]}
        cases.append({"if": is_of_kind, "then": ref(model)})
    kinds = values(labels) | {"description": "It decides which other fields there are"}
    return {"type": "object", "properties": {"kind": kinds}, "required": ["kind"], "allOf": cases}
