"""Checks YAML against the schemas as an editor does: read by YAML 1.2, where `no` and `20:00` are texts."""

import re
from functools import cache

import yaml
from jsonschema import Draft7Validator

from app.usecases.authoring.schema import schema_of

_CORE_SCHEMA = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?[0-9]+",
    "float": r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?",
    "merge": r"<<",
}


class _AsAnEditor(yaml.CSafeLoader):
    def construct_mapping(self, node, deep=False):
        self.flatten_mapping(node)
        return {key.value: self.construct_object(value, deep) for key, value in node.value}


_AsAnEditor.yaml_implicit_resolvers = {
    None: [
        (f"tag:yaml.org,2002:{tag}", re.compile(rf"({pattern})\Z")) for tag, pattern in _CORE_SCHEMA.items()
    ]
}
_AsAnEditor.add_constructor("tag:yaml.org,2002:int", lambda loader, node: int(node.value))


def as_an_editor_reads(text):
    return yaml.load(text, _AsAnEditor)


@cache
def _validator(file):
    return Draft7Validator(schema_of(file))


def marked(data, file="study"):
    """What an editor marks in a file's data or text."""
    data = as_an_editor_reads(data) if isinstance(data, str) else data
    return [f"{error.json_path}: {error.message[-200:]}" for error in _validator(file).iter_errors(data)]
