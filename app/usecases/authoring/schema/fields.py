"""The definition of each model's fields, with their values as YAML may spell them."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, models_json_schema
from pydantic_core import core_schema

from app.domain.questionnaires.items import ITEM_KINDS
from app.domain.study.definition import Study
from app.domain.tasks.services.cells import Spoken, spoken
from app.usecases.authoring.service_files import TableInAFile
from app.usecases.authoring.stimuli.picking import FileEntry

Schema = dict[str, Any]
Definitions = dict[str, Schema]

# Planlab reads each scalar as text first. So `2024` and `true` are good texts, and `yes` is true.
TEXT: Schema = {"type": ["string", "number", "boolean"]}
NOTHING: Schema = {"type": "null"}
_YES_OR_NO: Schema = {
    "type": ["boolean", "string"],
    "pattern": "^([Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF|[Tt]rue|[Ff]alse)$",
    "patternErrorMessage": "Write true or false.",
}
_PLACE = "#/definitions/"


def ref(name: str) -> Schema:
    return {"$ref": f"{_PLACE}{name}"}


def name_in(reference: Schema) -> str:
    return str(reference["$ref"]).removeprefix(_PLACE)


def either(*forms: Schema) -> Schema:
    return {"anyOf": list(forms)}


def list_of(entry: Schema) -> Schema:
    return {"type": "array", "items": entry}


def values(labels: dict[str, str]) -> Schema:
    """One of some fixed words, each with its label."""
    return {"enum": list(labels), "enumDescriptions": list(labels.values())}


def definitions_of_models() -> Definitions:
    models: list[type[BaseModel]] = [Study, *ITEM_KINDS.values(), FileEntry, TableInAFile]
    _, schema = models_json_schema(
        [(model, "validation") for model in models],
        ref_template=f"{_PLACE}{{model}}",
        schema_generator=_AsWritten,
    )
    definitions: Definitions = schema["$defs"]
    for definition in definitions.values():
        # A model's name and docstring are for developers.
        definition.pop("title", None)
        definition.pop("description", None)
    return definitions | {"YesOrNo": _YES_OR_NO}


class _AsWritten(GenerateJsonSchema):
    def sort(self, value: Schema, parent_key: str | None = None) -> Schema:
        """Leaves the order as it is, and adjusts what only the finished schema shows."""
        finished: Schema = _finished(value)
        return finished

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def literal_schema(self, schema: core_schema.LiteralSchema) -> Schema:
        # Even a single value is listed, since a `const` can have no label.
        return {"enum": list(schema["expected"])}

    def date_schema(self, schema: core_schema.DateSchema) -> Schema:
        # Days can be written in several ways.
        return {"type": "string"}

    def decimal_schema(self, schema: core_schema.DecimalSchema) -> Schema:
        # Planlab writes an amount in quotes, so that it keeps its digits.
        number = {"type": ["number", "string"], "pattern": r"^-?[0-9]*\.?[0-9]+$"}
        limits = {"minimum": schema.get("ge"), "maximum": schema.get("le")}
        return number | {name: limit for name, limit in limits.items() if limit is not None}

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> Schema:
        described = super().function_before_schema(schema)
        return described | {"isSpoken": True} if schema["function"]["function"] is Spoken.func else described

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> Schema:
        described = super().default_schema(schema)
        # An editor would write all of a model's fields out as soon as its name is completed.
        if described.get("default") in (None, "", []) or isinstance(described["default"], dict):
            described.pop("default", None)
        return described


def _finished(part: Any) -> Any:
    if isinstance(part, list):
        return [_finished(inner) for inner in part]
    if not isinstance(part, dict):
        return part
    part = {name: _finished(inner) for name, inner in part.items()}
    if part.get("type") == "string":
        return part if "pattern" in part else part | TEXT
    if part.get("type") == "boolean":
        del part["type"]
        return part | ref("YesOrNo")
    if "prefixItems" in part:
        # This is what draft 7 calls them.
        part["items"] = part.pop("prefixItems")
    if part.pop("isSpoken", False):
        codes = {name: part.pop(name) for name in ("enum", "enumDescriptions")}
        words = [spoken(code) for code in codes["enum"] if spoken(code) != code]
        return part | (either(codes, {"enum": words, "doNotSuggest": True}) if words else codes)
    return part
