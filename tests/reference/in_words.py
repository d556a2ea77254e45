"""What a field's schema allows, in plain words."""

import json
import re

from app.usecases.authoring.schema.fields import name_in
from tests.reference.outline import BUILT_IN, CHAPTERS, Part

_PARTS = {part.model: part for chapter in CHAPTERS for part in chapter.parts if part.noun}
_PARTS |= {part.model: part for part in BUILT_IN}
_PARTS["Settings"] = Part("Settings", "Settings", "mapping of settings|mappings of settings")
_PARTS["Tests"] = Part("Tests in a rule", "Tests", "value or test|values or tests")
_PLAIN = {"YesOrNo": "`true` or `false`", "Path": "a file's path"}
_NOUNS = {"string": "text", "integer": "whole number", "number": "number"}
_BOUNDS = {"minimum": "from", "exclusiveMinimum": "above", "maximum": "up to", "exclusiveMaximum": "below"}
_LONGEST_DEFAULT = 40


def anchor(heading):
    return "#" + re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def holds(field, definitions):
    return ", or ".join(dict.fromkeys(_form(form, definitions, False) for form in forms_of(field)))


def forms_of(field):
    """The ways in which it can be written, other than leaving it empty."""
    if "anyOf" not in field:
        return [] if field.get("type") == "null" else [field]
    offered = [form for form in field["anyOf"] if not form.get("doNotSuggest")]
    return [inner for form in offered for inner in forms_of(form)]


def labelled_values(field):
    for form in forms_of(field):
        if "enumDescriptions" in form:
            return dict(zip(form["enum"], form["enumDescriptions"], strict=True))
        if isinstance(form.get("items"), dict):
            return labelled_values(form["items"])
    return {}


def default_of(field):
    if "default" not in field:
        return ""
    default = field["default"]
    if isinstance(default, str):
        return f"`{default}`" if len(default) <= _LONGEST_DEFAULT else "Planlab's own"
    return f"`{json.dumps(default).removesuffix('.0')}`"


def _form(form, definitions, several):
    if "$ref" in form:
        return _named(name_in(form), definitions, several)
    if "enumDescriptions" in form:
        return "these values" if several else "one of these values"
    if "enum" in form:
        return " or ".join(f"`{value}`" for value in form["enum"])
    kind = form.get("type")
    if kind == "array":
        return _list(form, definitions, several)
    if kind == "object":
        return _mapping(form, definitions, several)
    if kind is None:
        return _counted("value", several)
    noun = _counted(_NOUNS[kind[0] if isinstance(kind, list) else kind], several)
    bounds = " ".join(f"{word} {_figure(form[name])}" for name, word in _BOUNDS.items() if name in form)
    if "maxLength" in form:
        bounds = f"of up to {form['maxLength']:,} characters"
    if "exclusiveMinimum" in form:
        bounds = bounds.replace(" up to", " and up to").replace(" below", " and below")
    if "minimum" in form:
        bounds = bounds.replace("up to", "to")
    return f"{noun} {bounds}".strip()


def _named(name, definitions, several):
    if name in _PLAIN:
        return "paths of files" if several and name == "Path" else _PLAIN[name]
    if name == "JsonValue" or ("enum" in definitions[name] and name not in _PARTS):
        return _form(definitions[name], definitions, several)
    assert name in _PARTS, f"Give {name} a part with a noun in tests/reference/outline.py."
    part = _PARTS[name]
    article, noun = ("", _counted(part.noun, True)) if several else _counted(part.noun, False).split(" ", 1)
    return f"{article} [{noun}]({anchor(part.heading)})".strip()


def _list(form, definitions, several):
    entries, least, most = form["items"], form.get("minItems", 0), form.get("maxItems")
    if isinstance(entries, list):
        count, entries = f"{len(entries)} ", entries[0]
    elif most:
        count = f"{least} to {most:,} " if least else f"up to {most:,} "
    else:
        count = f"{least} or more " if least else ""
    return f"{_counted('list', several)} of {count}{_entries(entries, definitions)}"


def _mapping(form, definitions, several):
    if several:
        # To say what these hold as well would make a sentence that nobody can follow.
        return "mappings"
    count = f"{form['minProperties']} or more " if "minProperties" in form else ""
    entries = form.get("additionalProperties")
    entries = _entries(entries, definitions) if isinstance(entries, dict) else "values"
    return f"a mapping of {count}names to {entries}"


def _entries(entry, definitions):
    return " or ".join(dict.fromkeys(_form(form, definitions, True) for form in forms_of(entry)))


def _counted(noun, several):
    one, _, more = noun.partition("|")
    if several:
        return more or f"{one}s"
    return f"an {one}" if one[0] in "aeiou" else f"a {one}"


def _figure(number):
    return f"{number:,}".removesuffix(".0")
