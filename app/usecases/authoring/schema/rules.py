"""The rules under `when`, and a hypothesis's subset. The models hold both as plain mappings."""

from app.domain.conditions import COMPARISONS, SIGNS
from app.usecases.authoring.schema.fields import TEXT, Definitions, Schema, either, list_of, ref

_TESTS = {
    "is": "It is this value, or one of these",
    "not": "It is not this value, or none of these",
    "above": "The number is higher than this",
    "at_least": "The number is this or higher",
    "below": "The number is lower than this",
    "at_most": "The number is this or lower",
}


def describe_rules(definitions: Definitions) -> None:
    for definition in definitions.values():
        if field := definition.get("properties", {}).get("when"):
            definition["properties"]["when"] = ref("When") | {"description": field["description"]}
    answered = ref("YesOrNo") | {"description": "The item was shown, and not left empty"}
    definitions["Tests"] = _tests(TEXT, _comparisons())
    definitions["TestsOfAnAnswer"] = _tests(TEXT, _comparisons() | {"answered": answered})
    definitions["TestsOfYesOrNo"] = _tests(ref("YesOrNo"), {})
    definitions["When"] = _rule(definitions["Settings"]["properties"])
    definitions["Hypothesis"]["properties"]["only"]["additionalProperties"] = ref("Tests")


def _rule(settings: dict[str, Schema]) -> Schema:
    several = either(list_of(ref("When")), ref("When"))
    own = {
        "any": several | {"description": "At least one of these rules holds"},
        "all": several | {"description": "Each of these rules holds"},
        "not": ref("When") | {"description": "This rule does not hold"},
        "task": ref("Tests") | {"description": "The id of the task"},
    }
    return {
        "type": "object",
        "properties": own | {name: _tests_of_setting(field) for name, field in settings.items()},
        "patternProperties": {r"^factor\.": ref("Tests"), r"^answer\.": ref("TestsOfAnAnswer")},
        "additionalProperties": False,
    }


def _tests_of_setting(field: Schema) -> Schema:
    """Fixed values are offered and checked. Any other is left for Planlab to check."""
    if "enum" in field:
        tests = _tests({name: field[name] for name in ("enum", "enumDescriptions")}, {})
    elif field.get("$ref") == ref("YesOrNo")["$ref"]:
        tests = ref("TestsOfYesOrNo")
    else:
        tests = ref("Tests")
    return tests | {"title": field["title"]}


def _tests(value: Schema, more: dict[str, Schema]) -> Schema:
    """A value, a list of values of which any will do, or tests by their names."""
    some = [value, list_of(value) | {"minItems": 1}]
    tests = {name: either(*some) | {"description": _TESTS[name]} for name in ("is", "not")}
    return either(*some, {"type": "object", "properties": tests | more, "additionalProperties": False})


def _comparisons() -> dict[str, Schema]:
    """Each by its name, and less openly by its sign and as two words."""
    tests: dict[str, Schema] = {name: {"type": "number", "description": _TESTS[name]} for name in COMPARISONS}
    spellings = SIGNS | {name.replace("_", " "): name for name in COMPARISONS if "_" in name}
    return tests | {written: tests[name] | {"doNotSuggest": True} for written, name in spellings.items()}
