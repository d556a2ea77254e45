"""Writes a study, or a part of one, as YAML that people can read and edit."""

import re
from typing import Any

import yaml
from pydantic import BaseModel

from app.usecases.authoring.documents import BULK_FIELDS


class _Dumper(yaml.SafeDumper):
    pass


class _BulkDumper(yaml.CSafeDumper):
    """It is ten times as fast, but writes an emoji as an escape."""


def _represent_text(dumper: _Dumper | _BulkDumper, text: str) -> yaml.ScalarNode:
    """Writes text of several lines as a block."""
    style = None
    if any(line_break in text for line_break in "\x85\u2028\u2029"):
        # A block would turn these rarer line breaks into plain ones.
        style = '"'
    elif "\n" in text:
        style = "|"
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style=style)


_Dumper.add_representer(str, _represent_text)
_BulkDumper.add_representer(str, _represent_text)


def to_yaml(model: BaseModel) -> str:
    return fields_as_yaml(model.model_dump(mode="json"))


def fields_as_yaml(data: dict[str, Any]) -> str:
    """A file's fields, of which those in bulk come last."""
    text = dump_yaml({name: value for name, value in data.items() if name not in BULK_FIELDS})
    if bulk := {name: data[name] for name in BULK_FIELDS if name in data}:
        # A text that ends in empty lines makes the writer mark the end of the document.
        return re.sub(r"(?<=\n)\.{3}\n\Z", "", text) + _dumped(bulk, _BulkDumper)
    return text


def dump_yaml(data: object) -> str:
    return _dumped(data, _Dumper)


def _dumped(data: object, dumper: type[_Dumper | _BulkDumper]) -> str:
    return yaml.dump(data, Dumper=dumper, sort_keys=False, allow_unicode=True, width=110)
