"""Kinds of value that study, task and bank files share."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, GetCoreSchemaHandler, JsonValue, StringConstraints
from pydantic_core import CoreSchema, core_schema

from app.domain.base import spelled


class Shorthand(BeforeValidator):
    """Reads another way to write a value, whose type is `json_schema_input_type`.

    The schema of study files allows that type beside the full form, which keeps its limits and labels.
    """

    def __get_pydantic_core_schema__(self, source_type: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        schema: Any = super().__get_pydantic_core_schema__(source_type, handler)
        forms = [schema["schema"], schema["json_schema_input_schema"]]
        return {**schema, "json_schema_input_schema": core_schema.union_schema(forms)}


def with_commas(given: object) -> str:
    """A setting that lists words, as `a, b`. A file may give a list, or a text with spaces or commas."""
    parts = given if isinstance(given, list) else str(given or "").replace(",", " ").split()
    return ", ".join(str(part).lower() for part in parts)


# Lets a fixed word in a file be typed in any letter case.
AnyCase = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
# Lets a list of one text be written as that text.
OneOrSeveral = Shorthand(
    lambda given: [given] if isinstance(given, str) else given, json_schema_input_type=str
)
SLUG = "[a-z0-9][a-z0-9_-]{0,59}"
Slug = Annotated[str, spelled(SLUG, "use up to 60 lower-case letters, digits, hyphens and underscores")]
Prose = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
OneLine = Annotated[Prose, AfterValidator(lambda text: " ".join(text.split()))]
Arguments = dict[str, JsonValue]


def _without_empty(arguments: Arguments) -> Arguments:
    return {name: value for name, value in arguments.items() if value not in (None, "")}


# In a task, an empty value is one that is left out.
Given = Annotated[Arguments, AfterValidator(_without_empty)]

ColumnName = Annotated[
    str, spelled("[a-z][a-z0-9_]{0,59}", "use a lower-case letter, then up to 59 more, digits or underscores")
]
# By a factor's name, one of its levels.
Levels = dict[str, str]
# What someone answered to one item. An item with several parts gives a list or a mapping.
SingleAnswer = int | float | str
Answer = SingleAnswer | list[SingleAnswer] | dict[str, SingleAnswer]
Answers = dict[str, Answer]
