"""Carries the new names and the new order of factors, their levels and their texts."""

from collections.abc import Mapping

from app.domain.participation.facts import split_key
from app.domain.study.definition import Study
from app.domain.study.hypotheses.measures import Measure
from app.usecases.authoring.page_data import pages_in
from app.usecases.authoring.renaming.advice import carry_advice
from app.usecases.authoring.renaming.cells import carry_cells, new_cell_names
from app.usecases.authoring.renaming.design import NewDesign
from app.usecases.authoring.renaming.hypotheses import in_any_case, rewrite_hypotheses
from app.usecases.authoring.renaming.mentions import rewrite_study
from app.usecases.authoring.renaming.names import Data, KeptFactor, NewNames, in_values

_SIDES = {"factor": "contrast", "interaction": "interaction_contrast"}


def carry_factors(study: Study, data: Data, kept: Mapping[int, KeptFactor]) -> list[str]:
    """`kept` is by each factor's old index. A factor's labels and texts have its new levels already.

    Gives a sentence for each thing that could not simply be carried, which the researcher must be told.
    """
    design = NewDesign.of(study, data["factors"], kept)
    for old, factor in kept.items():
        _carry_phrases(study.factors[old].model_dump(mode="json"), data["factors"][factor.place], factor)

    def in_key(key: str) -> tuple[str, NewNames]:
        source, name, text = split_key(key)
        if source != "factor" or name not in design.factors:
            return key, {}
        new_key = f"factor.{design.factors[name]}"
        if text:
            new_key += f".{design.texts.get(name, {}).get(text, text)}"
        return new_key, design.levels.get(name, {})

    rewrite_study(data, in_key)
    for page in pages_in(data):
        if page["kind"] == "block":
            page["factor"] = in_values(page["factor"], design.factors)
    advice_keys, about_advice = carry_advice(study, data, design)
    values = {**design.levels, "condition": new_cell_names(study, design), "advice_level": advice_keys}

    def in_measure(measure: Measure) -> tuple[str, NewNames]:
        if not measure.is_of_design:
            return measure.column, {}
        return design.factors.get(measure.column, measure.column), values.get(measure.column, {})

    rewrite_hypotheses(study, data, in_measure)
    for hypothesis in data.get("hypotheses", []):
        _carry_comparisons(study, hypothesis, design)
    return [*carry_cells(study, data, design), *about_advice]


def _carry_phrases(old: Data, new: Data, kept: KeptFactor) -> None:
    before, after = list(old["levels"]), list(new["levels"])
    names = {before[was]: after[now] for was, now in kept.levels.items()}
    new["phrases"] = {names[level]: phrases for level, phrases in old["phrases"].items() if level in names}


def _carry_comparisons(study: Study, hypothesis: Data, design: NewDesign) -> None:
    for field, sides in _SIDES.items():
        name = hypothesis.get(field, "").casefold()
        if name not in design.factors:
            continue
        levels = design.levels.get(name, {})
        hypothesis[field] = in_any_case(hypothesis[field], design.factors)
        hypothesis[sides] = in_any_case(hypothesis.get(sides, []), levels)
        # Without a contrast, the first of two levels is compared with the second, and that must stay so.
        pair = in_values(list(study.factor[name].levels), levels)
        if not hypothesis[sides] and len(pair) == 2 and pair != design.all_levels.get(design.factors[name]):
            hypothesis[sides] = [[level] for level in pair]
