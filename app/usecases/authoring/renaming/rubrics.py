"""Carries the new names of rubrics and their codes into hypotheses."""

from app.domain.study.definition import Study
from app.domain.study.hypotheses.measures import Measure
from app.domain.study.rubrics.sources import table_of
from app.usecases.authoring.renaming.hypotheses import rewrite_hypotheses
from app.usecases.authoring.renaming.lines import kept_lines
from app.usecases.authoring.renaming.names import Data, KeptRows, NewNames, new_names


def carry_rubrics(study: Study, data: Data, kept: KeptRows) -> None:
    """A code is known by its description, or else by its name or its place."""
    entered = data.get("rubrics", [])
    ids = new_names([rubric.id for rubric in study.rubrics], [rubric["id"] for rubric in entered], kept)
    tables = {rubric.id: table_of(rubric, study) for rubric in study.rubrics}
    codes = {}
    for old, new in kept.items():
        before = {code.value: code.description for code in study.rubrics[old].codes}
        after = {code["value"]: code["description"] for code in entered[new].get("codes") or []}
        codes[study.rubrics[old].id] = new_names(list(before), list(after), kept_lines(before, after))

    def rewrite(measure: Measure) -> tuple[str, NewNames]:
        rubric, dot, code = measure.column.partition(".")
        if rubric not in ids or measure.table != tables[rubric]:
            return measure.column, {}
        of_rubric = codes.get(rubric, {})
        return f"{ids[rubric]}{dot}{of_rubric.get(code, code)}", of_rubric

    rewrite_hypotheses(study, data, rewrite)
