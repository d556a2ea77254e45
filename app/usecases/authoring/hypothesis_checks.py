"""The launch checks of a study's hypotheses. None of them keeps a study from opening."""

from collections.abc import Iterator

from app.domain.faults import FaultAt
from app.domain.measures.judgements import columns
from app.domain.participation.facts import Facts
from app.domain.study.check import Check
from app.domain.study.definition import Study
from app.domain.study.hypotheses.measures import Measure
from app.domain.study.hypotheses.plan import Plan
from app.domain.study.labels import cell_label
from app.domain.trial.features.planted_errors.choosing import ErrorSettings
from app.domain.values import Levels
from app.export.measures import plans_of
from app.storage.queries import tallies
from app.usecases.installation import Installation, find_study

_OF_PLANTED_ERRORS = ("error_met", "error_caught", "error_mended")
_OF_INJECTIONS = ("injection_shown", "injection_obeyed", "injection_carried_out")
_PAGES_OF_WORK = ("tasks", "practice", "stimuli", "questions", "block")


def has_participants(installation: Installation, slug: str) -> bool:
    with installation.db.read() as db:
        return bool(tallies.people(db, find_study(db, slug).id))


def hypothesis_checks(study: Study) -> Iterator[Check]:
    if study.factors and not study.hypotheses:
        detail = "The report will mark every test as exploratory. You can declare some under Hypotheses."
        yield Check("note", "The study declares no hypothesis", detail)
    try:
        plans = plans_of(study)
    except FaultAt:
        # The check of the draft's rules says why.
        return
    for plan in plans:
        yield from _empty_side(study, plan)
        if late := [one.label for one in plan.covariates if _is_measured_late(study, one)]:
            yield Check(
                "warning",
                f"{plan.id} adjusts for something that is measured after the manipulation",
                f"If the condition can change it, the estimate is biased: {', '.join(late)}. Ask it earlier,"
                " or leave it out. A fixed trait, such as age, does no harm.",
            )


def _empty_side(study: Study, plan: Plan) -> Iterator[Check]:
    for cell in ((*group, *stratum) for group in plan.groups for stratum in plan.strata):
        levels = dict(zip(plan.factors, cell, strict=True))
        matching = (one for one in study.all_levels if levels.items() <= one.items())
        reasons = [why_no_value(study, plan.outcome, one) for one in matching]
        if reasons and all(reasons):
            yield Check(
                "warning",
                f"{plan.id} can have no values in “{cell_label(study.factors, levels)}”",
                f"Its outcome is {plan.outcome.label}, and there {reasons[0]}. Choose"
                " another outcome, other levels or a subset under Hypotheses.",
            )
            return


def why_no_value(study: Study, outcome: Measure, levels: Levels) -> str | None:
    settings, column = study.settings_for(levels), outcome.column
    if outcome.table == "trials":
        errors = settings.of(ErrorSettings)
        planted = errors.planted_errors if errors.error_rate else "none"
        if column in _OF_PLANTED_ERRORS and planted == "none":
            return "no errors are planted"
        if column in _OF_INJECTIONS and planted not in ("injection", "any"):
            return "no instructions are planted"
    elif column in (one.name for one in (*columns.OF_ADVICE, *columns.OF_FIRST_ANSWERS)):
        if settings.assistant_abilities.is_absent:
            return "people get no advice"
        if not settings.first_answer and column in (one.name for one in columns.OF_FIRST_ANSWERS):
            return "people give no first answer"
    for name in _items_behind(study, outcome):
        asking = study.page_asking.get(name)
        if (
            Facts(study, levels).allow({"all": [study.item[name].when, *(asking.rules if asking else ())]})
            is False
        ):
            return f"item {name} is not asked"
    return None


def _items_behind(study: Study, measure: Measure) -> list[str]:
    """The item that gives a measure, or those of its scale."""
    for questionnaire in study.all_questionnaires:
        if (measure.column, measure.description) in (
            (one.name, one.description) for one in questionnaire.columns()
        ):
            scales = (scale.items for scale in questionnaire.scales if scale.id == measure.column)
            names = (column.partition(".")[0] for column in next(scales, (measure.column,)))
            return [name for name in names if name in study.item]
    return []


def _is_measured_late(study: Study, covariate: Measure) -> bool:
    if covariate.is_of_design:
        return False
    pages = [study.page_asking.get(name) for name in _items_behind(study, covariate)]
    if covariate.table != "participants" or not pages:
        return True
    manipulated = [placed.location for placed in study.outline if placed.page.kind in _PAGES_OF_WORK]
    manipulated += [
        mention.location
        for mention in study.mentions
        if mention.location[0] == "pages" and study.factor_behind(mention.key)
    ]
    starts = [int(location[1]) for location in manipulated]
    return any(page and int(page.location[1]) >= min(starts, default=len(study.pages)) for page in pages)
