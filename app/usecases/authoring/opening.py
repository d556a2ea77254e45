"""Opening a study as a researcher does: only once its models have been asked whether they will serve it."""

import itertools
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from app.domain.base import STORED, Refused
from app.domain.study import remedies
from app.domain.study.check import Check
from app.domain.study.definition import Study
from app.domain.study.factors import Factor
from app.domain.trial.settings import AnswerFormat
from app.usecases.authoring.drafts import revise
from app.usecases.authoring.pins.checks import pin_checks
from app.usecases.authoring.probes import Probe, probe_models
from app.usecases.authoring.studies import check_openable, filled_in, freeze, name_checks, open_study
from app.usecases.authoring.study_models import way_of_calling
from app.usecases.installation import COMMAND_LINE, Installation, find_study


class Opened(NamedTuple):
    """The number of the version that is now open, and what the researcher should know about it."""

    number: int
    warnings: list[Check]


def probe_and_open(
    installation: Installation, slug: str, who: str = COMMAND_LINE, reviewed: str | None = None
) -> Opened:
    """Opens a study, unless an endpoint refuses it.

    A model that cannot be reached is only a warning, since its server may be about to start.
    """
    with installation.db.read() as db:
        draft = check_openable(installation, db, slug, reviewed)
        about_names = name_checks(installation, db, find_study(db, slug).id, draft)
    probes = probe_models(installation, slug, plans=False)
    for probe in probes:
        if probe.check.level == "obstacle":
            raise Refused(f"{probe.check.title}. {probe.check.detail}")
    if any(probe.better_format for probe in probes):
        mend = partial(_with_better_formats, installation, probes)
        revise(installation, slug, who, "Set answer_format to what the endpoint supports", mend)
        draft = mend(draft)
    of_pins = pin_checks(installation, slug, filled_in(installation, draft))
    about_pins = [check for check in of_pins if check.level == "warning"]
    number = open_study(installation, slug, who, freeze(installation, draft).digest)
    about_models = [probe.check for probe in probes if probe.better_format or probe.check.level != "good"]
    about_remedies = remedies.checks(draft, installation.worlds.writing)
    return Opened(number, [*about_models, *about_pins, *about_names, *about_remedies])


def _with_better_formats(installation: Installation, probes: Sequence[Probe], draft: Study) -> Study:
    """The draft with the answer formats that work.

    One is set for the whole study or, where its models differ in this, for each level of a factor.
    """
    needed = _formats_needed(installation, probes, draft)
    formats = {answer_format for _, answer_format in needed}
    setting_it = [factor for factor in draft.factors if _sets_format(factor)]
    if not setting_it and len(formats) == 1:
        return draft.but(settings=draft.settings.but(answer_format=formats.pop()))
    for factor in setting_it or draft.factors:
        by_level = {levels[factor.name]: answer_format for levels, answer_format in needed}
        if all(by_level[levels[factor.name]] == answer_format for levels, answer_format in needed):
            return _with_format_by_level(draft, factor, by_level)
    raise Refused(
        "The study's models must be asked in different ways. Under Assistant, choose “By the prompt alone”"
        " (answer_format prompt) for all."
    )


def _formats_needed(
    installation: Installation, probes: Sequence[Probe], draft: Study
) -> list[tuple[dict[str, str], AnswerFormat]]:
    """Each combination of levels that calls a model, with the answer format that works for it."""
    better = {way_of_calling(probe.settings): probe.better_format for probe in probes}
    filled = filled_in(installation, draft)
    needed = []
    for between, within in itertools.product(draft.cells.values(), draft.within):
        levels = between | within
        settings = filled.settings_for(levels)
        if settings.assistant_abilities.calls_model:
            needed.append((levels, better.get(way_of_calling(settings)) or settings.answer_format))
    return needed


def _sets_format(factor: Factor) -> bool:
    return any("answer_format" in level for level in factor.levels.values())


def _with_format_by_level(draft: Study, factor: Factor, by_level: Mapping[str, AnswerFormat]) -> Study:
    levels = {
        name: level | {"answer_format": by_level.get(name, "auto")} for name, level in factor.levels.items()
    }
    factors = tuple(factor.but(levels=levels) if other is factor else other for other in draft.factors)
    # Read again, so that the levels are just as they will come back from storage.
    return Study.model_validate_json(draft.but(factors=factors).model_dump_json(), context=STORED)
