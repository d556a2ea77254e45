"""docs/reference.md, written from the schema of study files."""

from app.usecases.authoring.schema import schema_of
from tests.reference.in_words import anchor, default_of, holds, labelled_values
from tests.reference.outline import BUILT_IN, CHAPTERS

_OPENING = """\
# Reference of study fields

<!-- `make reference` writes this page. To change it, edit the field in app/domain, or tests/reference. -->

Look up any field of a study, task or questionnaire file here. [Study files](studies.md) has an example to
start from, and says how to have an editor offer these fields as you type.

Under Default, **needed** marks a field that you must give, and a blank one is empty unless you give it.
If a field has a default and its row says “if empty”, write `null` for that. A mapping is a set of names
with a value each, like `{topic: maths}`.
"""
_NAMES = "Built-in names"


def page():
    schema = schema_of("study")
    definitions = schema["definitions"] | {"Study": schema | schema["else"]}
    headings = [*(chapter.heading for chapter in CHAPTERS), _NAMES]
    blocks = [_OPENING.strip(), "\n".join(f"- [{heading}]({anchor(heading)})" for heading in headings)]
    for chapter in CHAPTERS:
        blocks += [f"## {chapter.heading}", chapter.text, *_parts(chapter.parts, definitions)]
    blocks.append(f"## {_NAMES}")
    for part in BUILT_IN:
        rows = [(f"`{name}`", label) for name, label in labelled_values(definitions[part.model]).items()]
        blocks += [f"### {part.heading}", _table(("Name", "What it is"), rows)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _parts(parts, definitions):
    shared = {}
    for part in parts:
        definition = definitions[part.model]
        if "anyOf" in definition and "properties" not in definition:
            definition = definition["anyOf"][-1]
        fields, needed, text = _offered(definition), definition.get("required", []), part.text
        if part.shared_by:
            first, *others = (definitions[model] for model in part.shared_by)
            shared = {
                name: field
                for name, field in _offered(first).items()
                if all(other["properties"].get(name) == field for other in others)
            }
            fields, needed = fields | shared, [*needed, *first["required"]]
        elif part.is_kind:
            text = _sentence(fields.pop("kind")["description"])
            fields = {name: field for name, field in fields.items() if name not in shared}
            text += "" if fields else " It has no further fields."
        rows = [_row(name, fields[name], name in needed, definitions) for name in part.only or fields]
        yield f"### {part.heading}" if part.heading else ""
        yield text
        yield _table(("Field", "Holds", "Default", "What it does"), rows) if rows else ""


def _offered(definition):
    return {name: field for name, field in definition["properties"].items() if not field.get("doNotSuggest")}


def _row(name, field, is_needed, definitions):
    title = f"*{_sentence(field['title'])}* " if "title" in field else ""
    labels = "".join(f"<br>`{value}`: {label}" for value, label in labelled_values(field).items())
    default = "**needed**" if is_needed else default_of(field)
    meaning = title + _plain(_sentence(field["description"])) + labels
    return f"`{name}`", holds(field, definitions), default, meaning


def _sentence(words):
    return words if words.endswith((".", "?")) else f"{words}."


def _plain(text):
    """Descriptions are plain text, in which Markdown would take these signs for markup."""
    return text.replace("<", "&lt;").replace("$", "\\$").replace("*", "\\*")


def _table(headings, rows):
    lines = ["| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in (headings, *rows)]
    return "\n".join([lines[0], "|---" * len(headings) + "|", *lines[1:]])
