"""The study and task files that were written for a release still load."""

import json

import pytest

from app.domain.questionnaires.items import ITEM_KINDS
from app.domain.study.definition import Study
from app.usecases.authoring.study_files import load_questionnaire, load_study, load_task
from tests.release.releases import KEPT
from tests.support.studies import WORLDS

AT_LEAST = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
AT_MOST = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
# The models that took the place of one that a release had.
SUCCESSORS = {
    "Item": ["UnknownItem", *(kind.__name__ for kind in ITEM_KINDS.values())],
    "Section": ["TextSection"],
    "Stage": ["StepGroup"],
}


def test_its_study_files_and_presets_load(kept):
    files = [file for file in kept.glob("files/*.yaml") if not file.name.endswith(".task.yaml")]
    presets = list(kept.glob("files/presets/studies/*.yaml"))
    assert files and presets
    for file in files + presets:
        load_study(str(file), WORLDS)


def test_its_tasks_and_questionnaires_load(kept):
    tasks = [load_task(str(file), WORLDS) for file in kept.glob("files/tasks/*.yaml")]
    folder = kept / "files" / "presets" / "questionnaires"
    questionnaires = [load_questionnaire(file.name, folder) for file in folder.iterdir()]
    assert tasks and questionnaires


@pytest.mark.parametrize("export", ["replication", "paid", "plan-helpfulness"])
def test_an_exported_definition_makes_a_new_study(kept, installation, planlab, export):
    planlab("study", "create", kept / "exports" / export / "study.yaml", "--slug", "again")
    assert planlab("study", "list").stdout.endswith("again: draft, 0 started, 0 completed\n")


def constraints(schema):
    """Each one that stands anywhere in a field's schema."""
    if isinstance(schema, dict):
        for name, value in schema.items():
            if name in (*AT_LEAST, *AT_MOST, "enum", "pattern"):
                yield name, value
            elif name != "default":
                yield from constraints(value)
    elif isinstance(schema, list):
        for each in schema:
            yield from constraints(each)


def is_tighter(name, old, new):
    if old is None:
        return True
    if name == "enum":
        return not set(old) <= set(new)
    if name == "pattern":
        return new != old
    return new > old if name in AT_LEAST else new < old


def tightened(old_schema, new_schema):
    old_models = {"Study": old_schema, **old_schema["$defs"]}
    new_models = {"Study": new_schema, **new_schema["$defs"]}
    for model, old in old_models.items():
        for successor in [model] if model in new_models else SUCCESSORS[model]:
            yield from tightened_in(model, old, new_models[successor])


def tightened_in(model, old, new):
    for field in set(new.get("required", ())) - set(old.get("required", ())):
        yield f"{model}.{field} is required"
    for field, schema in old.get("properties", {}).items():
        if field not in new["properties"]:
            yield f"{model}.{field} is gone"
        before = dict(constraints(schema))
        for name, value in constraints(new["properties"].get(field)):
            if is_tighter(name, before.get(name), value):
                yield f"{model}.{field} has {name} {value}"


@pytest.fixture
def old_schema(kept):
    return json.loads((KEPT / kept.name / "study-schema.json").read_bytes())


def test_no_field_refuses_what_the_release_could_store(old_schema):
    """A field's own constraints hold for stored studies too, so a new limit belongs in `when_authored`."""
    schema = Study.model_json_schema()
    schema["$defs"] |= {kind.__name__: kind.model_json_schema() for kind in ITEM_KINDS.values()}
    assert list(tightened(old_schema, schema)) == []


def test_a_tighter_field_would_be_noticed(old_schema):
    schema = json.loads(json.dumps(old_schema))
    schema["$defs"]["Settings"]["properties"]["search_width"]["maximum"] = 2
    schema["properties"]["title"]["maxLength"] = 80
    assert list(tightened(old_schema, schema)) == [
        "Study.title has maxLength 80",
        "Settings.search_width has maximum 2",
    ]
