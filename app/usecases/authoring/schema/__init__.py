"""JSON Schemas of study, task and questionnaire files, for editors and for the reference of fields.

They describe a file as people write it, with every shorthand, and not the study that is stored.
"""

import json
from collections.abc import Iterator
from copy import deepcopy
from functools import cache

from app.usecases.authoring.schema.fields import Definitions, Schema, definitions_of_models, name_in
from app.usecases.authoring.schema.files import allow_names_of_files
from app.usecases.authoring.schema.kinds import tell_kinds_apart
from app.usecases.authoring.schema.rules import describe_rules

# By the word for a kind of file, the definition of what it holds.
FILES = {"study": "Study", "task": "Task", "questionnaire": "Questionnaire"}
# The latest that yaml-language-server reads in its releases before 1.20.
_DRAFT = "http://json-schema.org/draft-07/schema#"


def schema_of(file: str) -> Schema:
    """The schema of one of `FILES`, with only the definitions that it needs."""
    known = _definitions()
    root = known[FILES[file]]
    needed: Definitions = {}
    waiting = list(_names_in(root))
    while waiting:
        name = waiting.pop()
        if name not in needed:
            needed[name] = known[name]
            waiting += _names_in(known[name])
    heading = {"$schema": _DRAFT, "title": f"Planlab {file} file"}
    return deepcopy(heading | root | {"definitions": dict(sorted(needed.items()))})


def schema_text(file: str) -> str:
    return json.dumps(schema_of(file), indent=1) + "\n"


@cache
def _definitions() -> Definitions:
    definitions = definitions_of_models()
    tell_kinds_apart(definitions)
    describe_rules(definitions)
    allow_names_of_files(definitions)
    return definitions


def _names_in(part: object) -> Iterator[str]:
    """The definitions that a part of a schema refers to."""
    if isinstance(part, dict):
        if "$ref" in part:
            yield name_in(part)
        part = list(part.values())
    if isinstance(part, list):
        for inner in part:
            yield from _names_in(inner)
