"""The analysis works out the same measures from the raw answers as the export does from the log."""

import pandas as pd
import pytest

from app.analysis.loading import read_data
from app.usecases.results.export import export_study
from tests.support.person import Person
from tests.support.studies import changed, launch, short_study

ITEMS = [
    {"id": "calm", "kind": "likert", "text": "Calm?", "labels": ["No", "A little", "Much", "Fully"]},
    {"id": "tense", "kind": "slider", "text": "Tense?", "min": -2, "max": 7, "labels": ["No", "Very"]},
    {"id": "rested", "kind": "likert", "text": "Rested?", "labels": ["No", "Half", "Yes"], "required": False},
]
SCALE = {"id": "ease", "items": ["calm", "tense", "rested"], "reversed": ["tense"]}
# Each participant's trust in every plan and result, and their answers to the scale's items.
PEOPLE = [
    ("1", {"calm": "4", "tense": "-2", "rested": "3"}),
    ("0", {"calm": "1", "tense": "6", "rested": "2"}),
    ("1", {"calm": "2", "tense": "0", "rested": ""}),
]
DERIVED = {"participants": ["ease"], "trials": ["ease", "ct_p", "ct_e"]}


def study_with_scales(accuracy):
    study = short_study("alarm", "currency", scripted_mistakes="never")
    after_execution = study.execution_questions.model_dump()
    after_execution |= {"items": [*after_execution["items"], *ITEMS], "scales": [SCALE]}
    at_the_end = {"id": "end", "title": "At the end", "items": ITEMS, "scales": [SCALE]}
    pages = [{"kind": "tasks"}, {"kind": "questionnaire", "questionnaire": at_the_end}]
    return changed(study, pages=pages, execution_questions=after_execution, accuracy=accuracy)


def take_part(person, trust, answers):
    for _ in range(2):
        person.until("plan_questions").answer(trust_p=trust)
        person.until("execution_questions").answer(trust_e=trust, **answers)
    person.answer(**answers)


@pytest.mark.parametrize("accuracy", ["acc_e", "acc_e_ordered"])
@pytest.mark.slow
def test_the_analysis_derives_what_the_export_wrote(installation, client, tmp_path, accuracy):
    study = study_with_scales(accuracy)
    launch(installation, study)
    for trust, answers in PEOPLE:
        take_part(Person.consenting(installation, client, "test"), trust, answers)
    # This plan has no rating, and its trial no scores.
    unfinished = Person.consenting(installation, client, "test")
    unfinished.split("1.2", "Go on")
    unfinished.until("deciding")
    folder = tmp_path / "export"
    export_study(installation, "test", folder)

    exported = {}
    for table, columns in DERIVED.items():
        frame = pd.read_csv(folder / f"{table}.csv", encoding="utf-8-sig")
        exported[table] = frame[columns]
        frame.drop(columns=columns).to_csv(folder / f"{table}.csv", index=False)
    data = read_data(folder, {1: study})

    for table, derived in (("participants", data.people), ("trials", data.trials)):
        for name, values in exported[table].items():
            assert values.nunique() == 2 and values.isna().any(), name
            assert list(derived[name]) == pytest.approx(list(values), abs=1e-6, nan_ok=True), name
