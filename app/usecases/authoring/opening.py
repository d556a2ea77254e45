"""Opening a study as a researcher does: only once its models have been asked whether they will serve it."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from app.domain.base import STORED, Refused
from app.domain.settings import Settings
from app.domain.study import remedies
from app.domain.study.definition import Study
from app.domain.study.launch_checks import Check
from app.usecases.authoring.drafts import revise
from app.usecases.authoring.model_trials import way_of_calling
from app.usecases.authoring.probes import Probe, probe_models
from app.usecases.authoring.studies import check_openable, filled_in, freeze, open_study
from app.usecases.installation import COMMAND_LINE, Installation


class Opened(NamedTuple):
    number: int
    warnings: list[Check]


def probe_and_open(
    installation: Installation, slug: str, who: str = COMMAND_LINE, reviewed: str | None = None
) -> Opened:
    """A model that cannot be reached is only a warning, since its server may be about to start."""
    with installation.db.read() as db:
        draft = check_openable(installation, db, slug, reviewed)
    probes = probe_models(installation, slug, plans=False)
    for probe in probes:
        if probe.check.level == "obstacle":
            raise Refused(f"{probe.check.title}. {probe.check.detail}")
    if any(probe.better for probe in probes):
        settle = partial(_with_better_formats, installation, probes)
        revise(installation, slug, who, "Set answer_format to what the endpoint supports", settle)
        draft = settle(draft)
    number = open_study(installation, slug, who, freeze(installation, draft).digest)
    about_models = [probe.check for probe in probes if probe.better or probe.check.level != "good"]
    return Opened(number, [*about_models, *remedies.checks(draft, installation.worlds.writing)])


def _with_better_formats(installation: Installation, probes: Sequence[Probe], draft: Study) -> Study:
    """Sets it for the study or, where its models differ in this, for the levels of the factor that does."""
    better = {way_of_calling(probe.settings): probe.better for probe in probes}
    filled = filled_in(installation, draft)

    def wanted(settings: Settings) -> str:
        return better.get(way_of_calling(settings)) or settings.answer_format

    cells = [cell | other for cell in draft.cells.values() for other in draft.within]
    ways = [(cell, wanted(each)) for cell in cells if (each := filled.settings_for(cell)).assistant == "llm"]
    varying = [
        each for each in draft.factors if any("answer_format" in level for level in each.levels.values())
    ]
    if not varying and len({way for _, way in ways}) == 1:
        return draft.but(settings=draft.settings.but(answer_format=ways[0][1]))
    for factor in varying or draft.factors:
        by_level = {cell[factor.name]: way for cell, way in ways}
        if all(by_level[cell[factor.name]] == way for cell, way in ways):
            levels = {
                name: level | {"answer_format": by_level.get(name, "auto")}
                for name, level in factor.levels.items()
            }
            factors = [each.but(levels=levels) if each is factor else each for each in draft.factors]
            return Study.model_validate_json(
                draft.but(factors=tuple(factors)).model_dump_json(), context=STORED
            )
    raise Refused("The study's models must be asked in different ways. Set answer_format to prompt for all.")
