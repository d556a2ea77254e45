"""Short ways to write a study with conditions and blocks, as its file would."""

import yaml

from app.usecases.authoring.documents import read_document
from app.usecases.authoring.study_files import study_from

FRAMING = {"name": "framing", "levels": ["tool", "partner"]}
STYLE = {"name": "style", "within": True, "levels": ["short", "long"]}


def design(*pages, **fields):
    data = {"title": "A design", "consent": "Do you agree?", "pages": list(pages), **fields}
    return from_yaml(yaml.safe_dump(data, sort_keys=False, allow_unicode=True))


def from_yaml(text, folder=None):
    return study_from(read_document("study.yaml", text), None, folder)


def text(title, *passages, **fields):
    """A passage is its text, or that and its rule."""
    sections = [
        {"text": one} if isinstance(one, str) else {"text": one[0], "when": one[1]} for one in passages
    ]
    return {"kind": "text", "title": title, "sections": sections or [{"text": "Please read on."}], **fields}


def form(name, *items, **fields):
    questionnaire = {"id": name, "title": name, "items": list(items)}
    return {"kind": "questionnaire", "questionnaire": questionnaire, **fields}


def choice(name, *values, **fields):
    options = [{"value": value, "label": value.title()} for value in values or ("yes", "no")]
    return {"id": name, "kind": "choice", "text": f"Which {name}?", "options": options, **fields}


def number(name, **fields):
    return {"id": name, "kind": "number", "text": f"What {name}?", **fields}


def written(name, **fields):
    return {"id": name, "kind": "text", "text": f"Your {name}?", **fields}


def block(*pages, factor="style", **fields):
    return {"kind": "block", "factor": factor, "pages": list(pages), **fields}


def group(*pages, **fields):
    return {"kind": "group", "pages": list(pages), **fields}


def tasks(count=None, **fields):
    return {"kind": "tasks", "count": count, **fields}
