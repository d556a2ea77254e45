"""YAML that people write: read with the line of every field, so that a fault can be pointed at."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from app.domain.base import Refused

MAX_BYTES = 1_000_000
MAX_DEPTH = 20
MAX_VALUES = 100_000

Location = tuple[str | int, ...]
M = TypeVar("M", bound=BaseModel)


class Faulty(Refused):
    """The message tells one fault. `faults` has them all, so that a form can mark each field."""

    def __init__(self, message: str, faults: dict[Location, str]) -> None:
        super().__init__(message)
        self.faults = faults


@dataclass
class Document:
    """Scalars stay text until a model says what they are, so `20:00`, `012` and `no` keep their meaning."""

    name: str
    data: Any = None
    lines: dict[Location, int] = field(default_factory=dict)

    def fault(self, location: Sequence[str | int], reason: str) -> Faulty:
        known: Location = ()
        for part in location:
            known += (part,) if (*known, part) in self.lines else ()
        missing = tuple(location[-1:]) if location and location[-1:] != known[-1:] else ()
        where = f"{self.name}, line {self.lines[known]}" if known else self.name
        message = ": ".join(filter(None, (where, field_name(known + missing), reason)))
        return Faulty(message, {tuple(location): reason})

    def validate(self, model: type[M]) -> M:
        try:
            return model.model_validate(self.data)
        except ValidationError as invalid:
            # A misspelt field is also a missing one. The misspelling is the cause.
            error = min(invalid.errors(), key=lambda each: each["type"] != "extra_forbidden")
            missing = [str(each["loc"][-1]) for each in invalid.errors() if each["type"] == "missing"]
            fault = self.fault(_located(error), reason_for(error, [*missing, *model.model_fields]))
            for each in invalid.errors():
                # A list whose parts are faulty also counts as too short.
                if each["type"] != "too_short" or len(each["input"]) < each.get("ctx", {})["min_length"]:
                    fault.faults.setdefault(_located(each), reason_for(each))
            raise fault from None


def _located(error: ErrorDetails) -> Location:
    """Pydantic adds a page's kind to the location, but the data has no such level."""
    location = error["loc"]
    return location[:2] + location[3:] if location[:1] == ("pages",) else location


def field_name(location: Location) -> str:
    """Like `pages[2].title`, counting from 1."""
    return "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")


def reason_for(error: ErrorDetails, known_fields: Sequence[str] = ()) -> str:
    match error["type"]:
        case "extra_forbidden":
            close = get_close_matches(str(error["loc"][-1]).lower(), known_fields, n=1, cutoff=0.75)
            return "there is no such field" + "".join(f"; did you mean {name}?" for name in close)
        case "too_short":
            return f"this needs at least {error.get('ctx', {}).get('min_length')}"
        case "missing" | "string_too_short":
            return "this is needed"
        case "model_type" | "dict_type" | "model_attributes_type":
            return "this should be a set of fields, like `name: value`"
        case "tuple_type":
            return "this should be a list"
    if error["input"] is None and error["type"] != "value_error":
        return "this is needed"
    return error["msg"].removeprefix("Value error, ")


def read_document(name: str, content: bytes | str) -> Document:
    if len(content) > MAX_BYTES:
        raise Refused(f"{name}: the file is larger than {MAX_BYTES:,} bytes")
    document = Document(name)
    try:
        root = yaml.compose(content, Loader=yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        hint = "Indent with spaces, and put quotes around text that holds punctuation."
        raise Refused(f"{name}{line}: not valid YAML: {error.problem}. {hint}") from None
    except yaml.YAMLError:
        raise Refused(f"{name}: this is not UTF-8 text; save it as UTF-8") from None
    except RecursionError:
        raise Refused(f"{name}: nested more than {MAX_DEPTH} levels deep") from None
    if not isinstance(root, yaml.MappingNode):
        raise Refused(f"{name}: the file should hold fields, like `title: My study`")
    document.data = _plain(root, (), document)
    return document


def _plain(node: yaml.Node, at: Location, document: Document) -> Any:
    document.lines.setdefault(at, node.start_mark.line + 1)
    if len(at) > MAX_DEPTH:
        raise document.fault(at[:1], f"nested more than {MAX_DEPTH} levels deep")
    if len(document.lines) > MAX_VALUES:
        raise document.fault((), f"the file holds more than {MAX_VALUES:,} values")
    if isinstance(node, yaml.SequenceNode):
        return [_plain(child, (*at, index), document) for index, child in enumerate(node.value)]
    if not isinstance(node, yaml.MappingNode):
        return None if node.tag.endswith(":null") else node.value
    fields: dict[str, Any] = {}
    for key, child in node.value:
        if not isinstance(key, yaml.ScalarNode):
            raise document.fault(at, "a field's name must be plain text; put quotes around text with braces")
        document.lines[(*at, key.value)] = key.start_mark.line + 1
        if key.value in fields:
            raise document.fault((*at, key.value), "this field is given twice")
        fields[key.value] = _plain(child, (*at, key.value), document)
    return fields


class _Dumper(yaml.SafeDumper):
    def represent_str(self, data: str) -> yaml.ScalarNode:
        # A block would turn the rarer line breaks into plain ones.
        style = '"' if any(mark in data for mark in "\x85\u2028\u2029") else "|" if "\n" in data else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style=style)


_Dumper.add_representer(str, _Dumper.represent_str)


def to_yaml(model: BaseModel) -> str:
    return dump_yaml(model.model_dump(mode="json"))


def dump_yaml(data: object) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=110)
