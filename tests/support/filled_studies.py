"""Studies in which the parts are filled in that an edit elsewhere could lose unseen."""

from random import Random

from hypothesis import HealthCheck, Phase, find, settings

from tests.support.random_studies import studies
from tests.support.studies import changed

_NO_SHRINKING = settings(phases=[Phase.generate], database=None, suppress_health_check=list(HealthCheck))
# No study of `studies` has a use for these, so the builder hides them.
_HIDDEN_SETTINGS = {"max_rollbacks": 7, "questions_per_trial": 9, "error_rate": 0.25}
_LAST_QUESTIONS = {
    "id": "last",
    "title": "Last",
    "items": [
        {"id": "remark", "kind": "text", "text": "Any remark?"},
        {"id": "liking", "kind": "likert", "text": "After ${answer.remark}", "labels": ["a", "b", "c"]},
    ],
}
_CODES = [{"value": "praise", "description": "Praise"}, {"value": "blame", "description": "Blame"}]


def filled_random_study(seed):
    study = find(
        studies(), lambda one: len(one.between_factors) == 2, settings=_NO_SHRINKING, random=Random(seed)
    )
    data, cells = study.model_dump(), list(study.grid)
    first, levels = data["factors"][0], list(study.factors[0].levels)
    first["labels"] = {levels[0]: "The first"}
    first["texts"] = {"greeting": {level: f"Hello {level}" for level in levels}}
    first["phrases"] = {levels[1]: {"Continue": "Onward"}}
    passages = [
        {"text": f"${{factor.{first['name']}.greeting}}"},
        {"text": "![A cat](cat.png)", "when": {f"factor.{first['name']}": levels[0]}},
    ]
    return changed(
        study,
        factors=data["factors"],
        target=5,
        targets={cells[0]: 9, cells[-1]: 7},
        left_out=cells[1:2],
        pay=data["pay"] | {"per_cell": {cells[0]: "0.25", cells[-1]: "1.50"}},
        phrases={"Continue": "Go on"},
        settings=data["settings"] | _HIDDEN_SETTINGS,
        pages=[
            *data["pages"],
            {"kind": "group", "pages": [{"kind": "text", "title": "Welcome", "sections": passages}] * 2},
            {"kind": "questionnaire", "questionnaire": _LAST_QUESTIONS},
        ],
        rubrics=[{"id": "topic", "source": "answer", "item": "remark", "codes": _CODES}],
        hypotheses=[
            {"id": "H1", "outcome": "liking", "factor": first["name"], "contrast": levels[:2]},
            {"id": "H2", "outcome": "topic", "counts": ["praise"], "factor": first["name"]},
        ],
        accent="#00695c",
    )


def with_values_per_cell(study):
    cells = list(study.cells)
    pay = study.pay.model_dump() | {"per_cell": {cells[-1]: "1.50"}}
    return changed(study, target=5, targets={cells[0]: 9}, pay=pay, phrases={"Continue": "Go on"})
