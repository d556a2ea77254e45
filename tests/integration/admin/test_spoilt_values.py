"""Spoils one value of a preset at a time. A form then marks a field, and a file names a line."""

import html
import re
from random import Random
from urllib.parse import unquote

import pytest

from app.domain.base import Refused
from app.usecases.authoring.documents import read_study_document
from app.usecases.authoring.drafts import data_of, revise
from app.usecases.authoring.studies import create_study
from app.usecases.authoring.study_files import load_study, study_from
from app.usecases.authoring.yaml_writing import fields_as_yaml
from app.web.admin.builder.sections import SECTIONS
from tests.support.studies import WORLDS

pytestmark = [pytest.mark.slow, pytest.mark.only_on("sqlite")]

PRESETS = ["blank", "oversight-blocks"]
ROUNDS = 20
TEXTS = ["", "-1", "0", "2.5", "99999999", "no such thing", "true", "${answer.nothing}", "x" * 5000, "{a: b}"]
PYDANTIC = re.compile(
    r"Input should|Field required|Extra inputs|(String|Tuple|List|Value|Dictionary) should|Input tag"
    r"|Value error|Unable to extract|function-|constrained-|\[key\]"
)
RAW_LOCATION = re.compile(r"\w\[\d+\]|[a-z]\.\d+\.[a-z]")


def places_in(value):
    """Each value in some data, as its holder and its key."""
    for key in range(len(value)) if isinstance(value, list) else value:
        yield value, key
        if isinstance(value[key], list | dict):
            yield from places_in(value[key])


def spoil(data, rng):
    # By the field at the top first, or nearly every value would be a task's.
    top = rng.choice([*data, *["pages", "tasks", "factors", "settings", "hypotheses"] * 6])
    inside = list(places_in(data[top])) if isinstance(data.get(top), list | dict) else []
    holder, key = rng.choice([*inside, (data, top)])
    way = rng.choice(["text", "text", "shape", "drop", "repeat"])
    if way == "repeat" and isinstance(holder, list):
        holder.append(holder[key])
    elif way == "repeat" and key in holder:
        holder[f"{key}x"] = holder.pop(key)
    elif way == "drop" and holder is not data:
        del holder[key]
    else:
        holder[key] = rng.choice([["a"], {"a": "b"}, None] if way == "shape" else TEXTS)
    return top, key


@pytest.mark.parametrize("name", PRESETS)
def test_a_spoilt_file_is_refused_at_a_line(name):
    study, rng, refusals = load_study(name, None), Random(name), []
    for _ in range(ROUNDS):
        data = data_of(study)
        spoilt = spoil(data, rng)
        try:
            study_from(read_study_document("own.yaml", fields_as_yaml(data)), WORLDS, None)
        except Refused as refusal:
            refusals.append((spoilt, str(refusal)))
    assert len(refusals) > ROUNDS / 3
    assert [one for one in refusals if not re.match(r"own\.yaml, line \d+: ", one[1])] == []
    assert [one for one in refusals if PYDANTIC.search(one[1])] == []


def forms_of(study):
    tasks = [f"task/{task.id}" for task in study.all_tasks[:2]]
    pages = [f"page/{placed.number}" for placed in study.outline]
    questionnaires = [f"questionnaire/{asked.id}" for asked in study.all_questionnaires]
    return [*SECTIONS, *tasks * 3, *pages, *questionnaires]


def typed_fields(page):
    boxes = re.findall(r'<(?:input|textarea) id="(f\.[^"]+)" name=', page)
    choices = re.findall(r'<select id="(f\.[^"]+)"(.*?)</select>', page, re.DOTALL)
    ticks = re.findall(r'<input type="checkbox" id="(f\.[^"]+)" name="\1"', page)
    return (
        dict.fromkeys(boxes, TEXTS)
        | {name: re.findall(r'<option value="([^"]*)"', options) for name, options in choices}
        | {name: ["", "true"] for name in ticks}
    )


@pytest.mark.parametrize("name", PRESETS)
def test_a_spoilt_form_is_refused_with_a_link_to_a_field(installation, admin, name):
    study, rng, refused, unclear = load_study(name, WORLDS), Random(name), 0, []
    create_study(installation, study, "test")
    for _ in range(ROUNDS):
        form = rng.choice(forms_of(study))
        fields = typed_fields(admin.visit(f"design/{form}").page)
        if not fields:
            continue
        field = rng.choice(list(fields))
        sent = admin.fields
        sent[field], sent["do"] = html.unescape(rng.choice(fields[field])), "save"
        response = admin.client.post(admin.address, data=sent)
        if response.status_code == 303:
            revise(installation, "test", "admin", "Put it back", lambda _: study)
            continue
        assert response.status_code == 422, (form, field, sent[field][:30])
        refused += 1
        admin.page = response.text
        anchors = re.findall(r'href="#([^"]+)" data-mark', admin.page)
        is_linked = (anchors or "data-elsewhere" in admin.page) and all(
            f'id="{anchor}"' in admin.page for anchor in map(unquote, anchors)
        )
        if not is_linked or PYDANTIC.search(admin.alert) or RAW_LOCATION.search(admin.alert):
            unclear.append((form, field, sent[field][:30], admin.alert))
    assert refused > ROUNDS / 5
    assert unclear == []
