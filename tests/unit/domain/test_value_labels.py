"""Every setting, and every fixed value of a study's fields, has plain words beside it."""

from typing import get_args

from pydantic import BaseModel

from app.domain.questionnaires.items import ITEM_KINDS
from app.domain.settings import Settings
from app.domain.study.definition import Study
from app.domain.value_labels import value_labels


def models_in(annotation, found):
    if not (isinstance(annotation, type) and issubclass(annotation, BaseModel)):
        inner = get_args(annotation)
    elif annotation in found:
        inner = ()
    else:
        found.add(annotation)
        inner = [field.annotation for field in annotation.model_fields.values()]
    for one in inner:
        models_in(one, found)
    return found


def test_every_setting_has_a_title_of_its_own_and_a_description():
    fields = Settings.model_fields
    assert [name for name, field in fields.items() if not (field.title and field.description)] == []
    assert len({field.title for field in fields.values()}) == len(fields)
    assert [field.title for field in fields.values() if "_" in field.title] == []


def test_every_value_that_can_be_chosen_has_a_label_of_its_own():
    models = models_in(tuple[Study, *ITEM_KINDS.values()], set())
    choices = {
        f"{model.__name__}.{name}": list(labels.values())
        for model in models
        for name in model.model_fields
        if len(labels := value_labels(model, name)) > 1
    }
    assert {"Settings.mode", "Study.task_order", "PlantedError.kind", "Column.written"} <= choices.keys()
    assert [name for name, labels in choices.items() if "" in labels or len(set(labels)) < len(labels)] == []


def test_a_json_schema_has_the_labels_in_the_order_of_the_values():
    planning = Settings.model_json_schema()["properties"]["planning"]
    assert planning["title"] == "Editing the plan"
    assert dict(zip(planning["enum"], planning["enumDescriptions"], strict=True)) == {
        "automatic": "The plan cannot be edited",
        "user": "Participants edit the plan",
    }
