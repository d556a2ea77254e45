"""Files each question's advice under the new names of its levels, in the new order of their factors."""

from app.domain.base import Refused
from app.domain.stimuli.stimulus import FOR_ALL
from app.domain.study.advice_keys import levels_meant_by
from app.domain.study.definition import Study
from app.domain.tables.rows import header_name
from app.usecases.authoring.renaming.design import NewDesign
from app.usecases.authoring.renaming.names import Data, NewNames


def carry_advice(study: Study, data: Data, design: NewDesign) -> tuple[NewNames, list[str]]:
    """Gives the new keys of the advice, and a sentence for each key that could not follow its level."""
    names, notes = {}, []
    for key in dict.fromkeys(key for one in study.stimuli for key in one.advice if key != FOR_ALL):
        meant = [design.renamed(levels) for levels in levels_meant_by(key, study.factors)]
        new_keys = {design.name_of(levels) for levels in meant if design.has(levels)}
        if len(new_keys) == 1:
            [new] = new_keys
            names[key] = key if header_name(new) == header_name(key) else new
        elif new_keys and {header_name(new) for new in new_keys} != {header_name(key)}:
            notes.append(f"The advice for “{key}” fitted levels of several factors, so it keeps that name.")
        elif meant and not new_keys:
            notes.append(f"The advice for “{key}” stays with its stimuli, but that level is gone.")
    for question in data.get("stimuli", []):
        for field in question.keys() & {"advice", "advised_by_level"}:
            question[field] = _refiled(question[field], names)
    return names, notes


def _refiled(by_key: Data, names: NewNames) -> Data:
    refiled: Data = {}
    for key, value in by_key.items():
        new = names.get(key, key)
        if new in refiled or new == FOR_ALL != key:
            raise Refused(f"The stimuli have other advice under “{new}”. Give the level another short name.")
        refiled[new] = value
    return refiled
